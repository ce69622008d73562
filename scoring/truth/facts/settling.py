"""From votes to facts, to a verdict on each statement, and to each site's trust."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import fmean

from veracity.corpus.records import HELPS, NO, Status, treatment_status
from veracity.scoring.truth import Truth, reconcile, same_value
from veracity.scoring.truth.facts.ballots import Ballot, Finding
from veracity.scoring.truth.facts.matching import NEUTRAL, Origin, Statement, key_of
from veracity.scoring.truth.forms import Forms

PRIOR_WEIGHT = 10
"""A site's reliability counts as much as this many checked claims."""
SETTLED_FROM = 0.6
"""The confidence from which a fact supports and contradicts."""
LONE_VOICE = 0.5
"""A value that one site alone states is that site's claim, and no surer than this."""
COMPARED_RIVALS = 5


@dataclass(frozen=True, slots=True)
class Rival:
    value: str
    confidence: float
    votes: Sequence[Statement]


@dataclass(frozen=True, slots=True)
class Settled:
    ballot: Ballot
    rivals: Sequence[Rival]
    """The chosen value first."""
    stated: Sequence[str]
    """Which of the rivals' values each of the ballot's statements states."""
    statuses: Sequence[Status]


@dataclass(frozen=True, slots=True)
class Standing:
    trust: float
    facts: int
    supported: int
    contradicted: int


class Reconciliation:
    """Only outside health is trust learnt from agreement: there, most of the web agrees that everything helps."""

    def __init__(self, ballots: Iterable[Ballot], trust: Mapping[str, float] | None = None) -> None:
        """`trust` is from an earlier run over the whole corpus, and is kept as it is."""
        self._ballots = sorted(ballots, key=lambda ballot: ballot.item.id)
        self._prior = site_priors(self._ballots)
        valued = [ballot for ballot in self._ballots if not ballot.finding]
        self._forms = {ballot.item.id: _forms(ballot) for ballot in valued}
        teaching = _rows(filter(_teaches_trust, valued), self._forms)
        self._by_site = reconcile(teaching, prior=self._prior, prior_weight=PRIOR_WEIGHT, trust=trust)
        others = [ballot for ballot in valued if not _teaches_trust(ballot)]
        fixed = {_source(b, vote): vote.origin.credit for b in others for vote in b.votes}
        self._by_page = reconcile(_rows(others, self._forms), trust=fixed)
        self.changes = self._by_site.changes
        self.facts = [self._settle(ballot) for ballot in self._ballots]

    def standings(self) -> dict[str, Standing]:
        """The engine's trust in each site, moved by how its health claims fare against other sites' evidence."""
        every: defaultdict[str, Counter[Status]] = defaultdict(Counter)
        health: defaultdict[str, Counter[Status]] = defaultdict(Counter)
        for fact in self.facts:
            # A site that states several values answers for the one that it votes for.
            votes = set(map(id, fact.ballot.votes))
            pairs = sorted(zip(fact.ballot.statements, fact.statuses, strict=True), key=lambda p: id(p[0]) in votes)
            for site, status in {statement.origin.site: status for statement, status in pairs}.items():
                every[site][status] += 1
                health[site][status] += fact.ballot.is_health
        learnt = {source.source: source for source in self._by_site.sources}
        standings = {}
        for site, counts in every.items():
            start = learnt[site].trust if site in learnt else self._prior.get(site, NEUTRAL)
            weight = PRIOR_WEIGHT + (learnt[site].evidence if site in learnt else 0)
            right, wrong = health[site][Status.SUPPORTED], health[site][Status.CONTRADICTED]
            trust = round((start * weight + right) / (weight + right + wrong), 6)
            standings[site] = Standing(trust, counts.total(), counts[Status.SUPPORTED], counts[Status.CONTRADICTED])
        return standings

    def _settle(self, ballot: Ballot) -> Settled:
        if ballot.finding:
            return _settle_treatment(ballot, ballot.finding)
        truth = self._by_site if _teaches_trust(ballot) else self._by_page
        return _settle_value(ballot, self._forms[ballot.item.id], truth)


def site_priors(ballots: Iterable[Ballot]) -> dict[str, float]:
    """The mean reliability of each site's pages that claim something, where it is known."""
    by_site = defaultdict(list)
    for origin in {statement.origin for ballot in ballots for statement in ballot.statements}:
        if origin.reliability is not None:
            by_site[origin.site].append(origin.reliability)
    return {site: fmean(values) for site, values in by_site.items()}


def _teaches_trust(ballot: Ballot) -> bool:
    return not ballot.is_health and not ballot.is_offer


def _source(ballot: Ballot, vote: Statement) -> str:
    return vote.origin.site if _teaches_trust(ballot) else str(vote.origin.page_id)


def _names(ballot: Ballot) -> tuple[str, str]:
    """The engine recognises one kind of value for each attribute, so two subjects must not share one."""
    return f"#{ballot.item.id}", f"{ballot.kind} {ballot.item.attribute_key}"


def _forms(ballot: Ballot) -> Forms | None:
    """None if no two values are forms of one, as on most ballots."""
    values = [vote.claim.value for vote in ballot.heard()]
    if ballot.is_offer or len(set(values)) < 2:
        return None
    forms = Forms.of(ballot.votes[0].claim.attribute, values)
    return forms if any(fullest != (value,) for value, fullest in forms.fullest.items()) else None


