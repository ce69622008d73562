"""What a process of the pool does with a group of pages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Encoded, Given, Visit, size_of
from veracity.corpus.archive.segment_reader import decode
from veracity.corpus.errors import Unreadable
from veracity.corpus.page_fields import Page
from veracity.corpus.pages.unstored import scored_page
from veracity.corpus.records import Assessment, Judgement, LinkContext
from veracity.scoring.groups import in_groups

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from veracity.scoring.assess import Assessor
    from veracity.scoring.models.judging import Model
    from veracity.scoring.parsing import ParsedPage


@dataclass(frozen=True, slots=True)
class Assessed:
    visit: Visit
    assessment: Assessment
    digest: str
    etag: str | None
    last_modified: str | None


@dataclass(frozen=True, slots=True)
class InContext(Captured):
    """A stored page, whose inlinks and search rank the model is shown too."""

    context: LinkContext


def to_store(assessor: "Assessor", entries: Sequence[Given | Encoded]) -> Iterator[Assessed | Dropped]:
    # Grouped again, since only now is the size of each document known.
    for group in in_groups(map(decode, entries), size_of):
        pages = [entry for entry in group if isinstance(entry, Captured)]
        contexts = {page.document.url: page.context for page in pages if isinstance(page, InContext)}
        judge = replace(assessor, model=_ModelInContext(assessor.model, contexts)) if contexts else assessor
        results = iter(judge.assess([page.document for page in pages]))
        for entry in group:
            if isinstance(entry, Dropped):
                yield entry
            elif isinstance(result := next(results), Unreadable):
                yield Dropped(entry.visit, Drop.UNREADABLE, str(result))
            else:
                headers = entry.document.headers
                yield Assessed(entry.visit, result, entry.digest, headers.get("etag"), headers.get("last-modified"))


def to_show(assessor: "Assessor", entries: Sequence[Given | Encoded]) -> Iterator[Page | Dropped]:
    for result in to_store(assessor, entries):
        if isinstance(result, Dropped):
            yield result
        else:
            yield scored_page(result.visit, replace(result.assessment, claims=assessor.read(result.assessment.claims)))


@dataclass(frozen=True, slots=True)
class _ModelInContext:
    model: "Model"
    contexts: Mapping[str | None, LinkContext]

    @property
    def id(self) -> str:
        return self.model.id

    def judge(self, pages: "Sequence[ParsedPage]", features: "NDArray[np.float32]") -> list[Judgement]:
        from veracity.scoring.features import join_context

        urls = [page.url for page in pages]
        contexts = [self.contexts.get(url, LinkContext()) for url in urls]
        return self.model.judge(pages, join_context(features, urls, contexts))
