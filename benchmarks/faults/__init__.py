"""Crawls a known web while things go wrong, and checks that nothing was lost. See docs/faults.md."""
