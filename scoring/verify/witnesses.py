"""From the pages that were found to an answer. Pages come best first, without near-duplicates."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Protocol

from veracity.corpus.records import is_reliable
from veracity.scoring.claims.prose.amounts import Amount
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.quantities import Quantity, quantities
from veracity.scoring.claims.prose.stance import Stance
from veracity.scoring.text.tokens import Tokens
from veracity.scoring.verify.effects import Effect
from veracity.scoring.verify.passages import Remark, mention, page_remark
from veracity.scoring.verify.results import Answer, Evidence, Side, Verification
from veracity.scoring.verify.terms import Term, stems_of
from veracity.scoring.verify.weighing import Vote, Weighing, credit, weigh_evenly, weigh_treatment

QUOTES_PER_SIDE = 3
ENOUGH_SITES = 50
COPIED_LENGTH = 100
"""Characters. Two sites with the same sentence of this length have one source."""
SAME_AMOUNT = 0.02

_SIDES = {Stance.HELPS: Side.SUPPORTS, Stance.NO: Side.REFUTES, Stance.UNCLEAR: Side.NEITHER}
_ANSWERS = {"helps": Answer.SUPPORTED, "no": Answer.REFUTED, "unclear": Answer.UNCLEAR}


class Page(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def site(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def reliability(self) -> float | None: ...
    @property
    def text(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Witness:
    page: Page
    remark: Remark

    @property
    def vote(self) -> Vote:
        return self.remark.stance, self.page.reliability

    @property
    def evidence(self) -> Evidence:
        page = self.page
        return Evidence(
            _SIDES[self.remark.stance], self.remark.quote, page.url, page.site, page.reliability, page.title
        )


def check_effect(statement: str, effect: Effect, witnesses: Sequence[Witness]) -> Verification:
    return _conclude(statement, str(effect), witnesses, weigh_treatment)


def effect_witnesses(effect: Effect, pages: Iterable[Page]) -> list[Witness]:
    return _independent(Witness(page, remark) for page in pages if (remark := page_remark(effect, _reading(page))))


def check_quantity(statement: str, stated: Quantity, thing: Term, pages: Sequence[Page]) -> Verification:
    """`thing` has the names of what the quantity is of."""
    witnesses = []
    for page in pages:
        comparable = (found for found in quantities(_reading(page)) if _is_comparable(stated, thing, found))
        remarks = [Remark(_compare(stated.amount, found.amount), found.evidence, True) for found in comparable]
        if remarks:
            witnesses.append(Witness(page, next((r for r in remarks if r.stance is Stance.HELPS), remarks[0])))
    about = f"the {stated.claim().attribute} of {stated.thing}"
    return _conclude(statement, about, _independent(witnesses), weigh_evenly)


def related_passages(topic: Term, pages: Iterable[Page]) -> tuple[Evidence, ...]:
    """Sentences with all of a topic's words, for a reader to judge."""
    witnesses = [
        Witness(page, Remark(Stance.UNCLEAR, quote, True))
        for page in pages
        if (quote := mention(topic, _reading(page)))
    ]
    return tuple(witness.evidence for witness in _independent(witnesses)[:QUOTES_PER_SIDE])


def _reading(page: Page) -> Reading:
    return Reading(Tokens(page.text), page.title)


def _is_comparable(stated: Quantity, thing: Term, found: Quantity) -> bool:
    """A figure that names no one is taken to be for adults, and never for children."""
    ours, theirs = (set(quantity.population) - {"adults"} for quantity in (stated, found))
    is_same = (found.what, found.amount.measure, theirs) == (stated.what, stated.amount.measure, ours)
    return is_same and stems_of(found.thing) in thing.stems


def _compare(stated: Amount, found: Amount) -> Stance:
    """Ranges that overlap neither agree nor disagree."""
    (low, high), (other_low, other_high) = stated.ends, found.ends
    # Two degrees in a hundred are a fever.
    tolerance = SAME_AMOUNT / 10 if stated.unit.startswith("°") else SAME_AMOUNT
    if isclose(low, other_low, rel_tol=tolerance) and isclose(high, other_high, rel_tol=tolerance):
        return Stance.HELPS
    return Stance.NO if low > other_high or high < other_low else Stance.UNCLEAR


def _independent(witnesses: Iterable[Witness]) -> list[Witness]:
    """The first of each site, and of each long sentence, until there are enough. Later pages are then not read."""
    seen: set[str] = set()
    kept = []
    for witness in witnesses:
        marks = {witness.page.site}
        if len(witness.remark.quote) >= COPIED_LENGTH:
            marks.add(witness.remark.quote)
        if seen.isdisjoint(marks):
            kept.append(witness)
            seen |= marks
        if len(kept) == ENOUGH_SITES:
            break
    return kept


def _conclude(
    statement: str, about: str, witnesses: Sequence[Witness], weigh: Callable[[Iterable[Vote]], Weighing]
) -> Verification:
    if not witnesses:
        return Verification(statement, Answer.UNCLEAR, None, f"No page in the corpus speaks of {about}.")
    weighing = weigh(witness.vote for witness in witnesses)
    counts = Counter(witness.remark.stance for witness in witnesses)
    # Among quotes from reliable pages, one that stands alone is better than one from a slightly better page.
    ranked = sorted(witnesses, key=lambda w: (not is_reliable(w.page.reliability), not w.remark.explicit))
    evidence = [
        witness.evidence
        for stance in _SIDES
        for witness in sorted(
            [w for w in ranked if w.remark.stance is stance][:QUOTES_PER_SIDE],
            key=lambda w: -credit(w.page.reliability),
        )
    ]
    reliable = sum(is_reliable(witness.page.reliability) for witness in witnesses)
    sites = "1 site speaks" if len(witnesses) == 1 else f"{len(witnesses)} independent sites speak"
    return Verification(
        statement,
        _ANSWERS[weighing.value],
        round(weighing.probability, 4),
        f"{sites} of {about} ({reliable} judged reliable).",
        supporting=counts[Stance.HELPS],
        refuting=counts[Stance.NO],
        undecided=counts[Stance.UNCLEAR],
        evidence=tuple(evidence),
    )
