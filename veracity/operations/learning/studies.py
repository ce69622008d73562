"""Gathers the corpus's labelled pages for training and evaluation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from veracity.corpus.archive.entries import Dropped
from veracity.corpus.archive.segment_reader import decode
from veracity.corpus.errors import Unreadable, VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.pages.labels import Label, labels_by_page
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.pages.model_inputs import read_archived, segments_of_urls, texts_of
from veracity.operations.session import Reporter
from veracity.scoring.features.lsa import Space, shipped_space
from veracity.scoring.models.martin.inputs import FeatureReader
from veracity.scoring.models.martin.study import Study
from veracity.scoring.models.raters import agreed_type, agreed_verdict
from veracity.scoring.models.wording.fitting import LabelledPage
from veracity.scoring.parsing import parse
from veracity.scoring.word_lists import read_word_lists
from veracity.settings import Settings

MOST_SPACE_PAGES = 10_000


@dataclass(frozen=True, slots=True)
class Material:
    """Which labels to learn from, and how their pages are described."""

    raters: Sequence[str] = ()
    collections: Sequence[str] = ()
    own_space: bool = False
    further: bool = False


def space_of(corpus: Corpus, own: bool) -> Space:
    return Space.build(texts_of(corpus.database, PageFilter(), MOST_SPACE_PAGES).values()) if own else shipped_space()


def gather(
    settings: Settings, corpus: Corpus, material: Material, reporter: Reporter
) -> tuple[Study, list[list[Label]]]:
    """The study, and the labels of each of its pages."""
    with corpus.database.read() as connection:
        labels = _chosen(labels_by_page(connection), material)
        segments = segments_of_urls(connection, labels)
    if absent := len(labels) - sum(map(len, segments.values())):
        reporter.warn(f"{absent} labelled pages are not in the corpus; crawl or ingest them")
    reporter.stage("Reading")
    found = {}
    for segment, ids in segments.items():
        for page in read_archived(corpus, segment, ids, reporter.warn):
            url = page.entry.visit.url
            verdict, kind = agreed_verdict(x.verdict for x in labels[url]), agreed_type(x.type for x in labels[url])
            try:
                if isinstance(entry := decode(page.entry), Dropped):
                    raise Unreadable(entry.detail)
                found[url] = LabelledPage(parse(entry.document), page.site, verdict, kind), page.entry.context
            except Unreadable as error:
                reporter.warn(f"{url} is left out: {error}")
    if not found:
        raise VeracityError("no stored page has a label; give some with `veracity label`")
    urls = sorted(found)
    reader = FeatureReader(read_word_lists(settings.scoring.word_lists), space_of(corpus, material.own_space))
    study = Study([found[url][0] for url in urls], [found[url][1] for url in urls], reader, material.further)
    return study, [labels[url] for url in urls]


def _chosen(labels: Mapping[str, list[Label]], material: Material) -> dict[str, list[Label]]:
    everything = [label for given in labels.values() for label in given]
    raters = _among("rater", material.raters, (label.rater for label in everything))
    collections = _among("collection", material.collections, (label.collection for label in everything))
    chosen = {
        url: [x for x in given if x.rater in raters and x.collection in collections] for url, given in labels.items()
    }
    return {url: given for url, given in chosen.items() if given}


def _among(what: str, wanted: Sequence[str], present: Iterable[str | None]) -> set[str | None]:
    names = set(present)
    known = {name.casefold(): name for name in names if name}
    for name in wanted:
        if name.casefold() not in known:
            raise VeracityError(f"no label has the {what} {name!r}; there are: {', '.join(sorted(known)) or 'none'}")
    return {known[name.casefold()] for name in wanted} or names
