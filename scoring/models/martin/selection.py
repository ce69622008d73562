"""Martin's ways of choosing features. Each sees the training pages only."""

import heapq

import numpy as np
from scipy.special import stdtr, xlogy

from veracity.scoring.models.arrays import Floats, Indices, log_softmax
from veracity.scoring.models.fitting import inner_folds
from veracity.scoring.models.martin.algorithms.bayes import NaiveBayes
from veracity.scoring.models.martin.algorithms.methods import Examples
from veracity.scoring.models.martin.choices import FeatureSet
from veracity.scoring.models.martin.inputs import candidate_columns, centre_and_spread, squash

MOST_SELECTED = 50
"""The thesis's sets by information gain and by subset search have 7 to 47 features."""
_FEWEST_SELECTED = 5
_SIGNIFICANCE = 0.05
INNER_FOLDS = 3
_PATIENCE = 5


def select(examples: Examples, feature_set: FeatureSet, *, further: bool) -> Indices:
    """Places in `COLUMNS`, the best first where the method ranks them."""
    candidates = candidate_columns(further=further, collapsed=feature_set is FeatureSet.COLLAPSED)
    values = examples.inputs.values[:, candidates]
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    candidates = candidates[varies] if varies.any() else candidates
    choose = {FeatureSet.GAIN: by_gain, FeatureSet.SUBSET: by_subset_search, FeatureSet.CORRELATION: by_correlation}
    return candidates[choose[feature_set](examples.columns(candidates))] if feature_set in choose else candidates


def by_gain(examples: Examples) -> Indices:
    """Those whose best cut pays for itself by Fayyad and Irani's rule, as in Weka, ranked by that cut's gain."""
    one_hot = examples.one_hot
    gains, surpluses = np.array([best_cut(column, one_hot) for column in examples.inputs.values.T]).T
    ranked = np.lexsort((-gains, surpluses <= 0))
    return ranked[: np.clip((surpluses > 0).sum(), _FEWEST_SELECTED, MOST_SELECTED)]


def best_cut(values: Floats, one_hot: Floats) -> tuple[float, float]:
    """The bits a page that the best threshold gains, and the bits in all that are left after describing it."""
    order = values.argsort()[: np.count_nonzero(~np.isnan(values))]
    cuts = np.flatnonzero(np.diff(values[order]))
    if not len(cuts):
        return 0.0, 0.0
    running = one_hot[order].cumsum(axis=0)
    whole, below = running[-1], running[cuts]
    gains = _bits(whole) - _bits(below) - _bits(whole - below)
    best = gains.argmax()
    parts = np.array([whole, below[best], whole - below[best]])
    classes = np.count_nonzero(parts, axis=1)
    cost = np.log2(len(cuts) * (3.0 ** classes[0] - 2)) + classes * _bits(parts) / parts.sum(axis=1) @ [-1, 1, 1]
    return gains[best] / len(values), gains[best] - cost


def _bits(counts: Floats) -> Floats:
    """The entropy of the classes, times the number of pages."""
    sizes = counts.sum(axis=-1)
    bits: Floats = (xlogy(sizes, sizes) - xlogy(counts, counts).sum(axis=-1)) / np.log(2)
    return bits


def by_correlation(examples: Examples) -> Indices:
    """Those with a significant two-tailed Pearson correlation with any class, over the pages where they are known."""
    values, one_hot = squash(examples.inputs.values), examples.one_hot
    known = ~np.isnan(values)
    centred = np.nan_to_num(values - centre_and_spread(values)[0])
    sizes, in_class = known.sum(axis=0), known.T @ one_hot
    squares = (centred**2).sum(axis=0)[:, None] * in_class * (1 - in_class / np.maximum(sizes, 1)[:, None])
    strongest = ((centred.T @ one_hot) ** 2 / np.maximum(squares, 1e-30) * (squares > 0)).max(axis=1)
    freedom = np.maximum(sizes - 2, 1)
    chances = 2 * stdtr(freedom, -np.sqrt(freedom * strongest / np.maximum(1 - strongest, 1e-12)))
    chances[sizes < 3] = 1
    ranked: Indices = chances.argsort(kind="stable")
    return ranked[: max(np.count_nonzero(chances < _SIGNIFICANCE), _FEWEST_SELECTED)]


def by_subset_search(examples: Examples) -> Indices:
    """Best-first forward search for the subset with which naive Bayes best predicts sites that it has not seen.

    The measure is the likelihood, since accuracy is flat when one class is rare. Naive Bayes adds up its features, so
    each one's held-out evidence is worked out once and no subset needs a fit of its own.
    """
    pages, width = examples.inputs.values.shape
    evidence = np.empty((examples.class_count, width, pages), np.float32)
    priors = np.empty((examples.class_count, pages), np.float32)
    for held_out in inner_folds(examples.sites, INNER_FOLDS):
        bayes = NaiveBayes.fit(examples.rows(~held_out))
        evidence[:, :, held_out] = bayes.evidence(examples.inputs.rows(held_out)).T
        priors[:, held_out] = bayes.priors[:, None]

    best: tuple[float, tuple[int, ...]] = (np.inf, ())
    waiting, seen, stale = [best], set(), 0
    while waiting and stale < _PATIENCE and len(best[1]) < MOST_SELECTED:
        _, subset = heapq.heappop(waiting)
        so_far = priors + evidence[:, subset].sum(axis=1)
        losses = -log_softmax(so_far[:, None] + evidence, axis=0)[examples.classes, :, np.arange(pages)].mean(axis=0)
        # Among hundreds of features some always help by chance, so each pays for the naming of it.
        losses += (len(subset) + 1) * np.log(width) / pages
        stale += 1
        for column in losses.argsort(kind="stable").tolist():
            grown = (losses.item(column), (*subset, column))
            if column not in subset and (key := frozenset(grown[1])) not in seen:
                seen.add(key)
                heapq.heappush(waiting, grown)
                if grown[0] < best[0]:
                    best, stale = grown, 0
    return np.array(best[1], np.intp)
