"""The reference data as labelled pages. `reliability/check` is never among them."""

import csv
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

from benchmarks.reference import read_jsonl
from veracity.corpus.errors import Unreadable
from veracity.corpus.records import Document, PageType, Verdict
from veracity.corpus.urls import site_of
from veracity.scoring.models.wording.fitting import LabelledPage
from veracity.scoring.parsing import ParsedPage, parse

Record = dict[str, Any]

LABELS = Path(__file__).with_name("labels.csv")
"""Further model labels, by a digest of the page's content. A page of html/ that is not listed is not about health."""
INVENTED = Path(__file__).with_name("invented.toml")
WRITTEN = Path(__file__).with_name("written.csv")
"""Model-written pages. Those of the kinds `false`, `pitch` and `rant` make false claims, on purpose."""
_WRITTEN_TYPES = {"story": PageType.TESTIMONIAL, "pitch": PageType.TESTIMONIAL, "debunk": PageType.ARTICLE}
MARTINS_SCALE = dict(zip(("PrR", "PoR", "N", "PoU", "PrU"), Verdict, strict=True))
_GENRE_TYPES = {
    "article": PageType.ARTICLE,
    "product": PageType.COMMERCIAL,
    "collection": PageType.COMMERCIAL,
    "service": PageType.COMMERCIAL,
    "listing": PageType.LINKS,
    "forum": PageType.SUPPORT,
    "documentation": PageType.OTHER,
}
_EXCERPT, _MOST_EXCERPTS = 900, 6
SEAL = re.compile(r"(?i)hon ?code|healthonnet|hon\.ch|health on the net|trustworthy health information|verify here")


@dataclass(frozen=True, slots=True)
class Sample:
    source: str
    """The file, or the set within it."""
    example: LabelledPage
    human: bool | None = None
    """Whether people rated the page reliable. It is measured against, and never trained on."""


def digest_of(record: Record) -> str:
    return sha256((record.get("html") or record["text"]).encode(errors="replace")).hexdigest()[:16]


def page_of(record: Record) -> ParsedPage:
    """The HONcode seal gives away the labels of `sondhi`, so its words are taken out."""
    kind = "html" if "html" in record else "plain"
    body = SEAL.sub("", record["html"]) if record.get("set") == "sondhi" else record.get("html") or record["text"]
    document = Document(
        record.get("url"), body.encode(errors="replace"), f"text/{kind}; charset=utf-8", record.get("title")
    )
    try:
        return parse(document)
    except Unreadable:
        return ParsedPage(document.url, "", "")


def site_name(record: Record) -> str:
    """A page without an address is a site of its own."""
    return str(record.get("site") or (site_of(record["url"]) if record.get("url") else digest_of(record)))


def read_samples(data: Path) -> list[Sample]:
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {row["digest"]: row for row in csv.DictReader(file)}
    rated = [*read_jsonl(data / "reliability/pages.jsonl.gz"), *read_jsonl(data / "reliability/passages.jsonl.gz")]
    samples = [
        *map(_rated, rated),
        *_health_text(data, labels, {record.get("url") for record in rated}),
        *_other_subjects(data, labels),
        *_invented(),
        *_written(),
    ]
    wholes = (sample.example for sample in samples if sample.example.verdict or sample.example.off_subject)
    return samples + [excerpt for example in wholes for excerpt in _excerpts(example)]


def _excerpts(example: LabelledPage) -> Iterator[Sample]:
    """Most labels are on passages, and pieces of a long page let it count for more than one of them."""
    text = example.page.text
    pieces = min(_MOST_EXCERPTS, len(text) // _EXCERPT)
    for piece in range(pieces if pieces > 1 else 0):
        start = piece * (len(text) - _EXCERPT) // (pieces - 1)
        page = ParsedPage(example.page.url, "", text[start : start + _EXCERPT])
        yield Sample("unlabelled", LabelledPage(page, example.site, off_subject=example.off_subject))


def _rated(record: Record) -> Sample:
    verdict, page_type = MARTINS_SCALE[record["model_reliability"]], PageType(record["model_type"])
    human = record["human"] == "reliable" if record.get("human") else None
    return Sample(record["set"], LabelledPage(page_of(record), site_name(record), verdict, page_type), human)


def _health_text(data: Path, labels: dict[str, Record], rated_urls: set[str | None]) -> Iterator[Sample]:
    for record in read_jsonl(data / "text/passages.jsonl.gz"):
        if record["url"] not in rated_urls:
            label = labels.get(digest_of(record))
            verdict, page_type = (Verdict(label["verdict"]), PageType(label["type"])) if label else (None, None)
            example = LabelledPage(
                page_of(record), site_name(record), verdict, page_type, bool(label and label["subject"] == "other")
            )
            yield Sample("further" if label else "unlabelled", example)
    # The assessors' labels follow the topic more than the text, so these passages serve without them.
    for record in read_jsonl(data / "reliability/trec2021.jsonl.gz"):
        yield Sample("trec2021", LabelledPage(page_of(record), site_name(record)))
    # These widen the range of diseases. They come from a few sites, so a part of them says as much as the whole.
    for record in list(read_jsonl(data / "text/medquad.jsonl.gz"))[::4]:
        yield Sample("unlabelled", LabelledPage(page_of(record), site_name(record)))


def _invented() -> Iterator[Sample]:
    for label, texts in tomllib.loads(INVENTED.read_text(encoding="utf-8")).items():
        verdict = None if label == "off_subject" else Verdict(label)
        for text in texts:
            yield Sample("invented", LabelledPage(ParsedPage(None, "", text), "", verdict, off_subject=verdict is None))


def is_held_out(group: str) -> bool:
    return crc32(group.lower().encode()) % 3 == 0


def written_records() -> Iterator[Record]:
    with WRITTEN.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def _written() -> Iterator[Sample]:
    """These teach subject and type. With their verdicts too, the model agreed less with people's ratings."""
    for record in written_records():
        if not is_held_out(record["subject"]):
            page = ParsedPage(None, record["title"], record["text"])
            yield Sample("invented", LabelledPage(page, record["subject"], type=_WRITTEN_TYPES.get(record["kind"])))


def _other_subjects(data: Path, labels: dict[str, Record]) -> Iterator[Sample]:
    for name in ("articles", "mixed"):
        for record in read_jsonl(data / f"html/{name}.jsonl.gz"):
            subject = labels.get(digest_of(record), {}).get("subject", "other")
            page_type = _GENRE_TYPES.get(record.get("genre", ""))
            example = LabelledPage(page_of(record), site_name(record), None, page_type, subject == "other")
            yield Sample(f"html: {subject}", example)
    for record in list(read_jsonl(data / "claims/spec_pages.jsonl.gz"))[::3]:
        yield Sample("specifications", LabelledPage(page_of(record), record["site"], off_subject=True))
