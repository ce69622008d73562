"""How true the checklist and the dates are."""
