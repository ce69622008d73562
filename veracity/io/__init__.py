"""Reads the rows and documents that users give, and writes rows for people and programs."""
