"""What a statement or question in plain English asserts. In doubt, it is not understood."""

import re
import unicodedata
from dataclasses import dataclass

from veracity.corpus.errors import VeracityError
from veracity.scoring.claims.prose.quantities import Quantity, stated_quantities
from veracity.scoring.claims.prose.sentences import tag_phrases
from veracity.scoring.verify.effects import NAMING, Effect, read_effects
from veracity.scoring.verify.terms import Term

LONGEST_STATEMENT = 500

_FLAGS = re.IGNORECASE
_UNREADABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x1f\x7f\ud800-\udfff]")
_PREAMBLE = re.compile(
    r"(?:is it (?:true|a fact)|it(?: i|')s (?:true|a fact)|is there (?:any |good )?(?:evidence|proof)"
    r"|(?:studies|research|science) (?:shows?|proves?|says?)|i (?:heard|read|think)) (?:that )?",
    _FLAGS,
)
_DENYING_PREAMBLE = re.compile(
    r"(?:it(?: i|')s|is it) (?:not true|false|untrue|a myth|a lie) that "
    r"|there(?: i|')s no (?:\w+ )?(?:evidence|proof) that ",
    _FLAGS,
)
_NOT = re.compile(r" not\b|(?<=is|as|id|es|re)n't", _FLAGS)
_OPEN_QUESTION = re.compile(r"(?:who|whom|what|which|when|where|why|how)\b", _FLAGS)
_IS = "(?:is|are|was|were)"
_DEEDS = {
    "author": ("written|authored", "write|wrote|authored"),
    "publisher": ("published", "publish|published"),
    "brand": ("made|manufactured", "makes?|made|manufactures?"),
}
_FACT_FORMS = [
    *(
        (attribute, form)
        for attribute, (done, does) in _DEEDS.items()
        for form in (
            rf"(?:{_IS} )?(?P<thing>.+?) (?:{_IS} )?(?:{done}) by (?P<value>.+)",
            rf"(?:(?:did|does) )?(?P<value>.+?) (?:(?:did|does) )?(?:{does}) (?!in )(?P<thing>.+)",
        )
    ),
    ("publication date", rf"(?:{_IS} )?(?P<thing>.+?) (?:{_IS} )?(?:first )?published (?:in|on) (?P<value>.+)"),
    ("price", r"(?:does )?(?P<thing>.+?) (?:does )?costs? (?P<value>.*\d.*)"),
    ("", rf"the (?P<attribute>[\w -]{{1,40}}?) (?:of|for) (?P<thing>.+) {_IS} (?P<value>.+)"),
    ("", rf"(?:{_IS} )?(?P<value>.+?) (?:{_IS} )?the (?P<attribute>[\w -]{{1,40}}?) (?:of|for) (?P<thing>.+)"),
    ("", rf"(?P<thing>.+)'s (?P<attribute>[\w -]{{1,40}}?) {_IS} (?P<value>.+)"),
]
_WRAPPING = re.compile(r"^(?:the (?:book|novel) )?[\"“‘']?|[\"”’']$", _FLAGS)
_YES_OR_NO = re.compile(
    r"(?:is|are) (?P<subject>.+?) (?P<rest>(?:between )?(?<![\w-])\d[\d.,]*(?:\D{0,5}\d[\d.,]*)? ?[^\d]*)$", _FLAGS
)


@dataclass(frozen=True, slots=True)
class Assertion:
    """That a thing's attribute has a value."""

    thing: str
    attribute: str
    value: str | None
    """None if the value is asked for."""


@dataclass(frozen=True, slots=True)
class Statement:
    """Each reading that the words allow. One with none is not understood."""

    negated: bool = False
    quantity: Quantity | None = None
    assertions: tuple[Assertion, ...] = ()
    effects: tuple[Effect, ...] = ()
    """All of these must hold."""


def tidied(text: str) -> str:
    """On one line, without control characters or the bytes that a terminal could not decode."""
    if len(text) > LONGEST_STATEMENT:
        raise VeracityError(f"a statement may have {LONGEST_STATEMENT} characters at most, and this has {len(text)}")
    if not (text := " ".join(_UNREADABLE.sub(" ", unicodedata.normalize("NFC", text)).split())):
        raise VeracityError("the statement is empty")
    return text


def understand(text: str) -> Statement:
    is_question = text.endswith("?")
    text = text.replace("’", "'").rstrip(".?! ")
    denied = _DENYING_PREAMBLE.match(text)
    if preamble := denied or _PREAMBLE.match(text):
        text = text[preamble.end() :]
    asked = _YES_OR_NO.match(text)
    declared = f"{asked['subject']} is {asked['rest']}" if asked else text
    # "Do not take more than ..." states a limit, and denies nothing.
    if quantity := _quantity(declared):
        return Statement(bool(denied), quantity, _assertions(declared))
    plain, nots = _NOT.subn("", declared)
    negated = bool(denied) != (nots == 1)
    if nots < 2 and (quantity := _quantity(plain)):
        return Statement(negated, quantity, _assertions(plain))
    effects, effects_denied = ((), False) if _OPEN_QUESTION.match(text) else read_effects(text)
    if effects:
        # "Doesn't zinc help?" asks whether it does.
        is_leading = is_question and re.match(r"\w+n't ", text) is not None
        return Statement(bool(denied) != (effects_denied and not is_leading), effects=effects)
    assertions = _assertions(plain) if nots < 2 else ()
    return Statement(negated, assertions=assertions) if assertions else Statement()


def topic_of(text: str) -> Term:
    """The words that carry a statement's subject, whatever it says of it."""
    sentence = tag_phrases(text)
    return Term((" ".join(p for p, tag in zip(sentence.phrases, sentence.tags, strict=True) if tag in NAMING),))


def _quantity(text: str) -> Quantity | None:
    found = list(stated_quantities(text))
    return found[0] if len(found) == 1 else None


def _assertions(text: str) -> tuple[Assertion, ...]:
    readings = []
    for attribute, form in _FACT_FORMS:
        if found := re.fullmatch(form, text, _FLAGS):
            thing, value = (_WRAPPING.sub("", found[part]) for part in ("thing", "value"))
            asks = _OPEN_QUESTION.fullmatch(value) is not None
            readings.append(Assertion(thing, attribute or found["attribute"], None if asks else value))
    return tuple(readings)
