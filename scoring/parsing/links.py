"""The links of a page."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import compress
from operator import not_

from veracity.corpus.urls import normalise, origin_of
from veracity.scoring.parsing.limits import MAX_LINK_CHARACTERS, MAX_LINKS
from veracity.scoring.parsing.nodes import Elements, texts_of

LINK_TAGS = ("a", "area", "base", "frame", "link")

# Most references are already in normal form, and matching that is several times cheaper than parsing them.
_NORMAL = re.compile(
    r"(?:(https?://)(?:(?!xn--)[a-z0-9-]++\.)++[a-z]++|(?!//))"
    r"/[a-zA-Z0-9_~!$&()*+,;=:@/-]*+(?:(?<!/)[.%][a-zA-Z0-9_~!$&()*+,;=:@/-]*+)*+"
    r"(?:\?[a-zA-Z0-9_.~%!$&()*+,;=:@/?-]*+)?+(?![^#])"
)
_SIBLING = re.compile(r"(?:[\w-]++/)*+[\w-][\w.-]*+(?:\?[\w.%&=-]*+)?+(?![^#])", re.ASCII)
_NOT_WEB = ("javascript:", "mailto:", "tel:", "whatsapp:")
_PAGING = frozenset({"next", "prev", "previous"})
_HEADER_LINK = re.compile(r"""<([^<>]*+)>[^<,]*?;\s*+rel\s*+=\s*+("[^"]*+"|[^\s;,]++)""", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*+[\d.]++\s*+[;,\s]\s*+(?:url\s*+=\s*+)?+['"]?+([^'"]+)""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Links:
    urls: list[str]
    nofollow: frozenset[str]
    anchor_text: str
    mail: int
    sponsored: int


def resolve_all(references: Collection[str], base: str | None) -> list[str | None]:
    """What `normalise` gives for each reference, where `base` is a normalised address."""
    origin = origin_of(base) if base else None
    return [
        (match[0] if match[1] else origin and origin + match[0]) if match else _resolve_unusual(reference, base)
        for reference, match in zip(references, map(_NORMAL.match, references), strict=True)
    ]


def _resolve_unusual(reference: str, base: str | None) -> str | None:
    if reference.startswith("#"):
        return base
    if reference.startswith(_NOT_WEB):
        return None
    if base and "?" not in base and (match := _SIBLING.match(reference)):
        return base[: base.rindex("/") + 1] + match[0]
    if base and reference.startswith("//"):
        reference = base[: base.index("/")] + reference
    is_bare_host = reference.count("/") == 2
    match = _NORMAL.fullmatch(f"{reference}/") if is_bare_host else _NORMAL.match(reference)
    return match[0] if match and match[1] else normalise(reference, base)


def read_links(elements: Elements, url: str | None, refresh: str | None, link_header: str = "") -> Links:
    """A link is nofollow only if every mention of it is."""
    references: dict[str, bool] = {}
    if refresh and (match := _REFRESH.match(refresh)):
        references[match[1]] = True
    anchors = []
    sponsored = 0
    for node in elements["a"] + elements["area"]:
        attributes = node.attributes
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
    references |= {source: True for node in elements["frame"] if (source := node.attrs.get("src"))}
    for reference, is_followed in _other_pages(elements, url, link_header):
        references[reference] = is_followed or references.get(reference, False)

    # Each relative link repeats its base, so a long one would make a small page fill the memory.
    base = _base_of(elements, url)
    base = base if base and len(base) <= MAX_LINK_CHARACTERS else None
    resolved = resolve_all(list(references)[: 10 * MAX_LINKS], base)
    urls = [link for link in dict.fromkeys(resolved) if link and len(link) <= MAX_LINK_CHARACTERS][:MAX_LINKS]
    followed = references.values()
    nofollow = frozenset(() if all(followed) else set(urls).difference(compress(resolved, followed)))
    mail = sum(reference[:7].lower() == "mailto:" for reference in compress(references, map(not_, resolved)))
    return Links(urls, nofollow, "\n".join(texts_of(anchors)), mail, sponsored)


def _other_pages(elements: Elements, url: str | None, link_header: str) -> Iterator[tuple[str, bool]]:
    """The next and the previous page of a series, which a script's button may be the only other way to."""
    related = [
        (node.attrs.get("href"), rel)
        for node in elements["link"]
        if (rel := node.attrs.get("rel")) and ("next" in (rel := rel.lower()) or "prev" in rel)
    ]
    # A header knows nothing of the page's `base`.
    related += [(normalise(target, url), rel.strip('"')) for target, rel in _HEADER_LINK.findall(link_header)]
    for reference, rel in related:
        if reference and not _PAGING.isdisjoint(kinds := rel.lower().split()):
            yield reference, "nofollow" not in kinds


def _base_of(elements: Elements, url: str | None) -> str | None:
    own = resolve_all([url], None)[0] if url else None
    for node in elements["base"]:
        if reference := node.attrs.get("href"):
            return normalise(reference, own) or own
    return own
