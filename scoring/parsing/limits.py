"""How much of a document is read, and the check that keeps hostile markup away from the HTML parser."""

import re

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import Unreadable

# Past these, a document is unreadable.
MAX_TEXT_BYTES = 20 << 20
MAX_PDF_BYTES = 50 << 20
MAX_TAGS = 250_000
MAX_NESTING = 5_000
MAX_NESTING_TIMES_TAGS = 50_000_000
MAX_ROOT_TAG_BYTES = 50_000
"""In all the html and body tags, whose attributes a parser gathers on one element."""
MAX_ATTRIBUTES = 2_000
"""On one tag."""
MAX_REOPENED = 1_000_000
"""Unclosed formatting tags times all tags: the HTML standard has a parser copy each one into every later block."""

# Past these, the rest is left out.
MAX_PDF_PAGES = 100
MAX_TEXT_CHARACTERS = 500_000
MAX_TITLE_CHARACTERS = 500
MAX_LINKS = 5_000
MAX_LINK_CHARACTERS = 4_096
MAX_JSON_LD_OBJECTS = 500
MAX_JSON_LD_NESTING = 32
MAX_STATE_CHARACTERS = 1_000_000
"""Of the scripts in which an empty page's article is sought."""

_FEW_TAGS = 15_000
"""With no more than these, markup that fools the quick estimate still parses within a second or so."""
_FEW_ROOT_TAGS = 3
_NAME_BYTES = 8
_FORMATTING = "b big code em font i nobr s small strike strong tt u"
_NEVER_NESTED = "area base br col dd dt embed hr img input li link meta option p param source td th tr track wbr"
_ROOT_TAG = re.compile(rb"<(?:html|body)[\s/][^>]*+", re.IGNORECASE)
_FORMATTING_TAG = re.compile(rf"<(?:{_FORMATTING.replace(' ', '|')})(?:\s[^<>]*+)?>".encode(), re.IGNORECASE)
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][^\s/>]*+(?:[\s/]*+[^\s/>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}"""
    % (MAX_ATTRIBUTES + 1)
)
_SHAPES = (b"circle", b"ellipse", b"line", b"path", b"poly", b"rect", b"stop", b"use")
"""The SVG elements that usually close themselves."""
_TOKEN = re.compile(
    rb"""
    (?P<ordinary> [^<]*+
      (?: <(?:/|(?!script|style|!--|%b)) [^<>=]*+ (?: =(?:"[^"<]*+"|(?![\s"'])) [^<>=]*+ )*+ > [^<]*+ )*+ )
    (?: <(?P<raw>script|style)[\s>] (?: [^<]++ | <(?!/(?P=raw)) )*+ (?:</(?P=raw)|\Z)
      | <!-- (?: [^-]++ | -(?!->) )*+ (?:-->|\Z)
      | <(?P<tag> [a-z] (?: [^>=]++ | =\s*+"[^"]*+" | =\s*+'[^']*+' | = )*+ )
      | < | \Z )
    """
    % b"|".join(_SHAPES),
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_NAME_ENDS = b" \t\r\n\f/>"
_ENDS_NAME = np.isin(np.arange(256), list(_NAME_ENDS))
_OTHER, _MAY_FORMAT, _MAY_BE_ROOT, _CLOSES = range(4)


def _kinds_of_tags() -> NDArray[np.uint8]:
    """What a tag can be, by the two bytes that follow `<`."""
    kinds = np.full((256, 256), _OTHER, np.uint8)
    for kind, names in {_MAY_FORMAT: _FORMATTING, _MAY_BE_ROOT: "body html"}.items():
        for name in names.encode().split():
            kinds[name[0], [second | 0x20 for second in name[1:2] or _NAME_ENDS]] = kind
    lower = np.arange(256) | 0x20
    kinds[:] = kinds[np.ix_(lower, lower)]
    kinds[ord("/")] = _CLOSES
    return kinds.ravel()


_KINDS = _kinds_of_tags()


def _name_keys(names: str) -> NDArray[np.uint64]:
    return np.sort(np.array(names.split(), f"S{_NAME_BYTES}").view("<u8"))


_FORMATTING_KEYS = _name_keys(_FORMATTING)
_NEVER_NESTED_KEYS = _name_keys(_NEVER_NESTED)


def check_markup(html: bytes) -> None:
    """Refuse markup on which the standard's parsing algorithm is quadratic. Tags are estimated, not parsed."""
    starts = _tag_starts(html)
    if len(starts) > MAX_TAGS:
        raise Unreadable(f"the page has more than {MAX_TAGS:,} tags")
    # Scripts, comments and attribute values mislead the estimate, but taking them out is too slow for every page.
    if len(starts) > _FEW_TAGS or _excess(html, starts):
        tags = _TOKEN.sub(_tags_alone, html)
        if excess := _excess(tags, _tag_starts(tags)):
            raise Unreadable(excess)


def _tag_starts(html: bytes) -> NDArray[np.intp]:
    return np.equal(np.frombuffer(html, np.uint8), ord("<")).nonzero()[0]


def _tags_alone(token: re.Match[bytes]) -> bytes:
    tag = token["tag"] or b""
    if tag.endswith(b"/") and tag.startswith(_SHAPES):
        tag = b"br " + tag
    return token["ordinary"] + (tag and b"<" + tag.replace(b"<", b"_"))


def _excess(html: bytes, starts: NDArray[np.intp]) -> str | None:
    if not len(starts):
        return None
    # Attributes cost time only if their names differ, which takes four bytes each.
    roomy = starts[:-1][starts[1:] - starts[:-1] > 4 * MAX_ATTRIBUTES].tolist()
    if any(_CROWDED_TAG.match(html, start) for start in (*roomy, starts.item(-1))):
        return f"a tag has more than {MAX_ATTRIBUTES:,} attributes"
    starts = starts[: starts.searchsorted(len(html) - _NAME_BYTES - 1)]
    if not len(starts):
        return None
    kinds = _KINDS.take(np.ndarray(len(html) - 2, ">u2", html, offset=1, strides=(1,))[starts]).tobytes()
    if kinds.count(_MAY_BE_ROOT) > _FEW_ROOT_TAGS and sum(map(len, _ROOT_TAG.findall(html))) > MAX_ROOT_TAG_BYTES:
        return "the html and body tags have too many attributes"
    allowed = MAX_REOPENED // len(starts) + 20
    deepest = min(MAX_NESTING, MAX_NESTING_TIMES_TAGS // len(starts))
    may_nest = len(starts) > deepest and len(starts) - kinds.count(_CLOSES) > deepest
    if not may_nest and kinds.count(_MAY_FORMAT) <= allowed:
        return None
    names, steps = _tags_by_name(html, starts)
    if may_nest and _depth(steps[~_among(names, _NEVER_NESTED_KEYS)]) > deepest:
        return f"tags are nested more than {deepest:,} deep"
    # A parser keeps at most three copies of one tag, so the careless pages of old editors pass.
    if _depth(steps[_among(names, _FORMATTING_KEYS)]) > allowed and len(set(_FORMATTING_TAG.findall(html))) > allowed:
        return "too many formatting tags are left unclosed"
    return None


def _tags_by_name(html: bytes, starts: NDArray[np.intp]) -> tuple[NDArray[np.uint64], NDArray[np.int_]]:
    """Each tag's name as a number, with 1 if it opens and -1 if it closes, sorted by name and then by place."""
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
