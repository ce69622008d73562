import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from tests.scoring.models.samples import HEALTH, judge, save_model, text_page
from veracity.corpus.errors import VeracityError
from veracity.corpus.records import PageType, Verdict
from veracity.scoring.models.fitting import site_folds
from veracity.scoring.models.martin.choices import Algorithm, Task
from veracity.scoring.models.martin.evaluation import Evaluation, by_site
from veracity.scoring.models.martin.study import Study
from veracity.scoring.models.wording.fitting import LabelledPage
from veracity.scoring.models.wording.regression import Counts, ridge
from veracity.scoring.models.wording.terms import Bag
from veracity.scoring.models.wording.training import train
from veracity.scoring.parsing import ParsedPage

COMMON = ["the", "fund", "market", "money", "shares", "and", "year", "investors", "of", "price", "your", "bank"]
TELLING = {
    True: ["diversify", "fees", "regulator", "prospectus", "inflation", "audited"],
    False: ["millionaire", "overnight", "jackpot", "insider", "tenfold", "moon"],
}
VERDICTS = {True: Verdict.PROBABLY_RELIABLE, False: Verdict.PROBABLY_UNRELIABLE}
TYPES = {True: PageType.LEAFLET, False: PageType.COMMERCIAL}


def finance_page(seed, telling):
    words = random.Random(seed).choices(COMMON * 2 + telling, k=60)
    return ParsedPage(None, "", "\n".join(" ".join(words[at : at + 10]) for at in range(0, 60, 10)), language="en")


def labelled(count, sides=(True, False)):
    chosen = [sides[number % len(sides)] for number in range(count)]
    return [
        LabelledPage(finance_page(number, TELLING[side]), f"site{number % 11}.example", VERDICTS[side], TYPES[side])
        for number, side in enumerate(chosen)
    ]


@pytest.mark.parametrize("site", [None, "", "one.example"])
def test_some_dozens_of_labels_give_a_model_for_another_subject(tmp_path, site):
    examples = [example if site is None else replace(example, site=site) for example in labelled(36)]
    model = save_model(train(examples), tmp_path / "finance.npz")
    for side, telling in TELLING.items():
        page = finance_page(1000, telling)
        assert judge(page).verdict is Verdict.UNDETERMINED
        judgement = judge(page, model)
        assert (judgement.verdict, judgement.type) == (VERDICTS[side], TYPES[side])
        assert set(judgement.reasons[0].quote.split()) & set(telling)
    assert judge(text_page("404 Not Found"), model).verdict is Verdict.UNDETERMINED


def test_training_can_be_repeated(tmp_path):
    assert save_model(train(labelled(24)), tmp_path / "a").id == save_model(train(labelled(24)), tmp_path / "b").id


def test_labels_that_the_text_does_not_explain_give_no_confidence():
    examples = [replace(example, page=finance_page(seed, [])) for seed, example in enumerate(labelled(60))]
    estimates = train(examples).estimate([finance_page(seed, []) for seed in range(100, 130)])
    assert all(0.15 < estimate.reliability < 0.85 for estimate in estimates)


def test_what_is_not_labelled_comes_from_the_shipped_model(tmp_path):
    page = text_page(HEALTH["abstract"])
    verdicts_only = save_model(train([replace(example, type=None) for example in labelled(24)]), tmp_path / "a")
    types_only = save_model(train([replace(example, verdict=None) for example in labelled(24)]), tmp_path / "b")
    assert judge(page, verdicts_only).type is judge(page).type
    assert judge(page, types_only).reliability == judge(page).reliability
    assert judge(page, types_only).type in TYPES.values()


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "reliability needs 20 .* has none"),
        (labelled(12), "6 reliable, 6 unreliable"),
        (labelled(40, [True]), "has 40 reliable$"),
        ([replace(example, verdict=None) for example in labelled(40, [True])], "page types .* 40 leaflet"),
        ([replace(example, page=text_page("")) for example in labelled(40)], "has none"),
    ],
)
def test_too_few_labels_or_one_class(examples, message):
    with pytest.raises(VeracityError, match=message):
        train(examples)


def out_of_fold(examples):
    study = Study(examples, [], None)
    (trial,) = Evaluation(study, by_site(study, 5)).trials(Task.SIDE, [Algorithm.WORDING], [])
    return trial.scores[:, 1]


def test_out_of_fold_estimates_are_in_order():
    examples = labelled(44)
    assert (out_of_fold(examples) > 0.5).tolist() == [True, False] * 22


def test_out_of_fold_estimates_cannot_learn_a_site_by_heart():
    examples = [
        LabelledPage(finance_page(seed, [f"brand{seed % 20}"] * 6), f"site{seed % 20}", VERDICTS[seed % 2 == 0])
        for seed in range(100)
    ]
    truth = np.arange(100) % 2 == 0
    seen = train(examples).estimate([example.page for example in examples])
    assert np.mean([estimate.reliability > 0.5 for estimate in seen] == truth) > 0.8
    assert np.mean((out_of_fold(examples) > 0.5) == truth) < 0.7


def test_folding_needs_two_sites():
    with pytest.raises(VeracityError, match="2 sites"):
        out_of_fold([replace(example, site="one.example") for example in labelled(24)])


def test_folding_survives_a_site_that_holds_all_of_one_class():
    examples = [replace(example, site=str(example.verdict)) for example in labelled(24)]
    assert all(0 < reliability < 1 for reliability in out_of_fold(examples))


def test_self_training_learns_words_that_no_labelled_page_has():
    new_words = {True: ["custodian"], False: ["lambo"]}
    unlabelled = [
        LabelledPage(finance_page(seed, TELLING[seed % 2 == 0] + new_words[seed % 2 == 0] * 3), f"other{seed}")
        for seed in range(1400)
    ]
    pages = [finance_page(0, words * 8) for words in new_words.values()]
    good, bad = train(labelled(40) + unlabelled).estimate(pages)
    assert good.reliability > 0.5 > bad.reliability


def test_pages_marked_off_subject_teach_a_model_to_abstain():
    others = [LabelledPage(text_page(text), name, off_subject=True) for name, text in HEALTH.items()]
    estimates = train(labelled(40) + others).estimate([finance_page(99, TELLING[True]), others[0].page])
    assert [estimate.on_subject for estimate in estimates] == [True, False]


def test_ridge_matches_the_closed_form():
    generator = np.random.default_rng(0)
    matrix, targets, importance = generator.random((30, 8)), generator.random((30, 3)), generator.random(30)
    exact = np.linalg.solve(matrix.T * importance @ matrix + np.eye(8), matrix.T * importance @ targets)
    assert ridge(sparse.csr_array(matrix), targets, importance, 1.0) == pytest.approx(exact, abs=0.01)


def test_training_and_judging_find_the_same_vectors():
    generator = np.random.default_rng(0)
    bags = [Bag.of(generator.integers(90, size=size, dtype=np.uint32) << 24) for size in (40, 0, 25, 60, 0)]
    vectors = Counts.of(bags).vectors(np.arange(5))
    weights = generator.random(len(vectors.keys), np.float32)
    assert [vectors.weighted(weights).score(bag) for bag in bags] == pytest.approx(vectors.matrix @ weights, rel=1e-5)


def test_each_site_is_in_one_fold():
    sites = np.array(list("aaaaabbbccdefg"))
    folds = list(site_folds(sites, 3))
    assert np.sum(folds, axis=0).tolist() == [1] * len(sites)
    assert sum(len(set(sites[fold])) for fold in folds) == 7
    assert sorted(fold.sum() for fold in folds) == [4, 5, 5]
