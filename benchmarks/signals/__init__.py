"""How true the signals are, and how well notices are told from content."""
