"""Settles the corpus's claims: which are about one thing, who votes, and what follows for each site."""
