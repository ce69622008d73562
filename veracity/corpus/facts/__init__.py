"""Reconciled facts, and the generations in which they are written."""
