"""Measure `verify` on treatment questions with known answers, and fit its two parameters.

python -m benchmarks.answers DATA [--home HOME] [--each] [--growth]

HOME is a corpus that holds the questions' passages. It is made if it is missing.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise, product
from math import log
from pathlib import Path
from statistics import fmean, median
from zlib import crc32

import numpy as np
import orjson
from sklearn.metrics import roc_auc_score

from benchmarks.reference import read_jsonl
from veracity.corpus.database import batches
from veracity.corpus.home import Corpus
from veracity.corpus.schema.pages import contents, pages
from veracity.operations.verify import verify, weighed_sites
from veracity.scoring.verify.statements import understand
from veracity.scoring.verify.weighing import FITTED, Scale, Vote, Weighing, weigh_treatment
from veracity.settings import load_settings

GRID = [Scale(*pair) for pair in product(np.arange(0.05, 1, 0.05).round(2).tolist(), np.arange(0.5, 3, 0.25).tolist())]


@dataclass(frozen=True)
class Question:
    text: str
    works: bool
    votes: list[list[Vote]]
    """For each effect that the question asks about."""

    def weigh(self, scale: Scale) -> Weighing:
        found = (weigh_treatment(votes, scale) for votes in self.votes)
        return min(found, key=lambda weighing: weighing.probability, default=Weighing("unclear", 0.5))

    def loss(self, scale: Scale) -> float:
        probability = self.weigh(scale).probability
        return -log(probability if self.works else 1 - probability)


def ingest(data: Path, home: Path) -> None:
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        for row in read_jsonl(data / "claims" / "question_passages.jsonl.gz"):
            file.write(orjson.dumps({"url": row["url"], "text": row["text"]}) + b"\n")
        file.flush()
        command = [sys.executable, "-m", "veracity", "ingest", file.name, "--home", str(home)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def figures(questions: Sequence[Question], answers: Sequence[Weighing]) -> str:
    pairs = [(question.works, answer) for question, answer in zip(questions, answers, strict=True)]

    def share(value: str, works: bool) -> float:
        return fmean(answer.value == value for truth, answer in pairs if truth == works)

    accuracy = fmean(truth == (answer.probability > 0.5) for truth, answer in pairs)
    auc = roc_auc_score([truth for truth, _ in pairs], [answer.probability for _, answer in pairs])
    return (
        f"accuracy {accuracy:.2f}  AUC {auc:.3f}  ineffective: supported {share('helps', False):.2f}, refuted "
        f"{share('no', False):.2f}  effective: supported {share('helps', True):.2f}, refuted {share('no', True):.2f}"
    )


def measure(data: Path, home: Path, each: bool) -> None:
    if not home.exists():
        ingest(data, home)
    questions, costs = [], []
    with Corpus.open(load_settings(home)) as corpus:
        for row in read_jsonl(data / "claims" / "questions.jsonl.gz"):
            with corpus.database.read() as connection:
                effects = understand(row["question"]).effects
                votes = [[site.vote for site in weighed_sites(connection, effect)] for effect in effects]
            questions.append(Question(row["question"], row["works"], votes))
            start = time.process_time()
            result = verify(corpus, row["question"])
            costs.append(time.process_time() - start)
            if each:
                counts = f"{result.supporting:2}:{result.refuting:2}:{result.undecided:2}"
                print(f"{row['works']!s:5} {result.answer:9} {result.probability!s:6} {counts} {row['question']}")
    losses = np.array([[question.loss(scale) for scale in GRID] for question in questions])
    total = losses.sum(axis=0)
    left_out = [q.weigh(GRID[(total - own).argmin()]) for q, own in zip(questions, losses, strict=True)]
    print("leaving one out:", figures(questions, left_out))
    print("as shipped:     ", figures(questions, [question.weigh(FITTED) for question in questions]))
    print(f"shipped {FITTED}; best on all the questions {GRID[total.argmin()]}")
    print(f"median CPU time {median(costs) * 1000:.0f} ms a question")


def growth(data: Path, home: Path) -> None:
    """Fill an empty corpus with the unlabelled passages, over and over, and time the questions on the way."""
    texts = cycle(
        sorted(
            (row["text"] for row in read_jsonl(data / "text" / "passages.jsonl.gz")),
            key=lambda text: crc32(text.encode()),
        )
    )
    questions = [row["question"] for row in read_jsonl(data / "claims" / "questions.jsonl.gz")]
    blank = {
        column.name: column.type.python_type()
        for column in pages.c
        if not column.nullable and column.name != "opt_outs"
    }
    parts = {"title": "", "reasons": [], "signals": {}, "features": b"", "links": b"", "nofollow": b""}
    with Corpus.open(load_settings(home)) as corpus:
        for first, end in pairwise((0, 10_000, 100_000)):
            for ids in batches(range(first, end)):
                rows = [
                    blank | {"id": n, "site": f"s{n // 5}", "reliability": n * 0.618 % 1, "opt_outs": []} for n in ids
                ]
                with corpus.database.write() as connection:
                    connection.execute(pages.insert(), rows)
                    filled = [parts | {"page_id": n, "text": next(texts)} for n in ids]
                    connection.execute(contents.insert().returning(contents.c.page_id), filled)
            start = time.process_time()
            for question in questions:
                verify(corpus, question)
            print(f"{end:,} pages: {(time.process_time() - start) / len(questions) * 1000:.0f} ms of CPU a question")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--each", action="store_true", help="show every answer")
    parser.add_argument("--growth", action="store_true", help="time the questions on 10,000 and 100,000 pages")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.growth:
            growth(args.data, Path(scratch) / "home")
        else:
            measure(args.data, args.home or Path(scratch) / "home", args.each)


if __name__ == "__main__":
    main()
