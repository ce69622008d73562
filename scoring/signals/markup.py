"""The places where a page describes itself."""

from collections.abc import Mapping
from typing import Any

from veracity.scoring.parsing import ParsedPage

_WORK_TYPES = ("Article", "Posting", "Report", "Recipe", "Review", "Question", "HowTo", "MedicalWebPage")
_BEFORE_HEADLINE = 80
_AFTER_HEADLINE = 350


def described_works(page: ParsedPage) -> tuple[list[Mapping[str, Any]], list[Mapping[str, Any]]]:
    """The JSON-LD objects for the writing itself, and those for the page that carries it."""
    entities = [item["mainEntity"] for item in page.json_ld if isinstance(item.get("mainEntity"), dict)]
    works, carriers = [], []
    for item in (*page.json_ld, *entities):
        kind = str(item.get("@type"))
        if any(name in kind for name in _WORK_TYPES):
            works.append(item)
        elif "Page" in kind or "CreativeWork" in kind:
            carriers.append(item)
    return works, carriers


def around_headline(page: ParsedPage) -> list[str]:
    """The text just after the headline and just before it, where bylines and dates stand."""
    headline, text = page.headline, page.whole_text
    start = text.find(headline) if headline else -1
    if start < 0:
        return [page.text[:_AFTER_HEADLINE]]
    end = start + len(headline)
    # The first mention may be a breadcrumb, with the headline itself soon after.
    if (again := text.find(headline, end, end + _AFTER_HEADLINE + len(headline))) >= 0:
        start, end = again, again + len(headline)
    return [text[end : end + _AFTER_HEADLINE], text[max(0, start - _BEFORE_HEADLINE) : start]]
