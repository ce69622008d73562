"""The guarantees, each checked through the commands that users run. Every function yields what it finds broken."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from benchmarks.faults.known_web import KnownWeb
from benchmarks.faults.traffic import Traffic
from tests.command import Command
from veracity.corpus.archive.entries import Drop

LONGEST_RECOVERY = 30.0

Row = dict[str, Any]

_COMPARED = {
    "pages": ("url", "content_hash", "reliability", "verdict"),
    "claims": ("url", "object", "attribute", "value"),
    "facts": ("object", "attribute", "value", "confidence", "sources"),
}


def urls_astray(command: Command, traffic: Traffic) -> Iterator[str]:
    """Each URL of each accepted crawl has ended as it must, once. That takes in the pages that kill a worker."""
    ends = defaultdict(list)
    for row in command.rows("export", "urls"):
        ends[row["job"]].append((row["url"], row["outcome"]))
    for job, section in traffic.accepted.items():
        yield from _differences(f"job {job}", section.outcomes.items(), ends[job])
    for section, counts in traffic.printed:
        yield from _differences(f"crawl {section.seeds[0]}", section.outcomes.values(), Counter(counts).elements())


def unlisted_failures(command: Command, web: KnownWeb, cut: set[str]) -> Iterator[str]:
    listed = command.rows("failed")
    killers = [url for section in web.sections for url, end in section.outcomes.items() if end == Drop.CRASHED]
    yield from _differences("set aside", killers, (row["what"] for row in listed if row["reason"] == Drop.CRASHED))
    for row in listed:
        if row["reason"] == "set_aside" and row["what"].removeprefix("segment ") not in cut:
            yield f"{row['what']} was set aside: {row['detail']}"


def unplanned_damage(command: Command, cut: set[str]) -> Iterator[str]:
    findings = command.rows("check", status=1 if cut else 0)
    damage = [row for row in findings if not row["harmless"]]
    yield from _differences("damaged", cut, (row["where"] for row in damage if row["problem"] == "damaged segment"))
    for row in damage:
        if not any(name in row["where"] + row["detail"] for name in cut):
            yield f"check: {row}"


def unlike_undisturbed(command: Command, calm: Command, web: KnownWeb) -> Iterator[str]:
    """The pages that killed their worker count too, since they have been retried."""
    calm("crawl", *(seed for section in web.sections for seed in section.seeds))
    for what, fields in _COMPARED.items():
        wanted, found = (each.rows("export", what) for each in (calm, command))
        if not wanted or (what == "pages" and len(wanted) != len(web.readable())):
            yield f"the undisturbed run gave {len(wanted)} {what}"
        yield from _differences(what, _cut_to(fields, wanted), _cut_to(fields, found))


def _cut_to(fields: Iterable[str], rows: list[Row]) -> list[str]:
    return [json.dumps([round(row[f], 4) if isinstance(row[f], float) else row[f] for f in fields]) for row in rows]


def _differences(what: str, wanted: Iterable[object], found: Iterable[object]) -> Iterator[str]:
    should, does = Counter(wanted), Counter(found)
    for word, items in (("missing", should - does), ("too many", does - should)):
        if items:
            yield f"{what}: {items.total()} {word}, such as {next(iter(items))}"
