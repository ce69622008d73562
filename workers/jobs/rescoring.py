"""Judges stored pages again, from the archive alone."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import Unreadable
from veracity.corpus.pages.model_inputs import Archived
from veracity.corpus.pages.storing import Scored
from veracity.corpus.records import Judgement, LinkContext
from veracity.scoring.assess import Assessor
from veracity.scoring.features import join_context
from veracity.scoring.groups import in_groups
from veracity.scoring.models import Model
from veracity.scoring.parsing import ParsedPage


@dataclass(frozen=True, slots=True)
class _InContext:
    """A model that is also shown each page's inlinks and search rank."""

    model: Model
    contexts: Mapping[str | None, LinkContext]

    @property
    def id(self) -> str:
        return self.model.id

    def judge(self, pages: Sequence[ParsedPage], features: NDArray[np.float32]) -> list[Judgement]:
        urls = [page.url for page in pages]
        contexts = [self.contexts.get(url, LinkContext()) for url in urls]
        return self.model.judge(pages, join_context(features, urls, contexts))


def judge_again(
    assessor: Assessor, pages: Iterable[Archived], warn: Callable[[str], None]
) -> Iterator[tuple[Archived, Scored]]:
    for group in in_groups(pages, lambda page: len(page.entry.document.body)):
        model = _InContext(assessor.model, {page.entry.document.url: page.context for page in group})
        results = replace(assessor, model=model).assess([page.entry.document for page in group])
        for page, result in zip(group, results, strict=True):
            if isinstance(result, Unreadable):
                warn(f"{page.entry.visit.url} keeps its verdict: {result}")
            else:
                yield page, Scored(page.entry.visit, result, page.segment, page.position, page.entry.digest)
