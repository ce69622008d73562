"""Refit the models of a page's voice and of its position: python -m benchmarks.findings.build DATA"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import orjson
from sklearn.linear_model import LogisticRegression

from benchmarks.findings import voices
from benchmarks.findings.data import LABELS, Page, real_pages, written_pages
from benchmarks.findings.voices import UnseenVoices
from veracity.scoring.findings.checking import WEIGHTS, BeliefChecker, Position
from veracity.scoring.findings.clues import Lead, Manner
from veracity.scoring.findings.findings import shipped_findings
from veracity.scoring.findings.matching import Sentences
from veracity.scoring.models.wording.training import shipped_learner
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.tokens import Tokens

STRENGTH = 0.3
_shipped_learner = cache(shipped_learner)


def wording_of(page: Page) -> float:
    return _shipped_learner().estimate([ParsedPage(None, page.title, page.text)])[0].reliability


def labelled_leads(
    checker: BeliefChecker, pages: Iterable[Page], unseen: UnseenVoices
) -> list[tuple[Page, Lead, Position]]:
    """A label names its page by a digest, and its passage by the numbers of its sentences."""
    labels: dict[str, dict[tuple[str, int, int], Position]] = defaultdict(dict)
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels[row["page"]][row["finding"], int(row["first"]), int(row["end"])] = Position(row["position"])
    return [
        (page, lead, position)
        for page in pages
        if not page.held_out and (known := labels.pop(page.digest, None))
        for lead in checker.leads(
            page.title, Sentences.of(Tokens(page.text)), Manner(wording_of(page), unseen.of(page))
        )
        if (position := known.get((lead.touch.finding.id, lead.touch.first, lead.touch.end)))
    ]


def fit(examples: list[tuple[Page, Lead, Position]]) -> dict[str, list[float]]:
    clues = [list(lead.clues.values()) for _, lead, _ in examples]
    model = LogisticRegression(C=STRENGTH, max_iter=2000).fit(clues, [list(Position).index(one[2]) for one in examples])
    rows = np.vstack([model.coef_.T, model.intercept_]).round(3).tolist()
    return dict(zip([*examples[0][1].clues, "offset"], rows, strict=True))


def write(weights: dict[str, list[float]]) -> None:
    lines = (orjson.dumps({name: row})[1:-1] for name, row in weights.items())
    WEIGHTS.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    pages = [*written_pages(), *real_pages(parser.parse_args().data)]
    voices.write(voices.fit(pages))
    examples = labelled_leads(BeliefChecker(shipped_findings()), pages, UnseenVoices(pages))
    write(fit(examples))
    print(f"Fitted to {len(examples)} passages")


if __name__ == "__main__":
    main()
