"""The real health pages, parted by a hash of the site into those to tune on and those to measure on."""

import csv
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import LABELS, Record, digest_of
from veracity.corpus.urls import site_of

SIZES = {"held_out": 150, "reserve": 60}
PAGES_OF_A_SITE = 3
"""The pages of a site share a template, so more of them would measure the same thing again."""


def site(record: Record) -> str:
    return str(record.get("site") or site_of(record["url"]))


def health_pages(data: Path) -> list[Record]:
    with LABELS.open(encoding="utf-8", newline="") as file:
        health = {row["digest"] for row in csv.DictReader(file) if row["subject"] == "health"}
    mixed = [record for record in read_jsonl(data / "html/mixed.jsonl.gz") if digest_of(record) in health]
    records = {digest_of(record): record for record in (*read_jsonl(data / "reliability/pages.jsonl.gz"), *mixed)}
    return [records[digest] for digest in sorted(records)]


def split(data: Path) -> dict[str, list[Record]]:
    """No site is in two parts."""
    by_site = defaultdict(list)
    for record in health_pages(data):
        by_site[site(record)].append(record)
    sites = iter(sorted(by_site, key=lambda name: sha256(name.encode()).digest()))
    parts: dict[str, list[Record]] = {part: [] for part in SIZES}
    for part, size in SIZES.items():
        while (room := size - len(parts[part])) > 0:
            parts[part] += by_site[next(sites)][: min(room, PAGES_OF_A_SITE)]
    return parts | {"tuning": [record for name in sites for record in by_site[name]]}
