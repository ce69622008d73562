"""The list in force: the shipped findings, with a user's changes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from veracity.scoring.findings.findings import Finding, Harm, shipped_findings, version_of

EVERY_TOPIC = "all"
OWN_TOPIC = "own"


@dataclass(frozen=True, slots=True)
class FindingList:
    version: str
    findings: tuple[Finding, ...] = field(compare=False, repr=False)

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> Self:
        held = tuple(findings)
        return cls(version_of(held), held)


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """A finding to add, to put in another's place, or to switch off. Whatever was not given is empty."""

    place: str
    """Where it is written, for messages."""
    id: str = ""
    topic: str = ""
    harm: Harm | None = None
    belief: str = ""
    correction: str = ""
    terms: str = ""
    source: str = ""
    enabled: bool = True


def key_of(text: str) -> str:
    """The same for beliefs that differ only in letter case and punctuation."""
    return "-".join(re.findall(r"\w+", text.casefold()))


def apply_changes(changes: Sequence[Change]) -> tuple[FindingList, list[Change]]:
    """The list, and the switches that named nothing. Of two changes to one finding, the later holds.

    A topic switches off shipped findings alone. An id or a belief switches off a user's own too.
    """
    findings = {finding.id: finding for finding in shipped_findings()}
    ids = {key_of(finding.belief): finding.id for finding in findings.values()}
    own = set()
    for change in (change for change in changes if change.enabled):
        key = key_of(change.belief)
        same_belief = findings.pop(ids.get(key, ""), None)
        finding = _finding(change, findings.get(change.id) or same_belief, same_belief)
        if displaced := findings.get(finding.id):
            del ids[key_of(displaced.belief)]
        findings[finding.id], ids[key] = finding, finding.id
        own.add(finding.id)
    off, idle = set(), []
    for switch in (change for change in changes if not change.enabled):
        if switch.id or switch.belief:
            named = {name for name in (switch.id, ids.get(key_of(switch.belief))) if name in findings}
        else:
            named = {one.id for one in shipped_findings() if switch.topic.casefold() in (one.topic, EVERY_TOPIC)}
        off |= named if switch.id or switch.belief else named - own
        if not named:
            idle.append(switch)
    return FindingList.of(finding for finding in findings.values() if finding.id not in off), idle


def _finding(change: Change, replaced: Finding | None, same_belief: Finding | None) -> Finding:
    """What the change leaves empty is kept from the finding that it replaces. Terms suit only the same belief."""
    base = replaced or Finding(key_of(change.belief), OWN_TOPIC, Harm.MODERATE, "", "")
    return replace(
        base,
        id=change.id or base.id,
        topic=change.topic or base.topic,
        harm=change.harm or base.harm,
        belief=change.belief,
        correction=change.correction,
        terms=change.terms or (same_belief.terms if same_belief else ""),
        source=change.source,
        is_general=same_belief is not None and same_belief.is_general and same_belief.belief == change.belief,
    )
