"""What a page says of its own money: its owner, its sponsors and its authors' interests.

The same words serve for an advert's label, for news of a study and for an accusation, so each is read in its place.
"""

import re
from collections.abc import Callable

from veracity.scoring.parsing.page import PIECE_BREAK
from veracity.scoring.signals.cues import Cues
from veracity.scoring.signals.layout import MOST_TRIES
from veracity.scoring.signals.markup import is_site_name

_FLAGS = re.IGNORECASE
_THROUGH = (" by", " through")
_PAYMENTS = ("educational", "unrestricted", "paid")
_OURS = (
    r"(?:(?:this|our) (?:[\w-]+ )?(?:web ?site|site|blog|page|post|article|content|guide|leaflet|fact ?sheet|resource"
    r"|publication|activity|program(?:me)?|project|work|service|journalism|reporting|newsletter|charity|organi[sz]ation)"
    r"|the (?:web ?)?site|we|i|[\w-]+\.(?:com|org|net|info|co\.uk|org\.uk))"
)
_PAPER = r"(?:this|our) (?:study|research|review|trial)"
_LINKING = (
    r"(?:\s(?:is|are|am|was|were|has|have|been|be|do|does|not|never|no|an?|and|in part|\w+ly"
    r"|receives?|received|accepts?|any|web ?site|site|independent|written|produced|developed|created))*+\s$"
)
_WE_ARE = re.compile(rf"(?<![\w.-]){_OURS}(?:['’](?:re|m))?{_LINKING}", _FLAGS)
_NAME_IS = re.compile(rf"((?:[A-Z][\w-]* ){{0,3}}[A-Z][\w-]+)(?= is){_LINKING}")
_PAPER_IS = re.compile(rf"\b{_PAPER}{_LINKING}", _FLAGS)
_FOR_US = re.compile(rf"\s(?:for|of) {_OURS}\b", _FLAGS)
_BACKER = re.compile(
    r"\s(?:an? |the )?(?:[A-Z]|.{0,30}(?:grant|donat|advert|reader|audience|fund|sponsor|member|subscri))"
)
_BY_WHOM = re.compile(r"(?:\s(?:\w+ly|in part))?\s(?:by|through|from|with)\b")
_DECLARES = re.compile(
    r"\b(?:authors?|reviewers?|editors?|faculty|(?<=disclosed that )they|we|i|he|she"
    r"|(?-i:Dr\.? [A-Z]\w+))\s(?:\w+\s){0,3}?"
    r"(?:(?:ha(?:s|ve)|declares?|declared|reports?|reported|disclosed?)\s(?:that\s)?(?:\w+\s){0,3}?(?:no|nothing)"
    r"|declares?(?: an?| the following))\s(?:\w+\s){0,4}$",
    _FLAGS,
)
_NEWS_OF_AUTHORS = re.compile(r"\b(?:authors (?:declared|reported|disclosed)|study(?:['’]s)? authors?)\b", _FLAGS)
_OPENS_HEADING = re.compile(r"(?:\v|[.)] )[*(]?((?:full|financial|authors?|faculty|sources? of) )?$", _FLAGS)
_ENDS_HEADING = re.compile(
    r"(?: statements?| disclosures?| sources?| information| (?:and|&) \w+|/\w+)?\s?[:.\v]", _FLAGS
)
_OF_INTERESTS = re.compile(
    r"\b(?:none|nothing to|no (?:\w+ ){0,3}(?:conflicts?|competing|financial|funding|interests?|relevant)|declare[sd]?"
    r"|grants? (?:from|no|number)|(?:funded|supported|sponsored|paid) (?:\w+ ){0,2}by|(?:fees|funding|support) from"
    r"|honorari\w+|consult(?:ant|s|ing) (?:to|for)|commissions?|affiliate"
    r"|compensat\w+|(?:shares|stock) in|employee of)\b",
    _FLAGS,
)
_OF_US = re.compile(rf"\b(?:none|no|nothing|authors?|Dr|{_OURS}|{_PAPER})\b", _FLAGS)
_EARNS = re.compile(r"\b(?:may|might|we|i|our|my|contains?|includes?|uses?|some|as an|has)\b[^.!?]{0,60}$", _FLAGS)
_RECRUITS = re.compile(
    r"\byou(?:['’]ll| can| will| could| may)?\s(?:\w+\s)?$|\b(?:join|become|sign up)\b[^.!?]*$", _FLAGS
)
_LONGEST_LINK = 50


