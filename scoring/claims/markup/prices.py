"""The price that a page shows for its own product."""

import re
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from veracity.scoring.claims.markup.fields import MAX_VALUE, Field, squeeze
from veracity.scoring.claims.markup.nodes import HEADINGS, ancestors, block_of, hints, pieces_of, same, spaced_hints
from veracity.scoring.claims.markup.others import is_for_another, is_in_price_table, is_one_of_a_list
from veracity.scoring.claims.markup.outline import Outline
from veracity.scoring.values.digits import MULTIPLE_WORD
from veracity.scoring.values.money import MONEY, written_price

REACH = 250
"""In text nodes. Ratings, options and offers stand between a heading and its price."""
CONTEXT = 60
"""The characters that the evidence quotes on each side of a price."""

_NODES_PER_MARK = 60
"""Being called a price, in words or in markup, makes up for standing this much further off."""
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_CROSSED_OUT = re.compile(r"strike|line-through|(?:(?<![a-z])|price)(?:old|was)", re.IGNORECASE)
_OTHER_AMOUNT = re.compile(
    r"(?<![a-z])(?:rrp|msrp|orig|before|compare|sav(?:e|ing)|ship|deliver|coupon|unit.{0,2}(?:pri|cost))"
    r"|(?:price|per).{0,2}unit",
    re.IGNORECASE,
)
_LISTED = re.compile(r"(?<![a-z])(?:list|retail)", re.IGNORECASE)
_CURRENT = re.compile(r"(?<![a-z])(?:sale|our|now|current|final|special)(?![a-z])", re.IGNORECASE)
_NOT_THE_PRICE = re.compile(
    r"\b(?:list|was|rrp|msrp|uvp|retail|regular|original|sav(?:e|ings?)|off|shipping|delivery|postage|over|under"
    r"|orders?|spend|rebate|coupon|used|collectible|refurbished|month|subtotal|discount)\b",
    re.IGNORECASE,
)
_PRICE = re.compile(r"pri[cxsz]|prei[sz]|prezz|pre[cç]|cen[ay]|cijena|цена|價|价", re.IGNORECASE)
_BEFORE_TAX = re.compile(
    r"(?<![a-z])(?:(?:ex|excl|excluding|without|before|plus|zzgl|hors)\W{1,2}(?:tax|vat|gst|mwst)|price\Wtax|netto)",
    re.IGNORECASE,
)
_RANGE = re.compile(r"\d ?(?:to|-|–) ?[^\w\s]\d|\brange\b", re.IGNORECASE)
_MULTIPLE = re.compile(f"{MULTIPLE_WORD}[.,]?")
_FORMER_REACH = 6


@dataclass(frozen=True, slots=True)
class ShownPrice(Field):
    is_reduced: bool
    """A former amount is struck out beside it, as only a shop does."""


def shown_price(outline: Outline, sells: bool) -> ShownPrice | None:
    """The price that a buyer would pay: near the heading, called a price, not struck out and not another product's.

    Only on a page that `sells` can a bare amount be a price.
    """
    positions = [*outline.after(outline.start, REACH), *outline.before(outline.start, 5)]
    best: tuple[float, int, str] | None = None
    for rank, position in enumerate(positions):
        distance = rank / _NODES_PER_MARK
        if best and best[0] >= 2 - distance:
            break
        text = outline.texts[position]
        if len(text) > 60 or not any(map(str.isdigit, text)):
            continue
        if not MONEY.search(squeeze(outline.text_around(position, 3, 3))):
            continue
        cell = _with_multiple(outline, position, _price_cell(outline, position))
        price = written_price(cell, outline.page.url)
        if price is None or outline.is_beside_the_point(position):
            continue
        lead = _lead(outline, position, cell)
        if _NOT_THE_PRICE.search(lead) or _is_struck(outline.nodes[position]):
            continue
        called_price = any(_PRICE.search(hints(box)) for box in islice(ancestors(outline.nodes[position]), 3))
        is_labelled = bool(_PRICE.search(lead))
        marks = 0 if _is_before_tax(outline.nodes[position], lead) else called_price + is_labelled
        score = marks - distance
        if (best is None or score > best[0]) and (called_price or len(cell) < 25) and (marks or sells):
            if is_for_another(outline, position):
                continue
            # A range is a filter over many products, or the span of one product's variants.
            if _RANGE.search(f"{lead} {cell}") or is_one_of_a_list(outline, position):
                break
            if best is None or is_labelled or not is_in_price_table(outline, position):
                best = score, position, price
    if best is None:
        return None
    _, position, price = best
    return ShownPrice(price, _in_context(outline, position), _is_reduced(outline, position))


def may_show_reduction(outline: Outline) -> bool:
    return outline.tree.css_first("del, s, strike, [class*=price i][class*=old i]") is not None


