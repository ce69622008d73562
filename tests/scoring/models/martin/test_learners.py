import numpy as np
import pytest
from sklearn import metrics

from veracity.corpus.records import PageType, Verdict
from veracity.scoring.models.martin import clustering
from veracity.scoring.models.martin.algorithms.closest import Closest
from veracity.scoring.models.martin.algorithms.methods import Examples
from veracity.scoring.models.martin.choices import Algorithm, Distance, FeatureSet, Linkage
from veracity.scoring.models.martin.classifier import Classifier
from veracity.scoring.models.martin.fitting import Workbench
from veracity.scoring.models.martin.inputs import COLUMNS, Inputs
from veracity.scoring.models.martin.selection import select
from veracity.scoring.models.measures import measure
from veracity.scoring.models.raters import agreed_type, agreed_verdict, alpha

TELLING = COLUMNS.index("in_page_price")


def examples(seed, signal=6, pages=150):
    random = np.random.default_rng(seed)
    classes = random.integers(2, size=pages)
    values = random.poisson(1, (pages, len(COLUMNS))).astype(float)
    values[random.random(values.shape) < 0.05] = np.nan
    values[:, TELLING] = random.poisson(0.3 + signal * classes)
    vectors = random.normal(size=(pages, 4)) + signal * np.eye(4)[classes]
    sites = (np.arange(pages) // 3).astype(str)
    inputs = Inputs(values, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), sites)
    return Examples(inputs, classes, 2, sites, random.integers(3, size=pages))


@pytest.mark.parametrize("algorithm", [a for a in Algorithm if a is not Algorithm.WORDING])
def test_a_saved_learner_generalises_and_its_reasons_add_up(algorithm):
    classifier = Classifier.from_arrays(Workbench(examples(0), FeatureSet.GAIN).fit(algorithm).to_arrays())
    test = examples(1)
    chances = classifier.probabilities(test.inputs)
    assert (chances.argmax(axis=1) == test.classes).mean() > 0.9
    explained = [sum(classifier.contributions(test.inputs.rows(slice(n, n + 1))).values()) for n in range(30)]
    assert np.ptp(np.log(chances[:30, 1] / chances[:30, 0]) - explained) < 1e-6


@pytest.mark.parametrize("feature_set", [FeatureSet.GAIN, FeatureSet.SUBSET, FeatureSet.CORRELATION])
def test_selection_finds_the_telling_feature(feature_set):
    chosen = select(examples(0), feature_set, further=False)
    assert chosen[0] == TELLING
    assert len(chosen) < 40


def test_collapsing_leaves_one_column_for_each_of_67_words():
    apart, collapsed = (select(examples(0), s, further=False) for s in (FeatureSet.ALL, FeatureSet.COLLAPSED))
    assert len(apart) - len(collapsed) == 67


def test_features_chosen_from_noise_give_no_confidence():
    classifier = Workbench(examples(0, signal=0), FeatureSet.CORRELATION).fit(Algorithm.BAYES)
    assert np.abs(classifier.probabilities(examples(1, signal=0).inputs) - 0.5).mean() < 0.12


@pytest.mark.parametrize(("radius", "expected"), [(1, 1), (2, 1), (3, 0)])
def test_n_closest_on_the_example_of_the_thesis(radius, expected):
    closest = Closest(np.array([[0.7], [0.5], [0.4]]), np.eye(2)[[1, 0, 0]], np.array(list("abc")), np.array(radius))
    assert closest.scores(Inputs(np.zeros((1, 0)), np.ones((1, 1)), np.array([""]))).argmax() == expected


@pytest.mark.parametrize("classes", [2, 4])
def test_measures_match_scikit_learn(classes):
    random = np.random.default_rng(0)
    actual = random.integers(classes, size=90)
    scores = random.integers(4, size=(90, classes)) + np.eye(classes)[actual]
    predicted, average = scores.argmax(axis=1), "binary" if classes == 2 else "macro"
    found = measure(actual, predicted, scores, classes, np.arange(90).astype(str))
    areas = [metrics.roc_auc_score(actual == n, scores[:, n]) for n in range(classes)]
    assert {name: figure.value for name, figure in found.items()} == pytest.approx(
        {
            "kappa": metrics.cohen_kappa_score(actual, predicted),
            "precision": metrics.precision_score(actual, predicted, average=average),
            "recall": metrics.recall_score(actual, predicted, average=average),
            "accuracy": metrics.accuracy_score(actual, predicted),
            "auc": areas[1] if classes == 2 else np.mean(areas),
        }
    )
    assert all(figure.low < figure.value < figure.high for figure in found.values())


def test_alpha_on_krippendorffs_example():
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    ratings = [list(map(int, unit)) for unit in units]
    assert alpha(ratings, 6) == pytest.approx(0.743, abs=1e-3)
    assert alpha(ratings, 6, ordinal=True) == pytest.approx(0.815, abs=1e-3)


def test_an_even_split_of_raters_is_no_label():
    assert agreed_verdict([Verdict.PROBABLY_RELIABLE, Verdict.POSSIBLY_UNRELIABLE]) is None
    assert agreed_verdict([Verdict.PROBABLY_UNRELIABLE, Verdict.POSSIBLY_UNRELIABLE]) is Verdict.POSSIBLY_UNRELIABLE
    assert agreed_type([PageType.FAQ, PageType.LINKS]) is None


@pytest.mark.parametrize("distance", Distance)
def test_clusters_part_unlike_pages(distance):
    vectors = np.array([[9, 1], [1, 9], [9, 1], [1, 8], [8, 1.0]])
    found = clustering.cut(clustering.merges_of(vectors, distance, Linkage.COMPLETE), 2)
    assert found[0] == found[2] == found[4] != found[1] == found[3]
