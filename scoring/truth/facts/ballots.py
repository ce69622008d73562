"""From the statements about one item to its votes: copies count once, and so does each site."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from veracity.corpus.records import is_reliable
from veracity.scoring.truth import is_claim
from veracity.scoring.truth.facts.matching import ALIAS, HEALTH_KINDS, Item, Matcher, Statement, key_of
from veracity.scoring.truth.forms import Forms


@dataclass(frozen=True, slots=True)
class Finding:
    """What `verify` answers of a treatment."""

    value: str
    probability: float
    """That it helps, whatever the value."""
    basis: str
    raised: Sequence[Statement]
    """The claims that led to the question. They are unread, and have no vote."""


@dataclass(frozen=True, slots=True)
class Ballot:
    item: Item
    statements: Sequence[Statement]
    votes: Sequence[Statement]
    """Both hold the most reliable first."""
    finding: Finding | None = None

    @property
    def kind(self) -> str:
        return self.votes[0].claim.kind

    @property
    def names(self) -> tuple[str, str]:
        """The object and attribute as most sites write them."""
        return Counter((vote.claim.object, vote.claim.attribute) for vote in self.votes).most_common(1)[0][0]

    @property
    def identifier(self) -> str | None:
        return next((s.claim.identifier for s in self.statements if s.claim.identifier), None)

    @property
    def is_health(self) -> bool:
        return self.kind in HEALTH_KINDS

    @property
    def is_offer(self) -> bool:
        """Two shops may both be right about a price."""
        return self.item.attribute_key == "price"

    def heard(self) -> Sequence[Statement]:
        """Unreliable sites have one voice between them, for the value that most of them state.

        Reliability is learnt from health pages, so on other subjects this holds only against two reliable sites.
        """
        reliable = sum(is_reliable(vote.origin.reliability) for vote in self.votes)
        if self.is_offer or (not self.is_health and reliable < 2):
            return self.votes
        crowd = [vote for vote in self.votes if vote.origin.is_unreliable]
        return [vote for vote in self.votes if not vote.origin.is_unreliable] + ([_commonest(crowd)] if crowd else [])


def gather(statements: Iterable[Statement], matcher: Matcher) -> dict[Item, list[Statement]]:
    """The statements about each item. One that only repeats the identifier would agree with everyone, for nothing."""
    items = defaultdict(list)
    for statement in statements:
        claim = statement.claim
        if claim.kind != ALIAS and claim.identifier != f"{claim.attribute}:{claim.value}" and is_claim(claim.value):
            items[matcher.item(statement)].append(statement)
    return items


def ballot_of(item: Item, statements: Iterable[Statement]) -> Ballot:
    ordered = sorted(statements, key=_order)
    # Near-duplicates that state different values did not copy this one.
    originals = {(s.origin.copy_group, key_of(s.claim.value)): s for s in reversed(ordered)}
    by_site = defaultdict(list)
    for statement in ordered:
        if originals[statement.origin.copy_group, key_of(statement.claim.value)] is statement:
            by_site[statement.origin.site].append(statement)
    return Ballot(item, ordered, sorted(map(_commonest, by_site.values()), key=_order))


def _commonest(statements: Sequence[Statement]) -> Statement:
    values = [statement.claim.value for statement in statements]
    if len(set(values)) == 1:
        return statements[0]
    fullest = Forms.of(statements[0].claim.attribute, values).fullest
    counts = Counter(key_of(form) for value in values for form in fullest[value])
    whole = (s for s in statements if s.claim.value in fullest[s.claim.value])
    return max(whole, key=lambda s: (counts[key_of(s.claim.value)], s.origin.credit, s.claim.value))


def _order(statement: Statement) -> tuple[float, int, int]:
    return -statement.origin.credit, statement.origin.page_id, statement.position
