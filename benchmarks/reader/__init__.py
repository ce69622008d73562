"""Builds and measures the reader. Only building needs torch."""
