"""Claims as arrays: sources vote for facts, and the facts of one item (an object's attribute) are rivals.

Everything is numbered in the order of its name or value, so no result depends on the order of the rows.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from veracity.scoring.truth.arrays import (
    Floats,
    Ints,
    best_of,
    bounds,
    factorise,
    factorise_pairs,
    first_of_runs,
    total,
)
from veracity.scoring.truth.domains import label_domains
from veracity.scoring.values import HARMONISERS, identifiers, people, read_value, recognise
from veracity.scoring.values.kinds import Kind, Reading

_KINDS = list(Kind)
_SAMPLE = 120


@dataclass(frozen=True)
class ClaimColumns:
    """Claims column by column, as lists of text or Arrow arrays. Faster than rows for millions of claims."""

    sources: Any
    objects: Any
    attributes: Any
    """None if all claims are about one attribute."""
    values: Any

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "ClaimColumns":
        rows = list(rows)
        return cls(*([row[column] for row in rows] for column in range(4)))


@dataclass(frozen=True)
class Graph:
    sources: list[str]
    objects: list[str]
    attributes: list[str]
    kinds: list[Kind]
    """Of each attribute."""
    texts: list[str]
    readings: list[Reading]
    item_object: Ints
    item_attribute: Ints
    item_domain: Ints
    """The closed set of labels that each item takes its value from; -1 if its values are open."""
    fact_item: Ints
    """Facts are in order of item, then axis, then position."""
    fact_reading: Ints
    fact_text: Ints
    """The commonest way to write each fact."""
    fact_value: Ints
    """Equal for equal values, across items."""
    vote_fact: Ints
    """Votes are in order of fact, then source."""
    vote_source: Ints
    vote_share: Floats
    """A source has one vote on an item, which it splits if it states several values."""
    claim_fact: Ints
    """For each input row; -1 if it claims nothing."""

    @property
    def items(self) -> int:
        return len(self.item_object)

    @property
    def facts(self) -> int:
        return len(self.fact_item)

    @cached_property
    def item_bounds(self) -> Ints:
        return bounds(self.fact_item, self.items)

    @cached_property
    def fact_bounds(self) -> Ints:
        return bounds(self.vote_fact, self.facts)

    @cached_property
    def vote_item(self) -> Ints:
        return self.fact_item[self.vote_fact]

    @cached_property
    def fact_attribute(self) -> Ints:
        return self.item_attribute[self.fact_item]

    @cached_property
    def fact_votes(self) -> Floats:
        return self.by_fact(self.vote_share)

    @cached_property
    def item_votes(self) -> Floats:
        return self.by_item(self.fact_votes)

    @cached_property
    def source_votes(self) -> Floats:
        return self.by_source(self.vote_share)

    @cached_property
    def vote_attribute(self) -> Ints:
        return self.fact_attribute[self.vote_fact]

    def only(self, items: Ints, facts: Ints, votes: Ints) -> "Graph":
        """The part of the graph that holds these items, with their facts and votes."""
        return replace(
            self,
            **{name: getattr(self, name)[items] for name in ("item_object", "item_attribute", "item_domain")},
            **{name: getattr(self, name)[facts] for name in ("fact_reading", "fact_text", "fact_value")},
            **{name: getattr(self, name)[votes] for name in ("vote_source", "vote_share")},
            fact_item=np.searchsorted(items, self.fact_item[facts]),
            vote_fact=np.searchsorted(facts, self.vote_fact[votes]),
        )

    def by_fact(self, of_votes: Floats) -> Floats:
        return total(self.vote_fact, of_votes, self.facts)

    def by_source(self, of_votes: Floats) -> Floats:
        return total(self.vote_source, of_votes, len(self.sources))

    def by_item(self, of_facts: Floats) -> Floats:
        return total(self.fact_item, of_facts, self.items)

    def of_kind(self, *kinds: Kind) -> Ints:
        """The facts whose attributes are of these kinds."""
        return np.flatnonzero(np.array([kind in kinds for kind in self.kinds], bool)[self.fact_attribute])

    def reading(self, fact: int) -> Reading:
        return self.readings[self.fact_reading.item(fact)]

    def value(self, fact: int) -> str:
        """The fact as a source wrote it, except that people are put in one form."""
        if self.kinds[self.fact_attribute[fact]] is Kind.PEOPLE and (listed := self.reading(fact).parts):
            return people.format_people(listed)
        return self.texts[self.fact_text.item(fact)]

    def find_item(self, name: str, attribute: str) -> int | None:
        """If the claims name no attribute, any will do."""
        return self._item_numbers.get((object_key(name), "" if self.attributes == [""] else attribute))

    @cached_property
    def _item_numbers(self) -> dict[tuple[str, str], int]:
        keys = list(map(object_key, self.objects))
        pairs = zip(self.item_object.tolist(), self.item_attribute.tolist(), strict=True)
        return {(keys[name], self.attributes[attribute]): item for item, (name, attribute) in enumerate(pairs)}


def object_key(name: str) -> str:
    return identifiers.isbn13(name) or name


def build_graph(claims: ClaimColumns, kinds: Mapping[str, Kind]) -> Graph:
    sources, source = _encode(claims.sources)
    objects, name = _encode(claims.objects)
    attributes, attribute = ([""], np.zeros_like(name)) if claims.attributes is None else _encode(claims.attributes)
    texts, text = _encode(claims.values)
    name = _merge_isbns(objects, name)

    # Each distinct text is read once for each kind.
    use_attribute, use_text, use = factorise_pairs(attribute, text)
    attribute_kinds = _recognise(attributes, texts, use_attribute, use_text, np.bincount(use), kinds)
    kind_numbers = np.array([_KINDS.index(kind) for kind in attribute_kinds], np.int64)
    read_kind, read_text, use_reading = factorise_pairs(kind_numbers[use_attribute], use_text)
    found = [read_value(texts[t], _KINDS[k]) for k, t in zip(read_kind.tolist(), read_text.tolist(), strict=True)]
    readings = [reading or Reading("") for reading in found]
    reading = use_reading[use]
    stated = np.array([reading is not None for reading in found], bool)[reading]
    if not stated.all():
        source, name, attribute, reading = source[stated], name[stated], attribute[stated], reading[stated]
        speaking, source = factorise(source)
        sources = [sources[number] for number in speaking.tolist()]

    # A wording is one way in which sources write a value for one item.
    item_object, item_attribute, item = factorise_pairs(name, attribute)
    wording_item, wording_reading, wording = factorise_pairs(item, reading)
    wording_text, wording_count = read_text[wording_reading], np.bincount(wording)
    _harmonise(readings, wording_reading, wording_item, wording_count, kind_numbers[item_attribute])
    fact_item, fact_value, wording_fact = factorise_pairs(wording_item, value_numbers(readings)[wording_reading])
    by_fact = np.argsort(wording_fact, kind="stable")
    usual = by_fact[best_of(wording_fact[by_fact], wording_count[by_fact])]

    fact = wording_fact[wording]
    claim_fact = fact
    if len(fact) < len(stated):
        claim_fact = np.full(len(stated), -1)
        claim_fact[stated] = fact
    return Graph(
        *(sources, objects, attributes, attribute_kinds, texts, readings, item_object, item_attribute),
        label_domains(item_attribute[fact_item], fact_value, len(attributes))[item_attribute],
        *(fact_item, wording_reading[usual], wording_text[usual], fact_value),
        *votes_of(fact, source, fact_item, len(sources)),
        claim_fact,
    )


def _encode(column: Any) -> tuple[list[str], Ints]:
    """The distinct texts in order, and each row's place among them."""
    import pyarrow as pa
    import pyarrow.compute as pc

    array = column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column], pa.string())
    coded = array.dictionary_encode().combine_chunks()
    order = pc.sort_indices(coded.dictionary)
    place = np.empty(len(order), np.int64)
    place[np.asarray(np.from_dlpack(order), np.int64)] = np.arange(len(order))
    return coded.dictionary.take(order).to_pylist(), place[np.asarray(np.from_dlpack(coded.indices), np.int32)]


