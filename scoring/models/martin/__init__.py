"""Martin's learners, feature selection, evaluation and clustering. Judging with a trained model needs NumPy alone."""
