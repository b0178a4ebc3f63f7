"""The mathematics, in NumPy and float64."""
