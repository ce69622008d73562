"""A page's text nodes in reading order, with the heading that names its subject."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, count, islice
from operator import attrgetter, indexOf

from selectolax.lexbor import LexborHTMLParser, LexborNode

from veracity.scoring.claims.markup.fields import MAX_VALUE, squeeze
from veracity.scoring.parsing.page import ParsedPage

MAX_DEPTH = 40
MAX_HEADINGS = 30

_INLINE = frozenset(
    {"-text", "-comment", "a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "em", "font", "i", "img"}
    | {"ins", "label", "mark", "meta", "nobr", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "u"}
)
_UNSEEN = frozenset({"noscript", "option", "textarea", "template", "title"})
_ASIDE_TAGS = frozenset({"aside", "nav", "footer"})
_ASIDE = re.compile(
    r"related|similar|recommend|up-?sell|cross-?sell|also-?(?:bought|like|view)|recently|sponsor|carousel|footer"
    r"|mini-?cart|accessories|comments?\b|references|citation"
)
_TITLE_BREAK = re.compile(r" [-–—|·»:]{1,2} |[|｜]")
_WORD = re.compile(r"\w+")


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    above = node.parent
    for _ in range(MAX_DEPTH):
        if above is None or above.tag in ("body", "html", "-document"):
            return
        yield above
        above = above.parent


def same(one: LexborNode | None, other: LexborNode | None) -> bool:
    """`==` on nodes compares their HTML, which is slow, and true of mere copies."""
    return (one and one.mem_id) == (other and other.mem_id)


def is_within(node: LexborNode, box: LexborNode | None) -> bool:
    return any(same(above, box) for above in ancestors(node))


def hints(node: LexborNode) -> str:
    """What the page's author called an element."""
    attributes = node.attributes
    return f"{attributes.get('class') or ''} {attributes.get('id') or ''} {attributes.get('itemprop') or ''}"[:300]


def is_aside(node: LexborNode) -> bool:
    return node.tag in _ASIDE_TAGS or _ASIDE.search(hints(node).lower()) is not None


def block_of(node: LexborNode) -> LexborNode | None:
    return next((above for above in ancestors(node) if above.tag not in _INLINE), None)


def headline_share(name: str, page: ParsedPage) -> float:
    """The share of a name's words that stand in the page's title or first heading."""
    heading = page.tree.css_first("h1") if page.tree else None
    return _share(name, f"{page.title} {page.meta.get('og:title', '')} {heading.text() if heading else ''}")


def _share(name: str, headline: str) -> float:
    words, headline = _WORD.findall(name.lower()), headline[: 4 * MAX_VALUE].lower()
    known = set(_WORD.findall(headline))
    # Scripts without spaces have no word breaks to go by.
    return sum(word in known or (not word.isascii() and word in headline) for word in words) / max(len(words), 1)


class Outline:
    """Positions are indexes into `nodes`. Listing the nodes is done in C, and all further work is local to a few."""

    def __init__(self, page: ParsedPage, tree: LexborHTMLParser) -> None:
        self.page, self.tree = page, tree
        self.nodes = list(tree.body.traverse(include_text=True)) if tree.body else []
        texts = list(map(attrgetter("text_content"), self.nodes))
        stripped = list(map(str.strip, filter(None, texts)))
        self.texts: dict[int, str] = dict(compress(zip(compress(count(), texts), stripped, strict=True), stripped))
        self._positions = list(self.texts)

    def after(self, position: int, limit: int) -> Iterator[int]:
        """The next visible text nodes."""
        start = bisect_right(self._positions, position)
        return filter(self.is_visible, self._positions[start : start + limit])

    def before(self, position: int, limit: int) -> Iterator[int]:
        """The visible text nodes that come earlier, nearest first."""
        end = bisect_right(self._positions, position - 1)
        return filter(self.is_visible, reversed(self._positions[max(end - limit, 0) : end]))

    def around(self, position: int, limit: int) -> set[int]:
        return {position, *self.before(position, limit), *self.after(position, limit)}

    def is_visible(self, position: int) -> bool:
        parent = self.nodes[position].parent
        return parent is not None and parent.tag not in _UNSEEN

    def line(self, position: int) -> Iterator[str]:
        """The pieces of text from a text node to the end of its line."""
        block = block_of(self.nodes[position])
        for node in self.nodes[position : position + 60]:
            if node.tag not in _INLINE:
                return
            if text := node.text_content:
                if not same(block_of(node), block):
                    return
                yield text

    def is_beside_the_point(self, position: int) -> bool:
        """Whether a node stands in a box of other things. A box that also holds the heading is the page itself."""
        boxes = (box for box in ancestors(self.nodes[position]) if box.mem_id not in self.around_heading)
        return any(map(is_aside, boxes))

    @cached_property
    def around_heading(self) -> frozenset[int]:
        return frozenset(box.mem_id for box in ancestors(self.nodes[self.start])) if self.heading else frozenset()

    @cached_property
    def start(self) -> int:
        """The position of the heading, or 0."""
        return indexOf(map(attrgetter("mem_id"), self.nodes), self.heading[0].mem_id) if self.heading else 0

    @cached_property
    def name(self) -> str:
        title = self.page.meta.get("og:title") or self.page.title
        return self.heading[1] if self.heading else max(_TITLE_BREAK.split(squeeze(title)[:MAX_VALUE]), key=len).strip()

    @cached_property
    def heading(self) -> tuple[LexborNode, str] | None:
        """The heading that repeats most of the page's title. Other h1 elements hold logos and dialogues."""
        title = f"{self.page.title} {self.page.meta.get('og:title', '')}"
        body = self.tree.body
        if body is None:
            return None
        first_level = _named(body.css("h1"), title)
        fitting = _fitting(first_level, title) or _fitting(_named(body.css("h2, h3"), title), title)
        return fitting or self._title_in_text(title) or (first_level[0] if len(first_level) == 1 else None)

    def _title_in_text(self, title: str) -> tuple[LexborNode, str] | None:
        """Older pages set the name in bold or large type, with no heading element."""
        title = squeeze(title)[: 2 * MAX_VALUE]
        repeats = [at for at, text in self.texts.items() if 5 * len(text) > len(self.page.title) and text in title]
        best = max(filter(self.is_visible, repeats[:MAX_HEADINGS]), key=lambda at: len(self.texts[at]), default=None)
        return None if best is None else (self.nodes[best], self.texts[best])


def _named(nodes: list[LexborNode], title: str) -> list[tuple[LexborNode, str]]:
    names = ((node, _heading_text(node, title)) for node in nodes[:MAX_HEADINGS])
    return [(node, name) for node, name in names if 0 < len(name) <= MAX_VALUE and not name.startswith("by ")]


def _heading_text(heading: LexborNode, title: str) -> str:
    """Without a badge, format or code that an element of its own adds to the name."""
    pieces = [node.text_content or "" for node in islice(heading.traverse(include_text=True), 60)]
    pieces = [piece for piece in pieces if piece]
    shown = [number for number, piece in enumerate(pieces) if not piece.isspace()]
    end = next((number for number in shown[1:] if pieces[number].lstrip().startswith(("(", "[", "- "))), None)
    start = shown[1] if len(shown) > 1 and _share(pieces[shown[0]], title) == 0 < _share(pieces[shown[1]], title) else 0
    return squeeze("".join(pieces[start:end]))


def _fitting(headings: list[tuple[LexborNode, str]], title: str) -> tuple[LexborNode, str] | None:
    fitting = [(node, name) for node, name in headings if _share(name, title) >= 0.5]
    return max(fitting, key=lambda found: _share(found[1], title) * _share(title, found[1]), default=None)
