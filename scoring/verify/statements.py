"""A statement or question as it was typed, brought to its affirmative core."""

import re
import unicodedata
from dataclasses import dataclass

from veracity.corpus.errors import VeracityError
from veracity.scoring.claims.prose.quantities import Quantity, stated_quantities

LONGEST_STATEMENT = 500

_FLAGS = re.IGNORECASE
_UNREADABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x1f\x7f\ud800-\udfff]")
_LEAD_IN = re.compile(
    r"(?:(?P<denying>it(?: i|')s (?:not true|false|untrue)|(?:it(?: i|')s|is(?:n'?t)? it) (?:(?:just )?a myth|a lie)"
    r"|is it (?:false|untrue)|(?P<doubting>there(?: i|')s no (?:\w+ )?(?:evidence|proof)))"
    r"|(?:is(?:n'?t)? it(?: not)?|it(?: i|')s) (?:really )?(?:true|a fact)|true or false|apparently"
    r"|is there (?:any |good )?(?:evidence|proof)"
    r"|(?:(?:my|our|a|the|some) \w+(?: \w+)??|i(?:'ve)?|we|they|people|someone|everyone|research|science|(?-i:[A-Z]{3})"
    r"|\w+s(?! read (?!that)))"
    r"(?: always| keeps| have| was)? (?:says?|said|saying|tells me|told(?: me)?|thinks?|believes?|reckons?"
    r"|claims?(?!.* (?:lives|victims)\b)|swears?|insists?|heard|read(?: online| somewhere)?"
    r"|shows? that|proves? that))[:,]? (?:that )?(?=\S+ \S)",
    _FLAGS,
)
_AUXILIARY = r"(?:do|does|did|is|are|was|were|can|ca|could|will|wo|should|would|has|have)(?:n'?t)?"
_TAG = re.compile(
    r"[,.?–—-] ?(?:right|true(?: or false)?|is (?:that|this|it) (?:true|right|so)|yes or no"
    rf"|{_AUXILIARY} (?:it|they|you|he|she|there)(?: not)?)$"
    r"| (?:do|does|is|are|ca|wo)n'?t (?:it|they|you)$",
    _FLAGS,
)
_NOT = re.compile(
    r"\b(?:(?P<verb>do|does|did|is|are|was|were|can|ca|could|will|wo|should|would|must|has|have)"
    r"(?: ?not|n'?t)|never)\b ?",
    _FLAGS,
)
_REGULAR_VERB = re.compile(r"(?!have|even|ever|often)[a-z]+[^\W\dhosxyz]\b", _FLAGS)
_ORDER = re.compile(r"(?:give|take|use|put|apply|eat|drink|mix|let|stop) ", _FLAGS)
_WHOLE_VERBS = {"ca": "can", "wo": "will"}
_SUBORDINATE = re.compile(r"\b(?:who|that|which|if|when|because|but|unless|although)\b", _FLAGS)
_COORDINATE = re.compile(r"\b(?:and|but)\b", _FLAGS)
_PARTLY = re.compile(r"(?:some|many|most|several|certain|a few)\b", _FLAGS)
_ASKING = re.compile(f"{_AUXILIARY} (?!not |{_ORDER.pattern})", _FLAGS)
_ASKING_NOT = re.compile(rf"({_AUXILIARY} \w+(?: \w+){{0,2}}?) not ", _FLAGS)
_DISOWNING = re.compile(r"\b(?:never|falsely|wrongly|false|myths?|rumou?rs?|lies)\b", _FLAGS)
_OPEN_QUESTION = re.compile(r"(?:(?!(?-i:WHO) )who|whom|what|which|when(?![^,]*,| pregnant)|where|why|how)\b", _FLAGS)
_CHOICE = re.compile(r" or (?!.*\bmake).*\b(?:better|best|worse|safer|more)\b(?!.* than )", _FLAGS)
_HELPS_WITH = re.compile(r"(?:(?<=\bhelp)|(?<=\bhelps)) with\b", _FLAGS)
_WITH_DO = re.compile(
    r"do(?P<singular>es)? (?!(?:i|you|we) )(?P<subject>(?:(?! to | that ).)+?) (?P<verb>help|treat|prevent|cure|cause"
    r"|reduce|relieve|ease|lower(?! back)|raise|improve|kill|heal"
    r"|(?:increase|work)(?! (?:cause|raise|increase|reduce|lower|affect|make|lead) ))(?P<rest> .+|)$",
    _FLAGS,
)
_WITH_CAN = re.compile(r"(?!(?:what|how|why|where|no) )(?P<subject>[^,]+?) can (?!not )(?P<rest>.+)", _FLAGS)
_BOUND = re.compile(
    r"\b(?:dose|intake|period|range|level|limit)\b.* (?:(?<!no )(?:more|less|higher|lower|longer|shorter) than|under"
    r"|over|above|below|at least|exceeds) [\d.,]++ ?(?!year|month|kg|is )[^\W\d]",
    _FLAGS,
)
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
    core: str
    """Without a lead-in or a plain "not". A statement and its negation share one, and so get opposite answers."""
    negated: bool = False
    quantity: Quantity | None = None
    assertions: tuple[Assertion, ...] = ()
    """Each catalogue fact that the words may state."""

    @property
    def is_bound(self) -> bool:
        """Whether it only says that its quantity is above or below a figure."""
        return _BOUND.search(self.core) is not None

    @property
    def is_yes_or_no(self) -> bool:
        is_choice = _ASKING.match(self.core) and _CHOICE.search(self.core)
        return " " in self.core and not is_choice and not _OPEN_QUESTION.match(self.core)


