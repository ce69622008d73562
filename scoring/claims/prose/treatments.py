"""Claims that a treatment helps a condition, or does not.

Rules pair each treatment with the conditions that it may concern, and read the stance. A logistic model then keeps
the pairs whose wording looks like a claim.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

from corpus.records import Claim
from scoring.claims.names import name_key
from scoring.claims.prose.lexicon import DATA
from scoring.claims.prose.reading import Reading
from scoring.claims.prose.sentences import Sentence
from scoring.claims.prose.stance import Stance, clause_around, stance_of

WEIGHTS_FILE = DATA / "weights.json"
MOST_SENTENCES = 60
MOST_NAMES = 8
"""Of each kind in one sentence."""
LONGEST_GAP = 18
LOOK_BACK = 3
"""Sentences in which to look for a treatment or condition that goes without saying."""

_LIST_AFTER = re.compile(r"^(?:[,&l()]+[dg]{0,2}w?T)+\)?")
_LIST_BEFORE = re.compile(r"(?:C[,&l]+[dg]{0,2}w?)+$")
_UNKNOWN_SUBJECT = re.compile(r"(?:^|(?<=[r,bu]))(w{1,2})(?=x[gx]{0,3}(?:N|V|d?g?[AV]|upV)|g?V)")
_PRONOUN = re.compile(r"(?:^|(?<=[r,b&]))e(?=g?[xVN])")
_BACKWARD = re.compile(r"[VA]y|y[^pf]{0,3}$|[xl:][dg]{0,2}(?:[Tw][,&]+)*$|u[^f]{0,4}$|^,")


@dataclass(frozen=True, slots=True)
class Candidate:
    treatment: str
    condition: str
    stance: Stance
    evidence: str
    features: tuple[str, ...]


def treatment_claims(reading: Reading) -> list[Claim]:
    return choose(candidates(reading), _weights())


def choose(found: Iterable[Candidate], weights: Mapping[str, float]) -> list[Claim]:
    """The likely candidates, with one stance for each treatment and condition."""
    scored = [(sum(weights.get(name, 0.0) for name in one.features), one) for one in found]
    kept: list[tuple[set[str], set[str]]] = []
    claims = []
    # A page that denies something usually states it first, so its denial stands.
    for score, one in sorted(scored, key=lambda pair: (pair[1].stance is not Stance.NO, -pair[0])):
        if score > 0:
            treatment, condition = set(name_key(one.treatment).split()), set(name_key(one.condition).split())
            if not any(_nested(treatment, t) and _nested(condition, c) for t, c in kept):
                kept.append((treatment, condition))
                claims.append(Claim("treatment", one.treatment, one.condition, one.stance.value, one.evidence))
    return claims


def candidates(reading: Reading) -> Iterator[Candidate]:
    numbers = list(islice((n for n, roles in enumerate(reading.roles) if _is_promising(roles)), MOST_SENTENCES))
    counts = Counter(reading.tokens.words) if numbers else Counter[bytes]()
    for number in numbers:
        sentence = reading.sentence(number)
        for at, treatment, source in islice(_treatments(reading, number), MOST_NAMES):
            if (stance := _stance(reading, number, at)) is None:
                continue
            shared = ("bias", stance.value, source, f"treatment count {_count(counts, treatment)}")
            for condition, link in islice(_conditions(reading, number, at, stance), MOST_NAMES):
                features = (*shared, f"condition count {_count(counts, condition)}", *link)
                yield Candidate(treatment, condition, stance, " ".join(sentence.text.split()), features)


def _is_promising(roles: str) -> bool:
    if "T" in roles:
        return "C" in roles or "N" in roles
    return "C" in roles and "V" in roles


def _treatments(reading: Reading, number: int) -> Iterator[tuple[int, str, str]]:
    """The position and name of each, and how it was recognised."""
    sentence = reading.sentence(number)
    tags = sentence.tags
    for at in _places(tags, "T"):
        yield at, sentence.written(at), "named"
    for found in _UNKNOWN_SUBJECT.finditer(tags):
        yield found.end() - 1, sentence.written(found.start(), found.end() - 1), "unknown"
    if found_pronoun := _PRONOUN.search(tags):
        at = found_pronoun.start()
        if "T" in tags[:at]:
            yield at, sentence.written(tags.index("T")), "pronoun"
        elif name := _earlier(reading, number, "T"):
            yield at, name, "pronoun"


def _stance(reading: Reading, number: int, at: int) -> Stance | None:
    stance = stance_of(reading.sentence(number), at)
    if stance is not Stance.NO and number + 1 < len(reading) and is_rebuttal(reading, number + 1):
        return Stance.NO
    return stance


_REBUTTAL = re.compile(r"N[^,XTCN]{0,3}E[^TC]{0,5}[erd][^TC]{0,4}$|^[b,g]{0,2}e[wR]?[xg]{0,2}(?:d?g?D|Nx?[EV]$)")


def is_rebuttal(reading: Reading, number: int) -> bool:
    """The sentence denies the one before: "There is no evidence for this claim."."""
    return "N" in reading.roles[number] and _REBUTTAL.search(reading.sentence(number).tags) is not None


def _conditions(reading: Reading, number: int, at: int, stance: Stance) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each condition that the treatment may concern, and the features of the words that link them."""
    sentence = reading.sentence(number)
    places = _places(sentence.tags, "C")
    for place in places:
        if link := _link(sentence, at, place):
            yield sentence.written(place), link
    if not places and stance is Stance.NO and (name := _earlier(reading, number, "C")):
        yield name, ("condition unsaid",)


