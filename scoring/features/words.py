"""Martin's Table 8: particular words, counted in the whole page, in the text of its links, and in their addresses."""

from collections.abc import Mapping, Sequence

from numpy import nan

from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.phrases import Phrases
from veracity.scoring.text.tokens import Tokens
from veracity.scoring.word_lists import read_word_lists

CATEGORIES = ("criteria", "medical", "commercial", "alternative", "ambiguous")

# The columns are the shipped words whatever lists are in use, so stored rows always line up.
_SHIPPED = read_word_lists()
_WORDS = [word for category in CATEGORIES for word in _SHIPPED[category]]
_ADDRESS_WORDS = _SHIPPED["link_addresses"]


def _names(place: str, words: Sequence[bytes]) -> tuple[str, ...]:
    return tuple(f"{place}_{word.decode().replace(' ', '_')}" for word in words)


PAGE_NAMES, ANCHOR_NAMES = _names("in_page", _WORDS), _names("in_anchors", _WORDS)
NAMES = (*PAGE_NAMES, *ANCHOR_NAMES, *_names("in_addresses", _ADDRESS_WORDS))
TOTAL_NAMES = (*(f"{category}_words" for category in CATEGORIES), "address_words")


class WordFeatures:
    def __init__(self, lists: Mapping[str, Sequence[bytes]]) -> None:
        listed = {word for category in CATEGORIES for word in lists[category]}
        self._phrases = Phrases(listed, whole_words=False)
        self._address_words = lists["link_addresses"]
        self._address_phrases = Phrases(self._address_words, whole_words=False)
        self._blank = [0.0 if word in listed else nan for word in _WORDS] + [0.0] * len(CATEGORIES)
        # "Treatment" counts for "treat" too, as it does in the thesis, but only once for its category.
        self._columns = {}
        for word in listed:
            beginnings = listed.intersection(word[:size] for size in range(1, len(word) + 1))
            self._columns[word] = [column for column, shipped in enumerate(_WORDS) if shipped in beginnings]
        for column, category in enumerate(CATEGORIES, len(_WORDS)):
            for word in lists[category]:
                self._columns[word].append(column)

    def __call__(self, page: ParsedPage) -> tuple[list[float], list[float]]:
        """The values for `NAMES` and for `TOTAL_NAMES`."""
        in_page = self._count(page.whole_tokens)
        size = len(_WORDS)
        if page.tree is None:
            return in_page[:size] + [nan] * (size + len(_ADDRESS_WORDS)), [*in_page[size:], nan]
        in_addresses = dict.fromkeys(self._address_words, 0)
        for word, _, _ in self._address_phrases.places(Tokens(" ".join(page.links) + " mailto" * page.mail_links)):
            in_addresses[word] += 1
        return (
            in_page[:size]
            + self._count(page.anchor_tokens)[:size]
            + [in_addresses.get(word, nan) for word in _ADDRESS_WORDS],
            [*in_page[size:], sum(in_addresses.values())],
        )

    def _count(self, tokens: Tokens) -> list[float]:
        counts = self._blank.copy()
        for word, _, _ in self._phrases.places(tokens):
            for column in self._columns[word]:
                counts[column] += 1
        return counts
