"""A page's text nodes in reading order, with the heading that names its subject."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, count
from operator import attrgetter, indexOf

from selectolax.lexbor import LexborHTMLParser

from veracity.scoring.claims.markup.fields import MAX_VALUE, squeeze
from veracity.scoring.claims.markup.headings import MAX_HEADINGS, Heading, Headings, is_byline, title_of
from veracity.scoring.claims.markup.nodes import INLINE, ancestors, block_of, is_aside, same
from veracity.scoring.parsing.page import ParsedPage

_GLANCE = 80
_UNSEEN = frozenset({"noscript", "option", "textarea", "template", "title"})


class Outline:
    """Positions are indexes into `nodes`. Listing the nodes is done in C, and all further work is local to a few."""

    def __init__(self, page: ParsedPage, tree: LexborHTMLParser) -> None:
        self.page, self.tree = page, tree
        self.nodes = list(tree.body.traverse(include_text=True)) if tree.body else []
        texts = list(map(attrgetter("text_content"), self.nodes))
        stripped = list(map(str.strip, filter(None, texts)))
        self.texts: dict[int, str] = dict(compress(zip(compress(count(), texts), stripped, strict=True), stripped))
        self._positions = list(self.texts)
        self._in_aside: dict[int, bool] = {}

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

    def text_around(self, position: int, back: int, ahead: int) -> str:
        """Seen or not, for a quick look at whether a closer one is needed."""
        index = bisect_right(self._positions, position) - 1
        near = self._positions[max(index - back, 0) : index + ahead + 1]
        return " ".join([self.texts[at][:_GLANCE] for at in near])

    def is_visible(self, position: int) -> bool:
        parent = self.nodes[position].parent
        return parent is not None and parent.tag not in _UNSEEN

    def line(self, position: int) -> Iterator[str]:
        """The pieces of text from a text node to the end of its line."""
        block = block_of(self.nodes[position])
        for node in self.nodes[position : position + 60]:
            if node.tag not in INLINE:
                return
            if text := node.text_content:
                if not same(block_of(node), block):
                    return
                yield text

    def is_beside_the_point(self, position: int) -> bool:
        """Whether a node stands in a box of other things. A box that also holds the heading is the page itself."""
        passed, found = [], False
        for box in ancestors(self.nodes[position]):
            if box.mem_id in self._in_aside or box.mem_id in self.around_heading:
                found = self._in_aside.get(box.mem_id, False)
                break
            passed.append(box.mem_id)
            if found := is_aside(box):
                break
        self._in_aside |= dict.fromkeys(passed, found)
        return found

    @cached_property
    def around_heading(self) -> frozenset[int]:
        return frozenset(box.mem_id for box in ancestors(self.nodes[self.start])) if self.heading else frozenset()

    @cached_property
    def start(self) -> int:
        """The position of the heading, or 0."""
        return indexOf(map(attrgetter("mem_id"), self.nodes), self.heading.node.mem_id) if self.heading else 0

    @cached_property
    def headings(self) -> Headings:
        return Headings(self.page, self.tree)

    @cached_property
    def heading(self) -> Heading | None:
        return self.headings.fitting() or self._title_in_text() or self.headings.unaided()

    def _title_in_text(self) -> Heading | None:
        """Older pages set the name in bold or large type, with no heading element."""
        title = squeeze(title_of(self.page))[: 2 * MAX_VALUE]
        repeats = [at for at, text in self.texts.items() if 5 * len(text) > len(self.page.title) and text in title]
        found = (Heading(self.nodes[at], self.texts[at]) for at in repeats[:MAX_HEADINGS] if self.is_visible(at))
        return max((one for one in found if not is_byline(one, title)), key=lambda one: len(one.name), default=None)
