"""The checklist against model labels, and dates and authors against html/mixed: python -m benchmarks.signals DATA

In labels.csv, `author` has a word of each name that the page credits with its writing, and `months` has each month in
which the page says that it was published or updated. A tick with another name or another month is wrong.
"""

import argparse
import csv
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.reference import read_jsonl, share
from benchmarks.reliability.data import Record, digest_of
from benchmarks.signals.split import SIZES, split
from veracity.corpus.records import Document
from veracity.scoring.parsing import parse
from veracity.scoring.signals import Benchmark, Signals, State, read_signals

LABELS = Path(__file__).with_name("labels.csv")
_COLUMNS = {Benchmark.AUTHORSHIP: "author", Benchmark.CURRENCY: "months"}


def signals_of(record: Record) -> Signals:
    html = record["html"].encode(errors="replace")
    return read_signals(parse(Document(record.get("url"), html, "text/html; charset=utf-8")))


def name_words(names: str | None) -> set[str]:
    return set(re.findall(r"\w+", (names or "").lower())) - {"and", "dr"}


def is_due(benchmark: Benchmark, label: Record) -> bool:
    return label[_COLUMNS.get(benchmark, benchmark)] not in ("", "0")


def is_right(benchmark: Benchmark, label: Record, signals: Signals) -> bool:
    if benchmark is Benchmark.AUTHORSHIP:
        return not name_words(signals.author).isdisjoint(label["author"].split())
    if benchmark is Benchmark.CURRENCY and (day := signals.reviewed or signals.published):
        return day[: len("YYYY-MM")] in label["months"].split()
    return is_due(benchmark, label)


def report_checklist(name: str, pages: Sequence[tuple[Record, Signals]]) -> None:
    for number, benchmark in enumerate(Benchmark):
        ticks = [is_right(benchmark, *page) for page in pages if page[1].checklist[number].state is State.FOUND]
        due = sum(is_due(benchmark, label) for label, _ in pages)
        print(f"{name}, {benchmark}: precision {share(ticks)}; recall {sum(ticks)} of {due}")
    undated = [signals for label, signals in pages if not label["months"]]
    print(f"{name}: undated, but given a date {share(s.published or s.reviewed for s in undated)}")


def report_mixed(records: Sequence[Record]) -> None:
    pairs = [(record, signals_of(record)) for record in records]
    print(
        f"html/mixed, held-out half: date right {share(s.published == r['date'] for r, s in pairs if r.get('date'))};",
        f"undated but given published {share(s.published for r, s in pairs if not r.get('date'))},",
        f"or reviewed {share(s.published or s.reviewed for r, s in pairs if not r.get('date'))};",
        f"author right {share(name_words(s.author) == name_words(r['author']) for r, s in pairs if r.get('author'))}",
    )


def main(data: Path) -> None:
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {row["digest"]: row for row in csv.DictReader(file)}
    parts = split(data)
    for part in SIZES:
        report_checklist(part, [(labels[key], signals_of(r)) for r in parts[part] if (key := digest_of(r)) in labels])
    report_mixed(read_jsonl(data / "html/mixed.jsonl.gz")[1::2])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
