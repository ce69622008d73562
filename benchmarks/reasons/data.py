"""Real pages, divided by site, and the labelled sentences on them."""

import csv
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import Record, digest_of, page_of, site_name
from veracity.scoring.models import load_model
from veracity.scoring.models.wording.kinds import kinds
from veracity.scoring.models.wording.learner import WordingLearner
from veracity.scoring.models.wording.quotes import weightiest_quotes
from veracity.scoring.models.wording.text_terms import read

FILES = {
    "reliability/pages": 1,
    "reliability/passages": 1,
    "text/passages": 3,
    "claims/question_passages": 2,
    "text/medquad": 8,
}
"""For each file, one page in so many is given to the teacher."""
LABELS = Path(__file__).with_name("labels.csv")
"""Model labels, by a digest of the page's content and offsets in its main text. `check` is a digest of the sentence."""
WRITTEN = Path(__file__).with_name("written.toml")


@dataclass(frozen=True, slots=True)
class Example:
    sentence: str
    side: int
    """Only the kinds on this side were considered."""
    kinds: frozenset[str]


def is_held_out(record: Record) -> bool:
    """A fifth of the sites, none of whose sentences is labelled."""
    return zlib.crc32(site_name(record).encode()) % 5 == 0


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
                yield Example(sentence, int(row["side"]), frozenset(row["kinds"].split()))


def _find(text: str, start: int, end: int, check: str) -> str | None:
    """A change to parsing can move a sentence, so the whole text is searched if it is not in its place."""
    pieces = (text[place : place + end - start] for place in (start, *range(len(text))))
    return next((piece for piece in pieces if check_of(piece) == check), None)


def unlabelled_examples(data: Path) -> Iterator[Example]:
    """From a part of the pages, the sentences that weigh most for the verdict and the one that weighs most against."""
    learner, seen = load_model().learner, set()
    assert isinstance(learner, WordingLearner)
    for number, (name, record) in enumerate(read_records(data)):
        if number % FILES[name] or is_held_out(record):
            continue
        reading = read(page_of(record).tokens, learner.themes)
        offset, weights = learner.reliability.log_odds(reading)
        verdict = 1 if offset + weights.sum() > 0 else -1
        for side, most in ((verdict, 5), (-verdict, 1)):
            for _, quote in islice(weightiest_quotes(reading, weights, side), most):
                if quote not in seen:
                    seen.add(quote)
                    yield Example(quote.removesuffix("…"), side, frozenset())


def written_examples() -> Iterator[Example]:
    sides = {kind.name: kind.side for kind in kinds()} | {"none_for": 1, "none_against": -1}
    for label, sentences in tomllib.loads(WRITTEN.read_text(encoding="utf-8")).items():
        names = label.split("-")
        yield from (Example(sentence, sides[names[0]], frozenset(names)) for sentence in sentences)
