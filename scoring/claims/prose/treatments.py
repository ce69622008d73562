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
from heapq import nlargest
from itertools import islice

from veracity.corpus.records import Claim
from veracity.scoring.claims.prose.lexicon import lexicon, written_lexicon
from veracity.scoring.claims.prose.links import link_features
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.sentences import Sentence
from veracity.scoring.claims.prose.stance import Stance, denies_a_link, denies_only_a_cure, is_rebuttal, stance_of
from veracity.scoring.claims.prose.topics import Topics, are_alike, is_vague, name_words
from veracity.scoring.claims.word_lists import DATA

WEIGHTS_FILE = DATA / "weights.json"
MOST_SENTENCES = 12
"""The most promising are read, which bounds a page's cost."""
MOST_NAMES = 8
"""Of each kind in one sentence."""
MOST_CLAIMS = 100
NEARBY = 4
"""Sentences in which to look for a treatment or condition that goes without saying."""

_STANCES = tuple(Stance)
_UNKNOWN = re.compile(
    r"(?:^|(?<=[r,bud]))(?P<subject>[wn]{1,2})(?=g?x[gx]{0,3}(?:N|V|d?[gw]?[AV]|u[pf]|Ep)|g?V)"
    r"|(?:(?<=[VuA]y)|(?<=Ap)|(?<=u))(?P<means>[wn]{1,2})(?![wnTC])"
    r"|(?:(?<=T[,&])|(?<=T,&))(?P<listed>[wn]{1,2})(?![wnTC])"
    r"|(?<![wnTC])(?P<listing>[wn]{1,2})(?=[,&]T|,[wn]&T)"
)
_POSSESSIVE = re.compile("['’]s$")
_PRONOUN = re.compile(r"(?:^|(?<=[r,b&Eg]))e(?=g?[xVN])")


@dataclass(frozen=True, slots=True)
class Candidate:
    treatment: str
    condition: str
    stance: Stance
    evidence: str
    features: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Mention:
    """A treatment on which a sentence takes a stance."""

    number: int
    at: int
    name: str
    source: str
    stance: Stance
    rebutted: bool


def treatment_claims(reading: Reading) -> list[Claim]:
    return choose(candidates(reading), _weights())


def choose(found: Iterable[Candidate], weights: Mapping[str, float]) -> list[Claim]:
    """The likely candidates, with one stance for each treatment and condition."""
    likely = [(score, one) for one in found if (score := sum(weights.get(name, 0.0) for name in one.features)) > 0]
    # A page that denies something usually states it first, so its denial stands.
    likely.sort(key=lambda pair: (pair[1].stance is not Stance.NO, -pair[0]))
    claims: list[Claim] = []
    for _, one in likely[:MOST_CLAIMS]:
        if not any(are_alike(one.condition, c.attribute) and are_alike(one.treatment, c.object) for c in claims):
            evidence = " ".join(one.evidence.split())
            claims.append(Claim("treatment", one.treatment, one.condition, one.stance.value, evidence))
    return claims


def candidates(reading: Reading) -> Iterator[Candidate]:
    promise = {number: rank for number, roles in enumerate(reading.roles) if (rank := _promise(roles))}
    numbers = sorted(nlargest(MOST_SENTENCES, promise, key=promise.__getitem__))
    if not numbers:
        return
    opening = (n for n, roles in enumerate(reading.roles[:2]) if "C" in roles)
    topics = Topics(reading, sorted({*numbers, *opening}))
    mentions = [mention for number in numbers for mention in _mentions(reading, number, topics)]
    stances = Counter((name_words(mention.name), mention.stance) for mention in mentions)
    links = [(mention, *link) for mention in mentions for link in _conditions(reading, mention, topics)]
    repeats = Counter((name_words(mention.name), name_words(name), mention.stance) for mention, name, _ in links)
    for mention, name, link in links:
        sentence, stance, treatment = reading.sentence(mention.number), mention.stance, name_words(mention.name)
        features = (
            "bias",
            stance.value,
            mention.source,
            f"repeats {min(repeats[treatment, name_words(name), stance], 3)}",
            *(f"{stance} with {min(stances[treatment, other], 2)} {other}" for other in _STANCES),
            *topics.features("T", mention.name),
            *topics.features("C", name),
            *_setting(sentence, mention.at),
            *link,
        )
        evidence = f"{sentence.text} {reading.text(mention.number + 1)}" if mention.rebutted else sentence.text
        yield Candidate(mention.name, name, stance, evidence, features)


