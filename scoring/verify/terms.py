"""The words by which a statement's passages are found, each with its synonyms."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations

from Stemmer import Stemmer

from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.claims.prose.populations import may_not_be_adults, population_in
from veracity.scoring.claims.prose.sentences import read_sentence
from veracity.scoring.reader import shipped_reader
from veracity.scoring.text.tokens import fold
from veracity.scoring.word_lists import stop_words

MOST_NAMES, MOST_TERMS = 12, 6
NEEDED = 0.3
"""A word that passages on the statement are less likely to have is not looked for."""
SURELY_NEEDED = 0.8
COVERED = 0.6
"""The share of the terms' weight that a passage must have to be read."""

_LONGEST_NAME = 4
_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?")
_INSTEAD = frozenset(("replace", "replaces", "substitute", "instead", "without", "stop taking", "stop using"))
_FIGURE = re.compile(r"\b\d")
_NOT_AN_ENDING = [[word] for word in ("of", "from", "radical", "radicals")]
_POSSESSIVE = re.compile("['’]s$")
_MARK = re.compile(r"[a-z]|[a-z]?\d+|free")

Aliases = Callable[[Collection[str]], Mapping[str, Sequence[str]]]
"""The other names that the corpus defines, for those of some normalised names that have any."""


@dataclass(frozen=True)
class Term:
    names: tuple[str, ...]
    """As it was typed, then normalised, then its synonyms. Any one will do, if all its words are there."""
    weight: float = 1.0
    is_required: bool = False

    @cached_property
    def stems(self) -> list[frozenset[str]]:
        return [stems for name in self.names if (stems := stems_of(name))]

    @property
    def spellings(self) -> list[list[str]]:
        """For an index to look up: the words of each name. Indexes split numbers from words in different ways."""
        names = [[word for word in _WORD.findall(name.lower()) if not word.isdigit()] for name in self.names]
        split = [[word.rstrip("0123456789") for word in words] for words in names if len(words) > 1]
        whole = (tuple(_POSSESSIVE.sub("", word) for word in words) for words in names + split if words)
        return list(map(list, dict.fromkeys(whole)))

    def is_among(self, stems: Set[str]) -> bool:
        return any(name <= stems for name in self.stems)


def term_of(name: str, aliases: Aliases, weight: float = 1.0) -> Term:
    key = name_key(name)
    others = (*lexicon().synonyms.get(key, ()), *aliases([key]).get(key, ()))
    # Short forms such as AS and ALL are also ordinary words.
    usable = (other for other in others if len(other) > 2 and other not in stop_words())
    return Term(tuple(dict.fromkeys([name, key, *usable]))[:MOST_NAMES], weight)


def terms_of(text: str, needs: Sequence[float], aliases: Aliases) -> list[Term]:
    """In the statement's order. `needs` is the reader's, for each character."""
    words = list(_WORD.finditer(text))
    phrases = {
        (first, end): text[words[first].start() : words[end - 1].end()]
        for first in range(len(words))
        for end in range(first + 1, min(first + _LONGEST_NAME, len(words)) + 1)
    }
    defined = aliases({name_key(phrase) for phrase in phrases.values()})
    terms: dict[frozenset[str], Term] = {}
    first = 0
    while first < len(words):
        end = first + 1
        if (opening := words[first][0].lower()) not in stop_words() or opening in ("instead", "without"):
            for longer in range(first + 2, min(first + _LONGEST_NAME, len(words)) + 1):
                key = name_key(phrases[first, longer])
                is_known = key in lexicon().synonyms or key in defined or key in _INSTEAD
                is_marked = longer == end + 1 and _marks(words[end - 1][0], words[end][0])
                end = longer if is_marked or is_known else end
            term = term_of(
                phrases[first, end], lambda _: defined, max(needs[words[first].start() : words[end - 1].end()])
            )
            if term.stems:
                terms.setdefault(term.stems[0], term)
        first = end
    ranked = sorted(terms.values(), key=lambda term: -term.weight)[:MOST_TERMS]
    # A statement relates two things at least, however little the second seems to be needed.
    kept = ranked[:2] + [term for term in ranked[2:] if term.weight >= NEEDED]
    return _with_required([term for term in terms.values() if term in kept or _narrows(term)][: 2 * MOST_TERMS])