def disclosures(cues: Cues) -> list[str]:
    """Statements first, then links to a policy."""
    return _quotes(cues, "disclosure", _is_statement) + _quotes(cues, "policy", _is_policy)


def affiliate_notices(cues: Cues) -> list[str]:
    return _quotes(cues, "affiliate", _is_notice)


def _quotes(cues: Cues, kind: str, is_meant: Callable[[Cues, int, int], object]) -> list[str]:
    layout = cues.layout
    return [
        " ".join(cues.text[start:end].split()) if kind == "policy" else layout.quote(start, end)
        for start, end in cues.places[kind][: 3 * MOST_TRIES]
        if is_meant(cues, start, end) and not layout.is_by_readers(layout.node_at(start))
    ]


def _is_policy(cues: Cues, start: int, end: int) -> bool:
    """A link or a heading, or a mention of the site's own policy."""
    first, last = cues.layout.piece(start)
    # A "vulnerability disclosure policy" is about something else.
    is_link = last - first <= _LONGEST_LINK and (start == first or cues.text[start] not in "Dd")
    return is_link or cues.layout.before(start).lower().endswith(("our ", "my ", "full ", "| ", "& ", "and "))


def _is_notice(cues: Cues, start: int, end: int) -> object:
    before = cues.layout.before(start).replace(PIECE_BREAK, " ")
    return _EARNS.search(before) and not _RECRUITS.search(before)


def _is_statement(cues: Cues, start: int, end: int) -> object:
    phrase = " ".join(cues.text[start:end].lower().split())
    before = cues.layout.before(start)
    if phrase.endswith(_THROUGH) or phrase.startswith(("fund", "financed", "accept", "host", *_PAYMENTS)):
        if _names_backer(cues, phrase, before, end):
            return True
    elif _DECLARES.search(before) and (_is_paper(cues) or not _NEWS_OF_AUTHORS.search(before)):
        return True
    return not phrase.endswith(_THROUGH) and _heads_statement(cues, start, end)


def _is_paper(cues: Cues) -> bool:
    """A paper speaks of "this study" and "the authors", but so does the news of one."""
    return len(cues.places["citation"]) > 2


def _heads_statement(cues: Cues, start: int, end: int) -> object:
    layout = cues.layout
    opening, ending = _OPENS_HEADING.search(layout.before(start)), _ENDS_HEADING.match(layout.text, end)
    if not opening or not ending or not (opening[1] or cues.text[start])[0].isupper():
        return False
    statement = layout.after(ending.end(), 200).replace(PIECE_BREAK, " ").lstrip()
    if ":" not in ending[0]:
        # An essay may have a section on other people's interests.
        return _OF_US.search(statement, 0, 80) and _OF_INTERESTS.search(statement)
    return _OF_INTERESTS.search(statement) or (cues.text[start:end] == "Funding" and statement[:1].isupper())


def _names_backer(cues: Cues, phrase: str, before: str, end: int) -> object:
    after = cues.layout.text[end : end + 60]
    stands_alone = before.endswith((PIECE_BREAK, ". "))
    if phrase.startswith(_PAYMENTS):
        return re.search(r"(?:supported|made possible|funded|this \w+ (?:is|was))\b[^.]{0,40}$", before, _FLAGS)
    if phrase == "funding" and stands_alone:
        return _FOR_US.match(after)
    is_ours: object = _WE_ARE.search(before) or (_is_paper(cues) and _PAPER_IS.search(before))
    if not is_ours and (name := _NAME_IS.search(before)):
        is_ours = is_site_name(cues.layout.page, name[1])
    if phrase.startswith("owned") and phrase != "owned by":
        is_ours = is_ours or stands_alone
    if phrase.startswith(("accept", "host", "funding")):
        return is_ours
    return is_ours and (_BACKER if phrase.endswith(_THROUGH) else _BY_WHOM).match(after)
