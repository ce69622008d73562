"""What a page says of the findings, in its own voice."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

import numpy as np

from veracity.scoring.findings.clues import Lead, Manner, leads, quotes_in
from veracity.scoring.findings.findings import DATA, Finding
from veracity.scoring.findings.matching import Matcher, Sentences, Touch
from veracity.scoring.models.model_file import ModelFile, read_model_file
from veracity.scoring.reader import SURE_ALONE, Read, read
from veracity.scoring.text.tokens import Tokens

WEIGHTS = DATA / "positions.npz"
FEWEST_READ, WORDS_A_READING, MOST_READ = 4, 300, 16
"""How many passages of a page may be read."""


class Position(StrEnum):
    ASSERTS = "asserts"
    REFUTES = "refutes"
    REPORTS = "reports"
    NONE = "none"


SURE = {Position.ASSERTS: 0.45, Position.REFUTES: 0.6, Position.REPORTS: 0.6}
"""The chance from which a page is said to take a position."""


@dataclass(frozen=True, slots=True)
class Checked:
    finding: Finding
    position: Position
    chance: float
    quote: str
    likeness: float
    """How like the belief the title is, or the whole page."""


class BeliefChecker:
    def __init__(self, findings: Sequence[Finding], reader: Read = read) -> None:
        self._findings, self._read = findings, reader

    def check(self, title: str, tokens: Tokens, manner: Manner) -> list[Checked]:
        """Assertions and the surest first, and one for each finding and passage."""
        sentences = Sentences.of(tokens)
        sure = [
            (chance, position, lead)
            for lead in self.leads(title, sentences, manner)
            for position, chance in chances_of(lead).items()
            if chance >= SURE.get(position, 1) and lead.touch.has_subject
            if lead.may_assert or position is not Position.ASSERTS
        ]
        checked: list[Checked] = []
        taken: list[Touch] = []
        for chance, position, lead in sorted(sure, key=lambda one: (one[1] is not Position.ASSERTS, -one[0])):
            touch = lead.touch
            if not any(other.finding.id == touch.finding.id or other.overlaps(touch) for other in taken):
                taken.append(touch)
                quote = self._quote(sentences, touch, position)
                checked.append(Checked(touch.finding, position, chance, quote, lead.likeness))
        return checked

    def leads(self, title: str, sentences: Sentences, manner: Manner) -> list[Lead]:
        most = min(MOST_READ, FEWEST_READ + sum(map(len, sentences.stems)) // WORDS_A_READING)
        return list(leads(title, sentences, self._matcher.touches(title, sentences, most), manner, self._read))

    def finding_on(self, statement: str) -> tuple[Finding, bool] | None:
        """The finding that a statement is on, and whether the statement holds the false belief."""
        for touch in self._matcher.touches("", Sentences.of(Tokens(statement)), FEWEST_READ):
            (reading,) = self._read([(touch.finding.belief, statement)])
            if touch.has_subject and max(reading.supports, reading.refutes) >= SURE_ALONE:
                return touch.finding, reading.supports > reading.refutes
        return None

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._findings)

    def _quote(self, sentences: Sentences, touch: Touch, position: Position) -> str:
        """The one sentence that shows the position, or else all the passage's statements."""
        quotes = quotes_in(sentences, touch)
        if len(quotes) > 1 and position is not Position.REPORTS:
            readings = self._read([(touch.finding.belief, quote) for quote in quotes])
            chances = [one.supports if position is Position.ASSERTS else one.refutes for one in readings]
            if max(chances) > 0.5:
                return quotes[chances.index(max(chances))]
        return " ".join(quotes)


def chances_of(lead: Lead) -> dict[Position, float]:
    """By a network of one hidden layer."""
    names, weights = _network().header["clues"], _network().arrays
    hidden = np.array([lead.clues[name] for name in names]) @ weights["inner"] + weights["inner_offsets"]
    odds = hidden.clip(0) @ weights["outer"] + weights["offsets"]
    chances = np.exp(odds - odds.max())
    return dict(zip(Position, (chances / chances.sum()).tolist(), strict=True))


@cache
def _network() -> ModelFile:
    return read_model_file(WEIGHTS)[1]
