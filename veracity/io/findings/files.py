"""Reads the file or folder that the setting `scoring.findings` names."""

import logging
from functools import lru_cache
from pathlib import Path

from veracity.corpus.errors import VeracityError, describe
from veracity.io.findings.claim_reviews import Review, false_claims, is_wrapper, reviews_in
from veracity.io.findings.table import LONGEST, read_changes
from veracity.io.rows.formats import SUFFIXES, read_parts
from veracity.io.rows.records import Record, Request
from veracity.io.rows.tables import MAX_BYTES
from veracity.io.streams import name_of, open_input, suffix_of
from veracity.scoring.findings.own import Change, FindingList, apply_changes

MOST_FINDINGS = 10_000
MOST_MEGABYTES = 50

log = logging.getLogger(__name__)

_Stamp = tuple[Path, int, int]


def findings_in_force(path: Path | None) -> FindingList:
    """Cheap enough to call for every job or request. The files are read again only when one has changed."""
    try:
        stamps = tuple((file, (stat := file.stat()).st_mtime_ns, stat.st_size) for file in _files(path))
        found = _read_once(stamps)
    except OSError as error:
        found = describe(error)
    if isinstance(found, str):
        raise VeracityError(f"findings: {found}")
    return found


def _files(path: Path | None) -> list[Path]:
    if path is None:
        return []
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise VeracityError(f"findings: {name_of(path)}: no such file or folder")
    # Editors keep hidden copies and lock files beside a file that is open.
    shown = (file for file in path.iterdir() if file.is_file() and not file.name.startswith((".", "~")))
    return sorted(file for file in shown if suffix_of(file) in (*SUFFIXES, ".jsonld"))


@lru_cache(maxsize=4)
def _read_once(stamps: tuple[_Stamp, ...]) -> FindingList | str:
    """The list, or what is wrong with it: a server must not read a faulty file again for each request."""
    try:
        return _read(stamps)
    except VeracityError as error:
        return str(error)


def _read(stamps: tuple[_Stamp, ...]) -> FindingList:
    reviews: list[Review] = []
    rows: list[Change] = []
    for file, _, size in stamps:
        if size > MOST_MEGABYTES << 20:
            raise VeracityError(f"{name_of(file)} is over the limit of {MOST_MEGABYTES} MB")
        if (found := _reviews_of(file)) is not None:
            reviews += found
        else:
            rows += read_changes(file)
    claims, passed_over = false_claims(reviews)
    if (count := len(claims) + len(rows)) > MOST_FINDINGS:
        raise VeracityError(f"there are {count:,} of your own, over the limit of {MOST_FINDINGS:,}")
    if passed_over:
        causes = ", ".join(f"{number:,} {cause}" for cause, number in passed_over.most_common())
        total = len(claims) + passed_over.total()
        log.warning("findings: took %s of %s fact-checked claims; passed over %s", len(claims), total, causes)
    findings, idle = apply_changes([*claims, *rows])
    for switch in idle:
        log.warning("findings: %s: there is no such finding to switch off", switch.place)
    return findings


def _reviews_of(file: Path) -> list[Review] | None:
    """None for a table."""
    reviews: list[Review] = []
    wraps = False
    request = Request(name_of(file), (), (*LONGEST, "enabled"))
    with open_input(file, MAX_BYTES) as stream:
        for part in read_parts(stream, request):
            if not isinstance(part, Record):
                break
            if part.problem:
                raise request.error(part.number, part.problem, part.unit)
            reviews += reviews_in(part.cells, f"{request.name}, {part.unit} {part.number}")
            wraps = wraps or is_wrapper(part.cells)
    return reviews if reviews or wraps else None
