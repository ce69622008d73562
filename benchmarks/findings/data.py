"""The pages on which the checking is trained and measured, and their model labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import digest_of, is_held_out, page_of, site_name, written_records

LABELS = Path(__file__).with_name("labels.csv")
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
    model_reliability: str = ""
    model_type: str = ""

    @property
    def is_written(self) -> bool:
        return self.source not in SOURCES


def real_pages(data: Path, sources: Sequence[str] = SOURCES) -> Iterator[Page]:
    """A third of the sites are held out."""
    for source in sources:
        for record in read_jsonl(data / f"{source}.jsonl.gz"):
            page, is_trusted = page_of(record), record.get("human") == "reliable"
            held_out, labels = (
                is_held_out(site_name(record)),
                (record.get(f"model_{n}", "") for n in ("reliability", "type")),
            )
            yield Page(source, digest_of(record), page.title, page.text, held_out, is_trusted, *labels)


def written_pages() -> Iterator[Page]:
    """A third of the beliefs are held out."""
    for row in written_records():
        yield Page(row["kind"], digest_of(row), row["title"], row["text"], is_held_out(row["subject"]))
