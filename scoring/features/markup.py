"""Martin's properties of the HTML markup."""

from itertools import chain

from numpy import nan

from scoring.features.text import rate
from scoring.parsing import ParsedPage
from scoring.parsing.nodes import texts_of
from scoring.signals.authors import AUTHOR_META
from scoring.signals.dates import PUBLISHED_META, REVIEWED_META
from scoring.tokens import fold

_STYLES = {
    "bold_word": ("b", "strong"),
    "heading_word": ("h1", "h2", "h3", "h4", "h5", "h6"),
    "italic_word": ("i", "em"),
    "underlined_word": ("u",),
}
_COUNTED = (*_STYLES, "font_change", "font_attribute")
_DATE_META = frozenset((*PUBLISHED_META, *REVIEWED_META))

NAMES = (
    "copyright_symbol",
    "trademark_symbol",
    "author_in_metadata",
    "date_in_metadata",
    "javascript",
    *(f"{name}s" for name in _COUNTED),
    *(f"{name}_rate" for name in _COUNTED),
)


def markup_features(page: ParsedPage) -> list[float]:
    if (tree := page.tree) is None:
        return [nan] * len(NAMES)
    text, words = page.whole_text, len(page.whole_tokens.starts)
    styled = (" ".join(texts_of(chain(*map(tree.tags, tags)))) for tags in _STYLES.values())
    fonts = tree.tags("font")
    counts = [
        *(min(words, len(fold(part).split())) for part in styled),
        len(fonts),
        sum(len(node.attributes) for node in fonts),
    ]
    return [
        "©" in text,
        "™" in text or "®" in text,
        not page.meta.keys().isdisjoint(AUTHOR_META),
        not _DATE_META.isdisjoint(page.meta) or "last-modified" in page.headers,
        page.has_scripts,
        *counts,
        *(rate(count, words) for count in counts),
    ]
