"""Questions about one node of a page's tree."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from veracity.scoring.claims.markup.fields import MAX_VALUE

MAX_DEPTH = 40
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
INLINE = frozenset(
    {"-text", "-comment", "a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "em", "font", "i", "img"}
    | {"ins", "label", "mark", "meta", "nobr", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "u"}
)
_ASIDE_TAGS = frozenset({"aside", "nav", "footer"})
_ASIDE = re.compile(
    r"related|similar|recommend|up-?sell|cross-?sell|also-?(?:bought|like|view)|recently|sponsor|carousel|footer"
    r"|mini-?cart|accessories|comments?\b|references|citation"
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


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


def spaced_hints(node: LexborNode) -> str:
    return _CAMEL.sub(" ", hints(node))


def is_aside(node: LexborNode) -> bool:
    return node.tag in _ASIDE_TAGS or _ASIDE.search(hints(node).lower()) is not None


def block_of(node: LexborNode) -> LexborNode | None:
    return next((above for above in ancestors(node) if above.tag not in INLINE), None)


def pieces_of(box: LexborNode) -> Iterator[str]:
    """The first few texts in an element."""
    if box.tag == "-text":
        return iter([(box.text_content or "")[:MAX_VALUE]])
    texts = (node.text_content for node in islice(box.traverse(include_text=True), 60))
    return (text[:MAX_VALUE] for text in texts if text and not text.isspace())
