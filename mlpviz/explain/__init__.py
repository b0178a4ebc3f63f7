"""The order of the steps, and each step as a sentence and equations."""
