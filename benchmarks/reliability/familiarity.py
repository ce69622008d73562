"""How well a user's model tells pages like its own from others: `python -m benchmarks.reliability.familiarity DATA`.

The method was chosen on one half of the sites. This measures on the other, but for software and books, which are few.
"""

import csv
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple
from zlib import crc32

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import LABELS, Record, digest_of, page_of, site_name
from veracity.scoring.models.familiarity import Familiarity
from veracity.scoring.models.undetermined import cause_of
from veracity.scoring.parsing import ParsedPage

SOFTWARE = Path(__file__).with_name("software.txt")
"""Digests of the pages of html/mixed that are about software, model-labelled by their titles."""
_DRAWS = 10


class Example(NamedTuple):
    page: ParsedPage
    site: str


def examples(records: Iterable[Record], *, all_sites: bool = False) -> list[Example]:
    sited = ((record, site_name(record)) for record in records)
    read = (Example(page_of(record), site) for record, site in sited if all_sites or crc32(site.encode()) % 2)
    return [one for one in read if cause_of(one.page, on_subject=True) is None]


def measure(name: str, own: Sequence[Example], size: int, others: Sequence[Example]) -> None:
    """Each draw holds out a third of the sites, and learns from `size` pages of the rest."""
    sizes, lost, kept = [], [], []
    for draw in map(Random, range(_DRAWS)):
        sites = sorted({one.site for one in own})
        held_out = set(draw.sample(sites, len(sites) // 3))
        rest = [one for one in own if one.site not in held_out]
        taught = draw.sample(rest, min(size, len(rest)))
        familiarity = Familiarity.learn([one.page for one in taught], [one.site for one in taught])
        sizes.append(len(taught))
        lost.append(mean(not familiarity.knows(one.page) for one in own if one.site in held_out))
        kept.append(mean(familiarity.knows(one.page) for one in others))
    shares = " | ".join(f"{mean(found):.1%} (at worst {max(found):.0%})" for found in (lost, kept))
    print(f"| {name} | {mean(sizes):,.0f} | {shares} | {len(others)} |", flush=True)


def main(data: Path) -> None:
    def read(name: str) -> list[Record]:
        return list(read_jsonl(data / f"{name}.jsonl.gz"))

    with LABELS.open(encoding="utf-8", newline="") as file:
        of_health = {row["digest"] for row in csv.DictReader(file) if row["subject"] != "other"}
    mixed, specifications, passages = read("html/mixed"), read("claims/spec_pages"), read("reliability/passages")
    unrelated = [record for record in (*read("html/articles"), *mixed) if digest_of(record) not in of_health]
    others, pages = examples([*unrelated, *specifications]), examples(read("reliability/pages"))
    print("| Learned from | Pages | Like pages that lose their verdict | Others that keep one | Others |")
    for size in (40, 200):
        measure("Health pages", pages, size, others)
    general = examples(record for record in passages if record["set"] == "passage")
    for size in (40, 200, 1000):
        measure("Health passages", general, size, others)
    measure("Vaccines", examples(record for record in passages if record["set"] == "vaccines"), 40, others)
    software = SOFTWARE.read_text(encoding="utf-8").split()
    about_software = examples((record for record in mixed if digest_of(record) in software), all_sites=True)
    measure("Software", about_software, 40, [*pages, *examples(specifications)])
    books = examples((record for record in specifications if record["kind"] == "book"), all_sites=True)
    measure("Four bookshops", books, 40, [*pages, *examples(unrelated)])
    measure("News on any subject", examples(read("html/articles"), all_sites=True), 40, pages)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
