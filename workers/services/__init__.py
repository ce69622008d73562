"""A home's long-running processes, and how they find and watch one another."""
