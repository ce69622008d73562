"""Measure `verify` by the answers that a user sees, and fit its weighing.

python -m benchmarks.verify.answers DATA [--homes FOLDER] [--each]

FOLDER keeps the corpora that the questions are asked of. They are made if they are missing.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import log
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import orjson

from benchmarks.reader.examples import source_rows
from benchmarks.reference import read_jsonl
from veracity.corpus.home import Corpus
from veracity.operations.verify import verify
from veracity.scoring.reader import Kind, read
from veracity.scoring.verify.results import Answer, Verification
from veracity.scoring.verify.statements import understand
from veracity.scoring.verify.weighing import FITTED, Scale, Vote, Weighing, weigh
from veracity.settings import load_settings
from veracity.workers.evidence.inquiry import Inquiry

_TRIED = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4), (0, 0.1, 0.2, 0.3, 0.4), (0.06, 0.125, 0.25), (1, 1.5, 2, 2.5)
GRID = [Scale(*values) for values in product(*_TRIED)]
ANSWERS = {True: Answer.SUPPORTED, False: Answer.REFUTED, None: Answer.UNCLEAR}
OPPOSITES = {Answer.SUPPORTED: Answer.REFUTED, Answer.REFUTED: Answer.SUPPORTED, Answer.UNCLEAR: Answer.UNCLEAR}

Rows = Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Asked:
    text: str
    wanted: Answer
    shown: Verification
    votes: Sequence[Vote]
    kind: Kind
    seconds: float

    def weighed(self, scale: Scale) -> Weighing:
        understood = understand(self.text)
        if understood.quantity or not self.votes:
            return Weighing(self.shown.answer, self.shown.probability or 0.5)
        answer, chance = weigh(self.votes, self.kind, scale)
        return Weighing(OPPOSITES[answer], 1 - chance) if understood.negated else Weighing(answer, chance)

    def loss(self, scale: Scale) -> float:
        chance = self.weighed(scale).probability
        return -log({Answer.SUPPORTED: chance, Answer.REFUTED: 1 - chance}.get(self.wanted, 1) + 1e-4)


def general_statements() -> list[dict[str, str]]:
    with Path(__file__).with_name("general.csv").open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def question_sets(data: Path) -> Iterator[tuple[str, list[tuple[str, bool | None]], str, Rows]]:
    """Each set's name and its questions with their answers, and the name and the pages of its corpus."""

    def rows(name: str) -> Rows:
        return read_jsonl(data / "claims" / f"{name}.jsonl.gz")

    yield "treatments", [(r["question"], r["works"]) for r in rows("questions")], "crawled", rows("question_passages")
    yield "everyday", [(r["question"], r["model_true"]) for r in rows("everyday")], "crawled", []
    searched = rows("searched_questions"), rows("searched_passages")
    for year in (2020, 2021):
        asked, found = ([row for row in part if row["year"] == year] for part in searched)
        yield f"searched {year}", [(r["question"], r["works"]) for r in asked], str(year), found
    addressed = [row for row in source_rows(data) if row.get("url")]
    yield "general", [(r["statement"], r["true"] == "yes") for r in general_statements()], "general", addressed


def ingest(pages: Rows, home: Path) -> None:
    given = ({name: row[name] for name in ("url", "title", "text") if row.get(name)} for row in pages)
    subprocess.run(
        [sys.executable, "-m", "veracity", "ingest", "-", "--home", str(home)],
        input=b"\n".join(map(orjson.dumps, given)),
        # `verify` needs no facts.
        env=os.environ | {"VERACITY_SCORING_TREATMENTS": "false"},
        stdout=subprocess.DEVNULL,
        check=True,
    )


def ask(corpus: Corpus, text: str, truth: bool | None) -> Asked:
    """The time is that of a statement none of whose readings has been kept."""
    start = time.process_time()
    with corpus.database.read() as connection:
        inquiry = Inquiry.open(connection, understand(text).core)
        votes = [witness.vote for witness in inquiry.witnesses(connection, read)]
    seconds = time.process_time() - start
    return Asked(text, ANSWERS[truth], verify(corpus, text), votes, inquiry.kind, seconds)


def left_out(sets: dict[str, list[Asked]]) -> tuple[dict[str, Scale], Scale]:
    """For each question the scale that fits all others best, and then the one that fits all."""
    questions = [one for asked in sets.values() for one in asked]
    losses = np.array([[one.loss(scale) for scale in GRID] for one in questions])
    texts = np.array([one.text for one in questions])
    # Two sets share their questions, so each is left out of both.
    others = {text: GRID[losses[texts != text].sum(axis=0).argmin()] for text in texts}
    return others, GRID[losses.sum(axis=0).argmin()]


def figures(asked: Sequence[Asked], answers: Sequence[Answer]) -> str:
    right = fmean(answer is one.wanted for one, answer in zip(asked, answers, strict=True))
    wrong = fmean(answer not in (one.wanted, Answer.UNCLEAR) for one, answer in zip(asked, answers, strict=True))
    return f"right {right:4.0%}, wrong {wrong:3.0%}"


def measure(data: Path, homes: Path, each: bool) -> None:
    sets = {}
    for name, questions, home, pages in question_sets(data):
        if not (homes / home).exists():
            ingest(pages, homes / home)
        with Corpus.open(load_settings(homes / home)) as corpus:
            sets[name] = [ask(corpus, *question) for question in questions]
    scales, best = left_out(sets)
    for name, asked in sets.items():
        for one in asked if each else ():
            counts = f"{one.shown.supporting:2}:{one.shown.refuting:2}:{one.shown.undecided:2}"
            print(f"{one.wanted:9} {one.shown.answer:9} {one.shown.probability!s:6} {counts} {one.text}")
        held_out = figures(asked, [one.weighed(scales[one.text]).answer for one in asked])
        print(f"{name:13} left out: {held_out}; as shipped: {figures(asked, [one.shown.answer for one in asked])}")
    print(f"shipped {FITTED}; best on all the questions {best}")
    seconds = [one.seconds for asked in sets.values() for one in asked]
    print(f"CPU-seconds a statement: mean {fmean(seconds):.2f}, most {max(seconds):.2f}")
    with Corpus.open(load_settings(homes / "general")) as corpus:
        reworded = [verify(corpus, row["reworded"]).answer for row in general_statements()]
    pairs = [(one.shown.answer, other) for one, other in zip(sets["general"], reworded, strict=True)]
    opposed = fmean(one is not other and one is OPPOSITES[other] for one, other in pairs)
    print(f"reworded: the same answer {fmean(one is other for one, other in pairs):.0%}, the opposite {opposed:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--homes", type=Path)
    parser.add_argument("--each", action="store_true", help="show every answer")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(args.data, args.homes or Path(scratch), args.each)


if __name__ == "__main__":
    main()
