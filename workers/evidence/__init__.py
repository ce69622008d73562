"""Puts the reader to the corpus: for a statement, for the treatment facts, and for a stored page's claims."""
