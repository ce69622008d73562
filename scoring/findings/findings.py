"""Settled findings: false beliefs, each with its correction."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from hashlib import sha256
from pathlib import Path

import orjson

DATA = Path(__file__).with_name("data")


class Harm(StrEnum):
    """Of acting on the belief."""

    HIGH = "high"
    MODERATE = "moderate"
    LOW = "low"


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    topic: str
    harm: Harm
    belief: str
    """In a general finding, `{1}` and `{2}` stand for the words by which a page met the first and second terms."""
    correction: str
    terms: str = ""
    """Up to three groups, parted by `;`, of alternatives parted by `|`. A passage with one of each is always read."""


@cache
def shipped_findings() -> tuple[Finding, ...]:
    with (DATA / "findings.csv").open(encoding="utf-8", newline="") as file:
        return tuple(
            Finding(row["id"], row["topic"], Harm(row["harm"]), row["belief"], row["correction"], row["terms"])
            for row in csv.DictReader(file)
        )


def version_of(findings: Iterable[Finding]) -> str:
    """A digest of the list's content, whatever its order."""
    return sha256(orjson.dumps(sorted(findings, key=lambda finding: finding.id))).hexdigest()[:12]
