"""Values that have no label, and are known by standing just after the heading: a byline, a date."""

import re
from collections.abc import Sequence
from itertools import islice

from veracity.scoring.claims.markup.fields import MAX_VALUE, Field, read_field, squeeze
from veracity.scoring.claims.markup.nodes import ancestors, is_within, spaced_hints
from veracity.scoring.claims.markup.outline import Outline
from veracity.scoring.claims.subjects import Attribute, label_key

REACH = 14
"""In text nodes."""


def near_heading(outline: Outline, attribute: Attribute, labels: Sequence[str]) -> Field | None:
    if outline.heading is None:
        return None
    for position in outline.after(outline.start, REACH):
        if is_within(outline.nodes[position], outline.heading.node) or outline.is_beside_the_point(position):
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
    called = (label_key(spaced_hints(box)) for box in islice(ancestors(outline.nodes[position]), 3))
    return any(f" {label} " in f" {name} " for name in called for label in labels if label != "by")
