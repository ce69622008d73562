"""What one page says of an effect, and the sentence that says it best."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from veracity.scoring.claims.prose.lexicon import WORD, lexicon
from veracity.scoring.claims.prose.links import link_features
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.sentences import Sentence
from veracity.scoring.claims.prose.stance import Stance, clause_around, denies_only_a_cure, is_rebuttal, stance_of
from veracity.scoring.text.tokens import fold
from veracity.scoring.verify.effects import Effect, Relation
from veracity.scoring.verify.terms import Term, stems_of

NEARBY = 3
"""Sentences on either side of a mention that make its passage."""
MOST_MENTIONS = 30

_CURES = re.compile(r"(?i)\bcur(?:e|ing|ative)|\brevers|\beradicat|\beliminat|\bget rid")
_PREVENTS = re.compile(
    r"(?i)prevent|protect|prophyla|\brisk|\bincidence|\blikel|\bward off|\bstave off|\bchance|\bfewer"
)
_TREATS = re.compile(r"(?i)treat|relie|improv|\beas[ei]|\bheal(?!th)|\bcur|remed|symptom|manag|duration|severity")
_NOT_PREVENTING = re.compile(r"(?i)(?:not|n['’]t) (?:\w+ )?prevent(?!,? (?:or|nor|treat))")
_CAUSES = re.compile(r"caus|leads? to|led to|result|induc|contribut|due to")
_ASSOCIATION = re.compile(r"(?i)\b(?:link|associat|connection|relationship)")
# Between a cause and its effect there may be little but the verb.
_ACTIVE = re.compile(
    r"(?:[,&]{1,2}[Tw]){0,3}r?[xgNEpv]{0,4}(?:d[gwvO]{0,2})?V{1,2}[dgpfw]{0,4}(?:[Cw]{1,2}[,&]{1,2}){0,4}"
)
_PASSIVE = re.compile(r"r?[xgN]{0,3}Vy[dg]{0,2}(?:[CTw]{1,2}[,&]{1,2}){0,3}")
_PRONOUN = re.compile(r"(?:^|(?<=[r,b&Ei]))e(?!g?E)")


@dataclass(frozen=True, slots=True)
class Remark:
    stance: Stance
    """`HELPS` stands for any effect that is affirmed."""
    quote: str
    explicit: bool
    """The sentence names both things."""


def page_remark(effect: Effect, reading: Reading) -> Remark | None:
    """The page's stance as a whole. One that denies something usually states it first, so a denial counts double."""
    found = list(_remarks(effect, reading))
    counts = Counter(remark.stance for remark in found)
    if 2 * counts[Stance.NO] >= max(counts[Stance.HELPS], 1):
        stance = Stance.NO
    elif counts[Stance.NO] or 2 * counts[Stance.UNCLEAR] >= max(counts[Stance.HELPS], 1):
        stance = Stance.UNCLEAR
    else:
        stance = Stance.HELPS
    fitting = [remark for remark in found if (remark.stance is Stance.HELPS) == (stance is Stance.HELPS)]
    best = max(fitting, key=lambda remark: (remark.stance is stance, *_quote_rank(remark)), default=None)
    if best is None or (stance is Stance.HELPS and not best.explicit):
        return None
    return Remark(stance, " ".join(best.quote.split()), best.explicit)


def _quote_rank(remark: Remark) -> tuple[bool, bool, int]:
    """Whole sentences of middling length that stand alone are the best quotes."""
    return remark.explicit, remark.quote.endswith("."), -abs(len(remark.quote) - 130)


def _remarks(effect: Effect, reading: Reading) -> Iterator[Remark]:
    for number in _sentences_on(effect.agent, reading):
        sentence = reading.sentence(number)
        agents = effect.agent.places(sentence)
        if not agents or not _is_on_topic(effect, reading, number):
            continue
        pronouns = [] if sentence.tags.count("T") > len(agents) else _pronouns(sentence, agents[0] + 1)
        following = reading.sentence(number + 1)
        remark = _remark(effect, sentence, agents, pronouns)
        if not effect.agent.places(following) and "T" not in following.tags:
            if remark and is_rebuttal(following):
                remark = Remark(Stance.NO, f"{sentence.text} {following.text}", remark.explicit)
            elif "T" not in _without(sentence.tags, agents) and (
                more := _remark(effect, following, [], _pronouns(following, 0)[:1])
            ):
                yield replace(more, quote=f"{sentence.text} {following.text}")
        if remark:
            yield remark


def mention(topic: Term, reading: Reading) -> str | None:
    texts = map(reading.text, _sentences_on(topic, reading))
    return next((" ".join(text.split()) for text in texts if topic.is_among(_stems_in(text))), None)


def _sentences_on(term: Term, reading: Reading) -> Iterator[int]:
    """The sentences with a word that begins like one of the term's."""
    stems = {stem for name in term.stems for stem in name if len(stem) > 1}
    beginnings = (fold(stem[: max(3, len(stem) - 2)]).strip() for stem in stems)
    return islice(reading.holding(filter(None, beginnings)), MOST_MENTIONS)