def _link(sentence: Sentence, treatment: int, condition: int) -> tuple[str, ...]:
    tags = sentence.tags
    start, end = clause_around(tags, treatment)
    if treatment < condition:
        way, whole = "forward", tags[treatment + 1 : condition]
        gap = _LIST_BEFORE.sub("", _LIST_AFTER.sub("", whole))
        lead = tags[start:treatment]
    else:
        way, whole = "backward", tags[condition + 1 : treatment]
        gap, lead = whole, tags[max(0, condition - 4) : condition]
    if len(gap) > LONGEST_GAP:
        return ()
    cue = max(gap.rfind(tag) for tag in "VAf")
    features = [way, f"{way} gap {min(len(gap) // 3, 4)}", *(f"{way} over {tag}" for tag in set(gap))]
    features.append(f"{way} ends {gap[-1:]}")
    features.append(f"{way} starts {gap[:1]}")
    features.append(f"{way} after {lead[-1:]}")
    features.append(f"then {tags[condition + 1 : condition + 2]}")
    if cue >= 0:
        features.append(f"{way} cue within {min(len(gap) - cue, 5)}")
        features += (f"past cue {tag}" for tag in set(gap[cue + 1 :]))
    elif "V" in lead or "A" in lead or "u" in lead:
        features.append(f"{way} cue before")
    if way == "backward" and _BACKWARD.search(gap):
        features.append("backward link")
    if not start <= condition < end:
        features.append("other clause")
    if len(whole) > len(gap):
        features.append("list")
    return tuple(features)


def _earlier(reading: Reading, number: int, tag: str) -> str | None:
    for before in range(number - 1, max(number - LOOK_BACK, 0) - 1, -1):
        if tag in reading.roles[before] and (at := (sentence := reading.sentence(before)).tags.find(tag)) >= 0:
            return sentence.written(at)
    return None


def _places(tags: str, wanted: str) -> list[int]:
    return [at for at, tag in enumerate(tags) if tag == wanted]


def _count(counts: Counter[bytes], name: str) -> int:
    return min(counts[name.lower().split()[0].encode()], 3)


def _nested(one: set[str], other: set[str]) -> bool:
    return one <= other or other <= one


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights
