"""What a process of the pool does with a group of pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from veracity.corpus.archive.entries import Captured, Drop, Dropped, InContext, Scored, Undecoded, size_of
from veracity.corpus.archive.segment_reader import decode
from veracity.corpus.errors import Unreadable
from veracity.corpus.page_fields import Page
from veracity.corpus.pages.unstored import scored_page
from veracity.scoring.groups import in_groups

if TYPE_CHECKING:
    from veracity.scoring.assess import Assessor


def to_store(assessor: "Assessor", entries: Sequence[Undecoded]) -> Iterator[Scored | Dropped]:
    # Grouped again, since only now is the size of each document known.
    for group in in_groups(map(decode, entries), size_of):
        pages = [entry for entry in group if isinstance(entry, Captured)]
        contexts = [page.context for page in pages if isinstance(page, InContext)]
        results = iter(assessor.assess([page.document for page in pages], contexts))
        for entry in group:
            if isinstance(entry, Dropped):
                yield entry
            elif isinstance(result := next(results), Unreadable):
                yield Dropped(entry.visit, Drop.UNREADABLE, str(result))
            else:
                headers = entry.document.headers
                yield Scored(entry.visit, result, entry.digest, headers.get("etag"), headers.get("last-modified"))


def to_show(assessor: "Assessor", entries: Sequence[Undecoded]) -> Iterator[Page | Dropped]:
    from veracity.scoring.claims.stances import read_claims
    from veracity.scoring.reader import read

    for result in to_store(assessor, entries):
        if isinstance(result, Dropped):
            yield result
        else:
            claims = read_claims(result.assessment.claims, read)
            yield scored_page(result.visit, replace(result.assessment, claims=claims))
