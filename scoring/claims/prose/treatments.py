"""The passages of a page that are likely to say whether a treatment helps, prevents or cures a condition.

The finder takes no side: its claims are `UNREAD` until the reader has seen their evidence.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from math import exp

import numpy as np

from veracity.corpus.records import TREATMENT, UNREAD, Claim
from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.prose.aims import aim_of
from veracity.scoring.claims.prose.excerpt import Excerpt, Indices, excerpt_of
from veracity.scoring.claims.prose.lexicon import Remembered, guess_tag
from veracity.scoring.claims.prose.network import Array, Network, pairs_in
from veracity.scoring.claims.prose.page_text import Reading, may_rebut
from veracity.scoring.claims.prose.topics import are_alike, is_vague, name_words
from veracity.scoring.claims.synonyms import usual_name
from veracity.scoring.claims.treatment import Treatment
from veracity.scoring.claims.word_lists import DATA

WEIGHTS_FILE = DATA / "finder.npz"
MOST_WORDS = 300
"""A page's most promising sentences are looked at, up to this many words. That bounds its cost."""
MOST_CLAIMS = 12
LONGEST_EVIDENCE = 400
"""In characters."""
LEAST_CHANCE = 0.75
LEAST_PROMISE = -2.0
"""In log odds."""

_LEAST_ODDS = LEAST_CHANCE / (1 - LEAST_CHANCE)
_LEAST_MENTION_SCORE = -3.0
_MOST_MENTIONS = 60
_POSSESSIVE = re.compile("['’]s$")
_VERB = re.compile("(?i)(?:lose|quit|stop) ")


@dataclass(frozen=True, slots=True)
class Mention:
    """A treatment and a condition in one sentence, or in two that are adjacent."""

    name: str
    condition: str
    offsets: tuple[int, int]
    """Where the condition starts and ends on the page."""
    sentences: tuple[int, int]
    odds: float


def unknown_word(word: bytes) -> bytes:
    """What stands in the vocabulary for a word that it lacks."""
    return b"?" + guess_tag(word.decode("latin-1")).encode()


def offsets(page: Reading, first: int, last: int) -> tuple[int, int]:
    """Where a run of the page's words starts and ends."""
    return int(page.tokens.starts[first]), int(page.tokens.starts[last]) + len(page.tokens.words[last])


class Finder:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        known = {word: row for row, word in enumerate(arrays["vocabulary"].tobytes().split())}
        self._rows = Remembered(known, lambda word: known[unknown_word(word)])
        self._is_grammar = arrays["is_grammar"]
        self.network = Network({k: v.astype(np.float32) for k, v in arrays.items() if v.dtype == np.float16})

    def rows(self, page: Reading) -> Indices:
        return np.fromiter(map(self._rows.__getitem__, page.tokens.words), np.intp, len(page.tokens))

    def excerpt(self, page: Reading, rows: Indices, words: Indices) -> Excerpt:
        return excerpt_of(page, words, rows[words], self._is_grammar[rows[words]])

    def claims(self, page: Reading, least_chance: float = LEAST_CHANCE) -> list[Claim]:
        """The likeliest first. Each mention of a pair adds to its odds."""
        by_pair: dict[tuple[frozenset[str], frozenset[str]], list[Mention]] = {}
        for mention in self._mentions(page):
            pair = name_words(mention.name), name_words(mention.condition)
            by_pair.setdefault(pair, []).append(mention)
        claims: list[Claim] = []
        kept: list[Mention] = []
        for odds, mentions in sorted(((sum(m.odds for m in ms), ms) for ms in by_pair.values()), key=lambda p: -p[0]):
            if odds / (1 + odds) < least_chance or len(claims) >= MOST_CLAIMS:
                break
            best = mentions[0]
            if _is_telling(best) and not any(_is_repeat(best, other) for other in kept):
                kept.append(best)
                claims += (claim for claim in _proposals(page, mentions) if not claim.evidence.endswith("?"))
        return claims[:MOST_CLAIMS]

    def _mentions(self, page: Reading) -> Iterator[Mention]:
        """The likeliest first."""
        rows = self.rows(page)
        if not len(words := self._promising_words(page, rows)):
            return
        excerpt = self.excerpt(page, rows, words)
        states = self.network.states(excerpt)
        name_scores = self.network.name_scores(excerpt, states)
        pairs = pairs_in(excerpt, name_scores)
        if not len(pairs.treatments):
            return
        scores = self.network.pair_scores(excerpt, states, name_scores, pairs)
        likely = (-scores).argsort(kind="stable")[:_MOST_MENTIONS]
        likely = likely[scores[likely] > _LEAST_MENTION_SCORE]
        firsts, lasts = excerpt.firsts[pairs.runs], excerpt.lasts[pairs.runs]
        spans = [offsets(page, *run) for run in zip(words[firsts].tolist(), words[lasts].tolist(), strict=True)]
        names = [page.tokens.text[start:end] for start, end in spans]
        sentences = excerpt.sentences[firsts].tolist()
        columns = (column[likely].tolist() for column in (pairs.treatments, pairs.conditions, scores))
        for t, c, score in zip(*columns, strict=True):
            first, last = sorted((sentences[t], sentences[c]))
            if page.bounds[last + 1] - page.bounds[first] <= LONGEST_EVIDENCE:
                yield Mention(names[t], names[c], spans[c], (first, last), exp(min(score, 30)))

    def _promising_words(self, page: Reading, rows: Indices) -> Indices:
        """A sentence's promise is the sum of its best words in a few roles, such as a remedy and a verb."""
        if not len(rows):
            return rows
        bounds = np.array(page.bounds)
        edges = page.tokens.starts.searchsorted(bounds)
        lengths = np.diff(edges)
        roles = self.network.weights["roles"].take(rows, axis=1)
        promise = np.maximum.reduceat(roles, edges[:-1].clip(max=len(rows) - 1), axis=1).sum(0)
        order = ((promise > LEAST_PROMISE) & (np.diff(bounds) <= LONGEST_EVIDENCE)).nonzero()[0]
        order = order[(-promise[order]).argsort(kind="stable")]
        chosen = np.zeros(len(lengths), bool)
        chosen[order[lengths[order].cumsum() <= MOST_WORDS]] = True
        return chosen.repeat(lengths).nonzero()[0]