def _rows(ballots: Iterable[Ballot], forms_of: Mapping[int, Forms | None]) -> Iterator[tuple[str, str, str, str]]:
    """A vote goes to its family. Where that has several fullest forms, they are put to a vote of their own."""
    for ballot in ballots:
        (name, attribute), forms = _names(ballot), forms_of[ballot.item.id]
        for vote in ballot.heard():
            source, value = _source(ballot, vote), vote.claim.value
            family, fullest = (forms.families[value], forms.fullest[value]) if forms else ((value,), (value,))
            yield source, name, attribute, family[0]
            if len(fullest) < len(family):
                yield from ((source, f"{name} {family[0]}", attribute, form) for form in fullest)


def _candidates(ballot: Ballot, forms: Forms | None, truth: Truth) -> tuple[dict[str, float], dict[str, str]]:
    """Each rival's confidence, the chosen one first, and the rival that each value that was heard states."""
    name, attribute = _names(ballot)
    said = {_source(ballot, vote): vote.claim.value for vote in ballot.heard()}
    confidence: dict[str, float] = {}
    spelt: dict[str, str] = {}
    for candidate in truth.candidates(name, attribute):
        texts = [said[source] for source in candidate.sources]
        families = {forms.families[text] for text in texts} if forms else set()
        rivals = [
            f for family in sorted(families) if family[1:] for f in truth.candidates(f"{name} {family[0]}", attribute)
        ]
        for rival in rivals:
            confidence.setdefault(rival.value, candidate.confidence * rival.confidence)
            spelt = {said[source]: rival.value for source in rival.sources} | spelt
        if not rivals:
            confidence[candidate.value] = candidate.confidence
        spelt = dict.fromkeys(texts, (rivals or [candidate])[0].value) | spelt
    return confidence, spelt


def _settle_value(ballot: Ballot, forms: Forms | None, truth: Truth) -> Settled:
    confidence, spelt = _candidates(ballot, forms, truth)
    compared, leaders = list(spelt.items())[:COMPARED_RIVALS], list(confidence)[:COMPARED_RIVALS]
    for text in (statement.claim.value for statement in ballot.statements):
        if text not in spelt:
            same = (value for other, value in compared if same_value(text, other))
            agreeing = (value for value in leaders if _agree(ballot, text, value))
            spelt[text] = next(chain(same, agreeing), text)
    stated = [spelt[statement.claim.value] for statement in ballot.statements]
    rivals = _rivals(ballot, confidence | {value: 0.0 for value in stated if value not in confidence}, spelt)
    rivals = [_within_credit(ballot, rival) for rival in rivals]
    pairs = zip(ballot.statements, stated, strict=True)
    return Settled(ballot, rivals, stated, [_value_status(ballot, rivals[0], s.origin, value) for s, value in pairs])


def _agree(ballot: Ballot, one: str, other: str) -> bool:
    return len(set(Forms.of(ballot.votes[0].claim.attribute, (one, other)).families.values())) == 1


def _within_credit(ballot: Ballot, rival: Rival) -> Rival:
    """A health value that only unreliable pages state is no surer than the best of them, even if no one denies it."""
    most = LONE_VOICE if len(rival.votes) < 2 else 1.0
    if ballot.is_health and rival.votes and (best := rival.votes[0].origin).is_unreliable:
        most = min(most, round(best.credit, 6))
    return replace(rival, confidence=min(rival.confidence, most))


def _value_status(ballot: Ballot, chosen: Rival, origin: Origin, value: str) -> Status:
    backer = next((vote.origin for vote in chosen.votes if _is_other(vote.origin, origin)), None)
    if chosen.confidence < SETTLED_FROM or backer is None or (ballot.is_health and backer.is_unreliable):
        return Status.UNCONFIRMED
    if value == chosen.value:
        return Status.SUPPORTED
    # "Penguin" may or may not be "Penguin Random House".
    ours, theirs = (set(key_of(text).split()) for text in (value, chosen.value))
    return Status.UNCONFIRMED if ballot.is_offer or ours <= theirs or theirs <= ours else Status.CONTRADICTED


def _settle_treatment(ballot: Ballot, finding: Finding) -> Settled:
    stated = [statement.claim.value for statement in ballot.statements]
    chances = {HELPS: finding.probability, NO: 1 - finding.probability}
    confidence = {finding.value: chances.get(finding.value, min(chances.values()))}
    confidence |= {value: chances.get(value, 0.0) for value in sorted(stated) if value != finding.value}
    rivals = _rivals(ballot, confidence, {value: value for value in stated})
    return Settled(ballot, rivals, stated, [treatment_status(value, finding.value) for value in stated])


def _rivals(ballot: Ballot, confidence: Mapping[str, float], spelt: Mapping[str, str]) -> list[Rival]:
    votes = defaultdict(list)
    for vote in ballot.votes:
        votes[spelt[vote.claim.value]].append(vote)
    return [Rival(value, round(chance, 6), votes[value]) for value, chance in confidence.items()]


def _is_other(one: Origin, other: Origin) -> bool:
    return one.site != other.site and one.copy_group != other.copy_group
