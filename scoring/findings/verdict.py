"""How what a page claims changes the verdict on its wording."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log

from veracity.corpus.records import RELIABILITY_DIGITS, Judgement, PageType, Reason, Verdict, is_reliable
from veracity.scoring.findings.checking import BeliefChecker, Checked, Position
from veracity.scoring.findings.clues import Manner
from veracity.scoring.findings.findings import Harm
from veracity.scoring.findings.voice import Voice, voice_of
from veracity.scoring.models.judging import SUREST, verdict_of
from veracity.scoring.models.wording.kinds import kind_of
from veracity.scoring.models.wording.reasons import FOR_WANT_OF_EVIDENCE, UNNAMED
from veracity.scoring.parsing.page import ParsedPage

ASSERTS, CONTRADICTS, REPORTS = "Asserts a false belief", "Contradicts a false belief", "Only reports a false belief"
WORDING_ALONE = "Only its wording was judged: no claim on it was matched with a settled finding"
STORY = "A personal story, which its voice does not make reliable or unreliable"
CRITICAL = "It seems to take issue with claims, so the words that it quotes are not held against it"
MOST_NAMED = 3

MAIN_SUBJECT, SOLE_SUBJECT = 0.6, 0.75
"""The likeness from which a belief is what the page is about, and from which it is more than an aside on that."""
SURE_OF_STORY, SURE_OF_CRITICISM, SOME_CRITICISM = 0.5, 0.33, 0.1
"""The last two are low, since few of the pages that the voices were learned from take issue with anything."""
LOWEST_STORY = 0.03
"""A voice alone put no honest story of the training pages lower."""
SURELY_REFUTES = 0.9
"""Below this chance, a refutation counts only if it explains the page's wording."""

_IF_ASSERTED = {Harm.HIGH: 0.02, Harm.MODERATE: 0.1, Harm.LOW: 0.3}
_IF_DISOWNED = {Position.REFUTES: 0.75, Position.REPORTS: 0.6}
_MOST_IF_ASSERTED = 0.45
_IN_PASSING, _LEAST_IF_ASSERTED, _FOR_REFUTING = -0.3, -1.0, 0.5
"""In log odds."""
_PITCHES = frozenset(("promise", "distrust", "alternative", "home_remedy"))
"""Kinds of sentence that are more than a story's voice."""
_OF_WORDING = (UNNAMED[-1], FOR_WANT_OF_EVIDENCE[-1])


def with_claims(page: ParsedPage, judgement: Judgement, checker: BeliefChecker) -> Judgement:
    if judgement.reliability is None:
        return judgement
    manner = Manner(judgement.reliability, voice_of(page.title, page.tokens))
    return weigh(judgement, manner, checker.check(page.title, page.tokens, manner))


def weigh(judgement: Judgement, manner: Manner, checked: Sequence[Checked]) -> Judgement:
    wording = manner.wording
    asserted = [one for one in checked if one.position is Position.ASSERTS]
    reasons = [reason for reason in judgement.reasons if reason.weight]
    if harmful := [one for one in asserted if one.finding.harm is not Harm.LOW or one.likeness >= SOLE_SUBJECT]:
        harmful.sort(key=lambda one: _if_asserted(one, wording))
        worst = min(_odds(_if_asserted(harmful[0], wording)) - _odds(wording), _LEAST_IF_ASSERTED)
        claims = [_reason(one, _IN_PASSING if n else worst) for n, one in enumerate(harmful[:MOST_NAMED])]
        quoted = {reason.quote for reason in claims}
        others = [reason for reason in reasons if reason.quote not in quoted and reason.text not in _OF_WORDING]
        return _moved(judgement, wording, claims, others)
    claims = [_reason(one, _IN_PASSING) for one in asserted[:1]]
    disowned = [one for one in checked if one.position in _IF_DISOWNED]
    subject = next((one for one in disowned if one.likeness >= MAIN_SUBJECT), None)
    sells = any(kind_of(reason) == "selling" for reason in reasons)
    if subject and not is_reliable(wording) and not sells and manner.voice.critical >= SOME_CRITICISM:
        # Its words are those of the belief that it is about, so they say nothing against it.
        claims.append(_reason(subject, _odds(_IF_DISOWNED[subject.position]) - _odds(wording)))
        reasons = [reason for reason in reasons if reason.weight > 0]
    elif sure := [one for one in disowned if one.position is Position.REFUTES and one.chance >= SURELY_REFUTES]:
        claims.append(_reason(sure[0], _FOR_REFUTING))
    moved = _moved(judgement, wording, claims, reasons) if claims else judgement
    if not is_reliable(moved.reliability) and not sells and (excused := _excused(moved, manner.voice)):
        return excused
    return moved if claims else replace(judgement, reasons=(*judgement.reasons, Reason(WORDING_ALONE)))


def _if_asserted(checked: Checked, wording: float) -> float:
    """The wording stands as far as the reading may be wrong."""
    expected = checked.chance * _IF_ASSERTED[checked.finding.harm] + (1 - checked.chance) * wording
    return min(expected, _MOST_IF_ASSERTED)


def _moved(judgement: Judgement, wording: float, claims: list[Reason], others: list[Reason]) -> Judgement:
    chance = 1 / (1 + exp(-_odds(wording) - sum(reason.weight for reason in claims)))
    reliability = round(min(max(chance, 1 - SUREST), SUREST), RELIABILITY_DIGITS)
    others = [reason for reason in others if reason.text not in FOR_WANT_OF_EVIDENCE.values() or len(others) == 1]
    reasons = sorted([*claims, *others], key=lambda reason: (reason.weight > 0) != is_reliable(reliability))
    return Judgement(reliability, verdict_of(reliability), judgement.type, tuple(reasons))


def _excused(judgement: Judgement, voice: Voice) -> Judgement | None:
    """No verdict, if the wording that speaks against the page is that of a story or of the claims that it quotes."""
    if not any(kind_of(reason) or reason.text in _OF_WORDING for reason in judgement.reasons):
        return None  # A model of features has not judged it by its wording.
    is_mild = (judgement.reliability or 0) >= LOWEST_STORY and _PITCHES.isdisjoint(map(kind_of, judgement.reasons))
    if voice.story >= SURE_OF_STORY and is_mild:
        return Judgement(None, Verdict.UNDETERMINED, PageType.TESTIMONIAL, (Reason(STORY),))
    if voice.critical >= SURE_OF_CRITICISM:
        return Judgement(None, Verdict.UNDETERMINED, judgement.type, (Reason(CRITICAL),))
    return None


def _reason(checked: Checked, weight: float) -> Reason:
    lead = {Position.ASSERTS: ASSERTS, Position.REFUTES: CONTRADICTS, Position.REPORTS: REPORTS}[checked.position]
    belief = checked.finding.belief.rstrip(".")
    text = f"{lead}: “{belief[:1].upper()}{belief[1:]}”"
    if checked.position is not Position.REFUTES:
        text += f". {checked.finding.cited_correction}"
    return Reason(text, round(weight, 2), checked.quote)


def _odds(chance: float) -> float:
    return log(chance / (1 - chance))
