"""The pages on which the checking is trained and measured, and their model labels."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import digest_of, page_of, site_name

LABELS = Path(__file__).with_name("labels.csv")
WRITTEN = Path(__file__).with_name("written.csv")
SOURCES = (
    "reliability/pages",
    "reliability/passages",
    "text/passages",
    "text/medquad",
    "reliability/trec2021",
    "claims/question_passages",
    "claims/searched_passages",
)


@dataclass(frozen=True, slots=True)
class Page:
    source: str
    """A file of the reference data, or the kind of a model-written page."""
    digest: str
    title: str
    text: str
    held_out: bool
    is_trusted: bool = False
    """People rated it reliable."""


def _is_held_out(group: str) -> bool:
    return crc32(group.lower().encode()) % 3 == 0


def real_pages(data: Path) -> Iterator[Page]:
    """A third of the sites are held out."""
    for source in SOURCES:
        for record in read_jsonl(data / f"{source}.jsonl.gz"):
            page, is_trusted = page_of(record), record.get("human") == "reliable"
            yield Page(source, digest_of(record), page.title, page.text, _is_held_out(site_name(record)), is_trusted)


def written_pages() -> Iterator[Page]:
    """A third of the beliefs are held out."""
    with WRITTEN.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield Page(row["kind"], digest_of(row), row["title"], row["text"], _is_held_out(row["subject"]))
