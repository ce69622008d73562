"""Tables whose labels are column headings."""

from collections.abc import Collection, Iterator

from selectolax.lexbor import LexborNode

from veracity.scoring.claims.markup.fields import Field, Thing, read_field, squeeze
from veracity.scoring.claims.markup.nodes import ancestors, block_of, same
from veracity.scoring.claims.subjects import Subject, label_key, label_of

MAX_ROWS = 200
MAX_COLUMNS = 40
_CELLS = ("td", "th")


def cell_of(text_node: LexborNode) -> LexborNode | None:
    """The cell that a text stands in directly. Cells that lay out a page hold blocks instead."""
    block = block_of(text_node)
    return block if block is not None and block.tag in _CELLS else None


def text_below(cell: LexborNode, labels: Collection[str]) -> str | None:
    """The value under a column heading, or None if the cell is not one. Of several rows, none is the page's own."""
    cells = _cells(cell.parent)
    is_heading = all(other.tag == "th" for other in cells) or all(label_key(_text(other)) in labels for other in cells)
    column = _index(cell, cells)
    if len(cells) < 2 or not is_heading or column is None:
        return None
    rows = _rows_below(cell)
    below = _cells(rows[0]) if len(rows) == 1 else []
    return _text(below[column]) if len(below) == len(cells) else ""


def things_in_rows(name_cell: LexborNode, subject: Subject, url: str | None) -> Iterator[Thing]:
    """One thing for each row of a table in which `name_cell` heads the column of names."""
    header = _cells(name_cell.parent)
    headings = list(map(_text, header))
    keys = list(map(label_of, headings))
    columns = {name: keys.index(key) for name, labels in subject.labels.items() for key in labels[::-1] if key in keys}
    required = {name for name, attribute in subject.attributes.items() if attribute.required}
    names = _index(name_cell, header)
    if names is None or not required <= columns.keys() or len(columns) + 1 < subject.min_signs:
        return
    for row in _rows_below(name_cell):
        texts = list(map(_text, _cells(row)))
        if len(texts) != len(header) or not (thing := read_field("text", texts[names])):
            continue
        fields = {}
        for name, column in columns.items():
            if value := read_field(subject.attributes[name].type, texts[column], url):
                fields[name] = Field(value, f"{thing}, {headings[column]}: {texts[column]}")
        yield Thing(thing, fields)


def _cells(row: LexborNode | None) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in _CELLS][:MAX_COLUMNS] if row else []


def _text(cell: LexborNode) -> str:
    return squeeze(cell.text()[:5000])


def _rows_below(cell: LexborNode) -> list[LexborNode]:
    table = next((above for above in ancestors(cell) if above.tag == "table"), None)
    rows = [row for part in table.iter() for row in part.iter() if row.tag == "tr"][:MAX_ROWS] if table else []
    header = _index(cell.parent, rows)
    return [] if header is None else rows[header + 1 :]


def _index(node: LexborNode | None, nodes: list[LexborNode]) -> int | None:
    return next((number for number, other in enumerate(nodes) if same(node, other)), None)
