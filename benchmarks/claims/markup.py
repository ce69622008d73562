"""Measure claims from markup: prices, names, labelled values, stray claims and CPU time.

python -m benchmarks.claims.markup DATA [--misses]
"""

import argparse
import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from html import unescape
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any
from zlib import crc32

from benchmarks.reference import read_jsonl
from veracity.corpus.records import Claim, Document
from veracity.corpus.urls import site_of
from veracity.scoring.claims import Subjects, load_subjects
from veracity.scoring.claims.markup import markup_claims
from veracity.scoring.claims.markup.outline import Outline
from veracity.scoring.parsing import ParsedPage, parse

Record = dict[str, Any]
HALVES = ("development", "held out")
READ_SITES = ("amazon", "booksamillion", "christianbook")
BOOK_PRICES = Path(__file__).with_name("book_prices.tsv")
"""Model-labelled, since SWDE has none: the start of the SHA-256 of each address, and the price of a new copy."""
NAMES = ("name", "title", "model")
# The data's names for the attributes. None stands for the claims' object.
ATTRIBUTES = {
    "book": {"title": None, "isbn_13": "isbn"}
    | {name: name for name in ("author", "publisher", "publication_date", "price")},
    "camera": {"model": None, "manufacturer": "brand", "price": "price"},
}


def parsed(record: Record) -> ParsedPage:
    return parse(Document(record.get("url"), record["html"].encode(errors="replace"), "text/html; charset=utf-8"))


def f1(counts: Counter[str]) -> float:
    return 2 * counts["right"] / max(counts["given"] + counts["wanted"], 1)


def first(claims: Sequence[Claim], attribute: str | None) -> str | None:
    return next((c.value if attribute else c.object for c in claims if attribute in (None, c.attribute)), None)


def prices(data: Path, subjects: Subjects, misses: bool) -> None:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in read_jsonl(data / "claims/product_pages.jsonl.gz"):
        half = HALVES[crc32(site_of(record["url"]).encode()) % 2]
        gold = {float(price) for price in record["truth"].get("price", [])}
        found = first(markup_claims(parsed(record), subjects), "price")
        right = found is not None and float(found.split()[0]) in gold
        for name in (half, "all"):
            counts[name].update(right=right, given=found is not None, wanted=bool(gold))
        if misses and half == HALVES[0] and not right and (found or gold):
            print("   ", record["url"], gold, found)
    for name in (*HALVES, "all"):
        print(f"prices, {name}: F1 {f1(counts[name]):.3f} {dict(counts[name])}")


def is_right(attribute: str, found: str, truth: dict[str, list[str]]) -> bool:
    """The same letters and digits. The gold values are whole text nodes, which calls for two allowances."""

    def plain(text: str) -> str:
        return re.sub(r"\W", "", unescape(text).lower())

    if attribute == "price":
        return any(float(re.sub(r"[^\d.]", "", gold)) == float(found.split()[0]) for gold in truth[attribute])
    for gold in truth[attribute]:
        holds_two_attributes = sum(gold in values for values in truth.values()) > 1
        if (
            plain(gold) == plain(found)
            or (holds_two_attributes and plain(found) in plain(gold))
            or (attribute == "author" and plain(found).startswith(plain(gold)))  # Often only the first is listed.
        ):
            return True
    return False


def book_prices() -> dict[str, list[str]]:
    lines = (line.split("\t") for line in BOOK_PRICES.read_text().splitlines())
    return {digest: [] if price == "-" else [price] for digest, price in lines}


def half_of(record: Record) -> str:
    return HALVES[record["site"] not in READ_SITES]


def specifications(data: Path, subjects: Subjects, misses: bool) -> None:
    """Names, prices and labelled values. Each site counts alike, since one has most of the pages."""
    labelled = book_prices()
    counts: defaultdict[tuple[str, str, str], defaultdict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for record in read_jsonl(data / "claims/spec_pages.jsonl.gz"):
        kind, site, half, truth = record["kind"], record["site"], half_of(record), record["truth"]
        if kind not in ATTRIBUTES:
            continue
        if kind == "book":
            truth["price"] = labelled[sha256(record["url"].encode()).hexdigest()[:12]]
        claims = markup_claims(parsed(record), subjects)
        for name, attribute in ATTRIBUTES[kind].items():
            found, gold = first(claims, attribute), truth[name]
            right = found is not None and is_right(name, found, truth)
            group = {None: "names", "price": "prices"}.get(attribute, "labelled values")
            counts[kind, site, half][group].update(right=right, given=found is not None, wanted=bool(gold))
            if misses and half == HALVES[0] and not right and (found or gold):
                print("   ", site, name, gold, found)
    for (kind, site, half), groups in sorted(counts.items()):
        print(f"  {kind} {site} ({half}):", {group: round(f1(count), 3) for group, count in groups.items()})
    for group, half in product(("names", "prices", "labelled values"), (*HALVES, "all")):
        scores = [f1(groups[group]) for key, groups in counts.items() if half in (key[2], "all")]
        print(f"{group} on books and cameras, {half}: mean F1 {mean(scores):.3f} over {len(scores)} sites")


def other_names(data: Path, subjects: Subjects, misses: bool) -> None:
    """The name that a user's own subject would get, on kinds of page that no rule was written for."""
    right = defaultdict(list)
    for record in read_jsonl(data / "claims/spec_pages.jsonl.gz"):
        if record["kind"] not in ATTRIBUTES and (page := parsed(record)).tree:
            outline, name = Outline(page, page.tree), next(key for key in NAMES if key in record["truth"])
            found = outline.headings.name(outline.heading, ())
            right[record["kind"], record["site"]].append(is_right(name, found, record["truth"]))
    print(f"names of other things, held out: {mean(map(mean, right.values())):.3f} right over {len(right)} sites")


def strays(data: Path, subjects: Subjects, misses: bool) -> None:
    """Pages with any claim, by genre. Only product pages and the shops among the health pages should have one."""
    for name in ("html/articles", "html/mixed", "reliability/pages"):
        pages, claiming = Counter[str](), Counter[str]()
        parsing = extracting = 0.0
        for record in read_jsonl(data / f"{name}.jsonl.gz"):
            started = time.process_time()
            page = parsed(record)
            len(page.whole_tokens.words)  # Shared with the features, which need it on every page.
            between = time.process_time()
            claims = markup_claims(page, subjects)
            parsing, extracting = parsing + between - started, extracting + time.process_time() - between
            genre = record.get("genre") or record.get("model_type") or "news"
            pages[genre] += 1
            claiming[genre] += bool(claims)
            if misses and claims and genre != "product":
                print("   ", genre, page.url, claims[0].object, [(c.attribute, c.value) for c in claims])
        print(
            f"{name}: {1000 * extracting / pages.total():.2f} ms a page, {extracting / parsing:.2f} of parsing;",
            end=" ",
        )
        print(", ".join(f"{genre} {claiming[genre]}/{count}" for genre, count in pages.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the errors on the development half")
    arguments = parser.parse_args()
    for measure in (prices, specifications, other_names, strays):
        measure(arguments.data, load_subjects(), arguments.misses)


if __name__ == "__main__":
    main()
