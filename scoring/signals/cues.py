"""The phrases and hosts that signals are read from."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from veracity.scoring.parsing import ParsedPage
from veracity.scoring.signals.layout import Layout
from veracity.scoring.signals.markup import Markup
from veracity.scoring.text.phrases import Phrases, spelling


@dataclass(frozen=True, slots=True)
class Finding:
    value: str
    evidence: str


@dataclass(frozen=True, slots=True)
class Cues:
    text: str
    places: dict[str, list[tuple[int, int]]]
    """The start and end in `text` of each phrase, by its kind in cues.toml."""
    origins: dict[str, list[str]]
    """The other origins that are linked, by their kind in cues.toml."""
    layout: Layout
    markup: Markup

    @property
    def sells(self) -> bool:
        """On a product's page, a name is its maker's or a customer's, and a date that of a delivery or a review."""
        has_button = any(self.text[start].isupper() for start, _ in self.places["basket"])
        return not self.markup.is_article and (self.markup.is_product or has_button)


def find_cues(page: ParsedPage) -> Cues:
    phrases, phrase_kinds, hosts = _load()
    cues = Cues(page.whole_tokens.text, defaultdict(list), defaultdict(list), Layout(page), Markup.of(page))
    for phrase, start, end in phrases.places(page.whole_tokens):
        cues.places[phrase_kinds[phrase]].append((start, end))
    for origin in page.link_origins:
        # A journal's links to its own pages cite nothing.
        if (match := hosts.search(origin)) and not (page.url or "").startswith(origin):
            cues.origins[str(match.lastgroup)].append(origin)
    return cues


@cache
def _load() -> tuple[Phrases, dict[bytes, str], re.Pattern[str]]:
    lists = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    kinds = {spelling(phrase): kind for kind, phrases in lists["phrases"].items() for phrase in phrases}
    hosts = "|".join(f"(?P<{kind}>{'|'.join(map(re.escape, names))})" for kind, names in lists["hosts"].items())
    return Phrases(kinds, whole_words=True), kinds, re.compile(f"[./](?:{hosts})/")
