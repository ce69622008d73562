"""Veracity says how far a web page can be trusted and why, and settles what sites disagree about."""
