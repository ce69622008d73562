"""Reads what users give: documents, tables, lists of URLs, and typed filters."""
