"""How a page's text is marked up. It is read during parsing, while the tree is still in the processor's cache."""

from collections.abc import Mapping
from dataclasses import dataclass

from veracity.scoring.parsing.nodes import Elements, texts_of

STYLES = {
    "bold": ("b", "strong"),
    "heading": ("h1", "h2", "h3", "h4", "h5", "h6"),
    "italic": ("i", "em"),
    "underlined": ("u",),
}
STYLING_TAGS = ("font", *(tag for tags in STYLES.values() for tag in tags))


@dataclass(frozen=True, slots=True)
class Styling:
    texts: Mapping[str, str]
    """All the text in each of `STYLES`."""
    font_tags: int
    font_attributes: int


def read_styling(elements: Elements) -> Styling:
    texts = {
        style: " ".join(texts_of([node for tag in tags for node in elements[tag]])) for style, tags in STYLES.items()
    }
    fonts = elements["font"]
    return Styling(texts, len(fonts), sum(len(node.attributes) for node in fonts))
