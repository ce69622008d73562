"""The ledgers of work: what was asked for, and what became of it."""
