"""Which sentences can be quoted as a reason."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models.wording.text_terms import Reading

LONGEST_QUOTE = 300
FEWEST_WORDS, FEWEST_LOOSE_WORDS = 5, 8
FEWEST_CLAIM_WORDS = 3
MOST_TRIED = 40
"""Sentences of one side, with those that cannot be quoted."""

_STATEMENT = re.compile(r"""[\s•*·–-]*+(["“‘(]?[A-Z\d].*[.!]["”’')\]]{0,2})(?: ?\[?\d[\d,– -]{0,12}\]?){0,6}\s*""")
"""Without its bullet and the marks of its footnotes. A question asserts nothing, and is often a heading."""
_RUN_IN_HEADING = re.compile(
    r"""(?i:(\w[\w ]{2,40})[ :–-]{1,3}(?=\1\b))
    | .{1,120}[a-z\d)](?:\ [–-])?\ (?=(?:The|This|These|There|It|If|In|When|You|Your|We|Our|One|An|As|For|Some|Many|Most
        |While|Although|Another|Because|According|Research|Studies|People|Take|Use|Apply|Try)\ [a-z])""",
    re.VERBOSE,
)
"""Text that lost its line breaks has headings in front of sentences, which repeat them or open with a capital."""
_MENU = re.compile(r"[|»›©]|\s>+\s+[A-Z]")
_FURNITURE = re.compile(rf"{_MENU.pattern}|→|\.\.\.|…|https?:")
"""What parts the links of a menu or a trail, or ends a teaser."""


def quote_of(sentence: str) -> str | None:
    """The sentence as it is shown, or None for a heading, a menu, a question or a fragment."""
    statement = _STATEMENT.fullmatch(sentence)
    if statement is None:
        return None
    text = statement[1]
    if heading := _RUN_IN_HEADING.match(text):
        text = text[heading.end() :]
    return None if text[:1].islower() else _shown(text, FEWEST_WORDS, 1 / 2)


def loose_quote_of(sentence: str) -> str | None:
    """For prose without capitals or full stops. Only its length and lower case tell it from a heading or a menu."""
    text = sentence.strip()
    return None if text.endswith(("?", ":")) else _shown(text, FEWEST_LOOSE_WORDS, 3 / 4)


def bare_claim_of(sentence: str) -> str | None:
    """Any line that may claim something, however it is typed: not a question, a menu or a title in Title Case."""
    text = sentence.strip().lstrip("•*·–- ")
    if text.endswith(("?", ":")) or _MENU.search(text):
        return None
    quote = _cut(text)
    words = quote.split()
    is_title = not text.endswith((".", "!")) and 3 * sum(map(str.istitle, words)) > 2 * len(words)
    return None if len(words) < FEWEST_CLAIM_WORDS or is_title else quote + "…" * (quote != text)


def weightiest_quotes(
    reading: Reading,
    weights: NDArray[np.float64],
    side: int,
    least: float = 0,
    quoting: Callable[[str], str | None] = quote_of,
) -> Iterator[tuple[float, str]]:
    """The weight and quote of each sentence that adds more than `least` to the side, from the heaviest down."""
    for number in (-side * weights).argsort(kind="stable")[:MOST_TRIED].tolist():
        weight = weights.item(number)
        if side * weight <= least:
            return
        if quote := quoting(reading.text[reading.bounds[number] : reading.bounds[number + 1]]):
            yield weight, quote


def _shown(text: str, fewest_words: int, least_lower_case: float) -> str | None:
    quote = _cut(text)
    words = quote.split()
    if len(words) < fewest_words or sum(map(str.islower, words)) < least_lower_case * len(words):
        return None
    if _FURNITURE.search(quote):
        return None
    return quote if quote == text else quote + "…"


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rsplit(" ", 1)[0]
