"""Real pages, divided by site, and the labelled sentences on them."""

import csv
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import Record, _site, digest_of, page_of
from veracity.scoring.models.wording.kinds import kinds

FILES = ("reliability/pages", "reliability/passages", "text/passages", "claims/question_passages", "text/medquad")
LABELS = Path(__file__).with_name("labels.csv")
"""Model labels, by a digest of the page's content and offsets in its main text. `check` is a digest of the sentence."""
WRITTEN = Path(__file__).with_name("written.toml")


@dataclass(frozen=True, slots=True)
class Example:
    sentence: str
    side: int
    """Only the kinds on this side were considered."""
    kinds: frozenset[str]
    site: str | None
    """None for a sentence that was written for training."""


def is_held_out(record: Record) -> bool:
    """A fifth of the sites, none of whose sentences is labelled."""
    return zlib.crc32(_site(record).encode()) % 5 == 0


def read_records(data: Path) -> Iterator[tuple[str, Record]]:
    for name in FILES:
        yield from ((name, record) for record in read_jsonl(data / f"{name}.jsonl.gz"))


def check_of(sentence: str) -> str:
    return f"{zlib.crc32(sentence.encode(errors='replace')):08x}"


def labelled_examples(data: Path) -> Iterator[Example]:
    records = {digest_of(record): record for _, record in read_records(data)}
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            record = records[row["digest"]]
            sentence = _find(page_of(record).text, int(row["start"]), int(row["end"]), row["check"])
            if sentence is not None:
                yield Example(sentence, int(row["side"]), frozenset(row["kinds"].split()), _site(record))


def _find(text: str, start: int, end: int, check: str) -> str | None:
    """A change to parsing can move a sentence, so the whole text is searched if it is not in its place."""
    pieces = (text[place : place + end - start] for place in (start, *range(len(text))))
    return next((piece for piece in pieces if check_of(piece) == check), None)


def written_examples() -> Iterator[Example]:
    sides = {kind.name: kind.side for kind in kinds()} | {"none_for": 1, "none_against": -1}
    for label, sentences in tomllib.loads(WRITTEN.read_text(encoding="utf-8")).items():
        names = label.split("-")
        yield from (Example(sentence, sides[names[0]], frozenset(names), None) for sentence in sentences)
