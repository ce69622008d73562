"""Gives each distinct document of an ingest an address of its own, since an address holds one page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from veracity.corpus.archive.entries import Captured, Dropped, Given
from veracity.corpus.urls import part_url, with_fragment_of
from veracity.io.documents import Input


class Addresses:
    """It remembers hashes, since an ingest may have many millions of documents."""

    def __init__(self) -> None:
        self._documents: set[int] = set()
        self._uses: dict[int, int] = {}
        self.parts = self.repeats = 0
        self.first_part: str | None = None
        self.first_repeat: str | None = None

    def distinct(self, items: Iterable[Input]) -> Iterator[Given]:
        """Rows at one address are its parts. A WARC's records at one address are versions, if their dates differ."""
        for item in items:
            entry, written = item.entry, item.echoed.get("url")
            url = with_fragment_of(written, entry.visit.url) if isinstance(written, str) else entry.visit.url
            date = entry.visit.time if "warc_record_id" in item.columns and not item.content else None
            if isinstance(entry, Dropped):
                yield _at(entry, self._free(url, date) if item.content else url)
                continue
            document = hash((url, date, entry.digest, isinstance(entry, Captured) and entry.document.title))
            if document in self._documents:
                self.repeats, self.first_repeat = self.repeats + 1, self.first_repeat or url
            else:
                self._documents.add(document)
                yield _at(entry, self._free(url, date))

    def has_capture(self, url: str, date: float) -> bool:
        return hash((url, date)) in self._uses

    def _free(self, url: str, date: float | None) -> str:
        place = hash((url, date))
        self._uses[place] = number = self._uses.get(place, 0) + 1
        if number == 1:
            return url
        part = part_url(url, number)
        self.parts, self.first_part = self.parts + 1, self.first_part or part
        return self._free(part, date)


def _at(entry: Given, url: str) -> Given:
    if url == entry.visit.url:
        return entry
    entry = replace(entry, visit=replace(entry.visit, url=url, requested_url=url))
    return replace(entry, document=replace(entry.document, url=url)) if isinstance(entry, Captured) else entry
