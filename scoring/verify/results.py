"""What `verify` answers."""

from dataclasses import dataclass
from enum import StrEnum


class Answer(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    UNCLEAR = "unclear"


class Side(StrEnum):
    SUPPORTS = "supports"
    REFUTES = "refutes"
    NEITHER = "neither"


class Headline(StrEnum):
    SUPPORTED = "Supported"
    REFUTED = "Refuted"
    DISAGREEMENT = "Sources disagree"
    TOO_LITTLE = "Too little evidence here"
    NO_EVIDENCE = "No evidence here"
    NOT_YES_OR_NO = "Not a yes-or-no question"


@dataclass(frozen=True, slots=True)
class Evidence:
    side: Side
    quote: str
    """Text from the web, to be shown as text. Empty if its publisher has opted out."""
    url: str
    site: str
    reliability: float | None
    title: str = ""


@dataclass(frozen=True, slots=True)
class ListedFinding:
    """From the list of findings, and not from the corpus."""

    belief: str
    """A false one."""
    correction: str
    source: str
    asserted: bool
    """Whether the statement asserts the belief, or else denies it."""
    id: str
    version: str
    """Of the list."""


@dataclass(frozen=True, slots=True)
class Verification:
    statement: str
    answer: Answer
    probability: float | None
    """That the statement is true. None if no site speaks of it."""
    reason: str
    """The conclusion, and why it was reached."""
    supporting: int = 0
    """Independent sites. A site counts once, and so do copies of one page."""
    refuting: int = 0
    undecided: int = 0
    evidence: tuple[Evidence, ...] = ()
    """The best few quotes on each side: the plainest of those from reliable pages."""
    headline: Headline = Headline.NO_EVIDENCE
    """The answer in a few words. It tells apart the ways of being `unclear`."""
    did_you_mean: str | None = None
    """The statement with its spelling mended, if no page has one of its words."""
    finding: ListedFinding | None = None
    """Shown beside the answer, in which it has no part."""
