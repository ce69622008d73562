"""Measures of claims, and the rebuilding of what finds them."""
