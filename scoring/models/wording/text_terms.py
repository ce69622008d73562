"""A text as the model sees it: words, word pairs, telling marks and themes, each tied to its sentence.

Trained weights depend on these rules, so a change that moves their figures needs a new format version.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models.arrays import Indices
from veracity.scoring.models.wording.terms import Bag, Keys, extend, phrase_key
from veracity.scoring.models.wording.themes import Themes
from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import Tokens

MOST_WORDS = 3000
"""Later words are not read. They change little, and are often comments or references."""
SMALL_PRINT_REACH = 15
"""How many words of its sentence, on each side, a seal or a legal notice takes with it."""
LONGEST_RETORT = 7
"""Words. A denial this short, such as "That is not true", is about the sentence before it."""

_MARKS = ("!", "?", "$£€", "%", "®™", "(", '"“')
MARK_KEYS = np.array([phrase_key(f"mark of kind {kind}") for kind in range(len(_MARKS))], np.uint32)
_MARK_OF = np.zeros(0x2200, np.uint8)
"""For each character, its place in `_MARKS` counted from 1, or 0."""
for _number, _characters in enumerate(_MARKS, 1):
    _MARK_OF[list(map(ord, _characters))] = _number
_FUNCTION_WORDS = frozenset(
    Tokens(
        """a about after all also an and any are as at be because been but by can could did do does for from had has
        have he her his how however i if in into is it its just like many may me more most my no not of on one only or
        other our out s she should so some such t than that the their them then there these they this those to up very
        was we were what when which while who will with would you your"""
    ).hashes.tolist()
)
_NEGATIONS = frozenset(Tokens("no not t cannot never nor").hashes.tolist())


class Mention(NamedTuple):
    theme: int
    sentence: int
    first_word: int
    last_word: int


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    bounds: list[int]
    """Sentence `n` is `text[bounds[n]:bounds[n + 1]]`."""
    length: int
    """In words, without the small print."""
    words: Bag
    terms: Bag
    """What the page says in its own voice, which its reliability is judged by."""
    sentences: Indices
    """The sentence of each occurrence of each of `terms`, in their order."""
    mentions: list[Mention]
    theme_counts: Indices
    mark_counts: Indices


def read(tokens: Tokens, themes: Themes) -> Reading:
    words, starts = tokens.hashes[:MOST_WORDS], tokens.starts[:MOST_WORDS]
    text = tokens.text if len(tokens.starts) <= MOST_WORDS else tokens.text[: tokens.starts[MOST_WORDS]]
    bounds = sentence_bounds(tokens if text is tokens.text else text)
    end_offsets = np.array(bounds[1:-1], np.intp)
    sentence_of = end_offsets.searchsorted(starts, "right")

    pairs = extend(words[:-1], words[1:])
    is_content, mentions = _find_themes(words, pairs, sentence_of, themes)
    is_read = is_content
    if any(mention.theme == themes.refutes for mention in mentions):
        is_disputed, mentions = _set_aside_disputed(words, sentence_of, mentions, themes)
        is_read = is_content & ~is_disputed
    mentioned = np.array([mention.theme for mention in mentions], np.intp)

    marks = _MARK_OF.take(tokens.codes[: len(text)], mode="clip")
    mark_offsets = (marks != 0).nonzero()[0]
    if not is_content.all():
        mark_offsets = mark_offsets[is_content[(starts.searchsorted(mark_offsets) - 1).clip(0)]]
    mark_kinds = marks[mark_offsets] - 1

    is_pair = is_read[:-1] & is_read[1:] & (sentence_of[:-1] == sentence_of[1:])
    content = words[is_content]
    keys = np.concatenate([words[is_read], pairs[is_pair], MARK_KEYS[mark_kinds], themes.keys[mentioned]])
    sentences = np.concatenate(
        [
            sentence_of[is_read],
            sentence_of[1:][is_pair],
            end_offsets.searchsorted(mark_offsets, "right"),
            np.array([mention.sentence for mention in mentions], np.intp),
        ]
    )
    # Sorting both halves of one number is much faster than an indirect sort.
    packed = np.sort(keys.astype(np.int64) << 31 | sentences)
    return Reading(
        text=text,
        bounds=bounds,
        length=len(content),
        words=Bag.of(content),
        terms=Bag.of_sorted((packed >> 31).astype(np.uint32)),
        sentences=packed & 0x7FFFFFFF,
        mentions=mentions,
        theme_counts=np.bincount(mentioned, minlength=len(themes)),
        mark_counts=np.bincount(mark_kinds, minlength=len(MARK_KEYS)),
    )


def _find_themes(
    words: Keys, pairs: Keys, sentence_of: Indices, themes: Themes
) -> tuple[NDArray[np.bool_], list[Mention]]:
    """Which words are content and not small print, and the themes among them."""
    phrases = np.concatenate([words, pairs, extend(pairs[:-1], words[2:])])
    places, found_themes = themes.find(phrases)
    is_content = np.ones(len(words), np.bool_)
    mentions = []
    for place, theme in zip(places.tolist(), found_themes.tolist(), strict=True):
        extra_words = (place >= len(words)) + (place >= len(words) + len(pairs))
        first = place - (0, len(words), len(words) + len(pairs))[extra_words]
        sentence = sentence_of.item(first)
        if sentence_of.item(first + extra_words) != sentence:
            continue
        if theme == themes.small_print:
            reach = slice(max(0, first - SMALL_PRINT_REACH), first + SMALL_PRINT_REACH)
            is_content[reach] &= sentence_of[reach] != sentence
        elif themes.sides[theme] > 0 or _NEGATIONS.isdisjoint(words[max(0, first - 2) : first].tolist()):
            mentions.append(Mention(theme, sentence, first, first + extra_words))
    return is_content, [mention for mention in mentions if is_content.item(mention.first_word)]


def _set_aside_disputed(
    words: Keys, sentence_of: Indices, mentions: list[Mention], themes: Themes
) -> tuple[NDArray[np.bool_], list[Mention]]:
    """The words that a page uses in order to dispute them, and the mentions that are left without those words.

    A sentence that denies or merely reports a claim names what is disputed. Those names count neither for nor against
    the page, wherever on it they occur.
    """
    lengths = np.bincount(sentence_of)
    disputes = np.zeros(len(lengths), np.bool_)
    cues = [mention for mention in mentions if mention.theme in (themes.refutes, themes.attributes)]
    for cue in cues:
        is_retort = cue.theme == themes.refutes and lengths[cue.sentence] <= LONGEST_RETORT
        disputes[max(0, cue.sentence - is_retort) : cue.sentence + 1] = True
    is_named = disputes[sentence_of]
    for cue in cues:
        is_named[cue.first_word : cue.last_word + 1] = False
    names = set(words[is_named].tolist()) - _FUNCTION_WORDS
    is_disputed = np.fromiter(map(names.__contains__, words.tolist()), np.bool_, len(words))
    excused = themes.naming & {mention.theme for mention in mentions if disputes[mention.sentence]}
    kept = []
    for mention in mentions:
        span = slice(mention.first_word, mention.last_word + 1)
        if themes.sides[mention.theme] < 0 and (
            mention.theme in excused or is_disputed[span].all() or disputes[mention.sentence]
        ):
            is_disputed[span] = True
        else:
            kept.append(mention)
    return is_disputed, kept
