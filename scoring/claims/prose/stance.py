"""What one sentence says of a treatment: that it helps, that it does not, or that this is open."""

import re
from enum import StrEnum

from scoring.claims.prose.sentences import Sentence


class Stance(StrEnum):
    HELPS = "helps"
    NO = "no"
    UNCLEAR = "unclear"


_DENIED = re.compile(r"D|N[^,bi]{0,6}[VAOE]")


def clause_around(tags: str, first: int, last: int) -> tuple[int, int]:
    end = tags.find("b", last)
    return tags.rfind("b", 0, first) + 1, len(tags) if end < 0 else end


def stance_of(sentence: Sentence, first: int, last: int) -> Stance | None:
    """The stance of the clause that holds these phrases. A question takes none."""
    start, end = clause_around(sentence.tags, first, last)
    clause = sentence.tags[start:end]
    if "?" in clause:
        return None
    if _DENIED.search(clause):
        return Stance.NO
    if "U" in clause or "R" in clause:
        return Stance.UNCLEAR
    if "Q" in clause or "X" in clause[: last - start]:
        return None
    return Stance.HELPS if "V" in clause or "A" in clause else None
