"""What a page's metadata says that it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.tokens import fold

_WORK_TYPES = ("Article", "Posting", "Report", "Recipe", "Review", "Question", "HowTo", "MedicalWebPage")
_AROUND_NAME = re.compile(r"^the |(?:\.com|,? (?:inc|ltd|llc|llp|pc|plc|pllc|corp|co|limited)\.?)$")


@dataclass(frozen=True, slots=True)
class Markup:
    works: list[Mapping[str, Any]]
    """The JSON-LD objects for the writing itself."""
    carriers: list[Mapping[str, Any]]
    """Those for the page that carries it."""
    is_article: bool
    is_product: bool

    @classmethod
    def of(cls, page: ParsedPage) -> Self:
        entities = [item["mainEntity"] for item in page.json_ld if isinstance(item.get("mainEntity"), dict)]
        works, carriers = [], []
        stated = page.meta.get("og:type", "").lower()
        is_product = stated.startswith("product")
        for item in (*page.json_ld, *entities):
            kind = str(item.get("@type"))
            is_product |= kind == "Product"
            if any(name in kind for name in _WORK_TYPES):
                works.append(item)
            elif "Page" in kind or "CreativeWork" in kind:
                carriers.append(item)
        return cls(works, carriers, bool(works) or stated == "article", is_product)


def is_site_name(page: ParsedPage, name: str) -> bool:
    """With or without words such as "Inc." after it."""
    letters = _letters(_AROUND_NAME.sub("", name.lower()))
    host = (page.url or "").partition("//")[2].partition("/")[0]
    return bool(letters) and (letters in _letters(host) or letters in _letters(page.meta.get("og:site_name", "")))


def _letters(text: str) -> bytes:
    return fold(text).replace(b" ", b"")
