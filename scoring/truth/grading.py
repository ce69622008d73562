"""Scores a run against answers that it was not given."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from veracity.scoring.truth.answers import Answers, read_answer
from veracity.scoring.truth.result import Truth
from veracity.scoring.values import people
from veracity.scoring.values.kinds import Kind, Reading

_BINS = 10


@dataclass(frozen=True, slots=True)
class Grade:
    attribute: str | None
    """None for all attributes together."""
    items: int
    """Those with both an answer and a claim."""
    accuracy: float
    """The share that is right, with part credit for lists of people."""
    exact: float
    calibration_error: float
    """The mean gap between confidence and the share that is exactly right, over ten bands of confidence."""


class Mark(NamedTuple):
    credit: float
    confidence: float


def credit(answer: Reading, found: Reading, kind: Kind) -> float:
    """1 or 0, except for people, who get the paper's z / max(x, y)."""
    if kind is Kind.PEOPLE and answer.parts and found.parts:
        wanted, given = people.plain(answer.parts), people.plain(found.parts)
        return people.shared(wanted, given) / max(len(wanted), len(given))
    return float(answer.key == found.key)


def grade(truth: Truth, answers: Answers) -> list[Grade]:
    """A grade for all attributes together and then, if there are several, for each. Empty if no item has an answer."""
    graph, marks = truth.graph, defaultdict[str, list[Mark]](list)
    for (name, attribute), text in answers.items():
        item = graph.find_item(name, attribute)
        if item is not None and (read := read_answer(graph, item, text)):
            fact = truth.chosen[item]
            found = read[1][fact - graph.item_bounds[item]]
            earned = credit(read[0], found, graph.kinds[graph.item_attribute[item]])
            marks[attribute].append(Mark(earned, float(truth.estimate.confidence[fact])))
    if not marks:
        return []
    each = [summarise(attribute, marks[attribute]) for attribute in sorted(marks)] if len(marks) > 1 else []
    return [summarise(None, [mark for some in marks.values() for mark in some]), *each]


def summarise(attribute: str | None, marks: Sequence[Mark]) -> Grade:
    gaps = [0.0] * _BINS
    for earned, confidence in marks:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - (earned == 1)
    figures = fmean(m.credit for m in marks), fmean(m.credit == 1 for m in marks), sum(map(abs, gaps)) / len(marks)
    return Grade(attribute, len(marks), *(round(figure, 4) for figure in figures))
