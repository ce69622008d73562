"""Deletes and blocks sites and pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import deletions
from veracity.corpus.ledgers.blocks import add_blocks
from veracity.corpus.upkeep import deleting
from veracity.corpus.urls import typed_url, with_fragment_of
from veracity.io.typed import typed_site
from veracity.operations.upkeep.forgetting import forget_in_models, forget_in_reasons
from veracity.workers.jobs.periodic import write_generation
from veracity.workers.services import locks


@dataclass(frozen=True, slots=True)
class Deleted:
    pages: int
    records: int
    """In the archive, where each version has one."""
    damaged_segments: Sequence[str]


def targets_of(text: str) -> list[str]:
    """A bare domain is a site. Anything else is one page: under either scheme, if none is typed."""
    text = text.strip()
    if text.startswith(("file:", "urn:sha256:")):
        return [text]
    if "://" in text:
        return [typed_url(text)]
    if Path(text[:250]).is_file():
        return [Path(text).resolve().as_uri()]
    if "/" in text:
        return [typed_url(text), typed_url(f"http://{text}")]
    return [typed_site(text)]


def delete(corpus: Corpus, names: Sequence[str], *, block: bool = False) -> Deleted:
    """The archive goes first: if this is cut short, the database still tells a second run where redirects led."""
    named = [target for name in names for target in _one_part(corpus, name) or targets_of(name)]
    lock = locks.try_lock(corpus.home, "deleting")
    if lock is None:
        raise VeracityError("another deletion is under way; try again when it ends")
    with lock:
        with corpus.database.write() as connection:
            targets = deleting.with_redirects(connection, named)
            if block:
                add_blocks(connection, targets.targets)
            targets = deleting.with_rows(connection, targets)
            deletions.record(connection, targets)
            forget_in_models(connection, targets)
        seen: set[str] = set()
        pages, records, damaged = 0, 0, []
        for _ in range(2):  # the second round is for what a running crawl sealed during the first
            for name, scrubbed in deleting.scrub_archive(corpus, targets, seen):
                records += scrubbed.records
                damaged += [name] * scrubbed.is_damaged
            pages += deleting.delete_pages(corpus.database, targets)
        corpus.database.apply(forget_in_reasons, targets)
        write_generation(corpus.database)
        deleting.erase_traces(corpus.database)
    with corpus.database.read() as connection:
        if not (pages or records or block or deleting.is_known(connection, targets)):
            raise VeracityError(f"the corpus holds nothing from {', '.join(names)[:300]}")
    return Deleted(pages, records, damaged)


def _one_part(corpus: Corpus, name: str) -> list[str]:
    """The address with its fragment, if a row has been stored under that. Otherwise a fragment means nothing."""
    parts = {with_fragment_of(name, target) for target in targets_of(name)} if "#" in name else set()
    return corpus.database.ask(deleting.visited_among, parts)