def terms_without_corpus(text: str) -> list[Term]:
    return terms_of(text, shipped_reader().outline(text).needs, lambda _: {})


def _with_required(terms: Sequence[Term]) -> list[Term]:
    """The reader may take what is said of one drug for another, so a passage must name the things themselves."""
    needed = [term for term in terms if term.weight >= SURELY_NEEDED]
    required = needed[:1] + [term for term in needed if _is_a_name(term.names[0])]
    return [replace(term, is_required=term in required or _narrows(term)) for term in terms]


def _narrows(term: Term) -> bool:
    """What holds for adults, for another dose or beside a treatment may be dangerous here."""
    name = term.names[0]
    return (
        _FIGURE.search(name) is not None
        or may_not_be_adults(name)
        or "pregnancy" in population_in(name)
        or name.lower() in _INSTEAD
    )


def _is_a_name(text: str) -> bool:
    """Of a treatment, of a condition that is more than a symptom, or of something rare."""
    tags = read_sentence(_POSSESSIVE.sub("", text)).tags
    return not set("TCn").isdisjoint(tags) and name_key(text) not in lexicon().symptoms


def in_its_words(statement: str, terms: Sequence[Term], passage: str) -> str:
    """The statement with each thing named as the passage names it. The reader knows few brands and abbreviations."""
    stems = stems_in(passage)
    for term in terms:
        if theirs := next((name for name in term.names if stems_of(name) and stems_of(name) <= stems), None):
            statement = re.sub(rf"\b{re.escape(term.names[0])}\b", theirs.replace("\\", ""), statement)
    return statement


def coverage(terms: Sequence[Term], present: Collection[Term]) -> float:
    """Zero unless the required terms are there, and two terms or the only one."""
    if len(present) < min(2, len(terms)) or any(term.is_required and term not in present for term in terms):
        return 0.0
    return sum(term.weight**2 for term in present) / sum(term.weight**2 for term in terms) if terms else 0.0


def sufficient_sets(terms: Sequence[Term]) -> list[tuple[Term, ...]]:
    """The sets of terms that are enough for a passage to be read, the fullest first."""
    required, others = ([term for term in terms if term.is_required is wanted] for wanted in (True, False))
    sets = ((*required, *some) for size in range(len(others), -1, -1) for some in combinations(others, size))
    return sorted((some for some in sets if coverage(terms, some) >= COVERED), key=lambda some: -coverage(terms, some))


@lru_cache(maxsize=50_000)
def stems_of(name: str) -> frozenset[str]:
    words = fold(name.replace("’", "'").replace("'s", "")).decode("latin-1").split()
    named = [at for at, word in enumerate(words) if not (at and _MARK.fullmatch(word)) and word not in ("of", "the")]
    return frozenset([*stems_at(words[at : at + 3])][-1] for at in named)


def stems_in(text: str) -> set[str]:
    words = fold(text).decode("latin-1").split()
    return {stem for at in range(len(words)) for stem in stems_at(words[at : at + 3])}


def stems_at(words: list[str]) -> Iterator[str]:
    """The first word's stem, and then that with the letter or number that follows it: vitamin B12 is no vitamin C."""
    stem = _stem(words[0])
    # What is "aspirin-free" is not aspirin.
    if words[1:2] != ["free"] or words[2:3] in _NOT_AN_ENDING:
        yield stem
    if len(words) > 1 and _MARK.fullmatch(words[1]):
        mark = words[1] + (words[2] if len(words) > 2 and words[1] == "b" and words[2].isdigit() else "")
        yield f"{stem} {mark[0] if mark in ('d2', 'd3') else mark}"


def _marks(name: str, word: str) -> bool:
    """Whether the word tells one kind of the named thing from another."""
    if word.lower() in ("a", "i"):
        return name.lower() in ("vitamin", "hepatitis", "influenza", "strep", "type")
    return _MARK.fullmatch(word.lower()) is not None and (not word.isdigit() or name.lower() in ("type", "omega", "b"))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer may not be shared between threads, and a new one costs a microsecond.
    stem: str = Stemmer("english", 0).stemWord(name_key(word) or word)
    return stem
