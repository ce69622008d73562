"""Telling the name of a person or a body from the words around it."""

import re

from veracity.scoring.parsing.page import PIECE_BREAK
from veracity.scoring.values.dates import DATE, MONTH

MOST_AUTHORS = 12
LONGEST_NAME = 100
_MOST_WORDS = 12
_LABELS = frozenset(
    "admin administrator author authors unknown anonymous user guest webmaster none null by about name profile follow "
    "share posts post view more the home login comment comments posted published updated section category date topic "
    "email print contact search subscribe written bio info details articles article story read meet our all".split()
)
_ROLES = "staff editor editors editorial writer writers reporter reports contributor team desk".split()
_SORT_KEYS = (
    "age group body part type condition specialty location region state country area zip code title year".split()
)
_NOBODY = _LABELS.union(_ROLES, _SORT_KEYS)
_ACCOUNT = re.compile(r"[a-z\d_.-]*(?:admin|webmaster)[\d_.-]*|(?:admin|webmaster)[a-z\d_.-]+")
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_IN_NO_NAME = (
    "What|Why|How|When|Where|Which|Who|Is|Are|Was|Does|Can|Your|You|My|Our|We|It|This|These|That|With|From|For|To|Of|"
    f"On|In|At|If|And|Not|Published|Updated|Posted|Last|Share|Reviewed|Medically|Written|Date|Read|Follow|{_WEEKDAY}"
)
_NOT_A_NAME = rf"(?!(?i:{MONTH})\.?,? \d|(?i:{_IN_NO_NAME})\b(?![.'’-]))"
_WORD = rf"{_NOT_A_NAME}(?:(?:Dr|Prof|Mr|Mrs|Ms|Jr|St|Ph)\.|(?:[A-ZÀ-Þ]\.)++|['\"“]?[A-ZÀ-ÞČŁŠŽ][\w'’\"”-]*+)"
_JOIN = r" (?:(?:van|von|de|del|der|den|da|di|du|la|le|bin|al|of|of the|for) ){0,2}"
_NAME = (
    rf"{_WORD}(?:{_JOIN}{_WORD}){{0,5}}(?: (?:(?:editorial|medical|clinical|news|health) )?(?:staff|team|editors)\b)?"
)
_NAMES = re.compile(rf"[:\s]*+(?:the )?({_NAME}(?:(?:,? and | & |, |\v(?:, )?(?:and|&)\v){_NAME}){{0,{MOST_AUTHORS}}})")
_ENDS_NAMES = re.compile(
    rf"$|\v|\.? ?[,;|•·–—/(\[@-]|\.(?:\s|$)"
    rf"| (?:\d|(?i:on|in|at|for|from|with|is|has|updated|published|posted|last|medically"
    rf"|reviewed|{MONTH}|{_WEEKDAY})\b)"
)
_ACTION = re.compile(r"(?!Sterling|Irving|Channing|Fleming)[A-Z][a-z]{2,}ing\b")
_SENTENCE_WORD = re.compile(rf"\b(?:{_IN_NO_NAME})\b(?![.'’-])|[?!»]")
_PERSON = re.compile(rf"{_WORD}(?:{_JOIN}{_WORD}){{1,3}}(?:,.*)?")
LABEL = re.compile(
    r"(?:(?:written|posted|published|words|story|article|analysis|text)\s+)?by\b:?|authors?\s*:|about the author:?",
    re.IGNORECASE,
)
_NAME_END = re.compile(r"\s[|•·–—/-]\s|\s(?:on|in|at|updated|published|posted)\b|[|•·(]|\s\d", re.IGNORECASE)


def leading_names(text: str) -> str | None:
    """The names with which a text begins, as it does after "By". They end with their element, or at a mark."""
    match = _NAMES.match(text)
    if not match or not _ENDS_NAMES.match(text, match.end()) or _ACTION.match(match[1]):
        return None
    names = match[1].replace(PIECE_BREAK, " ")
    return None if len(names) < 3 or _is_nobody(names) else names


def stated_name(text: str) -> str | None:
    """The name in a field that is meant to hold one, without its label and whatever follows it."""
    text = " ".join(text[: 4 * LONGEST_NAME].split())
    if label := LABEL.match(text):
        text = text[label.end() :].strip()
    if DATE.match(text) or re.match(_WEEKDAY, text):
        return None
    name = _NAME_END.split(text, maxsplit=1)[0].strip(" ,;:@")
    if not 1 < len(name) <= LONGEST_NAME or "/" in name or _is_nobody(name):
        return None
    return name if any(map(str.isalpha, name)) else None


def _is_nobody(name: str) -> bool:
    """Words such as "Staff Writer", "Age Group" and "siteadmin" stand where a name would."""
    return _NOBODY.issuperset(name.lower().split()) or _ACCOUNT.fullmatch(name) is not None


def looks_like_name(text: str) -> bool:
    words = text.split()
    if len(words) > _MOST_WORDS or ":" in text or words[0].lower() in _LABELS - {"the"} or _SENTENCE_WORD.search(text):
        return False
    return not text[0].isdigit() if len(words) == 1 else sum(w[0].isupper() for w in words) > max(1, len(words) / 2)


def looks_like_person(text: str) -> bool:
    return _PERSON.fullmatch(text) is not None
