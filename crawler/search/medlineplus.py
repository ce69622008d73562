"""MedlinePlus: the health topics of the US National Library of Medicine, and the outside pages that they list."""

from collections import Counter
from functools import partial
from xml.etree.ElementTree import Element

from aiohttp import ClientSession

from veracity.corpus.urls import host_of, normalise
from veracity.crawler.pacing import Pace
from veracity.crawler.provider_client import Service, parse_xml
from veracity.crawler.search.engine import Listing, Pages
from veracity.crawler.search.options import SearchOptions

REQUESTS_A_MINUTE = 85
TOPICS_A_PAGE = 5
"""A topic often lists a hundred pages."""


class MedlinePlus:
    curated = True

    def __init__(self, options: SearchOptions, session: ClientSession) -> None:
        self._service = Service(session, options.medlineplus_url, options.timeout, Pace(60 / REQUESTS_A_MINUTE))

    async def pages(self, query: str, wanted: int) -> Pages:
        params: dict[str, str | int] = {
            "db": "healthTopics",
            "term": query,
            "rettype": "topic",
            "retmax": TOPICS_A_PAGE,
            "tool": "veracity",
        }
        topics_read = 0
        while True:
            reply = await self._service.ask(partial(parse_xml, "nlmSearchResult"), params)
            topics = reply.findall("list/document")
            yield _weave([_listings(topic, query) for topic in topics])
            topics_read += len(topics)
            file, server = reply.findtext("file"), reply.findtext("server")
            if len(topics) < TOPICS_A_PAGE or reply.findtext("count") == str(topics_read) or not (file and server):
                return
            params |= {"file": file, "server": server, "retstart": topics_read}


def _listings(document: Element, query: str) -> list[Listing]:
    """The topic's own page, then the pages that it lists."""
    topic = document.find("content/health-topic")
    if topic is None:
        return [Listing(document.get("url"))]
    own = Listing(document.get("url"), topic.get("title"), topic.get("meta-desc"))
    return [own, *_best_first([_listed_page(site) for site in topic.iterfind("site")], query)]


def _listed_page(site: Element) -> Listing:
    notes = (note.text for tag in ("organization", "information-category") for note in site.iterfind(tag))
    return Listing(site.get("url"), site.get("title"), "; ".join(filter(None, notes)))


def _best_first(listings: list[Listing], query: str) -> list[Listing]:
    """A topic's links are not ranked. Take each host's closest match to the query, then each host's second."""
    words = set(query.casefold().split())

    def closeness(listing: Listing) -> int:
        text = f"{listing.title} {listing.snippet}".casefold()
        return sum(word in text for word in words)

    taken: Counter[str] = Counter()

    def turn(listing: Listing) -> int:
        host = host_of(normalise(listing.url or "") or "")
        taken[host] += 1
        return taken[host]

    return sorted(sorted(listings, key=closeness, reverse=True), key=turn)


def _weave(topics: list[list[Listing]]) -> list[Listing]:
    """Later topics are often beside the point, so the nth gets 1/n² as many places as the first."""
    placed = [
        (topic_rank**2 * position, listing)
        for topic_rank, listings in enumerate(topics, 1)
        for position, listing in enumerate(listings, 1)
    ]
    return [listing for _, listing in sorted(placed, key=lambda pair: pair[0])]