@cache
def finder() -> Finder:
    with np.load(WEIGHTS_FILE) as arrays:
        return Finder(dict(arrays))


def _is_telling(one: Mention) -> bool:
    return not (is_vague(one.name) or is_vague(one.condition) or name_words(one.name) == name_words(one.condition))


def _is_repeat(one: Mention, other: Mention) -> bool:
    return are_alike(one.name, other.name) and are_alike(one.condition, other.condition)


def _proposals(page: Reading, mentions: list[Mention]) -> Iterator[Claim]:
    """The likeliest passage, and one other if it may deny what that says, or has another aim."""
    best, *others = sorted(mentions, key=lambda mention: -mention.odds * _readability(page, mention))
    yield (claim := _claim(page, best))
    for other in others:
        first, last = other.sentences
        if first == last and (text := page.text(first)) not in claim.evidence:
            second = _claim(page, replace(other, name=best.name, condition=best.condition))
            if may_rebut(text) or (second.attribute != claim.attribute and other.odds > _LEAST_ODDS):
                yield second
                return


def _readability(page: Reading, mention: Mention) -> float:
    """A heading or a question shows what a page is about, but one whole sentence says it."""
    first, last = mention.sentences
    return 1 if first == last and page.text(last).endswith((".", "!")) else 0.2


def _claim(page: Reading, mention: Mention) -> Claim:
    text, (first, last), (start, end) = page.tokens.text, mention.sentences, mention.offsets
    condition = usual_name(name_key(mention.condition)) if _VERB.match(mention.condition) else mention.condition
    aim = aim_of(mention.name, text[page.bounds[first] : start], condition, text[end : page.bounds[last + 1]])
    treatment = Treatment(_POSSESSIVE.sub("", mention.name), condition, aim)
    return Claim(TREATMENT, treatment.name, treatment.attribute, UNREAD, _evidence(page, first, last))


def _evidence(page: Reading, first: int, last: int) -> str:
    """With the next sentence, if that may be an answer or a rebuttal."""
    if (
        first == last < len(page) - 1
        and page.bounds[last + 2] - page.bounds[first] <= LONGEST_EVIDENCE
        and (page.text(last).endswith("?") or may_rebut(page.text(last + 1)))
    ):
        last += 1
    return page.tokens.text[page.bounds[first] : page.bounds[last + 1]].strip()
