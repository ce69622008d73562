"""Telling the amounts in a page's tables and lists of other products from its own price."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from veracity.scoring.claims.markup.fields import squeeze
from veracity.scoring.claims.markup.nodes import HEADINGS, ancestors, hints, pieces_of
from veracity.scoring.claims.markup.outline import Outline
from veracity.scoring.values.money import MONEY

MAX_SIBLINGS = 30
_MAX_ROW = 300

_OTHER_PRODUCTS = re.compile(
    r"also available(?: in| as| from .*)?|also (?:by|in this|from) .*|more (?:by|from|like|in this) .*|accessories"
    r"|.*\b(?:also (?:bought|viewed|like|liked|enjoy|need|purchased|consider|be interested)|bought together)\b.*"
    r"|(?:other|related|similar|recommended|more|alternative|featured|sponsored|popular) (?:available )?"
    r"(?:products|items|books|titles|formats|editions|versions|models|sizes|sellers|buying choices|accessories)\b.*"
    r"|recently viewed.*|recommended for you|we (?:also )?recommend|best ?sellers|(?:goes|pairs?) (?:well )?with.*"
    r"|compare with .*|complete the .*|(?:ähnliche|weitere) (?:produkte|artikel|ausgaben)|.*kauften auch"
    r"|(?:produits|articles) (?:similaires|associés)|vous aimerez aussi|productos (?:relacionados|similares)"
    r"|prodotti (?:correlati|simili)"
)


def is_for_another(outline: Outline, position: int) -> bool:
    """Whether an amount is under a caption such as "Also available", or in a row that begins with a link."""
    boxes = list(_boxes(outline, position))
    row = next((box for box in boxes if box.tag in ("tr", "li")), None)
    is_row = row is not None and (row.tag == "tr" or not _is_tile(row))
    if row is not None and is_row and _begins_with_link(row) and not _lays_out_the_page(row):
        return True
    return any(_is_caption(box) or _is_caption(_heading_before(box)) for box in boxes)


def is_one_of_a_list(outline: Outline, position: int) -> bool:
    """Whether the amount is in one of several like boxes, each with a price and a link of its own."""
    return any(
        sum(1 for other in _alike(box) if (_is_tile(other) or _begins_with_link(other)) and _has_amount(other)) >= 3
        for box in _boxes(outline, position)
    )


def is_in_price_table(outline: Outline, position: int) -> bool:
    """Whether several rows have a price each, as those of formats or quantities do."""
    row = next((box for box in _boxes(outline, position) if box.tag == "tr"), None)
    return row is not None and sum(map(_has_amount, _alike(row))) >= 2


def _boxes(outline: Outline, position: int) -> Iterator[LexborNode]:
    """The elements around a text, short of one that also holds the heading."""
    return takewhile(lambda box: box.mem_id not in outline.around_heading, ancestors(outline.nodes[position]))


def _lays_out_the_page(row: LexborNode) -> bool:
    """A long row may hold anything, unless its table has column headings."""
    table = next((box for box in ancestors(row) if box.tag == "table"), None) if row.tag == "tr" else None
    return len(squeeze(row.text())) > _MAX_ROW and (table is None or table.css_first("th + th") is None)


def _alike(box: LexborNode) -> Iterator[LexborNode]:
    kind, siblings = hints(box).split()[:1], islice(box.parent.iter(), MAX_SIBLINGS) if box.parent else ()
    return (other for other in siblings if other.tag == box.tag and hints(other).split()[:1] == kind)


def _has_amount(box: LexborNode) -> bool:
    return MONEY.search(squeeze(box.text(separator=" ")[:20_000])[:2000]) is not None


def _is_tile(box: LexborNode) -> bool:
    return box.css_first("a[href] img") is not None


def _begins_with_link(box: LexborNode) -> bool:
    """To another page. One within the page only picks a variant."""
    link = box.css_first("a[href]")
    if link is None or (link.attrs.get("href") or "#").startswith(("#", "?", "javascript:")):
        return False
    first = next(pieces_of(box), "")
    return first == next(pieces_of(link), None) and not MONEY.search(first)


def _heading_before(box: LexborNode) -> LexborNode | None:
    node = box.prev
    for _ in range(MAX_SIBLINGS):
        if node is None or node.tag in HEADINGS:
            return None if node is None or node.tag == "h1" else node
        node = node.prev
    return None


def _is_caption(box: LexborNode | None) -> bool:
    opening = squeeze(next(pieces_of(box), "")).lower().rstrip(" :.…") if box else ""
    return len(opening) <= 80 and _OTHER_PRODUCTS.fullmatch(opening) is not None
