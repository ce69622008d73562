"""The kinds of sentence that reasons are named after: their training, and a check on pages of other sites."""
