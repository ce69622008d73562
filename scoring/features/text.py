"""Martin's properties of the text: counts of words and punctuation, pronouns, adjectives, and LSA."""

import string
from collections.abc import Mapping, Sequence
from zlib import crc32

import numpy as np

from veracity.scoring.features.lsa import Measures
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.vocabulary import Vocabulary, run_edges

_PRONOUNS = ("i", "me", "my", "we", "us", "our", "you", "your", "he", "she", "it", "they")
_PERSONS = {
    "first_person_singular": b"i me my mine myself",
    "first_person_plural": b"we us our ours ourselves",
    "second_person": b"you your yours yourself yourselves",
    "third_person": b"he him his himself she her hers herself it its itself they them their theirs themselves",
}
_LISTS = ("stop_words", "positive_adjectives", "negative_adjectives")
_PUNCTUATION = string.punctuation.encode()

NAMES = (
    "words",
    "characters",
    "paragraphs",
    "words_per_paragraph",
    "content_words",
    "content_word_rate",
    "words_used_once",
    "words_used_once_rate",
    "punctuation_marks",
    "punctuation_rate",
    "question_marks",
    "question_mark_rate",
    "exclamation_marks",
    "exclamation_mark_rate",
    "positive_adjectives",
    "positive_adjective_rate",
    "negative_adjectives",
    "negative_adjective_rate",
    "anchor_words",
    "anchor_word_rate",
    "anchor_question_marks",
    "anchor_exclamation_marks",
    "pronouns",
    *(f"pronoun_{word}" for word in _PRONOUNS),
    *(f"{person}_rate" for person in _PERSONS),
    "lsa_coherence",
    "lsa_vector_length",
    "lsa_vector_length_per_word",
)


def rate(count: float, total: float) -> float:
    return count / total if total else np.nan


class TextFeatures:
    def __init__(self, lists: Mapping[str, Sequence[bytes]]) -> None:
        classes = [
            *(lists[name] for name in _LISTS),
            *(words.split() for words in _PERSONS.values()),
            *([word.encode()] for word in _PRONOUNS),
        ]
        members = sorted((crc32(word), number) for number, words in enumerate(classes) for word in words)
        hashes, rows = np.unique(np.array([word for word, _ in members], np.uint32), return_inverse=True)
        self._vocabulary = Vocabulary(hashes)
        self._classes = np.zeros((len(hashes), len(classes)), np.float32)
        self._classes[rows, [number for _, number in members]] = 1

    def __call__(self, page: ParsedPage, lsa: Measures) -> list[float]:
        text, words = page.text, len(page.tokens)
        _, rows = self._vocabulary.find(page.tokens.hashes)
        counts = np.bincount(rows, minlength=len(self._classes)).astype(np.float32)
        stop, positive, negative, *rest = (counts @ self._classes).tolist()
        persons, pronouns = rest[: len(_PERSONS)], rest[len(_PERSONS) :]
        once = int(np.count_nonzero(np.diff(run_edges(np.sort(page.tokens.hashes))) == 1))
        paragraphs = text.count("\n") + 1 if text else 0
        questions, exclamations = text.count("?"), text.count("!")
        punctuation = _punctuation(text)
        return [
            *(words, len(text), paragraphs, rate(words, paragraphs)),
            *(words - stop, rate(words - stop, words), once, rate(once, words)),
            *(punctuation, rate(punctuation, len(text))),
            *(questions, rate(questions, words), exclamations, rate(exclamations, words)),
            *(positive, rate(positive, words), negative, rate(negative, words)),
            *_anchors(page),
            sum(persons),
            *pronouns,
            *(rate(count, words) for count in persons),
            *(lsa.coherence, lsa.vector_length, lsa.vector_length_per_word),
        ]


def _punctuation(text: str) -> int:
    encoded = text.encode(errors="replace")
    # In UTF-8, typographic quotes, dashes and ellipses all begin with these two bytes.
    return len(encoded) - len(encoded.translate(None, _PUNCTUATION)) + encoded.count(b"\xe2\x80")


def _anchors(page: ParsedPage) -> list[float]:
    if page.tree is None:
        return [np.nan] * 4
    text, words = page.anchor_text, len(page.anchor_tokens.starts)
    return [words, rate(words, len(page.whole_tokens.starts)), text.count("?"), text.count("!")]
