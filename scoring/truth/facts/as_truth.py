"""The corpus's facts in the truth engine's terms, so that they can be explained, graded and plotted like a table's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from veracity.scoring.truth import Kind, Method, Truth, reconcile
from veracity.scoring.truth.facts.ballots import Ballot
from veracity.scoring.truth.facts.settling import Reconciliation, site_priors

Row = tuple[str, str, str, str]


def truth_of(ballots: Sequence[Ballot], method: str) -> Truth:
    """Only the default method weighs treatments and unreliable crowds. The others take every vote as it is."""
    names = _distinct_names(ballots)
    kinds = {names[ballot.item.id][1]: Kind.CATEGORY for ballot in ballots if ballot.finding}
    if method.lower() != Method.AUTO:
        rows = [(v.origin.site, *names[b.item.id], v.claim.value) for b in ballots for v in b.votes]
        return reconcile(rows, method, prior=site_priors(ballots), kinds=kinds)
    reconciled = Reconciliation(ballots)
    stated: list[tuple[Row, float, bool]] = []
    unstated: list[tuple[Row, float, bool]] = []
    for fact in reconciled.facts:
        name, chosen = names[fact.ballot.item.id], fact.rivals[0]
        for rival in fact.rivals:
            stated += [((v.origin.site, *name, rival.value), rival.confidence, rival is chosen) for v in rival.votes]
        if not chosen.votes:
            # The engine knows only values that someone states, so this `unclear` is lent a vote and then loses it.
            unstated.append(((fact.ballot.votes[0].origin.site, *name, chosen.value), chosen.confidence, True))
    every = stated + unstated
    counted = reconcile([row for row, _, _ in every], Method.VOTING, kinds=kinds)
    graph = counted.graph
    confidence, score = np.zeros(graph.facts), np.zeros(graph.facts)
    np.maximum.at(confidence, graph.claim_fact, [chance for _, chance, _ in every])
    np.maximum.at(score, graph.claim_fact, [chance + is_chosen for _, chance, is_chosen in every])
    real = ~np.isin(graph.vote_fact, graph.claim_fact[len(stated) :])
    graph = replace(
        graph,
        vote_fact=graph.vote_fact[real],
        vote_source=graph.vote_source[real],
        vote_share=np.ones(real.sum()),
        claim_fact=graph.claim_fact[: len(stated)],
    )
    by_site = reconciled.standings()
    standings = [by_site[site] for site in graph.sources]
    trust = np.array([standing.trust for standing in standings], np.float64)
    checked = np.array([standing.supported + standing.contradicted for standing in standings], np.float64)
    voters = trust[graph.vote_source] + 1e-9
    weight = (score / np.maximum(graph.by_fact(voters), 1e-9))[graph.vote_fact] * voters
    estimate = replace(counted.estimate, score=score, confidence=confidence, trust=trust, evidence=checked)
    return Truth(graph, replace(estimate, weight=weight, shrunk=True, changes=reconciled.changes), counted.given)


def _distinct_names(ballots: Sequence[Ballot]) -> dict[int, tuple[str, str]]:
    """Each item's object and attribute. Things that share a name, such as two editions, also show what they are."""
    names = {ballot.item.id: ballot.names for ballot in ballots}
    things = {ballot.item.id: ballot.identifier or ballot.item.name_key or "" for ballot in ballots}
    called, taken = defaultdict(set), defaultdict(set)
    for item, (name, attribute) in names.items():
        called[name].add(things[item])
        taken[name, attribute, things[item]].add(item)
    for ballot in ballots:
        item = ballot.item.id
        name, attribute = names[item]
        marks = [things[item]] * (len(called[name]) > 1) + [ballot.kind] * (
            len(taken[name, attribute, things[item]]) > 1
        )
        names[item] = (f"{name} ({', '.join(marks)})" if marks else name), attribute
    return names
