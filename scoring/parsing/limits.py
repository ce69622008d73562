"""How much of a document is read, and the check that keeps hostile markup away from the HTML parser."""

import re

import numpy as np
from numpy.typing import NDArray

from corpus.errors import Unreadable

# Past these, a document is unreadable.
MAX_TEXT_BYTES = 20 << 20
MAX_PDF_BYTES = 50 << 20
MAX_TAGS = 250_000
MAX_NESTING = 5_000
MAX_ATTRIBUTES = 2_000
"""On one tag."""
MAX_REOPENED = 1_000_000
"""Unclosed formatting tags times all tags: the HTML standard has a parser copy each one into every later block."""

# Past these, the rest is left out.
MAX_PDF_PAGES = 100
MAX_TEXT_CHARACTERS = 500_000
MAX_TITLE_CHARACTERS = 500
MAX_LINKS = 5_000
MAX_JSON_LD_OBJECTS = 500
MAX_JSON_LD_NESTING = 32

_NAME_BYTES = 8
_FORMATTING = "b big code em font i nobr s small strike strong tt u"
_NEVER_NESTED = (
    "area base br circle col dd dt ellipse embed hr img input li line link meta option p param path polygon "
    "polyline rect source stop td th tr track use wbr"
)
_FORMATTING_TAG = re.compile(rf"<(?:{_FORMATTING.replace(' ', '|')})(?:\s[^<>]*+)?>".encode(), re.IGNORECASE)
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][^\s/>]*+(?:[\s/]*+[^\s/>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}"""
    % (MAX_ATTRIBUTES + 1)
)
_TOKEN = re.compile(
    rb"""<(script|style)[\s>].*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)|<([a-z](?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)""",
    re.IGNORECASE | re.DOTALL,
)
_BEGINS_FORMATTING = np.isin(np.arange(256) | 0x20, [ord(name[0]) for name in _FORMATTING.split()])
_ENDS_NAME = np.isin(np.arange(256), list(b" \t\r\n\f/>"))


def _name_keys(names: str) -> NDArray[np.uint64]:
    return np.sort(np.array(names.split(), f"S{_NAME_BYTES}").view("<u8"))


_FORMATTING_KEYS = _name_keys(_FORMATTING)
_NEVER_NESTED_KEYS = _name_keys(_NEVER_NESTED)


def check_markup(html: bytes) -> None:
    """Refuse markup on which the standard's parsing algorithm is quadratic. Tags are estimated, not parsed."""
    # Scripts and attribute values can look like bad markup, but taking them out is too slow to do for every page.
    if _excess(html) and (excess := _excess(_TOKEN.sub(_tag_alone, html))):
        raise Unreadable(excess)


def _tag_alone(token: re.Match[bytes]) -> bytes:
    return b"<" + token[2].replace(b"<", b"_") if token[2] else b""


def _excess(html: bytes) -> str | None:
    codes = np.frombuffer(html, np.uint8)
    starts = (codes == ord("<")).nonzero()[0]
    if len(starts) > MAX_TAGS:
        raise Unreadable(f"the page has more than {MAX_TAGS:,} tags")
    # Attributes cost time only if their names differ, which takes four bytes each.
    room = np.concatenate((starts[1:], [len(html)])) - starts
    if any(_CROWDED_TAG.match(html, start) for start in starts[room > 4 * MAX_ATTRIBUTES].tolist()):
        return f"a tag has more than {MAX_ATTRIBUTES:,} attributes"
    allowed = MAX_REOPENED // (len(starts) + 1) + 20
    if len(starts) <= MAX_NESTING and _formatting_at_most(codes, starts) <= allowed:
        return None
    names, steps = _tags_by_name(html, starts)
    if _depth(steps[~_among(names, _NEVER_NESTED_KEYS)]) > MAX_NESTING:
        return f"tags are nested more than {MAX_NESTING:,} deep"
    # A parser keeps at most three copies of one tag, so the careless pages of old editors pass.
    if _depth(steps[_among(names, _FORMATTING_KEYS)]) > allowed and len(set(_FORMATTING_TAG.findall(html))) > allowed:
        return "too many formatting tags are left unclosed"
    return None


def _formatting_at_most(codes: NDArray[np.uint8], starts: NDArray[np.intp]) -> int:
    return int(np.count_nonzero(_BEGINS_FORMATTING.take(codes.take(starts + 1, mode="clip"))))


def _tags_by_name(html: bytes, starts: NDArray[np.intp]) -> tuple[NDArray[np.uint64], NDArray[np.int_]]:
    """Each tag's name as a number, with 1 if it opens and -1 if it closes, sorted by name and then by place."""
    starts = starts[starts < len(html) - _NAME_BYTES - 1]
    closes = np.frombuffer(html, np.uint8)[starts + 1] == ord("/")
    at_every_byte: NDArray[np.uint64] = np.ndarray(len(html) - _NAME_BYTES + 1, "<u8", html, strides=(1,))
    heads = at_every_byte[starts + 1 + closes]
    ends = _ENDS_NAME.take(heads.view(np.uint8)).view("<u8")
    before_end = (ends & -ends) - np.uint64(1)
    names = (heads | np.uint64(0x2020202020202020)) & before_end
    first = names.astype(np.uint8)
    tags = np.flatnonzero((first >= ord("a")) & (first <= ord("z")))
    tags = tags[np.argsort(names[tags], kind="stable")]
    return names[tags], np.where(closes[tags], -1, 1)


def _among(names: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = keys.take(keys.searchsorted(names), mode="clip") == names
    return found


def _depth(steps: NDArray[np.int_]) -> int:
    """The most tags open at once, where an end tag with nothing to close counts for nothing."""
    level = np.cumsum(steps)
    return int((level - np.minimum(np.minimum.accumulate(level), 0)).max(initial=0))
