"""Which heading names a page's subject, and what the name is."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from veracity.scoring.claims.markup.fields import MAX_VALUE, squeeze
from veracity.scoring.claims.markup.nodes import ancestors, spaced_hints
from veracity.scoring.parsing.page import ParsedPage

MAX_HEADINGS = 30
FITS = 0.5
"""The share of a heading's words that the title must repeat."""

_WHOLE_NAME = 4
"""After so many words that the title repeats, what it leaves out is no part of the name."""
_TITLE_BREAK = re.compile(r" [-–—|·»:]{1,2} |[|｜]")
_BYLINE = re.compile(r"(?<![a-z])(?:authors?|byline|contributors?)(?![a-z])", re.IGNORECASE)
_WORD = re.compile(r"\w+")


class Heading(NamedTuple):
    node: LexborNode
    name: str


def title_of(page: ParsedPage) -> str:
    return f"{page.title} {page.meta.get('og:title', '')}"


def headline_of(page: ParsedPage) -> str:
    """The page's title and first heading."""
    heading = page.tree.css_first("h1") if page.tree else None
    return f"{title_of(page)} {heading.text() if heading else ''}"


def share_of(name: str, headline: str) -> float:
    """The share of a name's words that stand in the headline."""
    words, headline = _WORD.findall(name.lower()), headline[: 4 * MAX_VALUE].lower()
    known = set(_WORD.findall(headline))
    # Scripts without spaces have no word breaks to go by.
    return sum(word in known or (not word.isascii() and word in headline) for word in words) / max(len(words), 1)


def is_byline(heading: Heading, title: str) -> bool:
    """Whether the title gives the name only after "by", or the element is called an author's."""
    before, by, after = squeeze(title).partition(" by ")
    if by and share_of(heading.name, before) == 0 and share_of(heading.name, after) == 1:
        return True
    boxes = (heading.node,) if heading.node.tag != "-text" else islice(ancestors(heading.node), 2)
    return any(_BYLINE.search(spaced_hints(box)) for box in boxes)


class Headings:
    def __init__(self, page: ParsedPage, tree: LexborHTMLParser) -> None:
        self._page, self._body, self._title = page, tree.body, title_of(page)

    def fitting(self) -> Heading | None:
        """The heading that repeats most of the title. Other h1 elements hold logos, dialogues and other products."""
        own = [one for one in self._first_level if not _is_in_card(one.node)]
        return self._best(own) or self._best(self._lower) or self._best(self._first_level)

    def unaided(self) -> Heading | None:
        """Where the title is no help: the only h1, or the one that the address spells out."""
        if len(self._first_level) == 1:
            return self._first_level[0]
        address = unquote(self._page.url or "").partition("?")[0].rstrip("/").rpartition("/")[2].replace("_", " ")
        spelt = [one for one in self._first_level if share_of(address, one.name) >= FITS]
        return spelt[0] if len(spelt) == 1 else None

    def name(self, heading: Heading | None, makers: Collection[str]) -> str:
        """The subject's name, which is not that of the people who made it, unless the title says so twice."""
        credited = " ".join(makers)
        names = [_without_byline(name, credited) for name in islice(self._names(heading, makers), 2 * MAX_HEADINGS)]
        title = self._page.title.lower()
        return next((n for n in names if n and (share_of(n, credited) < 1 or title.count(n.lower()) > 1)), names[0])

    def _names(self, heading: Heading | None, makers: Collection[str]) -> Iterator[str]:
        title = squeeze(self._page.meta.get("og:title") or self._page.title)[:MAX_VALUE]
        parts = [part.strip() for part in _TITLE_BREAK.split(title)]
        yield heading.name if heading else max(parts, key=len)
        if makers:
            shown = {one.name for one in (*self._first_level, *self._lower)}
            pieces = (piece for part in parts for piece in part.split(": "))
            yield from sorted(pieces, key=lambda piece: piece not in shown)

    def _best(self, headings: list[Heading]) -> Heading | None:
        """A title may leave out the subtitle."""
        title = self._title
        fitting = [h for h in headings if any(share_of(n, title) >= FITS for n in {h.name, h.name.partition(": ")[0]})]
        return max(fitting, key=lambda one: share_of(one.name, title) * share_of(title, one.name), default=None)

    @cached_property
    def _first_level(self) -> list[Heading]:
        return self._named("h1")

    @cached_property
    def _lower(self) -> list[Heading]:
        return [one for one in self._named("h2, h3") if not is_byline(one, self._title)]

    def _named(self, selector: str) -> list[Heading]:
        nodes = self._body.css(selector)[:MAX_HEADINGS] if self._body else []
        found = (Heading(node, _heading_text(node, self._title)) for node in nodes)
        return [one for one in found if 0 < len(one.name) <= MAX_VALUE and not one.name.startswith("by ")]


def _is_in_card(heading: LexborNode) -> bool:
    """A heading inside a link leads to another page."""
    return any(box.tag == "a" for box in islice(ancestors(heading), 4))


def _without_byline(name: str, credited: str) -> str:
    title, _, rest = name.rpartition(" by ")
    return title.rstrip(" ,") if title and share_of(rest.partition("(")[0], credited) >= FITS else name


def _heading_text(heading: LexborNode, title: str) -> str:
    """Without a badge, format, code or subtitle that an element of its own adds to the name."""
    pieces = [node.text_content or "" for node in islice(heading.traverse(include_text=True), 60)]
    pieces = [piece for piece in pieces if piece]
    shown = [number for number, piece in enumerate(pieces) if not piece.isspace()]
    start = (
        shown[1] if len(shown) > 1 and share_of(pieces[shown[0]], title) == 0 < share_of(pieces[shown[1]], title) else 0
    )

    def is_addition(number: int) -> bool:
        if pieces[number].lstrip().startswith(("(", "[", "- ")):
            return True
        name, rest = "".join(pieces[start:number]), "".join(pieces[number:]).partition("(")[0]
        is_apart = rest.lstrip().startswith(":") or share_of("".join(pieces[start:]), title) < FITS
        is_apart = is_apart or (len(name.split()) >= _WHOLE_NAME and share_of(rest, title) == 0)
        return is_apart and share_of(name, title) == 1 and share_of(rest, title) < FITS

    return squeeze("".join(pieces[start : next(filter(is_addition, shown[1:]), None)]))
