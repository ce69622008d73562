"""Reasons on held-out sites: `python -m benchmarks.reasons.check DATA [SEED]`.

Prints the share of unnamed main reasons, then 100 named reasons at random, for a reader to judge by their quotes.
"""

import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.reasons.data import FILES, is_held_out, read_records
from benchmarks.reliability.data import digest_of, page_of
from veracity.corpus.records import Reason
from veracity.scoring.models import load_model
from veracity.scoring.models.wording.kinds import kind_of

SAMPLE = 100


def held_out_reasons(data: Path) -> list[tuple[str, tuple[Reason, ...]]]:
    """The file and the reasons of each distinct page that gets a verdict."""
    model = load_model()
    held_out = [(name, record) for name, record in read_records(data) if is_held_out(record)]
    records = {digest_of(record): (name, record) for name, record in reversed(held_out)}
    judgements = (
        (name, model.judge([page_of(record)], np.empty((1, 0), np.float32))[0]) for name, record in records.values()
    )
    return [(name, judgement.reasons) for name, judgement in judgements if judgement.reliability is not None]


def main(data: Path, seed: int) -> None:
    pages = held_out_reasons(data)
    for name in (*FILES, "all"):
        if firsts := [reasons[0] for file, reasons in pages if name in (file, "all")]:
            unnamed = sum(kind_of(reason) is None for reason in firsts)
            print(f"{name:26} {len(firsts):6} pages, {unnamed / len(firsts):6.1%} with an unnamed main reason")
    for text, count in Counter(reasons[0].text for _, reasons in pages).most_common():
        print(f"{count / len(pages):6.1%} {text}")
    named = [reason for _, reasons in pages for reason in reasons if kind_of(reason)]
    for number, reason in enumerate(random.Random(seed).sample(named, SAMPLE), 1):
        print(f"{number}. {reason.text}: {reason.quote}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)
