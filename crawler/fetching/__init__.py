"""Fetching one URL politely and safely."""
