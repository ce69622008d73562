"""How each of the three scorers is fitted: reliability, page type and subject."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import PageType, Verdict
from veracity.scoring.models.arrays import Indices
from veracity.scoring.models.fitting import calibrate, inner_folds
from veracity.scoring.models.wording.page_types import FIELDS, TYPES, Outline, TypeScorer, outline_of
from veracity.scoring.models.wording.regression import Counts, Matrix, ridge, ridge_with_offset, side_by_side
from veracity.scoring.models.wording.reliability import ReliabilityScorer, longness, sentence_scores
from veracity.scoring.models.wording.terms import Bag, Floats, TermWeights
from veracity.scoring.models.wording.text_terms import MARK_KEYS, Reading, read
from veracity.scoring.models.wording.themes import Themes
from veracity.scoring.parsing.page import ParsedPage

SCALE = {
    Verdict.PROBABLY_RELIABLE: 1.0,
    Verdict.POSSIBLY_RELIABLE: 0.7,
    Verdict.POSSIBLY_UNRELIABLE: -0.7,
    Verdict.PROBABLY_UNRELIABLE: -1.0,
}
"""The side of the scale matters more than the step along it."""

# These were chosen by folding the model-labelled reference pages by site.
_PENALTY = 0.7
_PAIR_EMPHASIS, _THEME_RARITY, _MARK_RARITY, _ADDRESS_EMPHASIS = 0.75, 9.0, 6.0, 0.7
_GUESS_IMPORTANCE, _GUESSES_A_SITE, _FEWEST_GUESSES = 0.4, 5, 1000
_CALIBRATION_FOLDS, _LEAST_SLOPE = 5, 0.1
_TYPE_PENALTY, _MEASURE_EMPHASIS, _MARKUP_IMPORTANCE, _TYPE_BALANCE = 2.5, 0.1, 4.0, 0.75
_FIELD_EMPHASIS = {"text": 1.0, "opening": 0.45}
_SUBJECT_PENALTY, _OFF_SUBJECT_IMPORTANCE = 3.0, 10.0


@dataclass(frozen=True, slots=True)
class LabelledPage:
    page: ParsedPage
    site: str
    """Pages of one site stay in one fold. A page with an empty site is taken to be a site of its own."""
    verdict: Verdict | None = None
    """A page without one, or with `undetermined`, teaches reliability only through self-training."""
    type: PageType | None = None
    off_subject: bool = False
    """A model trained with such pages gives no verdict on pages like them."""


@dataclass(frozen=True, slots=True)
class Lessons:
    """Labelled pages, read once so that several models can be fitted to parts of them."""

    examples: Sequence[LabelledPage]
    themes: Themes
    sites: NDArray[np.str_]
    targets: NDArray[np.float64]
    """Each page's place on `SCALE`, or 0."""
    readings: dict[int, Reading]
    """Of the pages with a place on the scale."""
    outlines: dict[int, Outline]
    """Of the pages with a type."""
    terms: Counts
    words: Counts
    addresses: Counts

    @classmethod
    def of(cls, examples: Sequence[LabelledPage], themes: Themes) -> Self:
        readings, outlines, terms, words = {}, {}, [], []
        for row, example in enumerate(examples):
            reading = read(example.page.tokens, themes)
            terms.append(reading.terms)
            words.append(reading.words)
            if example.verdict in SCALE:
                readings[row] = reading
            if example.type is not None:
                outlines[row] = outline_of(example.page, reading)
        return cls(
            examples,
            themes,
            np.array([example.site or f"page {row}" for row, example in enumerate(examples)]),
            np.array([SCALE.get(example.verdict or Verdict.UNDETERMINED, 0.0) for example in examples]),
            readings,
            outlines,
            Counts.of(terms),
            Counts.of(words),
            Counts.of([_address_terms(example) for example in examples]),
        )


def _address_terms(example: LabelledPage) -> Bag:
    name, _, suffix = example.site.partition(".")
    name = f"<{name}>"
    path = (example.page.url or "").lower().partition("//")[2].partition("/")[2].partition("?")[0]
    terms = [f".{suffix}"] * 4 + [name[at : at + size] for size in (4, 5) for at in range(len(name) - size + 1)]
    terms += [f"/{word}" for word in re.findall("[a-z]+", path)]
    return Bag.of(np.array([crc32(term.encode()) for term in terms if example.page.url], np.uint32))