def _promise(roles: str) -> int:
    """How much a sentence is worth reading, by its words' roles. Zero if not at all."""
    denies = "D" in roles or ("N" in roles and ("V" in roles or "O" in roles))
    if "T" in roles and "C" in roles:
        return 3 + ("V" in roles) + denies if denies or "V" in roles or "O" in roles else 0
    if "T" in roles:
        return 2 * denies
    return "C" in roles and "V" in roles and ("e" in roles or "n" in roles)


def _mentions(reading: Reading, number: int, topics: Topics) -> Iterator[_Mention]:
    sentence = reading.sentence(number)
    for at, name, source in islice(_treatments(reading, number, topics), MOST_NAMES):
        if is_vague(name) or (stance := stance_of(sentence, at)) is None:
            continue
        if stance is Stance.NO and (denies_a_link(sentence) or (denies_only_a_cure(sentence) and "b" in sentence.tags)):
            continue
        rebutted = (
            stance is not Stance.NO and reading.has("N", number + 1) and is_rebuttal(reading.sentence(number + 1))
        )
        yield _Mention(number, at, name, source, Stance.NO if rebutted else stance, rebutted)


def _treatments(reading: Reading, number: int, topics: Topics) -> Iterator[tuple[int, str, str]]:
    """The position and name of each, and how it was recognised."""
    sentence = reading.sentence(number)
    tags = sentence.tags
    for at in sentence.places("T"):
        if not sentence.is_hyphenated(at) or tags[at + 1] in "n9ghTV":
            yield at, _POSSESSIVE.sub("", sentence.written(at)), "named"
    for found in _UNKNOWN.finditer(tags):
        name = sentence.written(found.start(), found.end() - 1)
        # One ordinary word is only taken for a name if the page comes back to it.
        if topics.count(name) > 1 or found[0] != "w":
            yield found.end() - 1, name, f"{'rare' if 'n' in found[0] else 'ordinary'} {found.lastgroup}"
    if pronoun := _PRONOUN.search(tags):
        at = pronoun.start()
        if "T" in tags[:at]:
            yield at, sentence.written(tags.index("T")), "pronoun"
        elif antecedent := _antecedent(reading, number, topics):
            yield at, antecedent, "pronoun"


def _antecedent(reading: Reading, number: int, topics: Topics) -> str | None:
    for before in (number - 1, number - 2):
        if reading.has("T", before):
            sentence = reading.sentence(before)
            if names := [sentence.written(at) for at in sentence.places("T")]:
                return next((name for name in names if are_alike(name, topics.main["T"])), names[0])
    return None


def _setting(sentence: Sentence, at: int) -> tuple[str, ...]:
    tags = sentence.tags
    return (
        f"T after {tags[at - 1 : at]}",
        f"T before {tags[at + 1 : at + 2]}",
        f"T listed {sentence.phrases[at].split()[0] in written_lexicon()}",
        f"T first {'T' not in tags[:at]}",
        f"T rivals {min(tags.count('T'), 4)}",
        f"C rivals {min(tags.count('C'), 4)}",
        f"length {min(len(tags) // 12, 3)}",
        f"stop {sentence.text.endswith('.')}",
    )


def _conditions(reading: Reading, mention: _Mention, topics: Topics) -> Iterator[tuple[str, list[str]]]:
    """Each condition that the treatment may concern, and the features of the words that link them."""
    sentence = reading.sentence(mention.number)
    places = sentence.places("C")[:MOST_NAMES]
    for place in places:
        if (link := link_features(sentence, mention.at, place)) and not is_vague(name := sentence.written(place)):
            yield name, link
    main = topics.main["C"]
    if (
        not main
        or mention.source not in ("named", "pronoun")
        or any(sentence.phrases[place] not in lexicon().symptoms for place in places)
    ):
        return
    if mention.stance is Stance.HELPS and not (places and are_alike(mention.name, topics.main["T"])):
        return
    around = [reading.title, *map(reading.text, range(mention.number - NEARBY, mention.number + NEARBY + 1))]
    if main.lower() in " ".join(around).lower():
        yield main, ["condition unsaid", f"{mention.stance} unsaid", f"unsaid with symptoms {bool(places)}"]


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights
