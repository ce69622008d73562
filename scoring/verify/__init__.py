"""What a set of pages says of a statement, with each site weighed by its reliability."""

from veracity.scoring.verify.weighing import Weighing, weigh_treatment

__all__ = ["Weighing", "weigh_treatment"]
