"""Reading a corpus from Python."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.listing import Fact, FactFilter
from veracity.corpus.home import Corpus
from veracity.corpus.page_fields import Page
from veracity.corpus.pages import exporting
from veracity.corpus.pages.sites import Site, stream_sites
from veracity.io.filters import Several, page_filter, values_of
from veracity.operations.export import select_pages, with_treatments
from veracity.settings import Settings, load_settings

if TYPE_CHECKING:
    from veracity.operations.verify import Verification


class Filters(TypedDict, total=False):
    """The filters of `veracity export`. They choose pages."""

    min_reliability: float
    max_reliability: float
    verdict: Several
    type: Several
    language: Several
    site: Several
    query: Several
    job: str
    since: str | date
    until: str | date


class CorpusReader(AbstractContextManager["CorpusReader"]):
    """Streams a corpus as the rows of `veracity export`. A daemon may be writing to it meanwhile."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings

    def pages(
        self, *, text: bool = True, distinct: bool = False, include_opted_out: bool = False, **filters: Unpack[Filters]
    ) -> Iterator[Page]:
        """With `distinct`, near-duplicates are left out."""
        chosen = select_pages(self._corpus, page_filter(**filters), distinct=distinct, opted_out_text=include_opted_out)

        def stream() -> Iterator[Page]:
            with with_treatments(self._corpus, chosen, self._settings.scoring) as reading:
                yield from exporting.stream_pages(self._corpus.database, reading, text=text)

        return stream()

    def facts(self, *, kind: Several = None, disputed: bool = False, **filters: Unpack[Filters]) -> Iterator[Fact]:
        """The facts that the chosen pages speak of, the most spoken of first."""
        where = FactFilter(values_of(kind), disputed=disputed)
        return exporting.stream_facts(self._corpus.database, where, page_filter(**filters))

    def sites(self, **filters: Unpack[Filters]) -> Iterator[Site]:
        """The sites of the chosen pages, by name."""
        return stream_sites(self._corpus.database, page_filter(**filters))

    def verify(self, statement: str) -> "Verification":
        """What the corpus says of a statement or question, with evidence, and beside it any listed finding."""
        from veracity.operations.verify import verify, with_finding

        return with_finding(verify(self._corpus, statement), self._settings.findings())

    def close(self) -> None:
        self._corpus.database.close()

    def __exit__(self, *_: object) -> None:
        self.close()


def open_corpus(home: Path | str | None = None, **settings: Any) -> CorpusReader:
    """The corpus in `home`, or else the one that the commands use. Raises `VeracityError` if there is none."""
    loaded = load_settings(home, **settings)
    if not loaded.database.url and not any(loaded.home.glob("*.sqlite")):
        raise VeracityError(f"there is no corpus in {loaded.home}")
    return CorpusReader(Corpus.open(loaded), loaded)
