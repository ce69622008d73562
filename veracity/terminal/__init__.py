"""How progress and results look in a terminal."""