def tidied(text: str) -> str:
    """On one line, without control characters or the bytes that a terminal could not decode."""
    if len(text) > LONGEST_STATEMENT:
        raise VeracityError(f"a statement may have {LONGEST_STATEMENT} characters at most, and this has {len(text)}")
    if not (text := " ".join(_UNREADABLE.sub(" ", unicodedata.normalize("NFC", text)).split())):
        raise VeracityError("the statement is empty")
    return text


def understand(text: str) -> Statement:
    is_question = text.endswith("?") and not _TAG.search(text.rstrip(".?! "))
    text = _TAG.sub("", text.replace("’", "'").rstrip(".?! ")).rstrip(".?! ") or text
    text = text.lower() if text.isupper() else text
    denied = False
    while lead_in := _LEAD_IN.match(text):
        # To doubt that something does not happen is not to say that it does.
        if lead_in["doubting"] and _NOT.search(text, lead_in.end()):
            return Statement(text)
        if not lead_in["denying"] and not lead_in[0].lower().startswith("true") and _DISOWNING.search(lead_in[0]):
            return Statement(text)
        text, denied = text[lead_in.end() :], denied != bool(lead_in["denying"])
    # "Do not take more than ..." states a limit, and denies nothing.
    if quantity := _quantity(declared := _declared(text)):
        return Statement(text, denied, quantity, _assertions(declared))
    core, negated = _affirmed(text, is_question)
    declared = _declared(core)
    core = _HELPS_WITH.sub("", core if _CHOICE.search(core) else _in_one_form(core))
    core = core[:1].upper() + core[1:] + ("?" if _ASKING.match(core) else "")
    return Statement(core, denied != negated, _quantity(declared), _assertions(declared))


def _declared(text: str) -> str:
    asked = _YES_OR_NO.match(text)
    return f"{asked['subject']} is {asked['rest']}" if asked else text


def _in_one_form(text: str) -> str:
    """A question and the statement that it asks about, made the same where that takes no parser."""
    if asked := _WITH_DO.match(text):
        return f"{asked['subject']} {asked['verb']}{'s' if asked['singular'] else ''}{asked['rest']}"
    if (stated := _WITH_CAN.match(text)) and not (_ASKING.match(text) or _SUBORDINATE.search(stated["subject"])):
        subject = stated["subject"]
        return f"can {subject if subject[1:2].isupper() else subject[:1].lower() + subject[1:]} {stated['rest']}"
    return text


def _affirmed(text: str, is_question: bool) -> tuple[str, bool]:
    """The text without the "not" of its main verb, and whether it had one. Any other negation is left to the reader."""
    nots = list(_NOT.finditer(text))
    # "Does zinc not help?" asks whether it does.
    if not nots and (asked := _ASKING_NOT.match(text)) and not text[asked.end() :].startswith(("only", "just")):
        return f"{asked[1]} {text[asked.end() :]}", False
    if len(nots) != 1:
        return text, False
    before, after, verb = text[: nots[0].start()], text[nots[0].end() :], (nots[0]["verb"] or "").lower()
    is_order = not before and verb in ("", "do") and (not is_question or not verb or bool(_ORDER.match(after)))
    is_clause = _SUBORDINATE.search(before) or _COORDINATE.search(after) or before.lower().endswith(" and ")
    if is_order or is_clause or _PARTLY.match(before):
        return text, False
    if not after or after.lower().startswith(("only", "just", "always", "necessarily")):
        return text, False
    if before and verb == "does" and (regular := _REGULAR_VERB.match(after)):
        return f"{before}{regular[0]}s{after[regular.end() :]}", True
    verb = "" if before and verb == "do" else _WHOLE_VERBS.get(verb, verb)
    # "Doesn't zinc help?" asks whether it does.
    return f"{before}{verb and verb + ' '}{after}", bool(before)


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
