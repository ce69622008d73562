"""The sample web's search engine, which answers like SearXNG, and its link list, which answers like Wikipedia's."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from veracity.corpus.urls import normalise
from veracity.demo.web import Page, Site

RESULTS_A_PAGE = 10
SNIPPET_LENGTH = 160
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class _Entry:
    url: str
    title: str
    text: str
    counts: Counter[str]


class SearchIndex:
    def __init__(self, sites: Mapping[str, Site]) -> None:
        self._entries = [_entry(host, page) for host, site in sites.items() for page in site.open_pages()]
        self._pages_with = Counter(word for entry in self._entries for word in entry.counts)

    def answer(self, params: Mapping[str, str]) -> dict[str, object]:
        """The pages that hold more than half of the query's words, by TF-IDF."""
        query = params.get("q", "")
        words = set(_words(query))
        matches = [entry for entry in self._entries if 2 * len(words & entry.counts.keys()) > len(words)]
        matches.sort(key=lambda entry: -math.fsum(self._weight(entry, word) for word in words))
        number = params.get("pageno", "1")
        start = (int(number[:6]) - 1) * RESULTS_A_PAGE if number.isdecimal() else 0
        results = [
            {"url": entry.url, "title": entry.title, "content": entry.text[:SNIPPET_LENGTH], "engine": "sample"}
            for entry in matches[start : start + RESULTS_A_PAGE]
        ]
        return {"query": query, "results": results, "unresponsive_engines": []}

    def _weight(self, entry: _Entry, word: str) -> float:
        return math.log1p(entry.counts[word]) * math.log(len(self._entries) / (1 + self._pages_with[word]))


class LinkList:
    """The outside links of one site's articles."""

    def __init__(self, site: Site) -> None:
        self._links = [
            (number, page.title, url)
            for number, page in enumerate(site.pages.values(), 1)
            for anchor in LexborHTMLParser(page.body).css("a[href]")
            if (url := normalise(anchor.attributes["href"] or ""))
        ]

    def answer(self, params: Mapping[str, str]) -> dict[str, object]:
        pattern = params.get("euquery", "")
        rows = [
            {"pageid": number, "ns": 0, "title": title, "url": url}
            for number, title, url in self._links
            if _matches(pattern, url)
        ]
        return {"batchcomplete": True, "query": {"exturlusage": rows}}


def _matches(pattern: str, url: str) -> bool:
    """A path matches as a prefix. `*.` takes in subdomains, but only if there is no path."""
    host, _, path = pattern.removeprefix("*.").partition("/")
    _, _, cited_host, cited_path = url.split("/", 3)
    if pattern.startswith("*.") and not path:
        return f".{cited_host}".endswith(f".{host}")
    return cited_host == host and cited_path.startswith(path)


def _entry(host: str, page: Page) -> _Entry:
    tree = LexborHTMLParser(page.body)
    tree.strip_tags(["script"])
    text = " ".join(tree.text(separator=" ").split())
    return _Entry(f"http://{host}{page.path}", page.title, text, Counter(_words(f"{page.title} {text}")))


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in _WORD.findall(text.casefold())]
