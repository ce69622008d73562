"""From witnesses to the answer that a user reads, with its reason and its quotes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from veracity.corpus.records import is_reliable
from veracity.scoring.reader import Kind
from veracity.scoring.verify.results import Answer, Evidence, Headline, Side, Verification
from veracity.scoring.verify.terms import Term
from veracity.scoring.verify.weighing import FEWEST_SITES, OPPOSITE, WINNER, Vote, reliable_sites, weigh
from veracity.scoring.verify.witnesses import Page, Witness, independent, reading_order

QUOTES_PER_SIDE = 3

_NEGATED_KINDS = {Kind.BENEFIT: Kind.NO_BENEFIT, Kind.NO_BENEFIT: Kind.BENEFIT, Kind.OTHER: Kind.OTHER}
_VERBS = {
    Side.SUPPORTS: ("supports it", "support it"),
    Side.REFUTES: ("denies it", "deny it"),
    Side.NEITHER: ("leaves it open", "leave it open"),
}


def conclude(statement: str, witnesses: Sequence[Witness], kind: Kind, *, negated: bool = False) -> Verification:
    """With `negated`, the witnesses and the kind are those of the opposite statement."""
    if not witnesses:
        return Verification(statement, Answer.UNCLEAR, None, "Nothing in the corpus clearly speaks to this statement.")
    if negated:
        witnesses, kind = [replace(one, side=OPPOSITE[one.side]) for one in witnesses], _NEGATED_KINDS[kind]
    votes = [witness.vote for witness in witnesses]
    answer, probability = weigh(votes, kind)
    counts = Counter(vote.side for vote in votes)
    headline, why = _explained(answer, votes, kind)
    return Verification(
        statement,
        answer,
        probability,
        f"{why} {_tally(votes)}",
        supporting=counts[Side.SUPPORTS],
        refuting=counts[Side.REFUTES],
        undecided=counts[Side.NEITHER],
        evidence=tuple(one.evidence for side in Side for one in quotable(witnesses, side)[:QUOTES_PER_SIDE]),
        headline=headline,
    )


def related(terms: Sequence[Term], pages: Iterable[Page]) -> tuple[Evidence, ...]:
    """Passages with the terms, unread, for a user to judge."""
    found = independent(Witness(page, Side.NEITHER, passage.text) for page, passage in reading_order(terms, pages))
    return tuple(witness.evidence for witness in found[:QUOTES_PER_SIDE])


def quotable(witnesses: Iterable[Witness], side: Side) -> list[Witness]:
    """Those that plainly take the side, the reliable first, or else the best one. The others count unquoted."""
    own = (one for one in witnesses if one.side is side)
    ranked = sorted(own, key=lambda one: (not is_reliable(one.page.reliability), -one.sureness))
    return [one for one in ranked if one.is_plain] or ranked[:1]


def _explained(answer: Answer, votes: Sequence[Vote], kind: Kind) -> tuple[Headline, str]:
    reliable = {side: reliable_sites(votes, side) for side in Side}
    if answer in WINNER:
        winner, loser = WINNER[answer], OPPOSITE[WINNER[answer]]
        why = f"Reliable sources say that this is {'true' if answer is Answer.SUPPORTED else 'false, or unproven'}."
        if sum(vote.side is loser for vote in votes) >= sum(vote.side is winner for vote in votes):
            if reliable[winner] > reliable[loser]:
                why += " They are no majority, but sites that are not judged reliable count for little."
            elif kind is Kind.OTHER:
                why += " They are no majority, but their pages are the more reliable."
            else:
                why += " They are no majority, but the web praises most treatments, so a denial counts for more."
        return Headline(answer.capitalize()), why
    if max(reliable[Side.SUPPORTS], reliable[Side.REFUTES]) < FEWEST_SITES:
        return Headline.TOO_LITTLE, "An answer needs two independent, reliable sites on one side."
    if reliable[Side.SUPPORTS] and reliable[Side.REFUTES]:
        return Headline.DISAGREEMENT, f"Reliable sources disagree, and {_why_no_winner(reliable, kind)}."
    if reliable[Side.NEITHER]:
        return Headline.DISAGREEMENT, "Some reliable sources take a side, and others hold the matter to be unsettled."
    return Headline.TOO_LITTLE, "The sites that speak are too few, or not reliable enough, to settle this."


def _why_no_winner(reliable: Mapping[Side, int], kind: Kind) -> str:
    praising = Side.REFUTES if kind is Kind.NO_BENEFIT else Side.SUPPORTS
    if kind is not Kind.OTHER and reliable[praising] > reliable[OPPOSITE[praising]]:
        return "a majority does not establish a benefit: the web praises most treatments, so a denial counts for more"
    return "neither side clearly outweighs the other"


def _tally(votes: Sequence[Vote]) -> str:
    parts: list[str] = []
    for side, count in Counter(vote.side for vote in sorted(votes, key=lambda v: list(Side).index(v.side))).items():
        sites = "" if parts else " independent site" if count == 1 else " independent sites"
        parts.append(f"{count}{sites} {_VERBS[side][count > 1]} ({reliable_sites(votes, side) or 'none'} reliable)")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]])) + "."
