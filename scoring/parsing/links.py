"""The links of a page."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from corpus.urls import normalise, origin_of
from scoring.parsing.limits import MAX_LINKS
from scoring.parsing.nodes import texts_of

# Most references are already in normal form, and matching that is several times cheaper than parsing them.
_NORMAL = re.compile(
    r"(?:(https?://)(?:(?!xn--)[a-z0-9-]++\.)++[a-z]++(?=/)|(?=/(?!/)))"
    r"(?:/(?!\.|%2[eE])[\w.~%!$&()*+,;=:@-]*+)++(?:\?[\w.~%!$&()*+,;=:@/?-]*+)?+(?=#|\Z)",
    re.ASCII,
)
_REFRESH = re.compile(r"""\s*+[\d.]++\s*+[;,\s]\s*+(?:url\s*+=\s*+)?+['"]?+([^'"]+)""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Links:
    urls: list[str]
    nofollow: frozenset[str]
    anchor_text: str
    mail: int
    sponsored: int


class Resolver:
    """Gives what `normalise` gives for one base."""

    def __init__(self, base: str | None) -> None:
        self._base = base
        self._origin = origin_of(base) if base else None

    def resolve(self, reference: str) -> str | None:
        if match := _NORMAL.match(reference):
            if match[1]:
                return match[0]
            return self._origin and self._origin + match[0]
        if reference.startswith("#"):
            return self._base
        return normalise(reference, self._base)


def read_links(tree: LexborHTMLParser, url: str | None, refresh: str | None) -> Links:
    """A link is nofollow only if every mention of it is."""
    references: dict[str, bool] = {}
    if refresh and (match := _REFRESH.match(refresh)):
        references[match[1]] = True
    anchors = []
    sponsored = 0
    for node in tree.tags("a") + tree.tags("area"):
        attributes = node.attrs
        if (reference := attributes.get("href")) is None:
            continue
        anchors.append(node)
        if rel := attributes.get("rel"):
            rel = rel.lower()
            sponsored += "sponsored" in rel
            if "nofollow" in rel:
                references.setdefault(reference, False)
                continue
        references[reference] = True
    references |= {source: True for node in tree.tags("frame") if (source := node.attrs.get("src"))}

    resolve = Resolver(_base_of(tree, url)).resolve
    followed: dict[str, bool] = {}
    mail = 0
    for reference, follow in references.items():
        if link := resolve(reference):
            followed[link] = follow or followed.get(link, False)
            if len(followed) == MAX_LINKS:
                break
        else:
            mail += reference[:7].lower() == "mailto:"
    nofollow = frozenset([link for link, follow in followed.items() if not follow])
    return Links(list(followed), nofollow, "\n".join(texts_of(anchors)), mail, sponsored)


def _base_of(tree: LexborHTMLParser, url: str | None) -> str | None:
    own = normalise(url) if url else None
    for node in tree.tags("base"):
        if reference := node.attrs.get("href"):
            return normalise(reference, own) or own
    return own
