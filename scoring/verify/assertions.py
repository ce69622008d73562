"""Checks a statement such as "Jane Austen wrote Emma" against the facts that were reconciled."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from veracity.corpus.records import is_reliable
from veracity.scoring.claims.names import name_key
from veracity.scoring.values import same_value
from veracity.scoring.values.fullness import abridges, is_date, is_trade_word
from veracity.scoring.verify.conclusion import QUOTES_PER_SIDE
from veracity.scoring.verify.results import Answer, Evidence, Headline, Side, Verification
from veracity.scoring.verify.statements import Assertion
from veracity.scoring.verify.weighing import FEWEST_SITES, OPPOSITE, SURE, WINNER

SUREST = 0.99
"""The statement may have been misread, or be about a namesake that the corpus lacks."""

_OF_ITS_PAGE = ("url", "site", "reliability", "title")
_RANGE = re.compile(r"\d ?(?:-|–|to) ?\d[\d.]* ?[^\W\d]")

Fact = Mapping[str, Any]
"""With its rival values and their evidence, as `veracity.corpus.facts.listing.get_fact` gives it."""


def check_assertion(statement: str, assertion: Assertion, facts: Sequence[Fact], *, negated: bool) -> Verification:
    """Several things may share a name. The assertion is taken to be about the one that it fits best."""
    results = [_check(statement, assertion, fact, negated) for fact in facts]
    return (min if negated else max)(results, key=lambda one: 0.5 if one.probability is None else one.probability)


def _check(statement: str, assertion: Assertion, fact: Fact, negated: bool) -> Verification:
    def side_of(value: str, rival: Fact) -> Side:
        """A site that gives only the year agrees with one that gives the month, but is no witness to the month."""
        side = _side(assertion, value if is_date(value) and not same_value(value, rival["value"]) else rival["value"])
        return OPPOSITE[side] if negated else side

    rivals = fact["rivals"]
    sides = [(side_of(rival["value"], rival), rival) for rival in rivals]
    counted = [(side_of(q["value"], rival), q) for rival in rivals for q in rival["evidence"] if q["counted"]]
    quotes = {wanted: [quote for side, quote in counted if side is wanted] for wanted in Side}
    evidence = [
        Evidence(side, "" if quote["opt_outs"] else quote["evidence"], *(quote[name] for name in _OF_ITS_PAGE))
        for side in Side
        for quote in quotes[side][:QUOTES_PER_SIDE]
    ]
    forms = [(side_of(form, rival), count) for rival in rivals for form, count in rival["forms"].items()]
    sites = {wanted: sum(count for side, count in forms if side is wanted) for wanted in Side}
    chances = {wanted: sum(rival["confidence"] for side, rival in sides if side is wanted) for wanted in Side}
    chosen, answer, probability = sides[0][0], Answer.UNCLEAR, None
    headline = Headline.DISAGREEMENT if sites[Side.SUPPORTS] and sites[Side.REFUTES] else Headline.TOO_LITTLE
    if chosen is not Side.NEITHER:
        # Only pages on health are judged, so a shop's has no reliability.
        sound = sum(quote["reliability"] is None or is_reliable(quote["reliability"]) for quote in quotes[chosen])
        chance = min(max(chances[chosen], 0.5), SUREST if sound >= FEWEST_SITES else 0.5)
        probability = round(chance if chosen is Side.SUPPORTS else 1 - chance, 4)
        if chance >= SURE:
            answer = next(answer for answer, side in WINNER.items() if side is chosen)
            headline = Headline(answer.capitalize())
    giver = "The corpus" if fact["sources"] >= FEWEST_SITES else "Only one site"
    return Verification(
        statement,
        answer,
        probability,
        f"{giver} gives the {fact['attribute'].replace('_', ' ')} of {fact['object']} as {fact['value']}.",
        supporting=sites[Side.SUPPORTS],
        refuting=sites[Side.REFUTES],
        undecided=sites[Side.NEITHER],
        evidence=tuple(evidence),
        headline=Headline.NOT_YES_OR_NO if assertion.value is None else headline,
    )


def _side(assertion: Assertion, value: str) -> Side:
    if assertion.value is None:
        return Side.NEITHER
    is_vaguer, is_fuller = abridges(assertion.value, value), abridges(value, assertion.value)
    if is_date(assertion.value) and is_date(value):
        return Side.SUPPORTS if is_vaguer else Side.NEITHER if is_fuller else Side.REFUTES
    if is_vaguer or (is_fuller and not is_date(value)):
        return Side.SUPPORTS
    ours, theirs = (set(name_key(text).split()) for text in (assertion.value, value))
    # A surname, one of two authors or the year of a date says less than the value, and is still true.
    parts = [set(name_key(part).split()) for part in assertion.value.replace(" and ", ";").split(";")]
    known = [set(name_key(part).split()) for part in value.split(";")]
    is_part = all(part and any(part <= whole for whole in known) for part in parts) and max(map(len, ours)) > 2
    if same_value(assertion.value, value) or (is_part and not (len(ours) < len(theirs) and _is_measured(ours, theirs))):
        return Side.SUPPORTS
    # Values that share a name may be two spellings of one, and a range may hold the value.
    shared = (word for word in ours & theirs if not is_trade_word(word))
    is_near = any(word.isalpha() and len(word) > 3 for word in shared) and not _is_measured(ours, theirs)
    may_agree = is_near or ours <= theirs or theirs <= ours or _RANGE.search(f"{assertion.value}; {value}")
    # Shops may differ in price and all be right.
    return Side.NEITHER if may_agree or assertion.attribute == "price" else Side.REFUTES


def _is_measured(ours: set[str], theirs: set[str]) -> bool:
    """Whether the value is a figure that the statement does not give as a year."""
    return any(word[0].isdigit() for word in theirs) and not any(len(w) == 4 and w.isdigit() for w in ours & theirs)
