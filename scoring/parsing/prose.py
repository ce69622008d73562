"""Where a page's prose is, by rule."""

from dataclasses import dataclass
from itertools import accumulate, compress
from operator import sub

from veracity.scoring.parsing.furniture import HINTS, PANEL
from veracity.scoring.parsing.layout import Layout, Place

PROSE_LINE = 50
"""Characters outside links that make a line prose."""
PROSE_SHARE = 0.8
"""The part of the page's prose that the main element holds."""
LEAST_PROSE = 400
"""Characters. With less prose than this, its place says little about where the content is."""
LONG_PROSE = 2500
"""Characters. A page with this much is seldom anything but an article."""
LEAD_LINE = 150
LEAD_REACH = 30
"""Lines."""
LINK_LINE = 0.7
"""A line with more than this part in links is navigation."""
PLAIN_SHARE = 0.7
"""The part of the main element that lies in paragraphs of one kind, if the page is plainly prose."""
LONG_PLAIN_SHARE = 0.4
FEW_LINES = 25


@dataclass(frozen=True, slots=True)
class Prose:
    start: int
    end: int
    """The lines of the smallest element that holds nearly all the prose."""
    kept: list[bool]
    """For each line of the page, whether it is in that element or opens it, and is no navigation."""
    is_plain: bool
    """Whether the page is so simple, or so much one run of paragraphs, that `kept` is its main text."""
    size: int
    """Characters of prose in the whole page."""


def find_prose(layout: Layout) -> Prose:
    sizes = list(map(len, layout.lines))
    unlinked = list(map(sub, sizes, layout.linked))
    prose = [size if size >= PROSE_LINE else 0 for size in unlinked]
    start, end = _span(layout, prose)
    kept = [False] * len(sizes)
    kept[start:end] = [
        linked <= LINK_LINE * size for size, linked in zip(sizes[start:end], layout.linked[start:end], strict=True)
    ]
    # An article's opening often stands between its headline and its main element.
    for line in range(max((h for h in layout.headlines if start - LEAD_REACH <= h < start), default=start) + 1, start):
        kept[line] = unlinked[line] >= LEAD_LINE
    by_place: dict[Place, int] = {}
    for place, size in compress(zip(layout.places[start:end], prose[start:end], strict=True), prose[start:end]):
        by_place[place] = by_place.get(place, 0) + size
    total = sum(prose)
    share = LONG_PLAIN_SHARE if total >= LONG_PROSE else PLAIN_SHARE
    is_run = max(by_place.values(), default=0) >= share * sum(sizes[start:end])
    is_simple = len(sizes) <= FEW_LINES and 2 * total >= sum(sizes)
    if is_run and by_place:
        _drop_teasers(layout, kept, end, max(by_place, key=by_place.__getitem__))
    return Prose(start, end, kept, is_run or is_simple, total)


def _drop_teasers(layout: Layout, kept: list[bool], end: int, run: Place) -> None:
    """After an article's last paragraph, a card that begins with a linked heading is about another page."""
    for line in reversed(range(1, end)):
        around = layout.places[line][0]
        if layout.places[line] == run:
            break
        before = line - 1
        is_under_link = layout.places[before][1] & HINTS["heading"] and layout.linked[before] > LINK_LINE * len(
            layout.lines[before]
        )
        if not around & PANEL and (is_under_link or around & ~run[0] & HINTS["slider"]):
            kept[line] = False


def _span(layout: Layout, prose: list[int]) -> tuple[int, int]:
    before = [0, *accumulate(prose)]
    if before[-1] >= LEAST_PROSE:
        enough = PROSE_SHARE * before[-1]
        for start, end in layout.spans:
            if before[end] - before[start] >= enough:
                return start, end
    return 0, len(layout.lines)