def fit_reliability(lessons: Lessons, rows: Indices) -> ReliabilityScorer:
    rows = rows[[not lessons.examples[row].off_subject for row in rows]]
    keys = lessons.terms.keys
    emphasis = np.where(np.isin(keys, lessons.words.keys, assume_unique=True), 1, _PAIR_EMPHASIS)
    fixed = _THEME_RARITY * np.isin(keys, lessons.themes.keys) + _MARK_RARITY * np.isin(keys, MARK_KEYS)
    vectors = lessons.terms.vectors(rows, emphasis.astype(np.float32), fixed.astype(np.float32))
    addresses = lessons.addresses.vectors(rows).matrix * _ADDRESS_EMPHASIS
    targets, sites = lessons.targets[rows], lessons.sites[rows]
    is_labelled = targets != 0
    lengths = np.array([longness(lessons.readings[row].length) if row in lessons.readings else 0 for row in rows])

    def fit(chosen: NDArray[np.bool_]) -> tuple[TermWeights, float]:
        matrix, aims, importance = vectors.matrix[chosen], targets[chosen], 1 + lengths[chosen]
        if np.count_nonzero(aims == 0) >= _FEWEST_GUESSES:
            aims, importance = _guess(side_by_side([matrix, addresses[chosen]]), aims, importance, sites[chosen])
        weights, offset = ridge_with_offset(matrix, aims, importance * (aims != 0), _PENALTY)
        return vectors.weighted(weights), float(offset)

    # A score means most when it comes from a site that the weights have not seen, so calibration uses such scores.
    scores = np.zeros(len(rows))
    for held_out in inner_folds(sites, _CALIBRATION_FOLDS, is_labelled):
        terms, offset = fit(~held_out)
        for at in np.flatnonzero(held_out & is_labelled):
            scores[at] = offset + sentence_scores(terms, lessons.readings[rows[at]]).sum()
    calibration = _calibrate(scores[is_labelled], lengths[is_labelled], targets[is_labelled] > 0)
    terms, offset = fit(np.ones(len(rows), np.bool_))
    calibration[:, 1] += calibration[:, 0] * offset
    return ReliabilityScorer(terms, calibration)


def _guess(
    matrix: Matrix, targets: NDArray[np.float64], importance: NDArray[np.float64], sites: NDArray[np.str_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Self-training. The teacher sees what the model never will: a page's address, and its site's other pages."""
    known = targets != 0
    weights, offset = ridge_with_offset(matrix[known], targets[known], importance[known], _PENALTY)
    alone = np.where(known, targets, matrix @ weights + offset)
    _, site_of = np.unique(sites, return_inverse=True)
    say = np.where(known, 3, 1)
    by_site = (np.bincount(site_of, alone * say) / np.bincount(site_of, say))[site_of]
    guesses = 0.85 * np.tanh(0.6 * alone + 1.4 * by_site)
    crowding = np.sqrt((np.bincount(site_of, ~known)[site_of] / _GUESSES_A_SITE).clip(1))
    return np.where(known, targets, guesses), np.where(known, importance, _GUESS_IMPORTANCE / crowding)


def _calibrate(scores: NDArray[np.float64], lengths: NDArray[np.float64], reliable: NDArray[np.bool_]) -> Floats:
    """Platt scaling for short and for long pages. The two are tied together, which matters when labels are few."""
    # Only the second class, the reliable one, has odds of its own.
    shares = np.column_stack([1 - lengths, lengths])[:, None] * np.array([[0], [1]])
    aims = np.where(reliable, 1 - 1 / (reliable.sum() + 2), 1 / ((~reliable).sum() + 2))
    ties = np.array([[1.0, -1, 0, 0], [0, 0, 1, -1]])
    terms, _ = calibrate(shares * scores[:, None, None], shares, np.column_stack([1 - aims, aims]), _LEAST_SLOPE, ties)
    return np.ascontiguousarray(terms.reshape(2, 2).T, np.float32)


def fit_types(lessons: Lessons, rows: Indices) -> TypeScorer:
    typed = [row for row in rows.tolist() if row in lessons.outlines]
    outlines = [lessons.outlines[row] for row in typed]
    targets = np.array([[lessons.examples[row].type is kind for kind in TYPES] for row in typed], np.float32)
    importance = (targets @ targets.sum(0)) ** -_TYPE_BALANCE
    importance *= [1 if lessons.examples[row].page.tree is None else _MARKUP_IMPORTANCE for row in typed]
    fields = {
        name: Counts.of([outline.bags[name] for outline in outlines]).vectors(np.arange(len(typed))) for name in FIELDS
    }
    blocks = [vectors.matrix * _FIELD_EMPHASIS[name] for name, vectors in fields.items()]
    blocks.append(np.array([outline.measures for outline in outlines]) * _MEASURE_EMPHASIS)
    weights, offsets = ridge_with_offset(side_by_side(blocks), targets, importance / importance.mean(), _TYPE_PENALTY)
    *of_fields, of_measures = np.split(weights, np.cumsum([len(vectors.keys) for vectors in fields.values()]))
    return TypeScorer(
        {
            name: vectors.weighted(part * _FIELD_EMPHASIS[name])
            for (name, vectors), part in zip(fields.items(), of_fields, strict=True)
        },
        of_measures * np.float32(_MEASURE_EMPHASIS),
        np.where(targets.any(0), offsets, np.float32(-100)),  # A type without examples is never given.
    )


def fit_subject(lessons: Lessons, rows: Indices) -> TermWeights | None:
    """There is no offset, so a page on a subject that training never met scores near 0, and gets no verdict."""
    off_subject = np.array([lessons.examples[row].off_subject for row in rows])
    if not off_subject.any():
        return None
    vectors = lessons.words.vectors(rows)
    importance = np.where(off_subject, _OFF_SUBJECT_IMPORTANCE, 1)
    return vectors.weighted(ridge(vectors.matrix, ~off_subject, importance, _SUBJECT_PENALTY))
