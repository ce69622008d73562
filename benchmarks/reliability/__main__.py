"""Measure the shipped model's recipe against a TF-IDF baseline: python -m benchmarks.reliability DATA

Every figure comes from a model trained without any page of the sites that it is tested on.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import Sample, page_of, read_samples
from veracity.corpus.records import Judgement, PageType, Verdict, is_reliable
from veracity.scoring.findings.checking import BeliefChecker
from veracity.scoring.findings.findings import shipped_findings
from veracity.scoring.findings.verdict import with_claims
from veracity.scoring.models import load_model, measures
from veracity.scoring.models.fitting import site_folds
from veracity.scoring.models.judging import Learner, judgement_of
from veracity.scoring.models.wording.fitting import SCALE, LabelledPage
from veracity.scoring.models.wording.page_types import TYPES
from veracity.scoring.models.wording.training import Trainer
from veracity.scoring.parsing import ParsedPage

Array = NDArray[Any]
Measure = Callable[[Array, Array], float]

HTML_SETS = ("sondhi", "schwarz", "modern")
RATED_SETS = (*HTML_SETS, "passage", "vaccines")
RESAMPLES = 1000
CHECKER = BeliefChecker(shipped_findings())
_BASELINE_SCALE = dict(zip(Verdict, (1, 0.5, 0, -0.5, -1), strict=True))


def auc(truth: Array, scores: Array) -> float:
    positives = truth.sum()
    return float((rankdata(scores)[truth].sum() - positives * (positives + 1) / 2) / (positives * (~truth).sum()))


def kappa(truth: Array, given: Array) -> float:
    return float(measures.kappa(measures.confusion(truth, given, len(TYPES))))


def side_kappa(truth: Array, scores: Array) -> float:
    return kappa(truth, np.array(list(map(is_reliable, scores.tolist()))))


def compare(name: str, measure: Measure, truth: Array, ours: Array, baseline: Array, sites: Array) -> None:
    """The interval of the gain is from a paired bootstrap of whole sites."""
    _, site_of, sizes = np.unique(sites, return_inverse=True, return_counts=True)
    generator = np.random.default_rng(0)
    gains = []
    for _ in range(RESAMPLES):
        drawn = np.bincount(generator.integers(len(sizes), size=len(sizes)), minlength=len(sizes))
        rows = np.arange(len(truth)).repeat(drawn[site_of])
        if truth[rows].min() != truth[rows].max():
            gains.append(measure(truth[rows], ours[rows]) - measure(truth[rows], baseline[rows]))
    low, high = np.percentile(gains, [2.5, 97.5])
    ahead, behind = measure(truth, ours), measure(truth, baseline)
    print(f"{name:30} {len(truth):5}  {ahead:.3f}  {behind:.3f}  {ahead - behind:+.3f} ({low:+.3f} to {high:+.3f})")


class Contest:
    """Our recipe, and ridge regression on TF-IDF of the same main text with the reference data's own labels."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        self.trainer = Trainer([sample.example for sample in samples])
        self.sources = np.array([sample.source for sample in samples])
        self.is_rated = np.isin(self.sources, RATED_SETS)

    def baseline(self, held_out: Array, pages: Sequence[ParsedPage]) -> tuple[Array, Array]:
        """Scores that are above 0.5 for reliable pages, and types as places in `TYPES`."""
        seen = [self.samples[row].example for row in np.flatnonzero(self.is_rated & ~held_out).tolist()]
        vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2)
        matrix = vectorizer.fit_transform([example.page.text for example in seen])
        targets = [[_BASELINE_SCALE[e.verdict or Verdict.UNDETERMINED], *(e.type is t for t in TYPES)] for e in seen]
        scores = Ridge().fit(matrix, np.array(targets)).predict(vectorizer.transform([page.text for page in pages]))
        return 0.5 + scores[:, 0] / 2, scores[:, 1:].argmax(1)

    def against_people(self, tests: Sequence[Sample]) -> None:
        held_out = np.isin(self.trainer.sites, [test.example.site for test in tests])
        tests = [test for test in tests if test.human is not None]
        pages = [test.example.page for test in tests]
        judgements = judge(self.trainer.fit(held_out), pages)
        baseline, _ = self.baseline(held_out, pages)
        print_sets(tests, reliabilities(judgements), baseline)
        print_undetermined("of these", judgements)

    def against_model_labels(self) -> None:
        judged: dict[int, Judgement] = {}
        scores, types = np.zeros(len(self.samples)), np.zeros(len(self.samples), np.intp)
        for held_out in site_folds(self.trainer.sites, 5):
            rows = np.flatnonzero(held_out & (self.sources != "unlabelled")).tolist()
            pages = [self.samples[row].example.page for row in rows]
            judged.update(zip(rows, judge(self.trainer.fit(held_out), pages), strict=True))
            scores[rows], types[rows] = self.baseline(held_out, pages)
        self._print_reliability(judged, scores)
        self._print_types(judged, types)
        for sources in RATED_SETS, ["trec2021"], ["html: other"], ["html: borderline"], ["html: health"]:
            rows = np.flatnonzero(np.isin(self.sources, sources)).tolist()
            print_undetermined(", ".join(sources), [judged[row] for row in rows])

    def _print_reliability(self, judged: dict[int, Judgement], baseline: Array) -> None:
        targets = np.array([SCALE.get(sample.example.verdict or Verdict.UNDETERMINED, 0) for sample in self.samples])
        rows = np.flatnonzero(self.is_rated & (targets != 0)).tolist()
        truth, ours = targets[rows] > 0, reliabilities([judged[row] for row in rows])
        for name, measure in ("AUC", auc), ("kappa", side_kappa):
            compare(f"model labels, {name}", measure, truth, ours, baseline[rows], self.trainer.sites[rows])
        gaps = np.bincount((ours * 10).astype(int), ours - truth)
        print(f"calibration error in ten bins {np.abs(gaps).sum() / len(rows):.3f}")
        for verdict in SCALE:
            given = np.array([judged[row].verdict is verdict for row in rows])
            print(f"{verdict:20} {given.sum():5} pages, {truth[given].mean():.0%} labelled reliable")

    def _print_types(self, judged: dict[int, Judgement], baseline: Array) -> None:
        rows = np.flatnonzero(np.isin(self.sources, HTML_SETS)).tolist()
        truth = np.array([TYPES.index(self.samples[row].example.type) for row in rows])
        ours, sites = np.array([TYPES.index(judged[row].type) for row in rows]), self.trainer.sites[rows]
        compare("ten types, kappa", kappa, truth, ours, baseline[rows], sites)
        for page_type in PageType.COMMERCIAL, PageType.LEAFLET, PageType.LINKS:
            number = TYPES.index(page_type)
            compare(f"{page_type}, kappa", kappa, truth == number, ours == number, baseline[rows] == number, sites)


