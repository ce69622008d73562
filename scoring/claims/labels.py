"""Labelled values: table cells, definition lists and "Label: value" text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborNode

from scoring.claims.fields import MAX_VALUE, Field, Thing, read_field, squeeze
from scoring.claims.outline import Outline, ancestors, block_of
from scoring.claims.subjects import Attribute, Subject, Subjects, ValueType, label_key

MAX_LABEL = 40
MAX_REPEATS = 8
"""How many places of one label are tried."""
MAX_ROWS = 200

_BYLINES = ("by", "written by", "made by", "published by")
_BYLINE_REACH = 12
_NEXT_LABEL = re.compile(r"(?: [|•·] |\t|[.;,] (?=[A-Z][\w -]{1,24}: ))")
_CELLS = ("td", "th")


@lru_cache(maxsize=20_000)
def _key(head: str) -> str:
    return label_key(head)


def label_of(text: str) -> str:
    """What a text would be as a label: the part before its colon, or all of it."""
    head = text.partition(":")[0]
    return _key(head) if len(head) <= 3 * MAX_LABEL else ""


def could_fit(subject: Subject, phrases: Iterable[str]) -> bool:
    """Whether these labels and cues are enough to look closer. An unlabelled value may supply one more sign."""
    seen = set(phrases)
    labelled = {name for name, labels in subject.labels.items() if not seen.isdisjoint(labels)}
    required = {name for name, a in subject.attributes.items() if a.required and not a.near_heading}
    spare = any(a.required for a in subject.attributes.values())
    return required <= labelled and len(labelled) + (not seen.isdisjoint(subject.cue_keys)) + spare >= subject.min_signs


class Labels:
    def __init__(self, outline: Outline, subjects: Subjects) -> None:
        self.outline = outline
        self._phrases = subjects.phrases
        self.places: defaultdict[str, list[int]] = defaultdict(list)
        for position, text in outline.texts.items():
            if (label := label_of(text[: 4 * MAX_LABEL])) in self._phrases:
                self.places[label].append(position)

    @cached_property
    def seen(self) -> set[str]:
        """Every known label and cue on the page, counting those on buttons that have no text node."""
        buttons = self.outline.tree.css("input[type=submit], input[type=image], input[type=button], a > img[alt]")
        captions = (node.attrs.get("alt") or node.attrs.get("value") or "" for node in buttons)
        return {*self.places, *self._phrases.intersection(map(label_of, captions))}

    def field(self, labels: Iterable[str], value_type: ValueType) -> Field | None:
        return next(self.fields(labels, value_type), None)

    def fields(self, labels: Iterable[str], value_type: ValueType) -> Iterator[Field]:
        """The values under these labels: the best label first, and for each, those after the heading first."""
        for label in labels:
            places = sorted(self.places.get(label, ()), key=lambda at: at < self.outline.start)
            for position in places[:MAX_REPEATS]:
                if not self._belongs(label, position):
                    continue
                text = self._value_text(position, value_type)
                if value := read_field(value_type, text, self.outline.page.url):
                    written = squeeze(self.outline.texts[position].partition(":")[0])
                    yield Field(value, f"{written}: {text}")

    def is_ambiguous(self, subject: Subject, name: str, attribute: Attribute) -> bool:
        """Several values under one label mean that the page lists or cites things, and is about none of them."""
        counts = (len({f.value for f in self.fields([label], attribute.type)}) for label in subject.labels[name])
        return next(filter(None, counts), 0) > 2

    def rows(self, subject: Subject) -> Iterator[Thing]:
        """The things in tables that have one to a row, with the attributes as column headings."""
        for label in map(label_key, subject.name_labels):
            for position in self.places.get(label, ())[:MAX_REPEATS]:
                header = _row_of(self.outline.nodes[position])
                if header is not None and not self.outline.is_beside_the_point(position):
                    yield from self._table(subject, label, header)

    def _table(self, subject: Subject, name_label: str, header: LexborNode) -> Iterator[Thing]:
        headings = _cell_texts(header)
        keys = list(map(label_of, headings))
        columns = {
            n: keys.index(label) for n, labels in subject.labels.items() for label in labels[::-1] if label in keys
        }
        required = {name for name, attribute in subject.attributes.items() if attribute.required}
        if name_label not in keys or not required <= columns.keys() or len(columns) + 1 < max(subject.min_signs, 2):
            return
        for cells in map(_cell_texts, _rows_below(header)):
            if len(cells) == len(keys) and (name := read_field("text", cells[keys.index(name_label)])):
                values = {
                    n: read_field(subject.attributes[n].type, cells[i], self.outline.page.url)
                    for n, i in columns.items()
                }
                evidence = {n: f"{name}, {headings[i]}: {cells[i]}" for n, i in columns.items()}
                yield Thing(name, {n: Field(value, evidence[n]) for n, value in values.items() if value})

    def _belongs(self, label: str, position: int) -> bool:
        outline = self.outline
        if label in _BYLINES and ":" not in outline.texts[position]:
            # Anywhere else, "by" starts the byline of a review or of another item.
            return position in outline.after(outline.start, _BYLINE_REACH) and self._starts_line(position)
        if not outline.is_visible(position) or outline.is_beside_the_point(position):
            return False
        if ":" in outline.texts[position]:
            return True
        # Without a colon, a link is a menu entry and a word within a line is prose.
        in_link = any(above.tag == "a" for above in ancestors(outline.nodes[position]))
        block = block_of(outline.nodes[position])
        return (not in_link or (block is not None and block.tag == "th")) and self._starts_line(position)

    def _starts_line(self, position: int) -> bool:
        outline = self.outline
        earlier = next(outline.before(position, 1), None)
        if earlier is None or block_of(outline.nodes[earlier]) != block_of(outline.nodes[position]):
            return True
        is_wrapped = outline.nodes[position].parent != block_of(outline.nodes[position])
        return (
            any(node.tag == "br" for node in outline.nodes[earlier:position])
            or (is_wrapped and not outline.texts[earlier][-1].islower())
            or outline.nodes[earlier].parent != outline.nodes[position].parent
        )

    def _value_text(self, position: int, value_type: ValueType) -> str:
        outline = self.outline
        if (below := self._cell_below(position)) is not None:
            return below
        if outline.texts[position].partition(":")[2].strip(" \n\t\u200e\u200f"):
            first, *rest = outline.line(position)
            return self._until_next_label([first.partition(":")[2], *rest], value_type)
        start = next(
            (
                at
                for at in outline.after(position, 6)
                if any(map(str.isalnum, outline.texts[at][:50])) or value_type == "price"
            ),
            None,
        )
        if start is None or self._is_label(outline.texts[start]):
            return ""
        row = _row_of(outline.nodes[position])
        if (
            row is not None
            and block_of(outline.nodes[position]) == _cell_of(outline.nodes[position])
            and row != _row_of(outline.nodes[start])
            and row.css_first("table") is None
        ):
            return ""
        return self._until_next_label(list(outline.line(start)), value_type)

    def _cell_below(self, position: int) -> str | None:
        """The value of a column heading. With several rows below it, none is the page's own."""
        cell, row = _cell_of(self.outline.nodes[position]), _row_of(self.outline.nodes[position])
        if cell is None or row is None or cell != block_of(self.outline.nodes[position]):
            return None
        cells = _cells(row)
        labelled = [
            label_of(other.text()[:MAX_VALUE]) in self._phrases and ":" not in other.text().strip()[:-1]
            for other in cells
        ]
        if len(cells) < 2 or not (all(other.tag == "th" for other in cells) or all(labelled)):
            return None
        rows = _rows_below(row)
        below = _cell_texts(rows[0]) if len(rows) == 1 else []
        return below[cells.index(cell)] if len(below) == len(cells) else ""

    def _until_next_label(self, pieces: list[str], value_type: ValueType) -> str:
        end = next((i for i, piece in enumerate(pieces) if i and self._is_label(piece.strip())), len(pieces))
        text = "".join(pieces[:end])[: 20 * MAX_VALUE]
        return _NEXT_LABEL.split(squeeze(text).lstrip(": "), maxsplit=1)[0]

    def _is_label(self, text: str) -> bool:
        head, colon, _ = text[: MAX_LABEL + 1].partition(":")
        return bool(colon and head.strip() and (text.endswith(":") or label_of(head) in self._phrases))


def _cell_of(node: LexborNode) -> LexborNode | None:
    return next((above for above in ancestors(node) if above.tag in _CELLS), None)


def _row_of(node: LexborNode) -> LexborNode | None:
    cell = _cell_of(node)
    return cell.parent if cell else None


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in _CELLS]


def _cell_texts(row: LexborNode) -> list[str]:
    return [squeeze(cell.text()) for cell in _cells(row)]


def _rows_below(header: LexborNode) -> list[LexborNode]:
    table = next((above for above in ancestors(header) if above.tag == "table"), None)
    rows = [row for part in table.iter() for row in part.iter() if row.tag == "tr"][:MAX_ROWS] if table else []
    return rows[rows.index(header) + 1 :] if header in rows else []
