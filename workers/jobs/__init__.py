"""What the RQ workers run."""
