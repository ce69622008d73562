"""A user's own findings, from tables and from fact-checkers."""
