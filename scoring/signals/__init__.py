"""What a careful reader checks on a page: who wrote it, when, from what sources, and with what to sell."""

import re
from dataclasses import dataclass
from enum import StrEnum

from veracity.scoring.parsing import ParsedPage
from veracity.scoring.signals import authors, dates, funding, sources
from veracity.scoring.signals.cues import Cues, find_cues
from veracity.scoring.signals.readability import Readability, readability
from veracity.scoring.text.tokens import Tokens, matches_at
from veracity.scoring.values.digits import MONEY_MULTIPLE

_LEAST_TEXT = 200
"""Characters. A page with less is probably filled in by scripts, so what it lacks is unknown."""
_AFFILIATE_PARAMETER = re.compile(r"[?&](?:aff(?:iliate)?(?:_?id)?=|tag=[\w-]{1,60}-2\d\b|irclickid=|hop=)")
_CURRENCY_SIGNS = "$£€"
_PRICE = re.compile(rf"[{_CURRENCY_SIGNS}] ?\d[\d,]{{0,9}}+(?:\.\d\d)?+(?!\.\d|{MONEY_MULTIPLE})")
_CAPITAL_WORD = re.compile(r"\b[A-Z]{2,}+\b")


class Benchmark(StrEnum):
    """The four that Silberg, Lundberg and Musacchio set out in JAMA in 1997."""

    AUTHORSHIP = "authorship"
    ATTRIBUTION = "attribution"
    DISCLOSURE = "disclosure"
    CURRENCY = "currency"


class State(StrEnum):
    FOUND = "found"
    NOT_FOUND = "not_found"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Check:
    benchmark: Benchmark
    state: State
    evidence: str | None


@dataclass(frozen=True, slots=True)
class Signals:
    author: str | None
    reviewer: str | None
    published: str | None
    """YYYY-MM-DD, or YYYY-MM where the page gives no day."""
    reviewed: str | None
    """When the page was last reviewed or updated, in the same form."""
    readability: Readability | None
    checklist: tuple[Check, ...]
    citations: int
    """Marks of a reference in the text, such as "et al", a DOI, or a volume and page."""
    literature_links: int | None
    """Links to journals and their indexes. None, like `affiliate_links`, for a document without markup."""
    disclosures: int
    """Statements of the page's own funding, owner or interests, and links to a policy on them."""
    disclaimers: int
    affiliate_links: int | None
    affiliate_notices: int
    shop_phrases: int
    prices: int
    capital_words: int


def read_signals(page: ParsedPage) -> Signals:
    cues = find_cues(page)
    author, reviewer = authors.author(page, cues), authors.reviewer(page, cues)
    dating = dates.read_dating(page, cues, has_author=author is not None)
    citations = sources.citations(cues)
    disclosures, notices = funding.disclosures(cues), funding.affiliate_notices(cues)
    evidence = {
        Benchmark.AUTHORSHIP: (author.evidence or None) if author else None,
        Benchmark.ATTRIBUTION: sources.attribution(page, cues, citations),
        Benchmark.DISCLOSURE: next(iter(disclosures + notices), None),
        Benchmark.CURRENCY: dating.evidence,
    }
    has_markup = page.tree is not None
    # Plain text is often an excerpt without its byline and footer, and the phrases looked for are English.
    seen_whole = has_markup and page.language == "en" and len(page.text) >= _LEAST_TEXT
    missing = State.NOT_FOUND if seen_whole else State.UNKNOWN
    return Signals(
        author=author.value if author else None,
        reviewer=reviewer.value if reviewer else None,
        published=dating.published,
        reviewed=dating.reviewed,
        readability=readability(page.tokens) if page.language == "en" else None,
        checklist=tuple(Check(name, State.FOUND if found else missing, found) for name, found in evidence.items()),
        citations=len(citations),
        literature_links=_links_of_kind(page, cues, "literature") if has_markup else None,
        disclosures=len(disclosures),
        disclaimers=len(cues.places["disclaimer"]),
        affiliate_links=_affiliate_links(page, cues) if has_markup else None,
        affiliate_notices=len(notices),
        shop_phrases=len(cues.places["shop"]) + len(cues.places["basket"]),
        prices=len(_PRICE.findall(page.text)) if any(sign in page.text for sign in _CURRENCY_SIGNS) else 0,
        capital_words=_capital_words(page.tokens),
    )


def _capital_words(tokens: Tokens) -> int:
    second = tokens.codes.take(tokens.starts + 1, mode="clip")
    starts = tokens.starts[(second >= ord("A")) & (second <= ord("Z"))]
    return len(list(matches_at(_CAPITAL_WORD, tokens.text, starts)))


def _links_of_kind(page: ParsedPage, cues: Cues, kind: str) -> int:
    return sum(page.link_origins[origin] for origin in cues.origins[kind])


def _affiliate_links(page: ParsedPage, cues: Cues) -> int:
    tagged = sum(1 for link in page.links if "?" in link and _AFFILIATE_PARAMETER.search(link))
    # The links marked as paid for are mostly the same ones.
    return max(page.sponsored_links, tagged + _links_of_kind(page, cues, "affiliate"))
