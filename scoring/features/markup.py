"""Martin's properties of the HTML markup."""

from numpy import nan

from veracity.scoring.features.text import rate
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.parsing.styling import STYLES
from veracity.scoring.signals.authors import AUTHOR_META
from veracity.scoring.signals.dates import PUBLISHED_META, REVIEWED_META
from veracity.scoring.text.tokens import fold

_COUNTED = (*(f"{style}_word" for style in STYLES), "font_change", "font_attribute")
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
    if (styling := page.styling) is None:
        return [nan] * len(NAMES)
    text, words = page.whole_text, len(page.whole_tokens.starts)
    counts = [
        *(min(words, len(fold(styled).split())) for styled in styling.texts.values()),
        styling.font_tags,
        styling.font_attributes,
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
