"""Who wrote a page, and who checked it."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import islice

from veracity.scoring.parsing.page import PIECE_BREAK, ParsedPage
from veracity.scoring.signals.cues import Cues, Finding
from veracity.scoring.signals.layout import MOST_TRIES
from veracity.scoring.signals.markup import is_site_name
from veracity.scoring.signals.names import (
    LABEL,
    LONGEST_NAME,
    MOST_AUTHORS,
    leading_names,
    looks_like_name,
    looks_like_person,
    stated_name,
)

AUTHOR_META = (
    "citation_author citation_authors author article:author dc.creator dcterms.creator parsely-author sailthru.author "
    "byl og:article:author"
).split()
_TEMPLATE_META = ("author", "dc.creator", "dcterms.creator")
_BYLINES = '[itemprop~="author"], [rel~="author"], [class*="author" i], [class*="byline" i], [class*="username" i]'
_NO_BYLINE = re.compile("authoriz|authoris|authority|review|avatar|image|photo|caption|credit|login", re.IGNORECASE)
_NO_NAME = re.compile(r"categor|(?<!\S)(?:h?entry|post|article|node)(?!\S)", re.IGNORECASE)
"""Blog software marks a whole post with its author's class."""
_TOPICS = '[href*="categor"], [href*="/tag"], [href*="/topic"], [rel~="tag"], [class*="categor"]'
_OTHER_ROLE = re.compile(r"(?:review|edit|check|photo\w*|illustrat|translat|design|sponsor)\w*(?: by|:)", re.IGNORECASE)
_MAKER = re.compile(r"(?:design|develop|built|power|host|site|webmaster|theme)\w*(?: by|:)\s$", re.IGNORECASE)
_COPYRIGHT = re.compile(r"©|\(c\)|copyright|rights reserved", re.IGNORECASE)
_MOST_VOICES = 2
"""Where more people than this are said to have written something, they wrote the comments."""
_TRADE = re.compile(r"\b(?:web|design|solutions|software|hosting|seo|technolog\w+|templates?)\b", re.IGNORECASE)
_BY_NAME = re.compile(r"by\s[A-Z]")
_LIST_REACH = 200
_BY = re.compile(r"[Bb][Yy]\b")
_OPENS = re.compile(
    r"(?:\v(?i:(?:article|page|content|text|originally) )?|[.|•·–—,\d-] |\d\) "
    r"|\b(?i:[ap]m|entry was|(?:article|page|post) was(?: originally)?|interview) )[(*]?$",
)
"""What a label follows. In running text, "written by" is about some other work."""
_REVIEWS_THIS = re.compile(r"\b(?:\w+ally|last|and|expert|this \w+ (?:was|has been))\s$", re.IGNORECASE)
_BIOGRAPHY = re.compile(r"\s(?:is|has|was|writes|works)\s")
_DOES_NOT_WRITE = re.compile(
    r"\b(?:(?!post|publish|updat|author|contribut|submitt|report)\w{3,}ed|sort|browse|search|shop|filter|view|photos?"
    r"|photograph[sy]?|images?|illustrations?|video|design|sold|you|comment|reply|posts|articles|more)\s$",
    re.IGNORECASE,
)


def author(page: ParsedPage, cues: Cues) -> Finding | None:
    return next(_authors(page, cues), None)


def reviewer(page: ParsedPage, cues: Cues) -> Finding | None:
    for item in cues.markup.works + cues.markup.carriers:
        if names := _names(page, item.get("reviewedBy")):
            return Finding(names, f"reviewedBy: {names}")
    return next(_labelled(cues, "reviewed_by"), None)


