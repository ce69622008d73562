"""The main text of an HTML page: the smallest element that holds nearly all the prose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from selectolax.lexbor import LexborNode

from veracity.scoring.parsing.furniture import ASIDE, DIALOG, FURNITURE, HIDDEN, flags_of
from veracity.scoring.parsing.layout import Layout, lay_out
from veracity.scoring.parsing.nodes import texts_of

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


def main_text(body: LexborNode, landmarks: Sequence[LexborNode], paragraphs: Sequence[LexborNode]) -> str:
    """`landmarks` are elements that mark the content, such as `main`."""
    layout = lay_out(body, _content_holders(landmarks, paragraphs))
    start, end = _prose_span(layout)
    lines = zip(layout.lines[start:end], layout.linked[start:end], strict=True)
    text = "\n".join(_lead(layout, start) + [line for line, linked in lines if linked <= LINK_LINE * len(line)])
    return text if len(text) >= LEAST_MAIN_TEXT else "\n".join(layout.lines)


def uncleaned_text(body: LexborNode) -> str:
    """For a page on which cleaning left almost nothing. Some pages are hidden whole until a script has run."""
    text = "\n".join(lay_out(body, passed_over=HIDDEN | DIALOG | ASIDE).lines)
    return text if len(text) >= PROSE_LINE else "\n".join(lay_out(body, passed_over=DIALOG).lines)


def _content_holders(landmarks: Sequence[LexborNode], paragraphs: Sequence[LexborNode]) -> set[int]:
    """The elements that are kept whatever they are called, since the content is inside them."""
    holders: set[int] = set()
    for landmark in landmarks:
        lineage = dict(_lineage(landmark, holders))
        # A consent notice can have a headline too.
        barred = 0 if landmark.tag == "main" else DIALOG | (ASIDE | HIDDEN if holders else 0)
        if not any(flags & barred for flags in lineage.values()):
            holders.update(lineage)
    sizes: Counter[int] = Counter()
    parents = {}
    for paragraph, text in zip(paragraphs, texts_of(paragraphs), strict=False):
        if (parent := paragraph.parent) is not None:
            sizes[parent.mem_id] += len(text)
            parents[parent.mem_id] = parent
    for key, _ in sizes.most_common(5):
        lineage = dict(_lineage(parents[key], holders))
        if not any(flags & (ASIDE | DIALOG | HIDDEN) for flags in lineage.values()):
            return holders.union(lineage)
    return holders


def _lineage(node: LexborNode | None, known: set[int]) -> Iterator[tuple[int, int]]:
    """The identity and flags of an element and of those around it."""
    while node is not None and node.mem_id not in known and (tag := node.tag) != "body":
        by_tag = DIALOG if tag == "dialog" else FURNITURE | ASIDE if tag == "footer" else 0
        yield node.mem_id, by_tag | flags_of(node, node.attributes)
        node = node.parent


def _lead(layout: Layout, start: int) -> list[str]:
    """An article's opening often stands between its headline and its main element."""
    first = max((line for line in layout.headlines if start - LEAD_REACH <= line < start), default=start) + 1
    lines = zip(layout.lines[first:start], layout.linked[first:start], strict=True)
    return [line for line, linked in lines if len(line) - linked >= LEAD_LINE]


def _prose_span(layout: Layout) -> tuple[int, int]:
    unlinked = (len(line) - linked for line, linked in zip(layout.lines, layout.linked, strict=True))
    prose = [0, *accumulate(size if size >= PROSE_LINE else 0 for size in unlinked)]
    if prose[-1] >= LEAST_PROSE:
        enough = PROSE_SHARE * prose[-1]
        for start, end in layout.spans:
            if prose[end] - prose[start] >= enough:
                return start, end
    return 0, len(layout.lines)
