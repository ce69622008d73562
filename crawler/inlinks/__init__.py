"""Inlink providers."""