def _authors(page: ParsedPage, cues: Cues) -> Iterator[Finding]:
    works = cues.markup.works + cues.markup.carriers
    stated = [("author", names) for item in works if (names := _names(page, item.get("author")))]
    tags = [(key, name) for key in AUTHOR_META if key in page.meta and (name := stated_name(page.meta[key]))]
    is_article = cues.markup.is_article or page.tree is None or "citation_author" in page.meta
    # A template's tag often names whoever built or filled the site, so the page itself must bear it out.
    credited = [
        (key, name) for key, name in tags if key not in _TEMPLATE_META or (is_article and _is_shown(cues, name))
    ]
    # Metadata may name the account that uploaded the page, so a name that no reader sees yields to the byline.
    named = [Finding(name, f"{key}: {name}") for key, name in stated + credited if not is_site_name(page, name)]
    yield from (finding for finding in named if _is_shown(cues, finding.value))
    if not cues.sells:
        yield from _by_headline(cues)
    yield from (finding for finding in named if " " in finding.value)
    if not cues.sells:
        yield from _bylines(page, cues)
    labelled = list(islice(_labelled(cues, "written_by"), MOST_TRIES // 2))
    if len({finding.value for finding in labelled}) <= _MOST_VOICES:
        yield from labelled
    # The publisher's own name, or one that no reader sees, is given but earns no tick.
    yield from (Finding(name, "") for _, name in stated)
    for _, name in tags:
        if is_article or (looks_like_person(name) and not is_site_name(page, name) and not _made_site(cues, name)):
            yield Finding(name, "")


def _is_shown(cues: Cues, name: str) -> bool:
    first = re.split("[,;]", name)[0]
    return first in cues.text or first.upper() in cues.text or first.title() in cues.text


def _made_site(cues: Cues, name: str) -> bool:
    place = cues.text.rfind(name)
    return bool(_TRADE.search(name) or (place >= 0 and _MAKER.search(cues.layout.before(place))))


def _names(page: ParsedPage, stated: object) -> str:
    """A JSON-LD person is a name, an object, or a reference to an object elsewhere on the page."""
    names = []
    for person in stated[:MOST_AUTHORS] if isinstance(stated, list) else [stated]:
        if isinstance(person, dict):
            same = (item.get("name") for item in page.json_ld if "@id" in item and item["@id"] == person.get("@id"))
            person = person.get("name") or next(same, None)
        if isinstance(person, str) and (name := stated_name(unescape(person[: 4 * LONGEST_NAME]))):
            names.append(name)
    return "; ".join(dict.fromkeys(names))


def _bylines(page: ParsedPage, cues: Cues) -> Iterator[Finding]:
    if page.tree is None or page.tree.body is None:
        return
    for node in page.tree.body.css(_BYLINES)[: 3 * MOST_TRIES]:
        lineage = (node, node.parent or node)
        if node.tag in ("body", "article") or _NO_NAME.search(node.attributes.get("class") or ""):
            continue
        if any(_NO_BYLINE.search(item.attributes.get("class") or "") for item in lineage):
            continue
        text = node.text(separator=PIECE_BREAK, strip=True, skip_empty=True)[: 4 * LONGEST_NAME]
        pieces = [" ".join(piece.split()) for piece in text.split(PIECE_BREAK) if len(piece) > 1]
        topics = {" ".join(link.text().split()) for link in node.css(_TOPICS)[:MOST_TRIES]} if len(pieces) > 1 else ()
        name = _name_among([piece for piece in pieces[:4] if piece not in topics], page)
        if name and not cues.layout.holds_opening(text.replace(PIECE_BREAK, " ")) and cues.layout.is_own(node):
            yield Finding(name, next((piece for piece in pieces if name in piece), name)[: 2 * LONGEST_NAME])


def _name_among(pieces: list[str], page: ParsedPage) -> str | None:
    """The name has an element to itself, so it is the first piece that is more than a label or a date."""
    is_labelled = False
    for piece in pieces:
        if (_OTHER_ROLE.search(piece.partition(",")[0]) or _COPYRIGHT.search(piece)) and not LABEL.match(piece):
            return None
        is_labelled = is_labelled or LABEL.match(piece) is not None
        name = stated_name(piece)
        if not name or not looks_like_name(name) or name == page.headline:
            continue
        if is_labelled or piece == pieces[0] or looks_like_person(name):
            return name
    return None


def _by_headline(cues: Cues) -> Iterator[Finding]:
    layout = cues.layout
    for first, last in [*layout.byline_spans, layout.before_prose]:
        for match in _BY.finditer(layout.text, first, last):
            # Many in a row are a table of contents.
            others = _BY_NAME.findall(layout.text, max(0, match.start() - _LIST_REACH), match.end() + _LIST_REACH)
            if len(others) > _MOST_VOICES and not (
                layout.follows_headline(match.start()) and match.start() <= first + 1
            ):
                continue
            before = layout.before(match.start())
            if not _OPENS.search(before) or _COPYRIGHT.search(before.rpartition(PIECE_BREAK)[2]):
                continue
            if _DOES_NOT_WRITE.search(before) and not layout.follows_headline(match.start()):
                continue
            if (names := leading_names(layout.after(match.end()))) and layout.is_own_at(match.start()):
                yield Finding(names, f"{match[0]} {names}")


def _reviews_this(label: str, before: str) -> bool:
    """Not "the emails reviewed by Reuters"."""
    return label[0].isupper() or _REVIEWS_THIS.search(before) is not None


def _labelled(cues: Cues, kind: str) -> Iterator[Finding]:
    layout = cues.layout
    for start, end in cues.places[kind][:MOST_TRIES]:
        label, after = " ".join(cues.text[start:end].split()), layout.after(end)
        before, names = layout.before(start), leading_names(after)
        if not names or not (_OPENS.search(before) or (kind == "reviewed_by" and _reviews_this(label, before))):
            continue
        if label.lower() in ("author", "authors") and (cues.sells or after.lstrip()[:1] != ":"):
            continue
        if label.lower() == "about the author" and (cues.sells or not _BIOGRAPHY.search(after[: len(names) + 40])):
            continue
        if layout.is_own_at(start) and not (kind == "written_by" and layout.continues_sentence(start)):
            yield Finding(names, f"{label} {names}")
