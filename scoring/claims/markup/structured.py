"""What a page declares about its main subject in JSON-LD, microdata and meta tags."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from selectolax.lexbor import LexborNode

from veracity.scoring.claims.markup.fields import Field, Thing, read_field
from veracity.scoring.claims.markup.headings import FITS, headline_of, share_of
from veracity.scoring.claims.markup.items import MAX_ITEMS, Item, listed, name_of, plain_text, types_of, values_at
from veracity.scoring.claims.markup.nodes import ancestors, is_aside
from veracity.scoring.claims.markup.variants import NAMED, NOTE, Chooser, amount_of
from veracity.scoring.claims.subjects import Attribute, Subject, Subjects
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.values.money import declared_price

MAX_PROPERTIES = 300
_MAIN = ("mainEntity", "about")
_ARTICLE = re.compile("article|posting|report")
_COLLECTIONS = frozenset({"collectionpage", "searchresultspage"})


def is_article(page: ParsedPage) -> bool:
    declared = (page.meta.get("og:type", "").lower(), *(name for item in page.json_ld for name in types_of(item)))
    return any(map(_ARTICLE.search, declared))


def is_collection(page: ParsedPage) -> bool:
    return page.meta.get("og:type") == "product.group" or any(types_of(item) & _COLLECTIONS for item in page.json_ld)


def declared_items(page: ParsedPage, subjects: Subjects) -> list[Item]:
    """The page's own items of any known type. Those that it only lists or relates to are left out."""
    nested = [inner for item in page.json_ld for key in _MAIN for inner in listed(item.get(key))]
    items: list[Item] = [
        i for i in (*page.json_ld, *nested) if isinstance(i, dict) and types_of(i) & subjects.schema_types
    ]
    for node in page.tree.css("[itemtype]") if page.tree else ():
        if len(items) >= MAX_ITEMS:
            break
        known = types_of({"@type": node.attrs.get("itemtype")}) & subjects.schema_types
        if known and node.attrs.get("itemprop") in (None, *_MAIN):
            items.append(_microdata(node))
    return items[:MAX_ITEMS]


def main_items(page: ParsedPage, subject: Subject, items: Sequence[Item]) -> list[Item]:
    """The items that describe what the page's headline names. Outside articles, an only item needs no proof."""
    wanted = {name.lower() for name in subject.schema_types}
    names = [(name_of(item), item) for item in items if types_of(item) & wanted]
    if not names:
        return []
    if len(names) == 1 and not is_article(page) and not names[0][1].get("@aside"):
        return [names[0][1]]
    headline = headline_of(page)
    shares = {name: share_of(name, headline) for name, _ in names if name}
    if not shares:
        return [] if len(names) > 1 or is_article(page) else [names[0][1]]
    # Variants may be items of their own, whose names each add a size or a colour to the headline's.
    alike = [item for name, item in names if shares.get(name, 0) >= FITS] if len(shares) > 1 else []
    if len(alike) > 1 and len(named := Chooser(page.url, {}, lambda: None).named_by_address(alike)) == 1:
        return named
    best = max(shares, key=lambda name: (shares[name], len(name) if shares[name] == 1 else 0))
    alone = len(shares) == 1 and not is_article(page) and not names[0][1].get("@aside")
    return [item for name, item in names if name == best] if alone or shares[best] >= 0.7 else []


def declared(page: ParsedPage, subject: Subject, items: Sequence[Item], shown: Callable[[], Field | None]) -> Thing:
    """What the items and meta tags say. The `shown` price settles what they leave open."""
    by_id = {item["@id"]: item for item in page.json_ld if isinstance(item.get("@id"), str)}
    chooser = Chooser(page.url, by_id, shown)
    items, fields = chooser.narrow(items), from_meta(page, subject)
    for name, attribute in subject.attributes.items():
        item: Item
        found = ((i, _property(i, path, attribute, by_id, page.url)) for i in items for path in attribute.properties)
        item, field = next(((item, field) for item, field in found if field), ({}, fields.get(name)))
        if field:
            fields[name] = _price(chooser, item, field, fields.get(name)) if attribute.type == "price" else field
    return Thing(name_of(items[0]) if items else "", fields)


