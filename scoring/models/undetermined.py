"""The pages that no model should judge, and why."""

import re
from enum import Enum

from veracity.scoring.models.notices import headings_of, lead_of, line_terms, load_notices, page_terms
from veracity.scoring.parsing.page import ParsedPage

FEWEST_WORDS = 30
LONGEST_NOTICE = 400
"""Words, with whatever menus and suggestions surround the notice."""
LONGEST_BARE_NOTICE = 130
"""Words. A longer page may have content below a banner, so it is a notice only if its heading says so."""
NOTICE_FROM = 0.2
"""The probability from which a short page is taken for a notice. It is low, as notices in new words score low."""
LIKELY_HEADING, SURE_HEADING = 0.7, 0.98
SURE_TEXT = 0.9

_OF_THE_SITE = re.compile(
    r"(?:our )?(?:about|contact|privacy|terms|legal|disclaimer|accessibility)\b|.*\bpolicy$", re.IGNORECASE
)
"""The heading of a page in which a site speaks of itself, and so of pages, links and visitors, as a notice does."""


class Cause(Enum):
    BLANK = "The page is blank"
    ERROR = "This is an error page"
    BOT_CHECK = "The page checks for robots, or turns them away"
    LOGIN = "The page asks for a login"
    CONSENT = "The page asks for consent before it shows anything"
    PLACEHOLDER = "This is a parked domain or a placeholder"
    SCRIPTS = "The page shows nothing without scripts or another browser"
    NOT_ENGLISH = "The page is not in English"
    TOO_SHORT = "Too little text to judge"
    NOT_HEALTH = "The page is not about health"
    UNFAMILIAR = "The page is unlike the pages that the model learned from"


NOTICES = (Cause.ERROR, Cause.BOT_CHECK, Cause.LOGIN, Cause.CONSENT, Cause.PLACEHOLDER, Cause.SCRIPTS)
NO_CONTENT = (Cause.BLANK, *NOTICES)


def cause_of(page: ParsedPage, on_subject: bool, familiar: bool = True) -> Cause | None:
    words = len(page.tokens)
    # A few words are too few to tell a language by, unless they are in another script.
    if page.language not in ("en", None) and (words >= FEWEST_WORDS or not page.text.isascii()):
        return Cause.NOT_ENGLISH
    if notice := notice_of(page):
        return notice
    if not words and not any(map(str.isalnum, page.text)):
        return Cause.BLANK
    if words < FEWEST_WORDS:
        has_password = page.tree is not None and page.tree.css_first("input[type=password i]") is not None
        return Cause.LOGIN if has_password else Cause.TOO_SHORT
    if not familiar:
        return Cause.UNFAMILIAR
    return None if on_subject else Cause.NOT_HEALTH


def notice_of(page: ParsedPage) -> Cause | None:
    model = load_notices()
    heading = max((model.line.probability(line_terms(line)) for line in headings_of(page)), default=0)
    return _by_whole(page, heading) or _by_lead(page, heading)


def _by_lead(page: ParsedPage, heading: float) -> Cause | None:
    """An error page may go on with any number of suggested articles, and a bot check with long explanations."""
    if heading < LIKELY_HEADING and len(page.tokens) > LONGEST_NOTICE:
        return None
    model, terms = load_notices(), page_terms(lead_of(page))
    if model.page.probability(terms) < SURE_TEXT:
        return None
    cause = Cause[model.kind(terms).upper()]
    # Real content may follow the error of a video player, or a banner that asks for a login or for consent.
    is_whole_page = heading >= LIKELY_HEADING or len(page.tokens) <= LONGEST_BARE_NOTICE
    return cause if cause is Cause.BOT_CHECK or (cause is Cause.ERROR and is_whole_page) else None


def _by_whole(page: ParsedPage, heading: float) -> Cause | None:
    if len(page.tokens) > LONGEST_NOTICE:
        return None
    model = load_notices()
    if heading < LIKELY_HEADING and not 0 < len(page.tokens) <= LONGEST_BARE_NOTICE:
        return None
    terms = page_terms(page)
    if heading < LIKELY_HEADING:
        least = SURE_TEXT if any(map(_OF_THE_SITE.match, headings_of(page)[:1])) else NOTICE_FROM
        return Cause[model.kind(terms).upper()] if model.page.probability(terms) >= least else None
    # "Human error" is a likely heading, so the text has a say. It may be a menu, so the heading tells the kind.
    is_notice = heading >= SURE_HEADING or model.page.probability(terms) >= NOTICE_FROM / 2
    return Cause[model.kind([terms[0], *terms]).upper()] if is_notice else None
