"""Linear models that tell a notice, such as an error or a bot check, from content. `benchmarks.notices` builds them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, repeat
from math import exp, log2, sqrt
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import fold

Terms = Sequence[set[bytes]]
"""Stems and their pairs, for each part of what is judged."""

WEIGHTS = Path(__file__).with_name("notices.npz")
PAGE_PARTS = ("heading", "opening", "text", "length")
LINE_PARTS = ("line", "line_length")
STEM = 5
"""Letters, so that "verify" and "verification" are one term."""
_LONGEST_HEADING, _LONGEST_LEAD = 100, 400
"""Characters."""
_LEAD, _OPENING, _READ = 12, 25, 100
"""Words."""
_TITLE_PARTS = re.compile(r" [-–—] (?![a-z]+ )| [·»›] |\|")
"""Words in lower case after a dash go on with the heading, and are no site's name."""


def headings_of(page: ParsedPage) -> list[str]:
    first_line = page.headline or page.text[: _LONGEST_HEADING + 1].partition("\n")[0]
    lines = dict.fromkeys(map(str.strip, [first_line, *_TITLE_PARTS.split(page.title)[:3]]))
    return [line for line in lines if 0 < len(line) <= _LONGEST_HEADING]


def lead_of(page: ParsedPage) -> ParsedPage:
    """The heading and the first sentence or two, as a page of their own."""
    text = page.text[:_LONGEST_LEAD]
    leads = (text[:end] for end in sentence_bounds(text))
    lead = next((lead for lead in leads if len(lead.split()) >= _LEAD), text)
    return ParsedPage(None, page.title, lead, headline=page.headline)


def line_terms(line: str) -> Terms:
    stems = [word[:STEM] for word in fold(line).split()]
    return [{*stems, *map(b" ".join, pairwise([b"^", *stems, b"$"]))}, {b"%d" % min(len(stems), 10)}]


def page_terms(page: ParsedPage) -> Terms:
    heading = {term for line in headings_of(page) for term in line_terms(line)[0]}
    stems = [word[:STEM] for word in page.tokens.words[:_READ]]
    length = b"%d" % (2 * log2(max(len(page.tokens), 16)))
    return [heading, set(stems[:_OPENING]), {*stems, *map(b" ".join, pairwise(stems))}, {length}]


@dataclass(frozen=True, slots=True)
class Scorer:
    weights: list[dict[bytes, float]]
    """For each part, what each term adds to the log odds of a notice."""

    def probability(self, terms: Terms) -> float:
        parts = zip(self.weights, terms, strict=True)
        odds = sum(sum(map(weights.get, part, repeat(0.0))) / sqrt(len(part)) for weights, part in parts if part)
        return 1 / (1 + exp(-odds))


@dataclass(frozen=True, slots=True)
class Notices:
    page: Scorer
    line: Scorer
    """For a heading on its own."""
    kinds: list[str]
    kind_weights: dict[bytes, NDArray[np.float32]]

    def kind(self, terms: Terms) -> str:
        scores = np.zeros(len(self.kinds))
        for part in terms:
            for term in sorted(part & self.kind_weights.keys()):
                scores += self.kind_weights[term] / sqrt(len(part))
        return self.kinds[int(scores.argmax())]


@cache
def load_notices() -> Notices:
    with np.load(WEIGHTS) as arrays:
        page, line = (
            Scorer([dict(zip(arrays[f"{part}_terms"].tolist(), arrays[part].tolist(), strict=True)) for part in parts])
            for parts in (PAGE_PARTS, LINE_PARTS)
        )
        by_kind = dict(zip(arrays["kind_terms"].tolist(), arrays["kind"].astype(np.float32), strict=True))
        return Notices(page, line, arrays["kinds"].tolist(), by_kind)
