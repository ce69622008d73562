"""The vocabulary of health prose, and the role that each of its phrases plays."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.synonyms import synonyms
from veracity.scoring.claims.word_lists import DATA, read_lists, word_lists

LEARNED_FILE = DATA / "learned.toml"

TAGS = {
    "common": "g",
    "determiner": "d",
    "auxiliary": "x",
    "pronoun": "e",
    "relative": "r",
    "preposition": "p",
    "means": "y",
    "target": "f",
    "example": "l",
    "conjunction": "&",
    "condition_clause": "i",
    "contrast": "b",
    "idiom": "g",
    "limiter": "j",
    "evidence": "E",
    "inquiry": "Q",
    "report": "R",
    "doubt": "U",
    "denial": "D",
    "negation": "N",
    "outcome": "O",
    "use_verb": "u",
    "avoid_verb": "Z",
    "scarcity": "L",
    "worsening_verb": "W",
    "retraction": "Q",
    "harm_verb": "X",
    "harm": "X",
    "benefit": "A",
    "benefit_verb": "V",
    "qualifier": "q",
    "condition_head": "k",
    "treatment_head": "h",
    "measure": "M",
    "goal": "G",
    "condition": "C",
    "treatment": "T",
    "drug": "T",
}
"""One letter for each list, so that a sentence becomes a short string that patterns can read. Later lists win.

Learned verbs and adjectives are `v`, other ordinary words `w`, rare words `n` and numbers `9`.
Punctuation stands for itself.
"""

_LEARNED_TAGS = {"ordinary": "w", "verb": "v", "condition": "C", "treatment": "T"}
EVERYDAY_WEIGHT = 0.25

_Word = TypeVar("_Word", bound=str | bytes)
_Value = TypeVar("_Value")
_MOST_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 40
_NOUNS = "TCMGhk"
_DRUG_ENDING = re.compile(
    r"[a-z]{2}(?:mab|nib|vir|cillin|mycin|cycline|floxacin|azole|statin|sartan|pril|olol|dipine|triptan|oxetine|pram"
    r"|triptyline|azepam|zolam|caine|profen|coxib|gliptin|gliflozin|glutide|thiazide|asone|olone|onide|dronate|setron"
    r"|platin|taxel|rubicin|xaban)$"
)
_PROCEDURE_ENDINGS = ("therapy", "therapies", "ectomy", "plasty")
_DISEASE_ENDING = re.compile(r"[a-z]{2}(?:itis|osis|iasis|a?emia|algia|[^l]oma|noma|pathy|phobia|plegia|rrhea)s?$")
_NOT_DISEASES = re.compile(r"gnosis|apoptosis|mitosis|osmosis|biosis|empathy|sympathy|academia|nostalgia|aroma|ahoma")
WORD = re.compile(r"([^\W_]+(?:['’][^\W_]+)*|[,;:?()&/])")


class Remembered(dict[_Word, _Value]):
    """A table that fills its gaps by a rule. A hit costs much less than a call of a cached function."""

    def __init__(self, known: Mapping[_Word, _Value], rule: Callable[[_Word], _Value]) -> None:
        super().__init__(known)
        self._rule = rule

    def __missing__(self, word: _Word) -> _Value:
        found = self._rule(word)
        if len(self) < _MOST_REMEMBERED and len(word) < _LONGEST_REMEMBERED:
            self[word] = found
        return found


@dataclass(frozen=True)
class Lexicon:
    tags: dict[str, str]
    """By phrase, with one space between its words."""
    guesses: Mapping[str, str]
    """The same, but with a tag for any other word too."""
    openings: frozenset[tuple[str, ...]]
    """The first two words of each longer phrase."""
    longest: int
    """The most words in a phrase."""
    health_words: dict[bytes, float]
    """How strongly each shows that a text is about health."""
    symptoms: frozenset[str]
    """Conditions that are part of many others."""
    vague: frozenset[str]
    """Words that make a name too general to be worth a claim."""
    synonyms: dict[str, tuple[str, ...]]
    """All the names of one thing, by the `name_key` of each."""


@cache
def written_lexicon() -> dict[str, str]:
    """The tag of each phrase in the written lists, and of its other forms."""
    inflected, listed = {}, {mark: mark for mark in ",:?()"}
    for name, tag in TAGS.items():
        for phrase in (" ".join(WORD.findall(entry)) for entry in word_lists()[name]):
            listed[phrase] = tag
            if tag in _NOUNS:
                inflected[with_s(phrase)] = tag
            elif name.endswith("_verb"):
                verb, space, rest = phrase.partition(" ")
                inflected |= {form + space + rest: tag for form in _verb_forms(verb)}
    return inflected | listed


@cache
def lexicon() -> Lexicon:
    lists, written = word_lists(), written_lexicon()
    learned = read_lists("learned")
    tags = {word: tag for name, tag in _LEARNED_TAGS.items() for word in learned[name].split()} | written
    longer = [phrase.split() for phrase in tags if " " in phrase]
    everyday = {form for word in lists["everyday"] for form in (word, with_s(word))}
    names = [phrase for phrase, tag in written.items() if tag in "TCMG"] + lists["medical"]
    health_words = {name.encode(): EVERYDAY_WEIGHT if name in everyday else 1.0 for name in names if " " not in name}
    return Lexicon(
        tags=tags,
        guesses=Remembered(tags, guess_tag),
        openings=frozenset(tuple(words[:2]) for words in longer),
        longest=max(map(len, longer)),
        health_words=health_words,
        symptoms=frozenset(lists["symptom"]),
        vague=frozenset(map(name_key, lists["vague"])),
        synonyms=synonyms(),
    )


def guess_tag(word: str) -> str:
    """The role of a word that no list holds, from its form."""
    if word[0].isdigit():
        return "9"
    if word.endswith("'s"):
        return "T" if written_lexicon().get(word[:-2]) == "T" else "w"
    if len(word) < 6:
        return "n"
    if word.endswith("ly"):
        return "g"
    ending = word[-12:]
    if _DRUG_ENDING.search(ending) or (word.endswith(_PROCEDURE_ENDINGS) and len(word) > 9):
        return "T"
    return "C" if _DISEASE_ENDING.search(ending) and not _NOT_DISEASES.search(word) else "n"


def is_drug(word: str) -> bool:
    """Whether this is the generic name of one drug."""
    return word in word_lists()["drug"] or (word.islower() and _DRUG_ENDING.search(word) is not None)


def with_s(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x", "to")) else "s")


def _verb_forms(verb: str) -> Iterator[str]:
    """The regular forms, and some misspelt ones that match nothing."""
    yield with_s(verb)
    yield verb[:-1] + "ied"
    for stem in (verb.removesuffix("e"), verb + verb[-1]):
        yield stem + "ed"
        yield stem + "ing"