def _price(chooser: Chooser, item: Item, offered: Field, in_meta: Field | None) -> Field:
    """The offer's price, unless the page shows another that its other declarations bear out."""
    if note := item.get(NOTE):
        offered = Field(offered.value, f"{offered.evidence} ({plain_text(note)})")
    if item.get(NAMED):
        return offered
    ends = (name_of(end) for key in ("lowPrice", "highPrice") for end, _ in values_at(item, f"offers.{key}", {}))
    span = [amount_of(price) for end in ends if (price := declared_price(end, "", None))]
    amount, is_other = amount_of(offered.value), chooser.is_for_other_variant(item)
    rival = amount_of(in_meta.value) if in_meta else amount
    if not (is_other or rival != amount or len(set(span)) > 1) or not (shown := chooser.shown()):
        return offered
    seen = amount_of(shown.value)
    if seen == amount or not (is_other or seen == rival or min(span, default=0) < seen <= max(span, default=0)):
        return offered
    # Markup names the currency, where the page may show only a sign.
    value = " ".join([shown.value.split()[0], *(offered.value.split()[1:] or shown.value.split()[1:])])
    return Field(value, f"{shown.evidence} (shown in place of {offered.evidence})")


def from_meta(page: ParsedPage, subject: Subject) -> dict[str, Field]:
    fields = {}
    for name, attribute in subject.attributes.items():
        for key in reversed(attribute.meta):
            if not (text := plain_text(page.meta.get(key))):
                continue
            currency = page.meta.get(key.removesuffix(":amount") + ":currency", "").strip()
            is_price = attribute.type == "price"
            if value := declared_price(text, currency, page.url) if is_price else read_field(attribute.type, text):
                fields[name] = Field(value, f"{key}: {text} {currency}".strip())
    return fields


def _property(item: Item, path: str, attribute: Attribute, by_id: Mapping[str, Item], url: str | None) -> Field | None:
    fields = []
    for given, holder in values_at(item, path, by_id):
        text = name_of(given)
        if attribute.type != "price":
            value = read_field(attribute.type, text)
        elif re.search("List|Strikethrough|MSRP", plain_text(holder.get("priceType"))):
            continue
        else:
            currency = name_of(holder.get("priceCurrency") or item.get("priceCurrency"))
            value = declared_price(repr(given) + "0000" if isinstance(given, float) else text, currency, url)
            text = f"{text} {currency}".strip()
        if value:
            fields.append(Field(value, text))
    if not fields:
        return None
    kept = list(dict.fromkeys(fields)) if attribute.type in ("people", "text") else fields[:1]
    return Field("; ".join(f.value for f in kept), f"{path}: {'; '.join(f.evidence for f in kept)}")


def _microdata(scope: LexborNode) -> Item:
    """A microdata item in the shape of JSON-LD."""
    root: dict[str, Any] = {"@type": scope.attrs.get("itemtype"), "@aside": any(map(is_aside, ancestors(scope)))}
    scopes = {scope.mem_id: root}
    for node in scope.css("[itemprop], [itemscope]")[:MAX_PROPERTIES]:
        if node.mem_id == scope.mem_id:
            continue
        owner = next((scopes[above.mem_id] for above in ancestors(node) if above.mem_id in scopes), {})
        attributes = node.attributes
        value: Any = attributes.get("content") or attributes.get("datetime") or attributes.get("value")
        if not value and attributes.get("itemprop") == "url":
            value = attributes.get("href")
        if "itemscope" in attributes:
            value = scopes[node.mem_id] = {"@value": value or _short_text(node)}
        for name in (attributes.get("itemprop") or "").split():
            if not name.startswith("@"):
                owner.setdefault(name, []).append(value or _short_text(node))
    return root


def _short_text(node: LexborNode) -> str:
    """Reads no further than a value can reach, so that nested items cost no more than flat ones."""
    pieces = (inner.text_content for inner, _ in zip(node.traverse(include_text=True), range(30), strict=False))
    return "".join(filter(None, pieces))
