"""Writes results for people and programs: tables, files, progress and explanations."""
