"""Compares a stated dose, range or period with those that pages give. This is arithmetic, and needs no reader."""

from collections.abc import Iterable
from math import isclose

from veracity.scoring.claims.prose.amounts import Amount
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.quantities import Quantity, quantities
from veracity.scoring.text.tokens import Tokens
from veracity.scoring.verify.results import Side
from veracity.scoring.verify.terms import Term, stems_of
from veracity.scoring.verify.witnesses import Page, Witness, independent

SAME_AMOUNT = 0.02


def quantity_witnesses(stated: Quantity, thing: Term, pages: Iterable[Page]) -> list[Witness]:
    """`thing` has the names of what the quantity is of."""
    witnesses = []
    for page in pages:
        given = (one for one in quantities(Reading(Tokens(page.text), page.title)) if _is_alike(stated, thing, one))
        if said := [Witness(page, _compare(stated.amount, one.amount), one.evidence) for one in given]:
            witnesses.append(next((one for one in said if one.side is Side.SUPPORTS), said[0]))
    return independent(witnesses)


def _is_alike(stated: Quantity, thing: Term, found: Quantity) -> bool:
    """A figure that names no one is taken to be for adults, and never for children."""
    ours, theirs = (set(quantity.population) - {"adults"} for quantity in (stated, found))
    is_same = (found.what, found.amount.measure, theirs) == (stated.what, stated.amount.measure, ours)
    return is_same and stems_of(found.thing) in thing.stems


def _compare(stated: Amount, found: Amount) -> Side:
    """Ranges that overlap neither agree nor disagree."""
    (low, high), (other_low, other_high) = stated.ends, found.ends
    # Two degrees in a hundred are a fever.
    tolerance = SAME_AMOUNT / 10 if stated.unit.startswith("°") else SAME_AMOUNT
    if isclose(low, other_low, rel_tol=tolerance) and isclose(high, other_high, rel_tol=tolerance):
        return Side.SUPPORTS
    return Side.REFUTES if low > other_high or high < other_low else Side.NEITHER
