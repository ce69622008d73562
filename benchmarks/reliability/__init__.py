"""Building the shipped model, and measuring it and the other learners."""
