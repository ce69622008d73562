"""The cheap match: which sentences of a text may touch which findings."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np
from Stemmer import Stemmer

from veracity.scoring.findings.findings import DATA, MOST_GROUPS, Finding
from veracity.scoring.text.tokens import Tokens, fold

Phrase = tuple[bytes, ...]


class Reach(IntEnum):
    """How far one must look from a sentence to meet all of a finding's terms."""

    SENTENCE = 0
    PREVIOUS = 1
    TITLE = 2


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    sentence: int
    """-1 for the title."""
    start: int
    groups: int
    """A bit for each group of each finding that the phrase belongs to."""


@dataclass(frozen=True, slots=True)
class Touch:
    finding: Finding
    sentence: int
    reach: Reach
    mentions: tuple[Mention, ...]
    """One for each of the finding's groups of terms."""


@lru_cache(maxsize=200_000)
def stem(word: bytes) -> bytes:
    # A stemmer may not be shared between threads, and a new one costs a microsecond.
    return str(Stemmer("english", 0).stemWord(word.decode("latin-1"))).encode("latin-1")


@cache
def shared_terms() -> dict[str, list[str]]:
    lists = tomllib.loads((DATA / "terms.toml").read_text(encoding="utf-8"))
    return {f"@{name}": words.split(",") for name, words in lists.items()}


class Matcher:
    """Sets of findings are the bits of a number, so a sentence meets the whole list in a few operations."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        self._lacking = 0
        """The groups that findings with fewer than the most do not have, and so always meet."""
        by_name: dict[str, int] = defaultdict(int)
        for number, finding in enumerate(findings):
            groups = finding.terms.split(";")
            for place in range(MOST_GROUPS):
                bit = 1 << place * len(findings) + number
                if place >= len(groups):
                    self._lacking |= bit
                    continue
                for name in groups[place].split("|"):
                    by_name[name.strip()] |= bit
        self._groups: dict[Phrase, int] = defaultdict(int)
        self._lengths: dict[bytes, set[int]] = {}
        for name, bits in by_name.items():
            for text in shared_terms().get(name, [name]):
                if phrase := tuple(map(stem, fold(text).split())):
                    self._groups[phrase] |= bits
                    self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def touches(self, title: str, tokens: Tokens, bounds: Sequence[int]) -> list[Touch]:
        """`bounds` are those of the text's sentences."""
        in_title = list(self._mentions(Tokens(title), [-1] * len(title)))
        sentences: dict[int, list[Mention]] = defaultdict(list)
        for mention in self._mentions(tokens, (np.searchsorted(bounds, tokens.starts, "right") - 1).tolist()):
            sentences[mention.sentence].append(mention)
        met = {number: _union(mentions) for number, mentions in sentences.items()}
        subjects = _union(in_title) & (1 << len(self._findings)) - 1
        touches = []
        for number, own in met.items():
            previous = met.get(number - 1, 0)
            taken = 0
            for reach, around, nearby in (
                (Reach.SENTENCE, 0, []),
                (Reach.PREVIOUS, previous, sentences.get(number - 1, [])),
                (Reach.TITLE, subjects, in_title),
            ):
                found = self._complete(own | around) & ~self._complete(around) & ~taken
                taken |= found
                for place in _places(found):
                    if mentions := self._one_each(place, [*sentences[number], *nearby]):
                        touches.append(Touch(self._findings[place], number, reach, mentions))
        return touches

    def _mentions(self, tokens: Tokens, sentence_of: Sequence[int]) -> Iterator[Mention]:
        stems, starts = tuple(map(stem, tokens.words)), tokens.starts.tolist()
        for at, lengths in enumerate(map(self._lengths.get, stems)):
            for length in lengths or ():
                last = at + length - 1
                if last < len(stems) and (groups := self._groups.get(stems[at : last + 1])):
                    # What is "aspirin-free" is not aspirin.
                    if sentence_of[at] == sentence_of[last] and stems[last + 1 : last + 2] != (b"free",):
                        text = tokens.text[starts[at] : starts[last] + len(tokens.words[last])]
                        yield Mention(text, sentence_of[at], starts[at], groups)

    def _complete(self, groups: int) -> int:
        """The findings of which every group is met."""
        groups |= self._lacking
        count = len(self._findings)
        return groups & groups >> count & groups >> 2 * count

    def _one_each(self, number: int, mentions: Sequence[Mention]) -> tuple[Mention, ...]:
        """The longest mention of each group in the nearest sentence. Nothing, if one word is all that meets them."""
        chosen: list[Mention] = []
        for place in range(MOST_GROUPS):
            bit = 1 << place * len(self._findings) + number
            if fitting := [mention for mention in mentions if mention.groups & bit]:
                chosen.append(max(fitting, key=lambda one: (one not in chosen, one.sentence, len(one.text))))
        return tuple(chosen) if len(chosen) == 1 or len({(one.sentence, one.start) for one in chosen}) > 1 else ()


def _union(mentions: Sequence[Mention]) -> int:
    groups = 0
    for mention in mentions:
        groups |= mention.groups
    return groups


def _places(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
