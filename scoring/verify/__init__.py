"""What a set of pages says of a statement, with each site weighed by its reliability."""
