"""Crawls that were submitted to the daemon: their items, results and webhooks."""
