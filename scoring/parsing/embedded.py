"""The article of a page that is an empty shell, from the data out of which its scripts would have built it.

JSON and JavaScript are read alike, as strings under a path of keys, so that no framework needs a reader of its own.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import unescape

from selectolax.lexbor import LexborHTMLParser

from veracity.corpus.errors import Unreadable
from veracity.scoring.parsing.characters import without_invisibles
from veracity.scoring.parsing.furniture import COMMENT, FURNITURE, flags_of_names, words_of
from veracity.scoring.parsing.layout import lay_out
from veracity.scoring.parsing.limits import MAX_JSON_LD_NESTING, MAX_STATE_CHARACTERS, check_markup

LEAST_ARTICLE = 250
"""Characters in sentences."""

_STATE = re.compile(r"""\s*+[\[{]|.{0,200}?(?:__\w{1,40}+|state|data|context|props)["'\]]?\s?[=.]""", re.I | re.S)
_TOKEN = re.compile(
    r"""("(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?|[\w$]++)(\s*+:)?|([\[{])|([\]}])""",
    re.S,
)
"""A string need not end, or each quotation mark in one that is cut off would start a new search."""
_SCRIPT_ESCAPE = re.compile(r"""\\x([0-9a-fA-F]{2})|\\(["\\/bfnrtu])|\\(.)|(")""", re.S)
_NESTED_DATA = re.compile(r"""\s*+(?:\w{1,4}:\w{0,2})?[\[{]\s*+["\[{]""")
_STREAMED_TEXT = re.compile(r"^\w{1,4}:T[0-9a-f]+,")
_TAG = re.compile(r"</[a-zA-Z]|<(?:p|br)\b")
_MARKDOWN = re.compile(r"^#{1,6} |\*\*|!?\[([^\[\]\n]*+)\]\([^()\s]*+\)", re.M)
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.!?](?:\s|$)|[。！？]")
_CODE = re.compile(r"[{}]|=>|\);")
_BODY_WORDS = frozenset(
    "body content contents html text markdown rendered blocks paragraphs sections children answer question".split()
)
_PART_WORDS = _BODY_WORDS | {"value", "heading", "title", "items", "insert"}
_INTERFACE_WORDS = frozenset(
    "i18n intl messages translations locale locales dictionary labels strings config settings error errors legal "
    "privacy terms seo".split()
)
_SUMMARY_KEYS = ("description", "excerpt", "summary")
_LEAST_PARAGRAPH = 80
_DEEPEST_QUOTING = 2
_TITLE_WEIGHT = 4


@dataclass(eq=False, slots=True)
class _Holder:
    """An object or a list."""

    key: str
    has_slug: bool = False
    title: str = ""


_Found = tuple[tuple[_Holder, ...], str, str]
"""A string, after what holds it and its key."""


def embedded_text(scripts: Iterable[str], title: str) -> str:
    """The longest prose in the scripts, favouring what bears the page's title; or nothing, if there is too little."""
    groups: defaultdict[tuple[object, ...], list[str]] = defaultdict(list)
    titled = set()
    left = MAX_STATE_CHARACTERS
    for script in filter(_STATE.match, scripts):
        for holders, key, text in list(_strings(script[:left], (), _DEEPEST_QUOTING)):
            if (group := _group_of(holders, key, text)) is not None:
                groups[group].append(text)
                if any(holder.title and holder.title in title for holder in holders):
                    titled.add(group)
        if (left := left - len(script)) <= 0:
            break
    texts = {group: _text_of(parts) for group, parts in groups.items() if sum(map(len, parts)) >= LEAST_ARTICLE}
    sizes = {group: size for group, text in texts.items() if (size := _prose_size(text)) >= LEAST_ARTICLE}
    return (
        texts[max(sizes, key=lambda group: sizes[group] * (_TITLE_WEIGHT if group in titled else 1))] if sizes else ""
    )


def _strings(source: str, outer: tuple[_Holder, ...], quoting: int) -> Iterator[_Found]:
    holders = list(outer)
    key = ""
    for token, colon, opening, closing in _TOKEN.findall(source):
        if opening:
            holders.append(_Holder(key))
            if len(holders) > 2 * MAX_JSON_LD_NESTING:
                return
        elif closing and len(holders) > len(outer):
            key = holders.pop().key
        elif colon:
            key = token.strip("\"'")[:100]
        elif len(token) > 2 and token[0] in "\"'`":
            text = _unquote(token)
            if quoting and _NESTED_DATA.match(text):
                # What is quoted whole, such as a response's body, has keys of its own.
                yield from _strings(text, tuple(holders) if key == "content" else (), quoting - 1)
                continue
            if holders and key in ("slug", "permalink"):
                holders[-1].has_slug = True
            elif holders and key in ("title", "headline"):
                holders[-1].title = text
            yield tuple(holders), key, text


def _unquote(token: str) -> str:
    text = token[1:-1]
    if "\\" not in text:
        return text
    as_json = _SCRIPT_ESCAPE.sub(lambda m: f"\\u00{m[1]}" if m[1] else m[3] or "\\" + (m[2] or m[4]), text)
    try:
        return str(json.loads(f'"{as_json}"', strict=False)).encode(errors="replace").decode().replace("\0", "")
    except ValueError:
        return ""


def _group_of(holders: tuple[_Holder, ...], key: str, text: str) -> tuple[object, ...] | None:
    """What the parts of one article share: their path as far as the key that names a body. None for other strings."""
    is_prose = len(text) >= _LEAST_PARAGRAPH and _SENTENCE_END.search(text)
    if not is_prose and _PART_WORDS.isdisjoint(words_of(key)[-1:]):
        return None
    keys = [holder.key.partition(":")[0] for holder in holders] + [key]
    if any(map(_names_interface, keys)):
        return None
    own = tuple(holder for holder in holders if holder.has_slug)
    for depth, name in enumerate(keys):
        if not _BODY_WORDS.isdisjoint(words_of(name)[-1:]):
            # Streamed markup lists each tag's name among its children.
            return None if key == "children" and " " not in text else (*own, *keys[: depth + 1])
    if "\n" in text or _TAG.search(text):
        return (text,) if is_prose else None
    return (*own, *keys) if is_prose and key not in _SUMMARY_KEYS else None


@lru_cache(maxsize=1024)
def _names_interface(key: str) -> bool:
    return bool(flags_of_names(key) & (FURNITURE | COMMENT) or _INTERFACE_WORDS.intersection(words_of(key)))


def _text_of(parts: list[str]) -> str:
    pieces: list[str] = []
    for part in parts:
        part = _STREAMED_TEXT.sub("", part)
        part = unescape(part) if "&lt;/" in part else part
        part = f"\n{_html_text(part)}\n" if _TAG.search(part) else _MARKDOWN.sub(r"\1", unescape(part))
        # Rich text cuts a sentence wherever its style changes.
        runs_on = pieces and (pieces[-1].endswith((" ", "(")) or part.startswith(tuple(" .,;:)")))
        pieces.append(part if runs_on else f"\n{part}")
    lines = (" ".join(line.split()) for line in without_invisibles("".join(pieces)).splitlines())
    return "\n".join(dict.fromkeys(filter(None, lines)))


def _html_text(html: str) -> str:
    try:
        check_markup(html.encode())
    except Unreadable:
        return ""
    body = LexborHTMLParser(html).body
    return "\n".join(lay_out(body).lines) if body else ""


def _prose_size(text: str) -> int:
    return sum(len(line) for line in text.split("\n") if _SENTENCE_END.search(line) and not _CODE.search(line))
