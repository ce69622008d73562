"""A document, parsed once for every later stage."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from veracity.scoring.parsing.styling import Styling
from veracity.scoring.text.tokens import Tokens

PIECE_BREAK = "\v"


@dataclass(frozen=True)
class ParsedPage:
    url: str | None
    title: str
    text: str
    """The main text, a paragraph to a line."""
    tree: LexborHTMLParser | None = None
    """None for text and PDF, whose markup is unknown. Scripts, styles and SVG are removed. No stage may change it."""
    links: Sequence[str] = ()
    """Distinct normalised web addresses, in the page's order."""
    nofollow: frozenset[str] = frozenset()
    """The links that the publisher asks crawlers not to follow."""
    meta: Mapping[str, str] = field(default_factory=dict)
    """The content of meta tags, by lower-case name, property or itemprop."""
    json_ld: Sequence[Mapping[str, Any]] = ()
    """Top-level JSON-LD objects, with lists and `@graph` unpacked."""
    opt_outs: tuple[str, ...] = ()
    """Any of `noindex`, `noai` and `tdm`."""
    language: str | None = None
    """The ISO 639-1 code of the main text, or None if it is too short to tell."""
    headers: Mapping[str, str] = field(default_factory=dict)
    whole_text: str = ""
    """All the text of the page, with its menus and footers, and with no regard for lines."""
    pieces: str = ""
    """`whole_text` with `PIECE_BREAK` for each space that stands for a tag. Empty without markup."""
    anchor_text: str = ""
    """The text of the links, one to a line."""
    mail_links: int = 0
    sponsored_links: int = 0
    """How many links the publisher marks as paid for."""
    has_scripts: bool = False
    headline: str = ""
    """The longest of the first `h1` elements, spaced as in `whole_text`."""
    styling: Styling | None = None

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.text)

    @cached_property
    def whole_tokens(self) -> Tokens:
        return Tokens(self.whole_text) if self.whole_text and self.whole_text != self.text else self.tokens

    @cached_property
    def anchor_tokens(self) -> Tokens:
        return Tokens(self.anchor_text)

    @cached_property
    def link_origins(self) -> Counter[str]:
        """How many of the links go to each scheme, host and port."""
        return Counter([link[: link.index("/", 8) + 1] for link in self.links])
