"""Builds and measures the checking of pages against findings."""
