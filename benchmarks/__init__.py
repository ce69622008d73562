"""Measurements of speed and accuracy. Each is run as `python -m benchmarks.NAME`."""
