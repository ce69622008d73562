"""The pages that no model should judge, and why."""

import re
from dataclasses import dataclass
from enum import Enum

from veracity.scoring.parsing.page import ParsedPage

FEWEST_WORDS = 30
LONGEST_BARE_NOTICE = 70
"""Words. A longer page that mentions an error or a login may well have content of its own."""
LONGEST_NOTICE = 400
"""Words, with whatever menus and suggestions surround the notice."""
_LONGEST_HEADING, _NOTICE_WITHIN = 100, 600


class Cause(Enum):
    BLANK = "The page is blank"
    ERROR = "This is an error page"
    LOGIN = "The page asks for a login"
    NOT_ENGLISH = "The page is not in English"
    TOO_SHORT = "Too little text to judge"
    NOT_HEALTH = "The page is not about health"


@dataclass(frozen=True, slots=True)
class _Notice:
    heading: re.Pattern[str]
    """Matches the whole of a title or first line, or of one of its parts."""
    wording: re.Pattern[str]


_STATUS = (
    r"not found|forbidden|unauthori[sz]ed|access denied|bad (?:gateway|request)|gateway time-?out|too many requests"
    r"|(?:internal )?server error|service (?:temporarily )?unavailable"
)
_LOG_IN = r"(?:log|sign)[ -]?(?:in|on)"
_NOTICES = {
    Cause.ERROR: _Notice(
        re.compile(
            rf"(?:(?:http )?error )?(?:40[0134]|410|429|50[0234])(?: error)?(?: (?:page |file )?(?:{_STATUS}))?"
            rf"|(?:page |file )?(?:{_STATUS})|error(?: page)?|page (?:unavailable|does not exist)|nothing found"
            r"|just a moment|attention required|account suspended|(?:down for|under) (?:maintenance|construction)"
        ),
        re.compile(
            rf"\b(?:(?:page|file|[45]\d\d)\W{{1,3}}(?:{_STATUS})|error\W{{1,3}}[45]\d\d|[45]\d\d error"
            r"|access (?:is )?denied|(?:page|article|content) (?:is )?no longer (?:exists|available)"
            r"|(?:page|url|article|content)\b[^.\n]{0,60}(?:not|n[’']t) (?:be )?(?:found|exist)"
            r"|(?:not|\w+n[’']t|cannot) (?:seem to )?find (?:the|that|this) page|(?:do not|don[’']t) have permission"
            r"|internal server error|temporarily unavailable|something went wrong|an? (?:\w+ )?error (?:has )?occurred"
            r"|(?:down for|scheduled) maintenance|error establishing|domain (?:is|may be) for sale"
            r"|(?:enable|turn on) javascript|checking your browser"
            r"|(?:you are|you[’']re) (?:a )?(?:human|not a robot))\b"
        ),
    ),
    Cause.LOGIN: _Notice(
        re.compile(rf"(?:\w+ ){{0,3}}{_LOG_IN}(?: (?:page|required|or \w+(?: up)?|to(?: \w+){{1,4}}))?(?<!sign on)"),
        re.compile(
            rf"\b(?:{_LOG_IN} (?:or \w+ )?to (?:continue|view|read|access|see|your)|please {_LOG_IN}"
            r"|must be (?:logged|signed) in|forgot(?:ten)? (?:your )?(?:password|username)"
            r"|subscribe to (?:continue|read)"
            r"|(?:username|user id|e-?mail(?: address)?)\W{1,5}(?:and )?password)\b"
        ),
    ),
}
_HEADING_PARTS = re.compile(r" [-–—·»›] |[|:.!…]")
NO_CONTENT = (Cause.BLANK, *_NOTICES)


def cause_of(page: ParsedPage, on_subject: bool) -> Cause | None:
    words = len(page.tokens)
    if words <= LONGEST_NOTICE and (notice := _notice(page, words <= LONGEST_BARE_NOTICE or not on_subject)):
        return notice
    if not words and not any(map(str.isalnum, page.text)):
        return Cause.BLANK
    # A few words are too few to tell a language by, unless they are in another script.
    if page.language not in ("en", None) and (words >= FEWEST_WORDS or not page.text.isascii()):
        return Cause.NOT_ENGLISH
    if words < FEWEST_WORDS:
        return Cause.TOO_SHORT
    return None if on_subject else Cause.NOT_HEALTH


def _notice(page: ParsedPage, lacks_content: bool) -> Cause | None:
    first_line = page.text.partition("\n")[0]
    headings = f"{page.title}|{first_line if len(first_line) <= _LONGEST_HEADING else ''}".lower()
    parts = [part.strip() for part in _HEADING_PARTS.split(headings)]
    for cause, notice in _NOTICES.items():
        if any(map(notice.heading.fullmatch, parts)):
            return cause
    if not lacks_content:
        return None
    text = page.text[:_NOTICE_WITHIN].lower()
    for cause, notice in _NOTICES.items():
        if notice.wording.search(text):
            return cause
    is_bare = len(page.tokens) < FEWEST_WORDS
    return Cause.LOGIN if is_bare and page.tree is not None and page.tree.css_first("input[type=password i]") else None
