"""Words, sentences and phrases."""
