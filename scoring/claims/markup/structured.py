"""What a page declares about its main subject in JSON-LD, microdata and meta tags."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from typing import Any

from selectolax.lexbor import LexborNode

from veracity.scoring.claims.markup.fields import MAX_VALUE, Field, Thing, read_field, squeeze
from veracity.scoring.claims.markup.outline import ancestors, headline_share, is_aside
from veracity.scoring.claims.subjects import Attribute, Subject, Subjects
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.values.money import declared_price

Item = Mapping[str, Any]

MAX_ITEMS = 50
MAX_PROPERTIES = 300
_MAIN = ("mainEntity", "about")
_ARTICLE = re.compile("article|posting|report")
_COLLECTIONS = frozenset({"collectionpage", "searchresultspage"})


def types_of(item: Item) -> set[str]:
    names = (name for given in _listed(item.get("@type")) if isinstance(given, str) for name in given.split())
    return {re.split("[/:#]", name.rstrip("/"))[-1].lower() for name in names}


def is_article(page: ParsedPage) -> bool:
    declared = (page.meta.get("og:type", "").lower(), *(name for item in page.json_ld for name in types_of(item)))
    return any(map(_ARTICLE.search, declared))


def is_collection(page: ParsedPage) -> bool:
    return page.meta.get("og:type") == "product.group" or any(types_of(item) & _COLLECTIONS for item in page.json_ld)


def declared_items(page: ParsedPage, subjects: Subjects) -> list[Item]:
    """The page's own items of any known type. Those that it only lists or relates to are left out."""
    nested = [inner for item in page.json_ld for key in _MAIN for inner in _listed(item.get(key))]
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
    shares = {name: headline_share(name, page) for name, _ in names if name}
    if not shares:
        return [] if len(names) > 1 or is_article(page) else [names[0][1]]
    best = max(shares, key=lambda name: (shares[name], len(name) if shares[name] == 1 else 0))
    alone = len(shares) == 1 and not is_article(page) and not names[0][1].get("@aside")
    return [item for name, item in names if name == best] if alone or shares[best] >= 0.7 else []


def from_items(page: ParsedPage, subject: Subject, items: Sequence[Item]) -> Thing:
    by_id = {item["@id"]: item for item in page.json_ld if isinstance(item.get("@id"), str)}
    fields = {}
    for name, attribute in subject.attributes.items():
        found = (_property(item, path, attribute, by_id, page.url) for item in items for path in attribute.properties)
        if field := next(filter(None, found), None):
            fields[name] = field
    return Thing(name_of(items[0]) if items else "", fields)


def from_meta(page: ParsedPage, subject: Subject) -> dict[str, Field]:
    fields = {}
    for name, attribute in subject.attributes.items():
        for key in reversed(attribute.meta):
            if not (text := _plain(page.meta.get(key))):
                continue
            currency = page.meta.get(key.removesuffix(":amount") + ":currency", "").strip()
            is_price = attribute.type == "price"
            if value := declared_price(text, currency, page.url) if is_price else read_field(attribute.type, text):
                fields[name] = Field(value, f"{key}: {text} {currency}".strip())
    return fields


def name_of(item: Any) -> str:
    """A plain value, or the text that stands for a nested item."""
    item = next(iter(_listed(item)), None)
    if not isinstance(item, dict):
        return _plain(item)
    unit = _plain(item.get("unitText") or item.get("unitCode"))
    if unit and (amount := _plain(item.get("value"))):
        return f"{amount} {_UNIT_CODES.get(unit, unit)}"
    name = next(iter(_listed(item.get("name") or item.get("@value"))), None)
    return _plain(name.get("@value") if isinstance(name, dict) else name)


_UNIT_CODES = {"KGM": "kg", "GRM": "g", "MGM": "mg", "LBR": "lb", "ONZ": "oz", "CMT": "cm", "MMT": "mm", "MTR": "m"}


def values_at(item: Item, path: str, by_id: Mapping[str, Item]) -> Iterator[tuple[Any, Item]]:
    """Each value at a dotted path, with the item that holds it."""
    key, _, rest = path.partition(".")
    for value in _listed(item.get(key))[:MAX_ITEMS]:
        if isinstance(value, dict) and isinstance(value.get("@id"), str):
            value = {**by_id.get(value["@id"], {}), **value}
        if not rest:
            yield value, item
        elif isinstance(value, dict):
            yield from values_at(value, rest, by_id)


def _property(item: Item, path: str, attribute: Attribute, by_id: Mapping[str, Item], url: str | None) -> Field | None:
    fields = []
    for given, holder in values_at(item, path, by_id):
        text = name_of(given)
        if attribute.type != "price":
            value = read_field(attribute.type, text)
        elif re.search("List|Strikethrough|MSRP", _plain(holder.get("priceType"))):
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


def _plain(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = squeeze(unescape(str(value)[: 10 * MAX_VALUE]))
    return text if len(text) <= MAX_VALUE else ""


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