@lru_cache(maxsize=256)
def _stems_in(text: str) -> frozenset[str]:
    return frozenset().union(*map(stems_of, WORD.findall(text.lower())))


def _without(tags: str, places: list[int]) -> str:
    return "".join(tag for at, tag in enumerate(tags) if at not in places)


def _pronouns(sentence: Sentence, start: int) -> list[int]:
    return [found.start() for found in _PRONOUN.finditer(sentence.tags, start)]


def _is_on_topic(effect: Effect, reading: Reading, number: int) -> bool:
    passage = [reading.title, *map(reading.text, range(number - NEARBY, number + NEARBY + 1))]
    stems = frozenset().union(*map(_stems_in, passage))
    return effect.agent.is_among(stems) and effect.outcome.is_among(stems)


def _remark(effect: Effect, sentence: Sentence, agents: list[int], pronouns: list[int]) -> Remark | None:
    outcomes = [at for at in effect.outcome.places(sentence) if at not in agents]
    is_elsewhere = any(
        sentence.phrases[at] not in lexicon().symptoms for at in sentence.places("C") if at not in agents
    )
    if not outcomes and (is_elsewhere or effect.relation.is_harm):
        return None
    sentence = _focused(effect, sentence, agents, outcomes)
    found = []
    for at in (*agents, *pronouns):
        if (stance := _bearing(effect.relation, sentence, stance_of(sentence, at))) is None:
            continue
        explicit = any(_is_linked(effect.relation, sentence, at, outcome, stance) for outcome in outcomes)
        # What fails for hemiplegic migraine may still work for migraine.
        if stance is Stance.NO and outcomes and all(sentence.tags[place - 1 : place] == "n" for place in outcomes):
            stance = Stance.UNCLEAR
        if explicit or not (effect.relation.is_harm or _has_other_object(sentence, at, outcomes)):
            found.append(Remark(stance, sentence.text, explicit))
    order = (Stance.HELPS, Stance.UNCLEAR, Stance.NO)
    return max(found, key=lambda remark: (order.index(remark.stance), remark.explicit), default=None)


def _is_linked(relation: Relation, sentence: Sentence, agent: int, outcome: int, stance: Stance) -> bool:
    first, last = sorted((agent, outcome))
    if relation.is_harm:
        between = sentence.tags[first + 1 : last]
        if stance is not Stance.HELPS and _ASSOCIATION.search(sentence.text):
            return len(between) < 4 or bool(link_features(sentence, agent, outcome))
        return (_ACTIVE if agent < outcome else _PASSIVE).fullmatch(between) is not None
    has_cue = stance is not Stance.HELPS or re.search("[VAfuy]", sentence.tags[max(0, first - 4) : last + 2])
    return bool(has_cue and link_features(sentence, agent, outcome))


def _has_other_object(sentence: Sentence, agent: int, outcomes: list[int]) -> bool:
    """In "it did not improve insulin sensitivity", the verb is about something else."""
    _, end = clause_around(sentence.tags, agent)
    after = sentence.tags[agent:end]
    if any(agent < outcome < end for outcome in outcomes):
        return True
    return re.search(r"(?:V|[AO][pf])d?g?[wnqM]", after) is not None


def _focused(effect: Effect, sentence: Sentence, agents: list[int], outcomes: list[int]) -> Sentence:
    """Retagged, so that the rules for "T helps C" read this effect, whatever its things and its verb."""
    tags = list(sentence.tags)
    if effect.relation.is_harm:
        tags = [_harm_tag(effect.relation, sentence, at) for at in range(len(tags))]
    for places, tag in ((outcomes, "C"), (agents, "T")):
        for at in places:
            tags[at] = tag
    return replace(sentence, tags="".join(tags))


def _harm_tag(relation: Relation, sentence: Sentence, at: int) -> str:
    tag, phrase = sentence.tags[at], sentence.phrases[at]
    if phrase in ("caused by", "due to"):
        return "y"
    if tag in "XW":
        is_meant = relation is Relation.WORSENS or _CAUSES.match(phrase) or "risk" in sentence.phrases[at : at + 4]
        return "V" if is_meant else "g"
    if sentence.phrases[at + 1 : at + 2] in (["caused by"], ["due to"]):
        return "V" if tag in "xg" else tag
    return {"V": "X", "A": "g", "u": "g", "f": "p"}.get(tag, tag)


def _bearing(relation: Relation, sentence: Sentence, stance: Stance | None) -> Stance | None:
    """The stance on this very relation: relief is no cure, and to prevent is not to treat."""
    if relation is Relation.CURES:
        return Stance.UNCLEAR if stance is Stance.HELPS and not _CURES.search(sentence.text) else stance
    if stance is Stance.NO and denies_only_a_cure(sentence):
        return None
    prevents, treats = _PREVENTS.search(sentence.text), _TREATS.search(sentence.text)
    if relation is Relation.PREVENTS:
        return stance if prevents or (stance is not Stance.HELPS and not treats) else None
    is_only_prevention = prevents and (not treats or (stance is Stance.NO and _NOT_PREVENTING.search(sentence.text)))
    return None if relation is Relation.TREATS and is_only_prevention else stance
