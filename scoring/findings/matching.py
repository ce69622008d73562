"""The cheap match: the few passages of a page that may touch a finding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Self

import numpy as np

from veracity.scoring.findings.findings import Finding
from veracity.scoring.findings.meaning import Stems, Vectors, coverage, stem, stems_of, unit, vectors_of
from veracity.scoring.findings.terms import TermIndex, places
from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import Tokens

MOST_SENTENCES = 10_000
LONGEST_TITLE = 150
LONGEST_WINDOW = 3
"""Sentences."""
LEAST_FIT, LEAST_FIT_WITH_TERMS = 0.76, 0.58
MOST_OF_ONE_FINDING = 3

_TITLE_SHARE, _CONTEXT_SHARE = 0.3, 0.5
_LEAST_LIKENESS = 0.55
_BY_TERMS, _BY_SUBJECT = 0.2, 0.07
_NEARLY_NAMED, _MOSTLY_NAMED, _ALL_NAMED = 0.5, 0.85, 0.95
"""The coverage of a belief's own words that stands in for its terms. Less will do if it has none."""
_MOST_BY_TERMS = 5000
_MOST_WORDS = 120
_WINDOWS_AT_ONCE = 256

Windows = dict[tuple[int, int], int]


@dataclass(frozen=True, slots=True)
class Sentences:
    whole: str
    bounds: list[int]
    stems: list[Stems]

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        bounds = sentence_bounds(tokens)[: MOST_SENTENCES + 1]
        firsts = tokens.starts.searchsorted(bounds).tolist()
        stems = tuple(map(stem, tokens.words[: firsts[-1]]))
        return cls(tokens.text, bounds, [stems[a:b] for a, b in pairwise(firsts)])

    def text(self, first: int, end: int) -> str:
        start, stop = (self.bounds[min(max(number, 0), len(self.stems))] for number in (first, end))
        return self.whole[start:stop].strip()

    def stems_in(self, first: int, end: int) -> Stems:
        return sum(self.stems[max(first, 0) : max(end, 0)], ())


@dataclass(frozen=True, slots=True)
class Touch:
    finding: Finding
    """With its belief filled in, if it is a general one."""
    first: int
    end: int
    likeness: float
    has_terms: bool
    has_subject: bool
    needs_title: bool
    """Only the title names the subject."""

    @property
    def fit(self) -> float:
        return self.likeness + _BY_TERMS * self.has_terms + _BY_SUBJECT * self.has_subject

    def overlaps(self, other: Self) -> bool:
        return self.first < other.end and other.first < self.end


class Matcher:
    """A passage fits a finding by its terms, or by meaning."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        self._terms = TermIndex(findings)
        beliefs, corrections, terms = (
            unit(vectors_of([stems_of(getattr(finding, part)) for finding in findings]))
            for part in ("belief", "correction", "terms")
        )
        self._vectors = unit(beliefs + _CONTEXT_SHARE * (corrections + terms))
        self._vectors[[finding.is_general for finding in findings]] = 0

    def touches(self, title: str, sentences: Sentences, most: int) -> list[Touch]:
        """The best first. Those of one finding do not overlap."""
        if not self._findings or not sentences.stems:
            return []
        title = title[:LONGEST_TITLE]
        heading = stems_of(title)
        in_title, met = self._terms.groups_in(heading), list(map(self._terms.groups_in, sentences.stems))
        windows = _windows(sentences)
        sums = np.cumsum(vectors_of([(), *sentences.stems]), axis=0)
        firsts, ends = np.array(list(windows), np.intp).reshape(-1, 2).T
        vectors = unit(unit(sums[ends] - sums[firsts]) + _TITLE_SHARE * unit(vectors_of([heading])))
        touches = []
        by_terms = islice(self._by_terms(windows, met, in_title), _MOST_BY_TERMS)
        for number, row in sorted({*self._by_meaning(vectors, most), *by_terms}):
            first, end = int(firsts[row]), int(ends[row])
            finding, vector = self._findings[number], self._vectors[number]
            if finding.is_general:
                finding = finding.filled_in(self._words_of(number, f"{title} {sentences.text(first, end)}"))
                vector = unit(vectors_of([stems_of(finding.belief)]))[0]
            own, subject = _union(met[first:end]), self._terms.bit(number, 0)
            has_subject = bool((own | in_title) & subject)
            has_terms = bool(self._terms.complete(own | in_title) & subject)
            if not has_terms:
                covered, least = coverage(stems_of(finding.belief), heading + sentences.stems_in(first, end))
                has_terms = covered >= (_ALL_NAMED if finding.terms else _MOSTLY_NAMED)
                has_subject = has_subject or has_terms or (not finding.terms and least >= _NEARLY_NAMED)
            likeness = float(vectors[row] @ vector)
            touch = Touch(finding, first, end, likeness, has_terms, has_subject, bool(in_title & ~own & subject))
            if touch.fit >= (LEAST_FIT_WITH_TERMS if has_terms else LEAST_FIT):
                touches.append(touch)
        return _apart(sorted(touches, key=lambda touch: -touch.fit), most)

    def _by_meaning(self, vectors: Vectors, most: int) -> list[tuple[int, int]]:
        """Findings, each with the window that is most like it."""
        best: list[tuple[float, int, int]] = []
        for start in range(0, len(vectors), _WINDOWS_AT_ONCE):
            likeness = vectors[start : start + _WINDOWS_AT_ONCE] @ self._vectors.T
            highest = likeness.max(0)
            numbers = np.flatnonzero(highest >= _LEAST_LIKENESS)
            rows = likeness[:, numbers].argmax(0) + start
            best += zip(highest[numbers].tolist(), numbers.tolist(), rows.tolist(), strict=True)
        return [(number, row) for _, number, row in sorted(best, reverse=True)[: 2 * most]]

    def _by_terms(self, windows: Windows, met: list[int], in_title: int) -> Iterator[tuple[int, int]]:
        """Findings, each with the shortest windows that have all its terms. The title may name the subject."""
        complete, subjects = self._terms.complete, self._terms.subjects(in_title)
        for (first, end), row in windows.items():
            if found := complete(_union(met[first:end]) | subjects):
                shorter = complete(_union(met[first + 1 : end]) | subjects)
                shorter |= complete(_union(met[first : end - 1]) | subjects)
                # A general finding has so many terms that they meet by chance in any longer window.
                yield from (
                    (number, row)
                    for number in places(found & ~shorter)
                    if end - first == 1 or not self._findings[number].is_general
                )

    def _words_of(self, number: int, text: str) -> list[str]:
        """The last and longest mention of each of the first two groups."""
        tokens = Tokens(text)
        mentions = list(self._terms.mentions(tuple(map(stem, tokens.words))))
        words = []
        for group in range(2):
            fitting = (mention for mention in mentions if mention.groups & self._terms.bit(number, group))
            first, end, _ = max(fitting, key=lambda mention: (mention.end, -mention.first), default=(0, 1, 0))
            words.append(text[tokens.starts[first] : tokens.starts[end - 1] + len(tokens.words[end - 1])])
        return words


def _windows(sentences: Sentences) -> Windows:
    """Each run of sentences that the reader can take in, and its number."""
    sizes = list(map(len, sentences.stems))
    runs = (
        (first, end)
        for first in range(len(sizes))
        for end in range(first + 1, min(first + LONGEST_WINDOW, len(sizes)) + 1)
        if sizes[first] and sizes[end - 1] and sum(sizes[first:end]) <= _MOST_WORDS
    )
    return {run: row for row, run in enumerate(runs)}


def _union(groups: list[int]) -> int:
    union = 0
    for some in groups:
        union |= some
    return union


def _apart(touches: list[Touch], most: int) -> list[Touch]:
    kept: list[Touch] = []
    counts: Counter[str] = Counter()
    for touch in touches:
        name = touch.finding.id
        overlaps = any(one.finding.id == name and one.overlaps(touch) for one in kept)
        if counts[name] < MOST_OF_ONE_FINDING and not overlaps:
            kept.append(touch)
            counts[name] += 1
        if len(kept) == most:
            break
    return kept