def _merge_isbns(objects: list[str], name: Ints) -> Ints:
    """An ISBN names one book however it is written."""
    candidates = [
        (number, text) for number, text in enumerate(objects) if 10 <= len(text) <= 26 and text[-2] in "-0123456789 "
    ]
    if len({len(text) for _, text in candidates}) < 2:
        return name
    first: dict[str, int] = {}
    merged = np.arange(len(objects))
    for number, text in candidates:
        merged[number] = first.setdefault(object_key(text), number)
    return merged[name]


def _recognise(
    attributes: list[str],
    texts: list[str],
    use_attribute: Ints,
    use_text: Ints,
    counts: Ints,
    given: Mapping[str, Kind],
) -> list[Kind]:
    edges, running = bounds(use_attribute, len(attributes)), np.concatenate(([0], np.cumsum(counts)))

    def sample(attribute: int) -> list[str]:
        low, high = running[edges[attribute : attribute + 2]].tolist()
        size = min(_SAMPLE, high - low)
        rows = low + (2 * np.arange(size) + 1) * (high - low) // (2 * size)
        return [texts[text] for text in use_text[np.searchsorted(running, rows, "right") - 1].tolist()]

    return [given.get(name) or recognise(name, sample(number)) for number, name in enumerate(attributes)]


def _harmonise(readings: list[Reading], reading: Ints, item: Ints, counts: Ints, item_kind: Ints) -> None:
    """Read again, in place, the wordings of each item whose values are written in different forms."""
    numbers: dict[str, int] = {}
    forms = np.array([-1 if r.parts is None else numbers.setdefault(r.form, len(numbers)) for r in readings], np.int64)
    if len(numbers) < 2:
        return
    parsed = np.flatnonzero(forms[reading] >= 0)
    form, edges = forms[reading[parsed]], bounds(item[parsed], len(item_kind))
    mixed = np.unique(item[parsed][first_of_runs(form) & ~first_of_runs(item[parsed])])
    known: dict[Reading, int] = {}
    for number in mixed.tolist():
        wordings = parsed[edges[number] : edges[number + 1]]
        before = [readings[index] for index in reading[wordings].tolist()]
        after = HARMONISERS[_KINDS[item_kind[number]]](before, counts[wordings].tolist())
        reading[wordings] = [known.setdefault(new, len(readings) + len(known)) for new in after]
    readings.extend(known)


def value_numbers(readings: list[Reading]) -> Ints:
    """Number the distinct values, with those on one axis together and in order."""
    places = [
        (r.axis, True, r.position, r.key) if r.position == r.position else ("", False, 0, r.key) for r in readings
    ]
    numbers = {place: number for number, place in enumerate(sorted(set(places)))}
    return np.array([numbers[place] for place in places], np.int64)


def votes_of(fact: Ints, source: Ints, fact_item: Ints, sources: int) -> tuple[Ints, Ints, Floats]:
    # Arrays are changed in place: at this size, fresh memory costs more than the arithmetic.
    keys = fact * sources
    keys += source
    keys.sort()
    vote_fact, vote_source = np.divmod(keys[first_of_runs(keys)], max(sources, 1))
    ballots = fact_item[vote_fact]
    ballots *= sources
    ballots += vote_source
    ordered = keys[: len(ballots)]
    ordered[:] = ballots
    ordered.sort()
    divided = np.isin(fact_item, ordered[~first_of_runs(ordered)] // max(sources, 1))[vote_fact]
    _, ballot = factorise(ballots[divided])
    share = np.ones(len(ballots))
    share[divided] = 1 / np.bincount(ballot)[ballot]
    return vote_fact, vote_source, share
