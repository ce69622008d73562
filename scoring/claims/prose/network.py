"""A small convolutional network that finds names in an excerpt, and scores their pairs.

It uses only operations that NumPy's arrays and PyTorch's tensors share, so that training runs this same code.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.claims.prose.excerpt import LONGEST_NAME, Excerpt, Indices

Array = Any

REACHES = (1, 2, 4)
"""How many words to each side each layer looks."""
LEAST_NAME_SCORE = -1.5
"""In log odds. A doubtful name may still make a likely pair."""
_DISTANCES = np.array([2, 3, 4, 6, 9, 13, 19, 28, 42])
_MOST_BETWEEN = 3
PAIR_MARK_VALUES = 2 * (len(_DISTANCES) + 1)


@dataclass(frozen=True, slots=True)
class Pairs:
    """Each treatment with each condition of the same or an adjacent sentence."""

    runs: Indices
    """The runs of the excerpt that are names, in order."""
    kinds: Indices
    """For each, 0 for a treatment or 1 for a condition."""
    treatments: Indices
    """For each pair, a place in `runs`."""
    conditions: Indices


def pairs_in(excerpt: Excerpt, name_scores: NDArray[np.float32]) -> Pairs:
    """Of names that overlap, the likeliest stands."""
    best = np.maximum(name_scores[:, 0], name_scores[:, 1])
    likely = (best > LEAST_NAME_SCORE).nonzero()[0]
    likely = likely[(-best[likely]).argsort(kind="stable")]
    taken, chosen = 0, []
    for run, first, last in zip(
        *(a.tolist() for a in (likely, excerpt.firsts[likely], excerpt.lasts[likely])), strict=True
    ):
        if not taken & (words := (2 << last) - (1 << first)):
            taken |= words
            chosen.append((first, run))
    runs = np.array([run for _, run in sorted(chosen)], np.intp)
    kinds, sentences = name_scores[runs].argmax(1), excerpt.sentences[excerpt.firsts[runs]]
    treatments, conditions = ((abs(sentences[:, None] - sentences) <= 1) & (kinds[:, None] < kinds)).nonzero()
    return Pairs(runs, kinds, treatments, conditions)


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Array]
    dropout: Callable[[Array], Array] = lambda values: values

    def states(self, excerpt: Excerpt) -> Array:
        """A vector for each word in its context."""
        w = self.weights
        states = w["words"][excerpt.rows] + w["marks"][excerpt.marks].sum(0)
        for layer, reach in enumerate(REACHES):
            seen, (left, middle, right) = self.dropout(states), w["layers"][layer]
            change = seen @ middle + w["biases"][layer]
            change[reach:] += seen[:-reach] @ left
            change[:-reach] += seen[reach:] @ right
            states = states + change.clip(min=0)
        return self.dropout(states)

    def name_scores(self, excerpt: Excerpt, states: Array) -> Array:
        """The log odds that each run is a treatment, and that it is a condition."""
        firsts, lasts = excerpt.firsts, excerpt.lasts
        opening, closing, inside = states @ self.weights["edges"]
        total = inside.cumsum(0)
        form = self.weights["forms"][excerpt.listed * LONGEST_NAME + lasts - firsts]
        return (opening + inside - total)[firsts] + (closing + total)[lasts] + form

    def pair_scores(self, excerpt: Excerpt, states: Array, name_scores: Array, pairs: Pairs) -> Array:
        """The log odds that each pair is a claim."""
        w, t, c = self.weights, pairs.treatments, pairs.conditions
        firsts, lasts = excerpt.firsts[pairs.runs], excerpt.lasts[pairs.runs]
        sentences = excerpt.sentences[firsts]
        cues = (states @ w["cues"] + w["cue_biases"]).clip(min=0)
        before = cues.cumsum(0) - cues
        opening, closing = (
            excerpt.sentences.searchsorted(sentences),
            excerpt.sentences.searchsorted(sentences, "right") - 1,
        )
        parts = (
            states[firsts] @ w["first"]
            + states[lasts] @ w["last"]
            + _saturated(before[firsts] - before[opening]) @ w["before"]
            + _saturated(before[closing] + cues[closing] - before[lasts]) @ w["after"]
            + name_scores[pairs.runs].clip(min=-4, max=4) @ w["sureness"]
        )
        earlier, later, is_backward = np.minimum(t, c), np.maximum(t, c), c < t
        conditions_between = (passed := pairs.kinds.cumsum())[later - 1] - passed[earlier]
        marks = np.array(
            [
                _DISTANCES.searchsorted(firsts[later] - lasts[earlier], "right"),
                sentences[later] - sentences[earlier],
                conditions_between.clip(max=_MOST_BETWEEN),
                (later - earlier - 1 - conditions_between).clip(max=_MOST_BETWEEN),
            ]
        )
        marks = 2 * marks + is_backward + PAIR_MARK_VALUES * np.arange(len(marks))[:, None]
        between = _saturated(before[firsts[later]] - before[lasts[earlier] + 1])
        hidden = parts[0][t] + parts[1][c] + between @ w["between"] + w["pair_marks"][marks].sum(0)
        return (self.dropout(hidden.clip(min=0)) @ w["verdict"])[:, 0] + w["verdict_bias"]


def _saturated(sums: Array) -> Array:
    """One cue counts nearly as much as several."""
    return sums / (1 + sums)
