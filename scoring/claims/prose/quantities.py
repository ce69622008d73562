"""Quantities in health prose: limits on a dose, recommended intakes, normal ranges and incubation periods.

The attribute holds the period and the population, so that different quantities never meet in one fact. Where either
is in doubt, nothing is claimed.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from veracity.corpus.records import Claim
from veracity.scoring.claims.prose.amounts import AMOUNT, Amount
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.populations import may_not_be_adults, population_in
from veracity.scoring.claims.prose.sentences import read_sentence
from veracity.scoring.claims.prose.topics import are_alike, is_vague

MOST_SENTENCES = 40
CUE_WORDS = (b"max", b"exceed", b"more than", b"limit ", b"upper ", b"recommended d", b"rd", b"incubation", b"normal ")

_FLAGS = re.IGNORECASE
_FIGURE = re.compile(r"\d ?[a-zA-Zµμ°º]|ncubation")
_MAXIMUM = re.compile(
    r"\bmax(?:imum)?\b|(?:\bnot|n['’]t|\bnever)(?: \w+){0,2} "
    r"(?:exceed|(?:take|give|use|have|consume)[\w ]{0,20} more than)"
    r"|\bno more than\b|(?:daily|safe) limit\b",
    _FLAGS,
)
_UPPER_LIMIT = re.compile(r"upper (?:\w+ )?(?:limit|level)", _FLAGS)
_INTAKE = re.compile(r"recommended (?:daily|dietary) (?:\w+ )?(?:allowance|intake|amount)|\brd[ai]\b", _FLAGS)
_EACH_DOSE = re.compile(
    r"(?:per|each|a single|one|in a) (?:single )?(?:dose|administration)|at (?:a|one) time|at once|\bsingle\b"
    r"|\bevery \w+(?: ?(?:-|to) ?\w+)? h"
    r"|(?:twice|times)(?: a| per| each)? (?:day|daily)|/dose",
    _FLAGS,
)
_EACH_DAY = re.compile(
    r"(?:per|a|each|every|one|single|/) ?day\b|/d\b|\bdaily\b|(?:24|twenty-four)[ -]?h|\brd[ai]\b|dietary allowance",
    _FLAGS,
)
_OTHER_PERIOD = re.compile(r"(?:per|a|each|/) ?(?:week|month|year|hour|serving|lb|pound|m2|ml|l\b)|\bweekly", _FLAGS)
_BY_WEIGHT = re.compile(r" ?(?:/|per) ?(?:kg|kilo)", _FLAGS)
_NAMED_AFTER = re.compile(r"(?:/kg)? (?:(?:per|a) day |daily )?of [\w -]{1,30}", _FLAGS)
_SEPARATOR = re.compile(r"[,;]|\b(?:and|but|or|while|with|whereas)\b|\(", _FLAGS)
_NOT_ASSERTED = re.compile(
    r"\?|\bmyth|\bclaim|\bwas\b|\bwere\b|\bif\b|\bis not\b|\bisn['’]t|\d ?%|percent|\btimes the", _FLAGS
)
_NAME = r"(?P<name>(?:[\w'’-]+ ){0,3}?[\w'’-]+)"
_IS = r"(?:is|are|ranges?|varies|should|can|may|lasts?|falls?|usually|typically|generally)\b"
_INCUBATION = (
    re.compile(
        rf"incubation (?:period|time) (?:of|for) (?:the |an? )?(?!\d){_NAME}(?: \(.*?\))?(?: {_IS}| in )", _FLAGS
    ),
    re.compile(rf"^(?:the )?{_NAME} (?:has an? (?:\w+ )?|)incubation (?:period|time)", _FLAGS),
)
_NORMAL = (
    re.compile(rf"\bnormal (?:range|levels?|values?) (?:of|for) (?:the |an? )?{_NAME} (?:{_IS}|(?:in|for) )", _FLAGS),
    re.compile(rf"\bnormal (?:adult )?{_NAME}(?: (?:range|levels?|values?|readings?))? (?:{_IS}|(?:in|for) )", _FLAGS),
)
_TYPICAL = re.compile(r"\b(average|mean|median|maximum|minimum)\b", _FLAGS)
_OPEN_ENDED = re.compile(r"(?:than|below|under|above|over|up to|as \w+ as|at least|within|[<>≤≥]) ?$", _FLAGS)
_OPEN_AFTER = re.compile(r" (?:or|and) (?:less|lower|below|more|higher|above|longer)", _FLAGS)
_FOR_A_PURPOSE = re.compile(r"\b(?:after|before|during|from)\b", _FLAGS)


@dataclass(frozen=True, slots=True)
class Quantity:
    thing: str
    what: str
    """Such as `maximum daily dose`."""
    population: tuple[str, ...]
    amount: Amount
    evidence: str

    @property
    def cues(self) -> tuple[str, ...]:
        """Words of which a page that states such a quantity has at least one."""
        if "incubation" in self.what:
            return ("incubation",)
        return (
            ("normal",)
            if "normal" in self.what
            else ("maximum", "max", "exceed", "limit", "recommended", "rda", "dose", "mg", "take")
        )

    def claim(self) -> Claim:
        attribute = f"{self.what} ({', '.join(self.population)})" if self.population else self.what
        return Claim("quantity", self.thing, attribute, str(self.amount), self.evidence)


@dataclass(frozen=True, slots=True)
class _Part:
    """An amount, and the words of its sentence that belong to it."""

    amount: Amount
    before: str
    after: str

    @property
    def words(self) -> str:
        return f"{self.before} … {self.after}"


def quantities(reading: Reading) -> Iterator[Quantity]:
    for number in islice(reading.holding(CUE_WORDS), MOST_SENTENCES):
        if _FIGURE.search(text := reading.text(number)):
            context = " ".join([reading.title, *map(reading.text, range(number - 2, number))])
            yield from stated_quantities(" ".join(text.split()), reading.title, context)


def stated_quantities(text: str, title: str = "", context: str = "") -> Iterator[Quantity]:
    """What one sentence states. `title` may name the thing, and `context` may show that it is not about adults."""
    if _NOT_ASSERTED.search(text):
        return
    if "incubation" in text.lower():
        parts = _parts(text, lambda measure: measure == "time")[:1]
        named = [(_incubation(part, text, title), part) for part in parts]
    elif "normal " in text.lower():
        parts = _parts(text, lambda measure: measure not in ("time", "mass", "IU"))
        named = [(_normal_range(part, parts[0]), part) for part in parts]
    else:
        parts = _parts(text, lambda measure: measure in ("mass", "IU"))
        named = [(_dose(part, parts[0], text, title), part) for part in parts]
    for name, part in named:
        # A later amount is for whoever the sentence began with, unless it names someone else.
        population = population_in(part.words) or population_in(parts[0].before)
        is_unclear = not population and (population_in(text) or may_not_be_adults(context))
        if name and not is_unclear and part.amount.low <= part.amount.high:
            yield Quantity(*name, tuple(population), part.amount, text)


def _parts(text: str, is_wanted: Callable[[str], bool]) -> list[_Part]:
    # An amount in brackets repeats the one before it in another unit.
    text = re.sub(r" ?\((?:or |about )?\d[\d,. -]{0,12}[^\d()]{1,14}\)| \([a-zA-Z/ ]{1,6}\)", "", text)
    found = [(match, amount) for match in AMOUNT.finditer(text) if is_wanted((amount := Amount.read(match)).measure)]
    cuts = [0]
    for (one, _), (other, _) in pairwise(found):
        separators = list(_SEPARATOR.finditer(text, one.end(), other.start()))
        strong = [separator for separator in separators if separator[0] in ",;"]
        cuts.append((strong or separators)[-1].start() if separators else other.start())
    return [
        _Part(amount, text[start : match.start()], text[match.end() : end])
        for (match, amount), (start, end) in zip(found, pairwise([*cuts, len(text)]), strict=False)
    ]


def _dose(part: _Part, first: _Part, text: str, title: str) -> tuple[str, str] | None:
    # "... is 400 mg for men and 310 mg for women" names the quantity once.
    carried = (
        part is not first and len(part.before.split()) <= 6 and not re.search(r"\b(?:dose|take|up to)", part.before)
    )
    lead = f"{first.before} {part.before}" if carried else part.before
    period = _period(part.after[:50]) or _period(part.before) or _period(lead)
    if _OTHER_PERIOD.search(part.after[:30]) or _FOR_A_PURPOSE.search(part.words):
        return None
    if _UPPER_LIMIT.search(lead):
        what = "upper daily intake" if period != "single" else None
    elif _MAXIMUM.search(lead) or _MAXIMUM.search(part.after[:30].partition("(")[0]):
        what = period and f"maximum {period} dose"
    else:
        what = "recommended daily intake" if _INTAKE.search(lead) and period == "daily" else None
    if not what or not (thing := _substance(part, first, text, title)):
        return None
    return thing, f"{what} per kg" if _BY_WEIGHT.match(part.after) else what


def _substance(part: _Part, first: _Part, text: str, title: str) -> str | None:
    named_after = _NAMED_AFTER.match(part.after)
    for words in (named_after[0] if named_after else "", part.before, first.before):
        if name := _only("T", words) or _unlisted_drug(words):
            return name
    return _only_in_title("T", text, title)


def _period(words: str) -> str | None:
    """The one that comes first, since "every 6 hours, up to 4 times a day" is about single doses."""
    single, daily = _EACH_DOSE.search(words), _EACH_DAY.search(words)
    if single and (not daily or single.start() < daily.start()):
        return "single"
    return "daily" if daily else None


def _incubation(part: _Part, text: str, title: str) -> tuple[str, str] | None:
    if "incubation" not in part.before.lower() or _is_open_ended(part):
        return None
    thing = _name_in(_INCUBATION, text) or _only("C", part.before) or _only_in_title("C", text, title)
    typical = _TYPICAL.search(part.before)
    if not thing:
        return None
    return thing, f"{typical[1].lower()} incubation period" if typical else "incubation period"


def _normal_range(part: _Part, first: _Part) -> tuple[str, str] | None:
    is_carried = part is first or (len(part.before.split()) <= 6 and population_in(part.words))
    thing = _name_in(_NORMAL, first.before)
    if not thing or not is_carried or _is_open_ended(part) or _FOR_A_PURPOSE.search(part.words.replace("from …", "")):
        return None
    return thing, "normal range" if part.amount.low < part.amount.high else "normal value"


def _is_open_ended(part: _Part) -> bool:
    return bool(_OPEN_ENDED.search(part.before[-20:]) or _OPEN_AFTER.match(part.after))


def _name_in(patterns: tuple[re.Pattern[str], ...], text: str) -> str | None:
    """A name, and not words such as "this disease" or "the range"."""
    for found in filter(None, (pattern.search(text) for pattern in patterns)):
        name = re.sub(r"(?i) (?:virus|infection|levels?|range)$", "", found["name"])
        tags = read_sentence(name).tags
        if re.fullmatch(r"g?[wvnTC9]*(?:[wnTC]9?|[wC]g)", tags) and not is_vague(name) and not population_in(name):
            return name
    return None


def _only(tag: str, text: str) -> str | None:
    """The one treatment or condition that the text names."""
    sentence = read_sentence(text)
    if f"n{tag}" in sentence.tags:  # It is part of a longer name.
        return None
    names = [name for at in sentence.places(tag) if not is_vague(name := sentence.written(at))]
    is_one = names and (
        all(are_alike(name, names[0]) for name in names) or (f"{tag}({tag})" in sentence.tags and len(names) == 2)
    )
    return names[0] if is_one else None


def _unlisted_drug(text: str) -> str | None:
    sentence = read_sentence(text)
    rare = [at for at in sentence.places("n") if sentence.phrases[at - 1] in ("of", "for") and at]
    return sentence.written(rare[0]) if len(rare) == 1 and "T" not in sentence.tags else None


def _only_in_title(tag: str, text: str, title: str) -> str | None:
    tags = read_sentence(text).tags
    return None if tag in tags or "pn" in tags or "fn" in tags else _only(tag, title)
