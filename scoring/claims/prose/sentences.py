"""Sentences, and their reading as a row of tagged phrases."""

import re
from dataclasses import dataclass
from functools import lru_cache

from scoring.claims.prose.lexicon import WORD, guess_tag, lexicon

LONGEST_SENTENCE = 600
"""In characters. Longer runs are lists or menus, and are not read."""

_END = re.compile(
    r"""[.!?\n](?:(?<=\n)|(?<!\b[DM]r\.)(?<!\bSt\.)(?<!\bvs\.)(?<!\bal\.)(?<!\.[a-zA-Z]\.)
        ["”’)\]]{0,2}(?:[ \t\xa0]{1,9}(?![a-z\s])|(?=[A-Z][a-z])))""",
    re.VERBOSE,
)
_VITAMIN_LETTER = re.compile(r"[a-ek]\d{0,2}")
_NAME = re.compile(
    r"(?P<C>q{0,3}(?:(?:Tk)?C{1,2}k?|Mk?|[qT]k)(?!h)|[wn]k)|(?P<T>(?:q?T(?:[TC](?=h))?|[wnqC]h)h{0,2})|(?P<w>[hkq])"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    tags: str
    """A letter of `lexicon.TAGS` for each phrase. A whole name is one `T` or `C`."""
    phrases: list[str]
    """In lower case."""
    spans: list[tuple[int, int]]

    def written(self, first: int, last: int | None = None) -> str:
        """Phrases as the page wrote them, with any part that a hyphen joins on."""
        last = first if last is None else last
        # "CBT-I" and "low-fat diet" are not "CBT" and "fat diet".
        while first and self.is_hyphenated(first - 1):
            first -= 1
        while self.is_hyphenated(last) and self.tags[last + 1] in "nwg9":
            last += 1
        return self.text[self.spans[first][0] : self.spans[last][1]]

    def places(self, wanted: str) -> list[int]:
        return [at for at, tag in enumerate(self.tags) if tag == wanted]

    def is_hyphenated(self, at: int) -> bool:
        return at + 1 < len(self.spans) and self.text[self.spans[at][1] : self.spans[at + 1][0]] == "-"


def sentence_bounds(text: str) -> list[int]:
    """The offset where each sentence starts, then the text's length."""
    return [0, *(end.end() for end in _END.finditer(text)), len(text)]


@lru_cache(maxsize=50_000)
def _word_tag(word: str) -> str:
    return lexicon().tags.get(word) or guess_tag(word)


def tag_phrases(text: str) -> Sentence:
    """Cut a sentence into the longest phrases that the lexicon knows."""
    known = lexicon()
    found = list(WORD.finditer(text))
    words = [match[0].lower().replace("’", "'") for match in found]
    tags, phrases, spans = [], [], []
    at = 0
    while at < len(words):
        phrase = longer = words[at]
        tag, last, ahead = _word_tag(phrase), at, at + 1
        while longer in known.prefixes and ahead < len(words):
            longer = f"{longer} {words[ahead]}"
            if longer in known.tags:
                phrase, tag, last = longer, known.tags[longer], ahead
            ahead += 1
        if phrase in ("vitamin", "hepatitis") and last + 1 < len(words) and _VITAMIN_LETTER.fullmatch(words[last + 1]):
            last += 1
            phrase = f"{phrase} {words[last]}"
        tags.append(tag)
        phrases.append(phrase)
        spans.append((found[at].start(), found[last].end()))
        at = last + 1
    return Sentence(text, "".join(tags), phrases, spans)


def read_sentence(text: str) -> Sentence:
    """Tag a sentence, and join each name's words into one phrase."""
    sentence = tag_phrases(text)
    tags, phrases, spans = list(sentence.tags), sentence.phrases, sentence.spans
    for name in reversed(list(_NAME.finditer(sentence.tags))):
        first, end = name.span()
        tags[first:end] = name.lastgroup or ""
        phrases[first:end] = [" ".join(phrases[first:end])]
        spans[first:end] = [(spans[first][0], spans[end - 1][1])]
    return Sentence(text, "".join(tags), phrases, spans)
