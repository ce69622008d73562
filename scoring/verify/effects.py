"""Statements that one thing helps or causes another. The patterns read the tags of `lexicon.TAGS`."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.claims.prose.sentences import Sentence, tag_phrases
from veracity.scoring.verify.terms import Term

MOST_OUTCOMES = 4
MOST_WORDS = 6
"""In one name."""


class Relation(StrEnum):
    HELPS = "helps"
    TREATS = "treats"
    PREVENTS = "prevents"
    CURES = "cures"
    CAUSES = "causes"
    WORSENS = "worsens"

    @property
    def is_harm(self) -> bool:
        return self in (Relation.CAUSES, Relation.WORSENS)


@dataclass(frozen=True, slots=True)
class Effect:
    agent: Term
    relation: Relation
    outcome: Term
    settings: tuple[Term, ...] = ()
    """Words that narrow either, such as "in children". A page must have them to count."""

    def __str__(self) -> str:
        setting = "".join(f" ({setting.names[0]})" for setting in self.settings)
        return f"{self.agent.names[0]} as {_ROLES[self.relation]} {self.outcome.names[0]}{setting}"


_ROLES = {
    Relation.HELPS: "a help for",
    Relation.TREATS: "a treatment for",
    Relation.PREVENTS: "a way to prevent",
    Relation.CURES: "a cure for",
    Relation.CAUSES: "a cause of",
    Relation.WORSENS: "a way to raise or worsen",
}


NAMING = "wvnTCMGhkq9"
_NAME = f"[{NAMING}]"
_CUE = "[VAXW]"
_FORMS = [
    re.compile(form)
    for form in (
        r"x?N?[ge][xNg]*V+(?P<outcome>[^y]+)y(?P<agent>.+)",  # Can I ease ... with ...
        r"x?N?(?:[ge][xNg]*)?u(?P<agent>[^pfV]+)(?:pV|[pf]|i)(?P<outcome>.+)",  # Should I take ... for ...
        rf"(?P<outcome>[^VAXW]*{_NAME})[xNg]*(?:[VX]y|c)(?P<agent>.+)",  # ... is cured by ...
        r"x?[dgO]*[A][fp](?P<outcome>[^x]+)xN?(?P<agent>.+)",  # A remedy for ... is ...
        rf"(?P<agent>[^VXW]*?{_NAME}[^VXW]*?)(?:[VXW]|(?<=[xdgOwvN])A|A(?=[fp])|Op)(?P<outcome>.*{_NAME}.*)",
        rf"(?P<agent>x?[gu]?{_NAME}+)[dfp]+(?P<outcome>{_NAME}+)[xNgd]*(?:[VA]|O)[gw]?",  # Does ... for ... work
    )
]
_MAKES_WORSE = re.compile(r"(?i)\bmakes? (.+) (worse|better)$")
_NOT_PLAIN = re.compile(
    r"(?i)\b(?:than|versus|vs|as \w+ as|safe(?:ly|r)?|but|because|unless|only"
    r"|side effects?|interacts?|instead|without|percent)\b|\d ?%"
)
_UNSAFE = re.compile("[DUbQR]|[&,].*N")
_DENIALS = ("ineffective", "useless", "worthless", "ineffectual")
_RELATIONS = {
    Relation.CURES: r"\bcur(?:e|es|ed|ing)\b(?! for)|\b(?:a|the) cure\b|\breverse|\beradicat"
    r"|\balways\b|\binstantly|\bpermanently|\bcompletely",
    Relation.PREVENTS: r"\bprevent|\bprotect|\bward|\bstave|\brisk of|\bchances? of",
    Relation.TREATS: r"\btreat|\breliev|\bheal(?!th)|\beases?\b|\bremedy|\bcure",
}
_CAUSE = re.compile(r"(?i)\bcaus|\bleads? to|\bresults? in|\binduc|\brisk of|\bcontribut")
# These add nothing to the name beside them.
_LIGHT = frozenset(
    "supplement supplements supplementation pill pills tablet tablets capsule capsules extract cream creams length "
    "problem problems issues attacks catching doing".split()
)
_WITHHOLDING = ("less", "low", "without")
_POPULATIONS = ("children", "child", "kids", "infants", "babies", "women", "men", "adults")


def read_effects(text: str) -> tuple[tuple[Effect, ...], bool]:
    """The effects that the text states, and whether it denies them."""
    if _NOT_PLAIN.search(text):
        return (), False
    text = _MAKES_WORSE.sub(lambda found: f"{'worsens' if found[2].lower() == 'worse' else 'helps'} {found[1]}", text)
    sentence = _tagged(text)
    negations = sentence.tags.count("N") + sum(phrase in _DENIALS for phrase in sentence.phrases)
    found = next(filter(None, (form.fullmatch(sentence.tags) for form in _FORMS)), None)
    relation = _relation(sentence)
    if found is None or relation is None or negations > 1 or _UNSAFE.search(sentence.tags):
        return (), False
    agent, agent_setting = _term(sentence, *found.span("agent"))
    start, end = found.span("outcome")
    cuts = [start - 1, *(at for at in range(start, end) if sentence.tags[at] in "&,"), end]
    outcomes = [_term(sentence, after + 1, before) for after, before in pairwise(cuts)]
    if agent is None or len(outcomes) > MOST_OUTCOMES:
        return (), False
    # A disease is no remedy, and the pages that name both would be read the wrong way round.
    if not relation.is_harm and tag_phrases(agent.names[0]).tags.endswith("C"):
        return (), False
    effects = (Effect(agent, relation, outcome, agent_setting + setting) for outcome, setting in outcomes if outcome)
    return tuple(effects), negations == 1


def _tagged(text: str) -> Sentence:
    """As any sentence, with the corrections that a short statement needs."""
    sentence = tag_phrases(text)
    tags = [_statement_tag(sentence, at) for at in range(len(sentence.tags))]
    if raised := re.search("X(?=d?G)", sentence.tags):
        tags[raised.start()] = "V"
    # In "cutting salt lowers ...", the first verb is part of the subject.
    first = re.match(rf"x?[VZ](?={_NAME}.*{_CUE})", sentence.tags)
    if first and sentence.phrases[first.end() - 1].endswith("ing"):
        tags[first.end() - 1] = "w"
    return replace(sentence, tags="".join(tags))


def _statement_tag(sentence: Sentence, at: int) -> str:
    tag, phrase = sentence.tags[at], sentence.phrases[at]
    if phrase in _DENIALS:
        return "A"  # A benefit, which is counted as negated.
    if tag == "A" and phrase.endswith(" for"):
        return "V"
    if phrase == "caused by" and not re.search(_CUE, sentence.tags):
        return "c"
    if tag == "y" and at and sentence.tags[at - 1] == "V" and not sentence.phrases[at - 1].endswith("ed"):
        return "p"  # "Helps with" is no passive.
    return tag


def _relation(sentence: Sentence) -> Relation | None:
    harms = re.search("[XWc]", sentence.tags)
    # Neither can be trusted to be the main verb.
    if harms and re.search("V", sentence.tags):
        return None
    if harms:
        return Relation.CAUSES if _CAUSE.search(sentence.text) else Relation.WORSENS
    lowered = sentence.text.lower()
    return next((relation for relation, words in _RELATIONS.items() if re.search(words, lowered)), Relation.HELPS)


def _term(sentence: Sentence, start: int, end: int) -> tuple[Term | None, tuple[Term, ...]]:
    """The thing that these phrases name, and the words after it that narrow it."""
    groups: list[list[int]] = [[]]
    others: list[list[int]] = []
    current = groups[0]
    for at in range(start, end):
        tag, phrase = sentence.tags[at], sentence.phrases[at]
        if tag == "(" or phrase in ("or", "/"):
            others.append(current := [])
        elif tag == ")":
            current = groups[-1]
        elif tag in "pfyri":
            groups.append(current := [])
        elif tag in NAMING or phrase in _WITHHOLDING or (phrase in _POPULATIONS and len(groups) > 1):
            current.append(at)
    named = [name for group in groups if (name := _name(sentence, group))]
    # "The pain of arthritis" is about arthritis, and "covering it with tape" about tape.
    if len(named) > 1 and named[1] not in _POPULATIONS and (named[0] in lexicon().symptoms or _is_action(named[0])):
        named = named[1:]
    # "A deficiency of iron" is iron deficiency.
    if len(named) > 1 and lexicon().tags.get(named[0]) in ("h", "k") and named[1] not in _POPULATIONS:
        named[:2] = [f"{named[1]} {named[0]}"]
    if not named or len(named[0].split()) > MOST_WORDS:
        return None, ()
    names = (named[0], *filter(None, (_name(sentence, group) for group in others)))
    return Term(names), tuple(Term((name,)) for name in named[1:])


def _name(sentence: Sentence, group: list[int]) -> str:
    kept = [at for at in group if sentence.phrases[at] not in _LIGHT]
    # "Migraine headaches" are migraines, and a "light therapy lamp" is light therapy.
    if len(kept) > 1:
        pair = sentence.tags[kept[-2]] + sentence.tags[kept[-1]]
        if (pair == "CC" and sentence.phrases[kept[-1]] in lexicon().symptoms) or (pair == "hh" and len(kept) > 2):
            kept.pop()
    return " ".join(sentence.phrases[at] for at in kept)


def _is_action(name: str) -> bool:
    return name.endswith("ing") and lexicon().tags.get(name) in ("w", "v")
