"""The model-labelled examples that the reader learns from.

`labels/` holds no text from the web. A passage is named by the digest of the reference text that it is from, and by its
offsets there.
"""

import csv
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from benchmarks.reference import read_jsonl
from veracity.scoring.reader import Kind, Stance

LABELS = Path(__file__).with_name("labels")
SOURCES = ("text/passages", "text/medquad", "reliability/passages")


class Pair(NamedTuple):
    statement: str
    passage: str
    stance: Stance
    is_found: bool
    """The passage was found for the statement, as in use. In the other pairs, one was written for the other."""


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def labelled(name: str) -> Iterator[dict[str, str]]:
    with (LABELS / f"{name}.csv").open(encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines)


def source_rows(data: Path) -> list[dict[str, str]]:
    return [row for name in SOURCES for row in read_jsonl(data / f"{name}.jsonl.gz")]


def pairs(data: Path) -> list[Pair]:
    texts = {digest(row["text"]): row["text"] for row in source_rows(data)}
    found = [
        Pair(row["statement"], row["text"], Stance(row["model_stance"]), row["set"] != "written")
        for row in read_jsonl(data / "claims" / "stance.jsonl.gz")
    ]
    for row in labelled("excerpts"):
        passage = texts[row["text"]][int(row["start"]) : int(row["end"])]
        found.append(Pair(row["statement"], passage, Stance(row["stance"]), row["found"] == "1"))
    return found + [Pair(row["statement"], row["passage"], Stance(row["stance"]), False) for row in labelled("written")]


def kinds(statements: set[str]) -> dict[str, Kind]:
    known = {row["statement"]: Kind(row["kind"]) for row in labelled("kinds")}
    asked = {row["statement"]: Kind(row["kind"]) for row in labelled("questions")}
    return {statement: known[digest(statement)] for statement in statements if digest(statement) in known} | asked
