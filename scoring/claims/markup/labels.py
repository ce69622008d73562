"""Labelled values: table cells, definition lists and "Label: value" text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from veracity.scoring.claims.markup.fields import MAX_VALUE, Field, Thing, read_field, squeeze
from veracity.scoring.claims.markup.nodes import HEADINGS, ancestors, block_of, is_within, same
from veracity.scoring.claims.markup.outline import Outline
from veracity.scoring.claims.markup.tables import cell_of, text_below, things_in_rows
from veracity.scoring.claims.subjects import Subject, Subjects, ValueType, label_key, label_of

MAX_REPEATS = 12
"""How many places of one label are tried."""
MAX_BUTTONS = 200
MAX_LIST = 2_000
"""The longest text node that is searched for more labels than one."""
LIST_REACH = 25
BYLINE_REACH = 12
"""In text nodes: how far a list of details reaches from its identifier, and a byline from its heading."""

_BUTTONS = "button, form, input[type=submit], input[type=image], input[type=button], a > img[alt]"
_BYLINES = ("by", "written by", "made by", "published by")
_NEXT_LABEL = re.compile(r" [|•·] |(?:[.;,] |\n)(?=[ \t]{0,40}[A-Z][\w -]{1,24}: )")
_CITED = frozenset({"references", "further reading", "bibliography", "sources", "recommended reading", "works cited"})
_CITED_WORD = re.compile("|".join(phrase.split()[-1] for phrase in _CITED))
_BLANK = " :\n\r\t\xa0\u200e\u200f"


class Labels:
    def __init__(self, outline: Outline, subjects: Subjects, is_article: bool) -> None:
        self.outline, self.is_article = outline, is_article
        # An article's byline names its own writer, not the maker of what it describes.
        self._phrases = subjects.phrases.difference(_BYLINES) if is_article else subjects.phrases
        self._cues = [cue for subject in subjects.all for cue in subject.cue_keys]
        self._places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        """Each label's text nodes, with its offset in them."""
        for position, text in outline.texts.items():
            if subjects.may_be_label(text) and (label := label_of(text)) in self._phrases:
                self._places[label].append((position, 0))
            if ":" in text and text.count(":") > 1 and len(text) <= MAX_LIST:
                for gap in _NEXT_LABEL.finditer(text):
                    if (label := label_of(text[gap.end() :])) in self._phrases:
                        self._places[label].append((position, gap.end()))

    @cached_property
    def seen(self) -> set[str]:
        """Every known label and cue on the page. A button may show its cue in an image, or only bear it as a name."""
        buttons = [node.attributes for node in self.outline.tree.css(_BUTTONS)[:MAX_BUTTONS]]
        captions = (button.get("alt") or button.get("value") or "" for button in buttons)
        names = " ".join(button.get(key) or "" for button in buttons for key in ("id", "class", "name", "action"))
        names = names.lower().replace("-", "").replace("_", "")
        named = (cue for cue in self._cues if cue.count(" ") > 1 and cue.replace(" ", "") in names)
        return {*self._places, *self._phrases.intersection(map(label_of, captions)), *named}

    def fields(self, labels: Iterable[str], value_type: ValueType) -> Iterator[tuple[int, Field]]:
        """The values under these labels, with their positions: by label, and those after the heading first."""
        for label in labels:
            places = sorted(self._places.get(label, ()), key=lambda place: place[0] < self.outline.start)
            for position, offset in places[:MAX_REPEATS]:
                if not self._belongs(label, position):
                    continue
                written, _, rest = self.outline.texts[position][offset:].partition(":")
                text = self._value_text(position, rest)
                if value := read_field(value_type, text, self.outline.page.url):
                    yield position, Field(value, f"{squeeze(written).strip(_BLANK)}: {text}")

    def values(self, subject: Subject, names: Iterable[str]) -> dict[str, Field]:
        """The identifier's own list comes first, since other editions and variants have the same labels."""
        identifying = (self.fields(subject.labels[n], a.type) for n, a in subject.attributes.items() if a.identifies)
        anchor = next((position for found in identifying for position, _ in found), None)
        in_list = set() if anchor is None else self.outline.around(anchor, LIST_REACH)
        chosen = {}
        for name in names:
            attribute = subject.attributes[name]
            found = list(self.fields(subject.labels[name], attribute.type))
            weak = self.fields(map(label_key, attribute.weak_labels), attribute.type) if in_list else ()
            ranked = [field for at, field in (*found, *weak) if at in in_list] or [field for _, field in found]
            if ranked:
                chosen[name] = ranked[0]
        return chosen

    def is_ambiguous(self, labels: Iterable[str], value_type: ValueType) -> bool:
        """Several values under one label mean that the page lists or cites things."""
        counts = (len({field.value for _, field in self.fields([label], value_type)}) for label in labels)
        return next(filter(None, counts), 0) > 2

    def rows(self, subject: Subject) -> Iterator[Thing]:
        """The things in tables that have one to a row."""
        for label in map(label_key, subject.name_labels):
            for position, _ in self._places.get(label, ())[:MAX_REPEATS]:
                cell = next((box for box in ancestors(self.outline.nodes[position]) if box.tag in ("td", "th")), None)
                if cell is not None and not self.outline.is_beside_the_point(position):
                    yield from things_in_rows(cell, subject, self.outline.page.url)

    def _belongs(self, label: str, position: int) -> bool:
        outline, node = self.outline, self.outline.nodes[position]
        has_colon = ":" in outline.texts[position]
        if not outline.is_visible(position) or outline.is_beside_the_point(position):
            return False
        if self._is_cited(position):
            return False
        if label == "by" or (label in _BYLINES and not has_colon):
            # Further off, it starts the byline of a review or of another item.
            return position in outline.after(outline.start, BYLINE_REACH) and self._starts_line(position)
        if has_colon:
            return True
        # Without a colon, a link is a menu entry and a word within a line is prose.
        cell = cell_of(node)
        is_link = any(above.tag == "a" for above in ancestors(node)) and (cell is None or cell.tag != "th")
        return not is_link and self._starts_line(position)

    def _is_cited(self, position: int) -> bool:
        """Whether the nearest heading above is that of a list of references."""
        outline = self.outline
        if not _CITED_WORD.search(outline.text_around(position, LIST_REACH, 0).lower()):
            return False
        blocks = ((at, block_of(outline.nodes[at])) for at in outline.before(position, LIST_REACH))
        heading = next((at for at, block in blocks if block is not None and block.tag in HEADINGS), None)
        return heading is not None and label_of(outline.texts[heading]) in _CITED

    def _starts_line(self, position: int) -> bool:
        nodes = self.outline.nodes
        earlier = next(self.outline.before(position, 1), None)
        if earlier is None or not same(nodes[earlier].parent, block_of(nodes[position])):
            return True
        return any(node.tag == "br" for node in nodes[earlier:position])

    def _value_text(self, position: int, after_colon: str) -> str:
        outline = self.outline
        cell = cell_of(outline.nodes[position])
        if cell is not None and (below := text_below(cell, self._phrases)) is not None:
            return below
        if after_colon.strip(_BLANK):
            first, *rest = outline.line(position)
            return self._until_next_label([after_colon + first[len(first.rstrip()) :], *rest])
        start = next((at for at in outline.after(position, 6) if outline.texts[at].strip(_BLANK + "-–")), None)
        if start is None or self._is_label(outline.texts[start]):
            return ""
        if cell is not None and not is_within(outline.nodes[start], cell.parent):
            return ""
        return self._until_next_label(list(outline.line(start)))

    def _until_next_label(self, pieces: list[str]) -> str:
        end = next((i for i, piece in enumerate(pieces) if i and self._is_label(piece.strip())), len(pieces))
        text = "".join(pieces[:end])[: 20 * MAX_VALUE].strip(_BLANK)
        return squeeze(_NEXT_LABEL.split(text, maxsplit=1)[0]).strip(_BLANK)

    def _is_label(self, text: str) -> bool:
        label = label_of(text)
        return bool(label) and (text.endswith(":") or (":" in text and label in self._phrases))