def print_sets(tests: Sequence[Sample], ours: Array, baseline: Array) -> None:
    truth, sites = np.array([test.human for test in tests]), np.array([test.example.site for test in tests])
    for source in sorted({test.source for test in tests}):
        rows = np.array([test.source == source for test in tests])
        for name, measure in ("kappa", side_kappa), ("AUC", auc):
            compare(f"{source}, {name}", measure, truth[rows], ours[rows], baseline[rows], sites[rows])


def print_undetermined(name: str, judgements: Sequence[Judgement]) -> None:
    causes = Counter(judgement.reasons[0].text for judgement in judgements if judgement.reliability is None)
    print(f"undetermined ({name}): {causes.total()} of {len(judgements)}", dict(causes))


def judge(learner: Learner, pages: Sequence[ParsedPage]) -> list[Judgement]:
    estimates = learner.estimate(pages, np.empty((len(pages), 0), np.float32))
    return [with_claims(page, judgement_of(page, one), CHECKER) for page, one in zip(pages, estimates, strict=True)]


def reliabilities(judgements: Sequence[Judgement]) -> Array:
    """An undetermined page counts as 0.5, and so as not reliable."""
    return np.array([0.5 if judgement.reliability is None else judgement.reliability for judgement in judgements])


def print_speed(data: Path) -> None:
    pages = [page_of(record) for record in read_jsonl(data / "html/articles.jsonl.gz")]
    vectorizer = TfidfVectorizer(sublinear_tf=True).fit([page.text for page in pages])
    marks = [time.process_time()]
    model = load_model()
    marks.append(time.process_time())
    model.judge(pages, np.empty((len(pages), 0), np.float32))
    marks.append(time.process_time())
    vectorizer.transform([page.text for page in pages])
    load, ours, peer = np.diff([*marks, time.process_time()]) * 1000
    print(
        f"CPU: {load:.0f} ms to load, {ours / len(pages):.2f} ms a page, {ours / peer:.2f} times TfidfVectorizer alone"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print_speed(data)
    contest = Contest(read_samples(data))
    print(f"{'':30} pages  ours   TF-IDF gain (95% interval)")
    contest.against_model_labels()
    for name in "sondhi", "schwarz":
        contest.against_people([sample for sample in contest.samples if sample.source == name])
    contest.against_people(
        [
            Sample(record["set"], LabelledPage(page_of(record), record["site"]), record["human"] == "reliable")
            for record in read_jsonl(data / "reliability/check.jsonl.gz")
        ]
    )


if __name__ == "__main__":
    main()
