"""The learners themselves. Each is fitted to examples, scores pages, and says what made up a score."""
