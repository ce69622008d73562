"""Settled health findings, and what a page says of them."""
