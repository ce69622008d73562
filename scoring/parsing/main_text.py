"""The main text of an HTML page, from one walk over its tree.

The walk turns the body into lines and passes over furniture, such as menus and cookie notices. The main text is
then the smallest element that holds nearly all the prose.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from veracity.scoring.parsing.nodes import tag_id, texts_of

LEAST_MAIN_TEXT = 200
"""Characters. With less than this left, cleaning is taken to have failed."""
PROSE_LINE = 50
"""Characters outside links that make a line prose."""
PROSE_SHARE = 0.8
"""The part of the page's prose that the main element holds."""
LEAST_PROSE = 400
"""Characters. With less prose than this, its place says little about where the content is."""
LEAD_LINE = 150
LEAD_REACH = 30
"""Lines."""
LINK_LINE = 0.7
"""A line with more than this part in links is navigation."""

_TEXT, _UNSEEN, _INLINE, _LINK, _CELL, _BLOCK, _HEADLINE, _FURNITURE = range(8)
_SAMPLE = LexborHTMLParser("text<!-- -->")
_ROLES = {
    node.tag_id: role for node, role in zip(_SAMPLE.tags("body")[0].iter(True), (_TEXT, _UNSEEN), strict=True)
} | {
    tag_id(tag): role
    for role, tags in {
        _LINK: "a",
        _CELL: "td th",
        _HEADLINE: "h1",
        _BLOCK: "address article blockquote br caption center dd details div dl dt fieldset h2 h3 h4 h5 h6 hr "
        "legend li main ol p pre section summary table tbody tfoot thead tr ul",
        _FURNITURE: "aside dialog figcaption footer form header menu nav noscript",
        _UNSEEN: "audio button canvas embed iframe img input label link map meta object picture "
        "select template textarea title video",
    }.items()
    for tag in tags.split()
}
_ASIDE = "comment|comments|commentlist|disqus|cookie|cookies|consent|gdpr|onetrust|modal|popup|footer"
_ASIDE_NAME = re.compile(rf"(?<![a-z])(?:{_ASIDE})(?![a-z])")
_FURNITURE_WORDS = frozenset(
    f"{_ASIDE}|nav|navbar|navigation|menu|submenu|megamenu|breadcrumb|breadcrumbs|masthead|sidebar|toolbar|pagination|"
    "pager|share|sharing|sharedaddy|social|related|relatedposts|recommended|trending|popular|promo|ad|ads|advert|"
    "advertisement|sponsored|outbrain|taboola|newsletter|subscribe|signup|login|caption|credit|byline|bio|tags|meta|"
    "toc|skip|copyright|dropdown|tooltip|complementary|contentinfo|dialog|search".split("|")
)
_HIDDEN_NAMES = frozenset({"hidden", "hide", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"})
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class _Layout:
    lines: list[str]
    linked: list[int]
    """How many characters of each line are in links."""
    spans: list[tuple[int, int]]
    """The range of lines in each block element of several lines, inner ones first."""
    headlines: list[int]


def main_text(body: LexborNode, landmarks: Sequence[LexborNode], paragraphs: Sequence[LexborNode]) -> str:
    """`landmarks` are elements that mark the content, such as `main`. The tree must hold no scripts or styles."""
    layout = _lay_out(body, _content_holders(landmarks, paragraphs))
    start, end = _prose_span(layout)
    lines = zip(layout.lines[start:end], layout.linked[start:end], strict=True)
    text = "\n".join(_lead(layout, start) + [line for line, linked in lines if linked <= LINK_LINE * len(line)])
    if len(text) < LEAST_MAIN_TEXT:
        text = "\n".join(layout.lines)
    if len(text) < LEAST_MAIN_TEXT:
        text = "\n".join(_lay_out(body, None).lines)
    return text


def _content_holders(landmarks: Sequence[LexborNode], paragraphs: Sequence[LexborNode]) -> set[int]:
    """The elements that are kept whatever they are called, since the content is inside them."""
    sizes: Counter[int] = Counter()
    parents = {}
    for paragraph, text in zip(paragraphs, texts_of(paragraphs), strict=False):
        if (parent := paragraph.parent) is not None:
            sizes[parent.mem_id] += len(text)
            parents[parent.mem_id] = parent
    holders = {node.mem_id for landmark in landmarks for node in _lineage(landmark)}
    for key, _ in sizes.most_common(5):
        lineage = list(_lineage(parents[key]))
        names = (
            f"{node.tag} {node.attributes.get('class')} {node.id}" for node in lineage if node.mem_id not in holders
        )
        if not _ASIDE_NAME.search(" ".join(names).lower()):
            return holders | {node.mem_id for node in lineage}
    return holders


def _lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None and node.tag != "body":
        yield node
        node = node.parent


def _lay_out(body: LexborNode, holders: set[int] | None) -> _Layout:  # noqa: C901 - calls would double its cost
    """With `holders` None, furniture is kept."""
    layout = _Layout([], [], [], [])
    lines = layout.lines
    pieces: list[str] = []
    linked = links_open = 0
    open_elements: list[tuple[LexborNode, int, int]] = []
    role_of = _ROLES.get

    def end_line() -> None:
        nonlocal linked
        line = "".join(pieces).strip()
        lines.append(line if "  " not in line and line.isprintable() else " ".join(line.split()))
        layout.linked.append(linked)
        pieces.clear()
        linked = 0

    node = body.first_child
    while node is not None or open_elements:
        if node is None:
            node, role, start = open_elements.pop()
            if role == _LINK:
                links_open -= 1
            elif role == _CELL and len(lines) == start:
                if pieces:
                    pieces.append(" ")
            elif role != _INLINE:
                if pieces:
                    end_line()
                if role == _HEADLINE:
                    layout.headlines.append(len(lines) - 1)
                elif len(lines) > start + 1:
                    layout.spans.append((start, len(lines)))
        elif (role := role_of(node.tag_id, _INLINE)) == _TEXT:
            if (text := node.text_content) and (pieces or not text.isspace()):
                pieces.append(text)
                if links_open:
                    linked += len(text.strip())
        elif role != _UNSEEN:
            if pieces and role >= _BLOCK:
                end_line()
            if (child := node.first_child) is not None:
                attributes = node.attributes
                is_furniture = role == _FURNITURE or (attributes and _is_furniture(attributes))
                if not is_furniture or holders is None or node.mem_id in holders:
                    if role == _LINK:
                        if "href" in attributes:
                            links_open += 1
                        else:
                            role = _INLINE
                    open_elements.append((node, role, len(lines)))
                    node = child
                    continue
        node = node.next
    if pieces:
        end_line()
    return layout


def _is_furniture(attributes: dict[str, str | None]) -> bool:
    return (
        ("class" in attributes and _names_furniture(attributes["class"]))
        or ("id" in attributes and _names_furniture(attributes["id"]))
        or ("role" in attributes and attributes["role"] in _FURNITURE_WORDS)
        or ("style" in attributes and "display:none" in (attributes["style"] or "").replace(" ", ""))
        or "hidden" in attributes
    )


@lru_cache(maxsize=2048)
def _names_furniture(names: str | None) -> bool:
    if not names:
        return False
    words = (
        (names if names.islower() else _CAMEL_HUMP.sub("-", names).lower()).replace("-", " ").replace("_", " ").split()
    )
    return not (_FURNITURE_WORDS.isdisjoint(words) and _HIDDEN_NAMES.isdisjoint(names.split()))


def _lead(layout: _Layout, start: int) -> list[str]:
    """An article's opening often stands between its headline and its main element."""
    first = max((line for line in layout.headlines if start - LEAD_REACH <= line < start), default=start) + 1
    lines = zip(layout.lines[first:start], layout.linked[first:start], strict=True)
    return [line for line, linked in lines if len(line) - linked >= LEAD_LINE]


def _prose_span(layout: _Layout) -> tuple[int, int]:
    unlinked = (len(line) - linked for line, linked in zip(layout.lines, layout.linked, strict=True))
    prose = [0, *accumulate(size if size >= PROSE_LINE else 0 for size in unlinked)]
    if prose[-1] >= LEAST_PROSE:
        enough = PROSE_SHARE * prose[-1]
        for start, end in layout.spans:
            if prose[end] - prose[start] >= enough:
                return start, end
    return 0, len(layout.lines)
