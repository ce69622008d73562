"""Whether a page says where its information comes from."""

import re
from collections.abc import Iterator

from veracity.scoring.parsing.page import PIECE_BREAK, ParsedPage
from veracity.scoring.signals.cues import Cues
from veracity.scoring.signals.layout import MOST_TRIES
from veracity.scoring.signals.markup import is_site_name

_VOLUME_AND_PAGE = re.compile(r";(?<=[\da-z];) ?\d{1,4} ?(?:\([\w -]{1,12}\))? ?: ?[A-Za-z]?\d")
_YEAR = re.compile(r"(?<!©\s)(?<!©)(?<!right\s)\b(?:19|20)\d\d\b")
_IDENTIFIER = re.compile(r"\W{0,3}(?:org/)?(?:10\.\d{4}|(?:PMC)?\d{5})")
_REPORTS = re.compile(r"\W{0,3}[a-z\d]")
"""After "et al", a verb or a number. In a list of contents, another title follows."""
_LAWSUIT = re.compile(r"\bvs?\.? [A-Z]")
_OPENS_HEADING = re.compile(
    r"(?:\v|[.!?] )[*(\[]?(?:(?:selected|scientific|main|primary|key|article|story|journal|data|view|show) )?$",
    re.IGNORECASE,
)
_ENDS_HEADING = re.compile(r"(?: (?:and|&) [\w ]{4,20}| used| cited| article| \(\d+\))?(\s?:\s?|\v)", re.IGNORECASE)
_NAMES_A_SOURCE = re.compile(r"""[\s"“(\[\d.)\]]*+(?:[A-Z]|https?:|www\.|[a-z.]+\.(?:com|org|gov)\b)""")
_PICTURE = re.compile(
    r"getty|stock|unsplash|pexels|pixabay|flickr|wikimedia|photo|image|picture|supplied", re.IGNORECASE
)
_ARTICLE_PATH = re.compile(r"//[^/]+/(?!.*(?:[?&](?:term|q|query)=|/search)).*\d{3}")
_ENTRY = 25
"""Characters. The entries of a list of references are longer than those of a menu."""


def citations(cues: Cues) -> list[tuple[int, int]]:
    """The places of the marks of a reference, volumes and pages first."""
    return [match.span() for match in _VOLUME_AND_PAGE.finditer(cues.text)] + cues.places["citation"]


def attribution(page: ParsedPage, cues: Cues, marks: list[tuple[int, int]]) -> str | None:
    for found in (_references(cues, marks), _source_lines(page, cues), _links(page, cues)):
        if evidence := next(found, None):
            return evidence
    return None


def _references(cues: Cues, marks: list[tuple[int, int]]) -> Iterator[str]:
    # Above its headline, a paper says how to cite the paper itself.
    top = cues.layout.headline[0] if marks and cues.layout.headline else 0
    for start, end in [mark for mark in marks if mark[0] >= top][:MOST_TRIES]:
        mark, around = cues.text[start:end].lower(), cues.text[max(0, start - 150) : end + 200]
        if mark.startswith("et"):
            is_reference = None if _LAWSUIT.search(around) else _YEAR.search(around) or _REPORTS.match(cues.text, end)
        else:
            is_reference = _YEAR.search(around) if mark[0] == ";" else _IDENTIFIER.match(cues.text, end)
        if is_reference and not cues.layout.is_by_readers(cues.layout.node_at(start)):
            yield cues.layout.quote(start, end)


def _source_lines(page: ParsedPage, cues: Cues) -> Iterator[str]:
    layout = cues.layout
    for start, end in [place for place in cues.places["sources"] if cues.text[place[0]].isupper()][:MOST_TRIES]:
        label = cues.text[start:end].lower()
        if label == "adapted from":
            entries, is_line = layout.after(end).lstrip(": "), True
        elif (heading := _ENDS_HEADING.match(layout.text, end)) and _OPENS_HEADING.search(layout.before(start)):
            entries, is_line = layout.after(heading.end()), ":" in heading[1]
        else:
            continue
        if _names_a_source(page, layout.before(start, 30), entries) if is_line else _is_list(label, entries):
            node = layout.node_at(start)
            if not layout.is_by_readers(node) and (node is None or node.tag not in ("a", "option", "figcaption")):
                yield layout.quote(start, end)


def _names_a_source(page: ParsedPage, before: str, entry: str) -> bool:
    """The credit of a picture does not, and nor does the publisher's own name."""
    name = " ".join(entry.lstrip().split(PIECE_BREAK)[0].split()[:2])
    is_publisher = is_site_name(page, name.partition("//")[2].partition("/")[0].removeprefix("www.") or name)
    return bool(_NAMES_A_SOURCE.match(entry)) and not _PICTURE.search(before + entry[:40]) and not is_publisher


def _is_list(heading: str, entries: str) -> bool:
    if heading in ("source", "reference") or "©" in entries:
        return False
    return max(map(len, entries.split(PIECE_BREAK)[:4])) >= _ENTRY and _YEAR.search(entries) is not None


def _links(page: ParsedPage, cues: Cues) -> Iterator[str]:
    """A link to a journal's front page or to a search cites nothing."""
    origins = tuple(cues.origins["literature"])
    articles = (
        [link for link in page.links if link.startswith(origins) and _ARTICLE_PATH.search(link)] if origins else []
    )
    for link in articles[:MOST_TRIES]:
        path = re.split(r"""["\\%]""", link.partition("//")[2])[0]
        node = page.tree.css_first(f'a[href*="{path}"]') if page.tree else None
        if not cues.layout.is_by_readers(node):
            yield link
