"""Accuracy, stability and speed of truth discovery."""
