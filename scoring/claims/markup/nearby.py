"""Values that have no label, and are known by standing just after the heading: a byline, a date, a price."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from veracity.scoring.claims.markup.fields import MAX_VALUE, Field, read_field, squeeze
from veracity.scoring.claims.markup.outline import Outline, ancestors, hints, is_within
from veracity.scoring.claims.subjects import Attribute, label_key
from veracity.scoring.values.digits import MULTIPLE_WORD
from veracity.scoring.values.money import MONEY, written_price

REACH = 14
PRICE_REACH = 250
"""In text nodes. Ratings, options and offers stand between a heading and its price."""

_NODES_PER_MARK = 60
"""Being called a price, in words or in markup, makes up for standing this much further off."""
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_STRUCK = re.compile(
    r"strike|line-through|(?<![a-z])(?:old|was|rrp|msrp|list|orig|before|compare|retail|sav(?:e|ing)|ship|deliver|unit)",
    re.IGNORECASE,
)
_NOT_THE_PRICE = re.compile(
    r"\b(?:list|was|rrp|msrp|uvp|retail|regular|original|sav(?:e|ings?)|off|shipping|delivery|postage|over|under"
    r"|orders?|spend|rebate|coupon|used|month|subtotal|discount)\b",
    re.IGNORECASE,
)
_PRICE = re.compile(r"pri[cxsz]|prei[sz]|prezz|pre[cç]|cen[ay]|cijena|цена|價|价", re.IGNORECASE)
_RANGE = re.compile(r"\d ?(?:to|-|–) ?[^\w\s]\d|\brange\b", re.IGNORECASE)
_MULTIPLE = re.compile(f"{MULTIPLE_WORD}[.,]?")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def near_heading(outline: Outline, attribute: Attribute, labels: Sequence[str]) -> Field | None:
    if outline.heading is None:
        return None
    for position in outline.after(outline.start, REACH):
        if is_within(outline.nodes[position], outline.heading[0]) or outline.is_beside_the_point(position):
            continue
        line = squeeze("".join(outline.line(position))[: 20 * MAX_VALUE])
        if _is_marked(outline, position, line, attribute, labels) and (value := read_field(attribute.type, line)):
            return Field(re.sub("^[Bb]y ", "", value), line)
    return None


def _is_marked(outline: Outline, position: int, line: str, attribute: Attribute, labels: Sequence[str]) -> bool:
    """By its form, by a label before or behind it, or by the name of its element."""
    if attribute.type == "date":
        date = read_field("date", line) or ""
        return len(date) > 4 and len(line) - len(date) < 15 and ":" not in line
    lower = line.lower()
    if any(f"({label})" in lower for label in labels) or ("by" in labels and lower.startswith("by ")):
        return True
    called = (label_key(_CAMEL.sub(" ", hints(box))) for box in islice(ancestors(outline.nodes[position]), 3))
    return any(f" {label} " in f" {name} " for name in called for label in labels if label != "by")


def shown_price(outline: Outline, sells: bool) -> Field | None:
    """The price that a buyer would pay: near the heading, called a price, not struck out and not one of a list.

    Only on a page that `sells` can a bare amount be a price.
    """
    positions = [*outline.after(outline.start, PRICE_REACH), *outline.before(outline.start, 5)]
    best: tuple[float, Field] | None = None
    for rank, position in enumerate(positions):
        distance = rank / _NODES_PER_MARK
        if best and best[0] >= 2 - distance:
            break
        text = outline.texts[position]
        if len(text) > 60 or not any(map(str.isdigit, text)):
            continue
        cell = _with_multiple(outline, position, _price_cell(outline, position))
        price = written_price(cell, outline.page.url)
        if price is None or outline.is_beside_the_point(position):
            continue
        boxes = list(islice(ancestors(outline.nodes[position]), 3))
        lead = _lead(outline, position, cell)
        if _NOT_THE_PRICE.search(lead) or any(map(_is_struck, boxes[:2])):
            continue
        called_price = any(_PRICE.search(hints(box)) for box in boxes)
        marks = called_price + bool(_PRICE.search(lead))
        score = marks - distance
        if (best is None or score > best[0]) and (called_price or len(cell) < 25) and (marks or sells):
            # A range is a filter over many products, or the span of one product's variants.
            if _RANGE.search(f"{lead} {cell}") or _is_one_of_a_list(outline, position):
                break
            best = score, Field(price, cell if cell in lead else f"{lead} {cell}".strip())
    return best[1] if best else None


def _price_cell(outline: Outline, position: int) -> str:
    """Shops set the sign, the whole amount and the cents in elements of their own."""
    text = squeeze(outline.texts[position])
    if MONEY.search(text) and re.search(r"[.,]\d\d\b", text):
        return text
    for box in islice(ancestors(outline.nodes[position]), 3):
        pieces = [squeeze(piece) for piece in islice(_pieces(box), 8)]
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


def _pieces(box: LexborNode) -> Iterator[str]:
    texts = (node.text_content for node in islice(box.traverse(include_text=True), 60))
    return (text[:MAX_VALUE] for text in texts if text and not text.isspace())


def _lead(outline: Outline, position: int, cell: str) -> str:
    """The words that say what an amount is: those beside it, or else the short text just before."""
    if re.search(r"[^\W\d]{3}", MONEY.sub("", cell)):
        return cell
    earlier = (squeeze(outline.texts[at][:MAX_VALUE]) for at in outline.before(position, 2))
    lead = next((text for text in earlier if len(text) > 3), "")
    return lead if len(lead) <= 30 and not MONEY.search(lead) and "%" not in lead else ""


def _is_struck(box: LexborNode) -> bool:
    style = box.attrs.get("style") or ""
    return box.tag in _STRUCK_TAGS or _STRUCK.search(f"{_CAMEL.sub(' ', hints(box))} {style[:300]}") is not None


def _is_one_of_a_list(outline: Outline, position: int) -> bool:
    """Whether the amount is in one of several like boxes, each with a price and a link of its own."""
    for box in ancestors(outline.nodes[position]):
        if box.mem_id in outline.around_heading or box.parent is None:
            break
        kind = hints(box).split()[:1]
        alike = (
            other
            for other in islice(box.parent.iter(), 30)
            if other.tag == box.tag and hints(other).split()[:1] == kind
        )
        if (
            sum(1 for other in alike if other.css_first("a[href] img") and MONEY.search(squeeze(other.text())[:2000]))
            >= 3
        ):
            return True
    return False
