"""Lines joined into paragraphs, and the words that their ends broke."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from veracity.scoring.parsing.pdf.pieces import Piece

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")

_FIRST_HALF = re.compile(r"[\w-]*\w(?=-$)")
_SECOND_HALF = re.compile(r"\w*")
_LIST_ITEM = re.compile(r"[^\w(\"“‘']|\(?\w{1,2}[.)] ")
_SHORT_LINE = 20
_FULL_LINE = 40
"""Characters."""
_LONGEST_WORD = 60


def paragraphs_of(lines: Sequence[Piece]) -> str:
    own_words = Counter(WORD.findall("\n".join(line.text for line in lines).lower()))
    parts = []
    for line, following in pairwise(lines):
        if line.text.endswith("\xad"):
            parts.append(line.text)
        elif half := _FIRST_HALF.search(line.text[-_LONGEST_WORD:]):
            second = _SECOND_HALF.findall(following.text[:_LONGEST_WORD])[0]
            if second in ("and", "or"):
                parts.append(f"{line.text} ")
            else:
                parts.append(line.text if keeps_hyphen(half[0], second, own_words, _words()) else line.text[:-1])
        else:
            parts.append(line.text + (" " if _is_wrapped(line, following) else "\n"))
    return "".join(parts + [line.text for line in lines[-1:]])


def keeps_hyphen(first: str, second: str, own_words: Counter[str], words: Container[str]) -> bool:
    """Whether a hyphen at a line's end is part of the word. The document's own spelling decides where it can."""
    if not (first[-1].isalpha() and second[:1].isalpha()) or (second[0].isupper() and not first.isupper()):
        return True
    if len(first) == 1 or (first.isupper() and second.islower()):
        return True
    first, second = first.lower(), second.lower()
    hyphenated, closed = own_words[f"{first}-{second}"], own_words[first + second]
    if hyphenated != closed:
        return hyphenated > closed
    first = first.rpartition("-")[2]
    if first + second in words:
        return False
    return f"{first}-" in words or f"-{second}" in words or (first in words and second in words)


def _is_wrapped(line: Piece, following: Piece) -> bool:
    if line.text[-1] in ".!?:" or len(line.text) < _SHORT_LINE or _LIST_ITEM.match(following.text):
        return False
    if following.text[0].islower():
        return not (line.has_gaps and following.has_gaps)
    # Before a name or a number, only the shape tells a wrapped line from a heading or a table's row.
    return (
        not (line.has_gaps or following.has_gaps)
        and len(line.text) >= _FULL_LINE
        and line.right - line.left >= 0.85 * (following.right - following.left)
        and abs(line.height - following.height) < 0.05 * line.height
        and line.bottom - following.bottom < 1.6 * line.height
        and line.text.rpartition(" ")[2].islower()
    )


@cache
def _words() -> frozenset[str]:
    """English words written without a hyphen, and parts such as `self-` that seldom are."""
    return frozenset(files(__package__).joinpath("words.txt").read_text(encoding="utf-8").split())
