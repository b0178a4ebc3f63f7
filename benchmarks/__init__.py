"""Speed and size, measured side by side. Run `python -m benchmarks`."""
