"""Measures of `verify`."""
