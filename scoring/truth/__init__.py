"""Truth discovery: which of the values that sources state is true, and how far each source can be trusted.

    truth = reconcile([("shop", "0201896834", "authors", "Knuth, Donald E."), ...], prior={"shop": 0.8})
    truth.facts                          # a Fact for each object and attribute
    truth.candidates(object, attribute)  # the chosen value and every rival, with their sources
    truth.sources                        # a Source each, with trust, evidence and copiers
    truth.agrees                         # for each input claim, whether it states the chosen fact
    reconcile(few_claims, trust=truth.trust)

`grading` scores a run against right answers, and `explaining` says why a value won.

The readers of values can be used alone: `same_value`, `read_value`, `read_quantity`, `read_moment`, `read_people` with
`format_people`, `isbn13` and `is_claim`.
"""

from veracity.scoring.truth.engine import Method, reconcile
from veracity.scoring.truth.graph import ClaimColumns
from veracity.scoring.truth.paper import Implication
from veracity.scoring.truth.result import Candidate, Fact, Source, Truth
from veracity.scoring.values import read_value, recognise, same_value
from veracity.scoring.values.identifiers import isbn13
from veracity.scoring.values.kinds import Kind, is_claim
from veracity.scoring.values.numbers import read_quantity
from veracity.scoring.values.people import format_people, read_people
from veracity.scoring.values.times import read_moment

__all__ = [
    "Candidate",
    "ClaimColumns",
    "Fact",
    "Implication",
    "Kind",
    "Method",
    "Source",
    "Truth",
    "format_people",
    "is_claim",
    "isbn13",
    "read_moment",
    "read_people",
    "read_quantity",
    "read_value",
    "recognise",
    "reconcile",
    "same_value",
]
