"""Which links a crawl follows: its depth, its scope, and the shapes of crawler traps."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from veracity.corpus.archive.entries import Drop, Visit
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.corpus.urls import host_of, site_of
from veracity.crawler.options import CrawlRules, Scope
from veracity.crawler.tasks import offer

MAX_URL_LENGTH = 2_083
MAX_PATH_SEGMENTS = 20
MAX_SEGMENT_REPEATS = 2
MAX_QUERY_FIELDS = 12

_NOT_DOCUMENTS = frozenset(
    "7z aac apk avi avif bin bmp bz2 css csv deb dmg doc docx eot epub exe flac flv gif gz ico ics iso jar jpeg jpg "
    "json m4a m4v mkv mov mp3 mp4 mpeg mpg msi odt ogg otf png ppt pptx rar rpm rss svg swf tar tgz tif tiff ttf wav "
    "webm webp wmv woff woff2 xls xlsx xz zip".split()
)
_REPEATED_RUN = re.compile(rf"((?:/[^/]+){{1,4}}?)\1{{{MAX_SEGMENT_REPEATS}}}(?=/|$)")
_TRACKING = re.compile(r"utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|jsessionid|phpsessid|aspsessionid\w*", re.IGNORECASE)
_SITEMAP = re.compile(r"sitemap[^/]*\.(?:xml|txt)(?:\.gz)?(?:\?|$)", re.IGNORECASE)


def is_sitemap(url: str) -> bool:
    return _SITEMAP.search(url) is not None


def without_tracking(url: str) -> str:
    """The address without the fields that only identify a visit, which would make one page look like many."""
    address, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if not _TRACKING.fullmatch(part.partition("=")[0]))
    address = address.partition(";jsessionid=")[0]
    return f"{address}?{kept}" if kept else address


def shape_fault(url: str) -> Drop | None:
    """What the address alone shows: a trap, or a file that is no document."""
    address, _, query = url.partition("?")
    path = address[address.index("/", 8) :]
    if len(url) > MAX_URL_LENGTH or path.count("/") > MAX_PATH_SEGMENTS or query.count("&") >= MAX_QUERY_FIELDS:
        return Drop.TRAP
    segments = path.split("/")
    if len(segments) - len(set(segments)) >= MAX_SEGMENT_REPEATS and _REPEATED_RUN.search(path):
        return Drop.TRAP
    name, dot, suffix = segments[-1].rpartition(".")
    return Drop.UNSUPPORTED_TYPE if name and dot and suffix.lower() in _NOT_DOCUMENTS else None


@dataclass(frozen=True, slots=True)
class LinkPolicy:
    rules: CrawlRules
    home: frozenset[str] = frozenset()
    """The seeds' sites or hosts."""
    blocklist: Blocklist = field(default_factory=Blocklist)

    @classmethod
    def for_seeds(cls, rules: CrawlRules, seeds: Iterable[str]) -> Self:
        return cls(rules, frozenset(map(_unit(rules), seeds)))

    def in_scope(self, url: str, found_on: str) -> bool:
        """A page's own site is in scope too, for a seed that has moved to another."""
        if self.rules.scope is Scope.ANY:
            return True
        unit = _unit(self.rules)
        return (place := unit(url)) in self.home or place == unit(found_on)


def _unit(rules: CrawlRules) -> Callable[[str], str]:
    return host_of if rules.scope is Scope.HOST else site_of


class LinkSieve:
    """Gathers the links of one segment's pages. Each distinct link is looked at once."""

    def __init__(self, policy: LinkPolicy) -> None:
        self._policy = policy
        self._depth_of: dict[str, int] = {}
        self._sitemaps: dict[str, None] = {}
        self._nofollow: set[str] = set()
        self._too_deep: set[str] = set()
        self._out_of_scope: set[str] = set()

    def add(
        self, visit: Visit, links: Sequence[str], nofollow: Collection[str] = (), sitemaps: Iterable[str] = ()
    ) -> None:
        if not self._policy.rules.depth:
            return
        self._sitemaps |= dict.fromkeys(sitemaps)
        self._nofollow.update(nofollow)
        if visit.depth >= self._policy.rules.depth:
            self._too_deep.update(links)
            return
        depth, depth_of = visit.depth + 1, self._depth_of
        for link in links:
            if depth_of.get(link, depth + 1) > depth and link not in nofollow:
                if self._policy.in_scope(link, visit.url):
                    depth_of[link] = depth
                else:
                    self._out_of_scope.add(link)

    def finish(self) -> tuple[list[str], Counter[str]]:
        """The offers for the frontier, and the links passed over, by reason."""
        passed: Counter[str] = Counter()
        counted = set(self._depth_of)
        for reason, links in (
            (Drop.NOFOLLOW, self._nofollow),
            (Drop.OUT_OF_SCOPE, self._out_of_scope),
            (Drop.TOO_DEEP, self._too_deep),
        ):
            passed[reason] = len(links - counted)
            counted |= links
        offers = [offer(url, 0, is_sitemap=True) for url in self._sitemaps]
        for link, depth in self._depth_of.items():
            url = without_tracking(link) if "=" in link else link
            if fault := Drop.BLOCKED if self._policy.blocklist.covers(url) else shape_fault(url):
                passed[fault] += 1
            else:
                offers.append(offer(url, depth))
        return offers, +passed
