"""What a publisher asks of crawlers and text miners, in meta tags and response headers."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

AGENT = "veracity"
_ADDRESSED_TAGS = ("robots", AGENT)
_VALUED_RULES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_HEADER_WORD = re.compile(r"([a-z][\w-]*+)(\s*+:)?|\n")


@dataclass(frozen=True, slots=True)
class Directives:
    nofollow: bool
    opt_outs: tuple[str, ...]


def read_directives(headers: Mapping[str, str], meta_tags: Iterable[tuple[str, str]] = ()) -> Directives:
    """Where tags or headers disagree, the stricter one holds."""
    rules = _rules_for_us(headers.get("x-robots-tag", "").lower())
    reserved = headers.get("tdm-reservation", "").strip().startswith("1")
    for name, content in meta_tags:
        if name in _ADDRESSED_TAGS:
            rules |= _rules_for_us(content.lower())
        elif name == "tdm-reservation":
            reserved |= content.strip() == "1"
    asked = {"noindex": "noindex" in rules or "none" in rules, "noai": "noai" in rules, "tdm": reserved}
    return Directives("nofollow" in rules or "none" in rules, tuple(name for name in asked if asked[name]))


def _rules_for_us(value: str) -> set[str]:
    """`otherbot: noindex, nofollow` binds that agent alone, up to the next agent's name or the end of the line."""
    rules = set()
    ours, is_value = True, False
    for word, colon in _HEADER_WORD.findall(value):
        if not word:
            ours = True
        elif colon and word not in _VALUED_RULES:
            ours = word == AGENT
        elif ours and not is_value:
            rules.add(word)
        is_value = bool(colon) and word == "max-image-preview"
    return rules
