"""Where a text has the findings' terms."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from veracity.scoring.findings.findings import DATA, MOST_GROUPS, Finding
from veracity.scoring.findings.meaning import Stems, stems_of

_NOT_AN_ENDING = ((b"of",), (b"from",), (b"radic",))


class Mention(NamedTuple):
    first: int
    end: int
    """Places among the text's words."""
    groups: int


@cache
def shared_terms() -> dict[str, list[Stems]]:
    lists = tomllib.loads((DATA / "terms.toml").read_text(encoding="utf-8"))
    return {f"@{name}": list(map(stems_of, words.split(","))) for name, words in lists.items()}


class TermIndex:
    """Each group of each finding is one bit of a number, so a passage meets the whole list in a few operations."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._count = len(findings)
        self._lacking = 0
        """The later groups that a finding does not have, and so always meets."""
        by_name: dict[str, int] = defaultdict(int)
        for number, finding in enumerate(findings):
            groups = finding.terms.split(";")
            for place in range(MOST_GROUPS):
                if place >= len(groups):
                    self._lacking |= self.bit(number, place)
                elif groups[place]:
                    for name in groups[place].split("|"):
                        by_name[name.strip()] |= self.bit(number, place)
        self._groups: dict[Stems, int] = defaultdict(int)
        self._lengths: dict[bytes, set[int]] = {}
        for name, bits in by_name.items():
            for phrase in filter(None, shared_terms().get(name) or [stems_of(name)]):
                self._groups[phrase] |= bits
                self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def bit(self, finding: int, group: int) -> int:
        return 1 << group * self._count + finding

    def mentions(self, stems: Stems) -> Iterator[Mention]:
        for first, lengths in enumerate(map(self._lengths.get, stems)):
            for length in lengths or ():
                end = first + length
                if end <= len(stems) and (groups := self._groups.get(stems[first:end])) and not _is_absent(stems, end):
                    yield Mention(first, end, groups)

    def groups_in(self, stems: Stems) -> int:
        groups = 0
        for mention in self.mentions(stems):
            groups |= mention.groups
        return groups

    def subjects(self, groups: int) -> int:
        """The first groups alone."""
        return groups & (1 << self._count) - 1

    def complete(self, groups: int) -> int:
        """A bit for each finding of which every group is met."""
        groups |= self._lacking
        return groups & groups >> self._count & groups >> 2 * self._count


def places(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _is_absent(stems: Stems, end: int) -> bool:
    """What is "aspirin-free" is not aspirin."""
    return stems[end : end + 1] == (b"free",) and stems[end + 1 : end + 2] not in _NOT_AN_ENDING
