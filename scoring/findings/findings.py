"""Settled findings: false beliefs, each with its correction."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Self

import orjson

DATA = Path(__file__).with_name("data")
MOST_GROUPS = 3

_BLANK = re.compile(r"\{([12])\}")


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
    """Up to three groups, parted by `;`, of alternatives parted by `|`. A passage with one of each is read first."""
    source: str = ""
    """Who says so, such as a fact-checker's name or address."""
    is_general: bool = False
    """Only a shipped belief can be. In any other, braces are text."""

    @property
    def cited_correction(self) -> str:
        return f"{self.correction} (Source: {self.source})" if self.source else self.correction

    def filled_in(self, words: Sequence[str]) -> Self:
        """`words` are those that met each group of its terms."""
        if not self.is_general:
            return self
        return replace(self, belief=_BLANK.sub(lambda blank: words[int(blank[1]) - 1], self.belief), is_general=False)


@cache
def shipped_findings() -> tuple[Finding, ...]:
    with (DATA / "findings.csv").open(encoding="utf-8", newline="") as file:
        return tuple(
            Finding(harm=Harm(row.pop("harm")), is_general=bool(_BLANK.search(row["belief"])), **row)
            for row in csv.DictReader(file)
        )


def version_of(findings: Iterable[Finding]) -> str:
    """A digest of the list's content, whatever its order."""
    return sha256(orjson.dumps(sorted(findings, key=lambda finding: finding.id))).hexdigest()[:12]