def _in_context(outline: Outline, position: int) -> str:
    """The heading that an amount stands under and the words around it, which show whose price it is."""

    def text(places: list[int]) -> str:
        return squeeze(" ".join(outline.texts[at][:MAX_VALUE] for at in places))

    start = outline.start if outline.start <= position else position
    headings = (at for at in range(position, start, -1) if outline.nodes[at].tag in HEADINGS)
    heading = next((at for at in headings if not outline.nodes[at].text().lstrip().lower().startswith("by ")), start)
    before = text([at for at in outline.before(position, 8) if at >= heading][::-1])
    after = text(list(outline.after(position, 4)))
    title = squeeze(" ".join(pieces_of(outline.nodes[heading]))) if heading != position else ""
    if title and not (before.startswith(title) and len(before) <= 2 * CONTEXT):
        before = f"{_opening(title)} … {_opening(before.removeprefix(title)[::-1])[::-1]}"
    return squeeze(f"{before[-3 * CONTEXT :]} {outline.texts[position]} {_opening(after)}")


def _opening(text: str) -> str:
    return text if len(text) <= CONTEXT else text[: CONTEXT + 1].rpartition(" ")[0] or text[:CONTEXT]


def _is_reduced(outline: Outline, position: int) -> bool:
    figures = (at for at in outline.around(position, _FORMER_REACH) if len(outline.texts[at]) < 20)
    return any(re.search(r"\d", outline.texts[at]) and _is_crossed_out(outline.nodes[at]) for at in figures)


def _price_cell(outline: Outline, position: int) -> str:
    """Shops set the sign, the whole amount and the cents in elements of their own."""
    text = squeeze(outline.texts[position])
    if MONEY.search(text) and re.search(r"[.,]\d\d\b", text):
        return text
    for box in islice(ancestors(outline.nodes[position]), 3):
        pieces = [squeeze(piece) for piece in islice(pieces_of(box), 8)]
        joined = re.sub(r"(?<=\d) ?[.,]? (?=\d\d(?!\d))", ".", " ".join(pieces)).replace(" .", ".").replace(" ,", ",")
        if (
            len(pieces) < 8
            and len(found := list(MONEY.finditer(joined))) == 1
            and re.sub(r"\D", "", text) in re.sub(r"\D", "", found[0][0])
        ):
            return joined if len(joined) <= 60 else text
    return text


def _with_multiple(outline: Outline, position: int, cell: str) -> str:
    """The "million" of a price may stand outside its element."""
    following = next((outline.texts[at][:MAX_VALUE] for at in outline.after(position, 1)), "")
    words = following.split()
    # With a capital and more words, it begins a name, such as "Million Dollar Baby".
    is_multiple = words and _MULTIPLE.fullmatch(words[0]) and (words[0].islower() or len(words) == 1)
    return f"{cell} {words[0]}" if is_multiple and cell[-1].isdigit() else cell


def _lead(outline: Outline, position: int, cell: str) -> str:
    """The words that say what an amount is: those beside it, or else the short text just before."""
    if re.search(r"[^\W\d]{3}", MONEY.sub("", cell)):
        return cell
    earlier = [(at, squeeze(outline.texts[at][:MAX_VALUE])) for at in outline.before(position, 2)]
    earlier = [(at, text) for at, text in earlier if len(text) > 3]
    lead = earlier[0][1] if earlier else ""
    # As in "25 used from", the words may begin in an element before.
    if lead.islower() and len(earlier) > 1 and same(*(block_of(outline.nodes[at]) for at, _ in earlier)):
        lead = f"{earlier[1][1]} {lead}"
    return lead if len(lead) <= 30 and not MONEY.search(lead) and "%" not in lead else ""


def _is_before_tax(node: LexborNode, lead: str) -> bool:
    """Such an amount is the price only where the shop shows no other."""
    return any(map(_BEFORE_TAX.search, (lead, *map(spaced_hints, islice(ancestors(node), 2)))))


def _is_crossed_out(node: LexborNode) -> bool:
    boxes = islice(ancestors(node), 2)
    return any(box.tag in _STRUCK_TAGS or _CROSSED_OUT.search(_look(box)) for box in boxes)


def _is_struck(node: LexborNode) -> bool:
    """Crossed out, or called something other than the price to pay. A shop's own price may be its "retail" one."""
    looks = map(_look, islice(ancestors(node), 2))
    return _is_crossed_out(node) or any(
        _OTHER_AMOUNT.search(look) or (_LISTED.search(look) and not _CURRENT.search(look)) for look in looks
    )


def _look(box: LexborNode) -> str:
    return f"{spaced_hints(box)} {(box.attrs.get('style') or '')[:300]}"
