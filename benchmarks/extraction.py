"""Main text, encodings and CPU time on the reference pages.

python -m benchmarks.extraction DATA
"""

import argparse
import re
import time
from base64 import b64decode
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from statistics import harmonic_mean, mean
from typing import Any

from resiliparse.extract.html2text import extract_plain_text

from benchmarks.reference import read_jsonl, share
from veracity.corpus.records import Document
from veracity.corpus.urls import site_of
from veracity.scoring.duplicates import fingerprint
from veracity.scoring.features import FeatureExtractor
from veracity.scoring.parsing import parse
from veracity.scoring.signals import read_signals

Record = dict[str, Any]
SETS = ("html/articles", "html/mixed")
BATCH = 20
ROUNDS = 3

resiliparse_text = partial(extract_plain_text, main_content=True, list_bullets=False, alt_texts=False, comments=False)


def document_of(record: Record) -> Document:
    return Document(record.get("url"), record["html"].encode(errors="replace"), "text/html; charset=utf-8")


def is_held_out(record: Record) -> bool:
    """Half the sites, on which the main text's rules and model were never tried."""
    return sha256(site_of(record["url"]).encode()).digest()[0] % 2 == 1


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)) if words)


def text_f1(records: Sequence[Record], texts: Iterable[str]) -> float:
    """F1 of the mean precision and the mean recall of four-word runs."""
    precisions, recalls = [], []
    for record, text in zip(records, texts, strict=True):
        wanted, given = shingles(record["main_text"]), shingles(text)
        right = (wanted & given).total()
        precisions.append(right / max(1, given.total()))
        recalls.append(right / max(1, wanted.total()))
    return harmonic_mean([mean(precisions), mean(recalls)])


def report_encodings(records: Sequence[Record]) -> None:
    pages = [parse(Document(record["url"], b64decode(record["body_base64"]))) for record in records]
    for name, texts in {
        "the page": [f"{page.text} {page.whole_text}" for page in pages],
        "the main text": [page.text for page in pages],
    }.items():
        pairs = zip(records, (" ".join(text.split()) for text in texts), strict=True)
        hits = (all(" ".join(phrase.split()) in text for phrase in record["contains"]) for record, text in pairs)
        print(f"html/legacy_encodings: every phrase is in {name} for {share(hits)}")


def report_speed(name: str, records: Sequence[Record]) -> None:
    """The least of several rounds for each batch, with the peer timed between our stages."""
    extractor = FeatureExtractor.load()
    totals: dict[str, float] = {}
    for start in range(0, len(records), BATCH):
        rounds = [time_stages(records[start : start + BATCH], extractor) for _ in range(ROUNDS)]
        for stage in rounds[0]:
            totals[stage] = totals.get(stage, 0) + min(times[stage] for times in rounds) * 1000 / len(records)
    peer = totals.pop("peer")
    stages = ", ".join(f"{stage} {cost:.2f}" for stage, cost in totals.items())
    total = sum(totals.values())
    print(f"{name}: {total:.2f} ms a page ({stages}); Resiliparse's main text alone {peer:.2f} ms")


def time_stages(records: Sequence[Record], extractor: FeatureExtractor) -> dict[str, float]:
    times = {}

    def timed(stage: str, work: Callable[[], Any]) -> Any:
        start = time.process_time()
        result = work()
        times[stage] = time.process_time() - start
        return result

    documents = list(map(document_of, records))
    pages = timed("parse", lambda: list(map(parse, documents)))
    signals = timed("signals", lambda: list(map(read_signals, pages)))
    timed("features", lambda: extractor.extract(pages, signals))
    timed("fingerprint", lambda: list(map(fingerprint, pages)))
    timed("peer", lambda: [resiliparse_text(record["html"]) for record in records])
    return times


def main(data: Path) -> None:
    import trafilatura  # Training uses this module without the `peers` extra.

    sets = {name: read_jsonl(data / f"{name}.jsonl.gz") for name in SETS}
    held_out = {"html/mixed, held-out sites": list(filter(is_held_out, sets["html/mixed"]))}
    for name, records in (sets | held_out).items():
        ours = text_f1(records, (parse(document_of(record)).text for record in records))
        peer = text_f1(records, (resiliparse_text(record["html"]) for record in records))
        fast = text_f1(records, (trafilatura.extract(record["html"], fast=True) or "" for record in records))
        print(f"{name}: main text F1 {ours:.3f}; Resiliparse {peer:.3f}; trafilatura's fast mode {fast:.3f}")
    report_encodings(read_jsonl(data / "html/legacy_encodings.jsonl.gz"))
    for name, records in (sets | {"reliability/pages": read_jsonl(data / "reliability/pages.jsonl.gz")}).items():
        report_speed(name, records)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
