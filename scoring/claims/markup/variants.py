"""Which of the variants and offers that a page declares is the one that it is about."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from veracity.scoring.claims.markup.fields import Field
from veracity.scoring.claims.markup.items import Item, name_of, values_at
from veracity.scoring.values.money import declared_price

NOTE = "@choice"
"""The key under which a narrowed item says which offer it kept, and why."""
NAMED = "@named"
"""The key that marks an item whose offer the address or the shown price picked."""

_LISTS = ("hasVariant", "workExample", "offers")
_CODES = ("sku", "mpn", "productID", "isbn", "gtin", "gtin8", "gtin12", "gtin13", "gtin14")
_OPTIONS = ("color", "size", "material", "pattern", "name")
_HOLDERS = ("offers", "itemOffered")
_PRICES = ("price", "priceSpecification.price", "offers.price", "offers.priceSpecification.price")
_MAX_DEPTH = 3
_WORD = re.compile(r"[^\W_]+")
_VARIANT_PARAMETER = re.compile("variant|variation|attribute_", re.IGNORECASE)


@dataclass(frozen=True)
class Chooser:
    url: str | None
    by_id: Mapping[str, Item]
    shown: Callable[[], Field | None]
    """The visible price, which is looked for only if the address leaves a choice."""

    def narrow(self, items: Sequence[Item]) -> list[Item]:
        """The items, each with one variant and one offer. Of items that are variants themselves, the chosen leads."""
        chosen, why = self._choose(items) if len(items) > 1 else (None, "")
        if chosen is not None and why:
            rest = (item for item in items if item is not chosen and not _codes(item, self.by_id))
            items = [_noted(chosen, chosen, len(items), why, self.by_id), *rest]
        return [self._narrowed(item, _MAX_DEPTH) for item in items]

    def named_by_address(self, options: Sequence[Item]) -> list[Item]:
        """Those that share most with the address: its parameters, the parts of its path, or its fragment."""
        address = self.url or ""
        own = _marks(address) | set(map(_plain, _path(address)))
        values = set(map(_plain, _parameters(address).values()))
        scores = [(len(own & self._marks_of(option)), len(values & _words_of(option))) for option in options]
        best = max(scores)
        return [option for option, score in zip(options, scores, strict=True) if score == best]

    def is_for_other_variant(self, item: Item) -> bool:
        """Whether the page's address picks a variant that the item does not name, or its offer's address another."""
        ours = _parameters(self.url or "")
        picked = {_plain(value) for key, value in ours.items() if _VARIANT_PARAMETER.match(key)}
        if picked and picked.isdisjoint(self._marks_of(item) | _words_of(item)):
            return True
        theirs = [_parameters(name_of(url)) for url, _ in values_at(item, "offers.url", self.by_id)]
        return any(ours.get(key, value) != value for given in theirs for key, value in given.items())

    def _narrowed(self, item: Item, depth: int) -> Item:
        for key in _LISTS if depth else ():
            options = [value for value, _ in values_at(item, key, self.by_id) if isinstance(value, dict)]
            chosen, why = self._choose(options) if len(options) > 1 else (next(iter(options), None), "")
            if chosen is None:
                continue
            inner = self._narrowed(chosen, depth - 1)
            item = {**item, **{name: inner[name] for name in (NOTE, NAMED) if name in inner}}
            if len(options) > 1:
                item = _noted(item, chosen, len(options), why, self.by_id)
            if key == "offers" and inner.get(NAMED) and isinstance(inner.get("offers"), dict):
                # The offer that was picked stands in for the span of all.
                item = {**item, key: {"priceCurrency": inner.get("priceCurrency"), **inner["offers"]}}
            elif key != "offers" and why:
                return {**item, **inner, "name": item.get("name") or inner.get("name"), NOTE: item[NOTE]}
            elif why or len(options) == 1:
                item = {**item, key: inner}
        return item

    def _choose(self, options: Sequence[Item]) -> tuple[Item, str]:
        amounts = {id(option): frozenset(self._amounts(option)) for option in options}
        priced = [option for option in options if amounts[id(option)]] or options
        left = self.named_by_address(priced)
        why = "named by the address" if len(left) < len(priced) else ""
        if len({amounts[id(option)] for option in left}) > 1 and (shown := self.shown()):
            seen = [option for option in left if amount_of(shown.value) in amounts[id(option)]]
            if seen:
                return seen[0], "at the price shown"
        return left[0], why

    def _amounts(self, option: Item) -> set[float]:
        given = (name_of(value) for path in _PRICES for value, _ in values_at(option, path, self.by_id))
        return {amount_of(price) for text in given if (price := declared_price(text, "", self.url))}

    def _marks_of(self, option: Item) -> set[str]:
        addresses = _texts(option, ("url", "@id"), self.by_id)
        names = (_plain(text) for text in _texts(option, (*_CODES, *_OPTIONS), self.by_id))
        return {*names, *(mark for address in addresses for mark in _marks(address))} - {""}


def amount_of(price: str) -> float:
    return float(price.partition(" ")[0])


def _noted(item: Item, chosen: Item, among: int, why: str, by_id: Mapping[str, Item]) -> Item:
    called = next(_texts(chosen, ("name", *_CODES, "url"), by_id), "")[-100:]
    note = ", ".join(filter(None, (called, f"1 of {among} offers, {why}" if why else f"the first of {among} offers")))
    return {**item, NOTE: note, NAMED: bool(why or item.get(NAMED))}


def _words_of(option: Item) -> set[str]:
    return set(_WORD.findall(name_of(option).lower()))


def _codes(item: Item, by_id: Mapping[str, Item]) -> list[str]:
    return list(_texts(item, _CODES, by_id))


def _texts(option: Item, keys: Sequence[str], by_id: Mapping[str, Item]) -> Iterator[str]:
    inner = (value for key in _HOLDERS if key in option for value, _ in values_at(option, key, by_id))
    holders = [option, *(value for value in inner if isinstance(value, dict))]
    found = (value for key in keys for held in holders if key in held for value, _ in values_at(held, key, by_id))
    return filter(None, map(name_of, found))


def _parameters(address: str) -> dict[str, str]:
    return dict(parse_qsl(address.partition("#")[0].partition("?")[2]))


def _path(address: str) -> list[str]:
    return unquote(re.split("[?#]", address)[0]).rstrip("/").split("/")


def _marks(address: str) -> set[str]:
    """What an address may name a variant by. It may be relative."""
    last, parameters = _path(address)[-1], _parameters(address)
    codes = (word for word in _WORD.findall(last) if len(word) > 4 and word[-1].isdigit())
    named = map(_plain, (last, *codes, *parameters.values(), address.partition("#")[2].rpartition("=")[2]))
    return {*named, *(f"{key}={value}" for key, value in parameters.items())} - {""}


def _plain(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))
