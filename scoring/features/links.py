"""Martin's Table 7: links into and out of a page, counted by side of the site and by domain."""

from collections import Counter
from collections.abc import Mapping

from numpy import nan

from veracity.corpus.records import LinkContext
from veracity.corpus.urls import host_of, normalise, origin_of
from veracity.scoring.parsing import ParsedPage

DOMAINS = ("au", "com", "edu", "gov", "net", "org", "other", "uk")
_COUNTS = (*DOMAINS, "secure", "distinct_hosts", "total")
_SECURE, _DISTINCT, _TOTAL = range(len(DOMAINS), len(_COUNTS))
_INSTITUTIONS = ("gov", "edu", "ac", "nhs", "gouv", "gob", "govt", "gc", "go")


def _names(direction: str) -> tuple[str, ...]:
    return (*(f"{direction}_{side}_site_{count}" for side in ("on", "off") for count in _COUNTS), f"{direction}_total")


INLINK_NAMES = _names("inlinks")
CONTEXT_NAMES = (*INLINK_NAMES, "inlinks_reported", "search_rank")
OUTLINK_NAMES = _names("outlinks")
NAMES = (*CONTEXT_NAMES, *OUTLINK_NAMES, "domain")


def link_features(page: ParsedPage) -> list[float]:
    """Without an address, relative links are lost and no link has a side, so all are unknown."""
    host = host_of(page.url or "")
    outlinks = _tally(page.link_origins, host) if host and page.tree is not None else [nan] * len(OUTLINK_NAMES)
    return [nan] * len(CONTEXT_NAMES) + outlinks + [_domain(host) if host else nan]


def context_features(url: str | None, context: LinkContext) -> list[float]:
    host = host_of(url or "")
    if context.inlinks is None or not host:
        inlinks = [nan] * len(INLINK_NAMES)
    else:
        sources = set(filter(None, map(normalise, context.inlinks)))
        inlinks = _tally(Counter(f"{origin_of(source)}/" for source in sources), host)
    return inlinks + [nan if value is None else value for value in (context.reported_inlinks, context.search_rank)]


def is_institutional(host: str) -> bool:
    """Government, university and health service hosts, also under a country's code, as in ox.ac.uk."""
    *_, second, last = f".{host}".split(".")
    return last in ("gov", "edu", "mil", "int") or (len(last) == 2 and second in _INSTITUTIONS and last != "io")


def _tally(origins: Mapping[str, int], own_host: str) -> list[float]:
    on, off = [0.0] * len(_COUNTS), [0.0] * len(_COUNTS)
    hosts = set()
    for origin, count in origins.items():
        host = host_of(origin)
        side = on if host == own_host else off
        side[_domain(host)] += count
        side[_TOTAL] += count
        if origin.startswith("https:"):
            side[_SECURE] += count
        if host not in hosts:
            hosts.add(host)
            side[_DISTINCT] += 1
    return [*on, *off, on[_TOTAL] + off[_TOTAL]]


def _domain(host: str) -> int:
    last = host.rpartition(".")[2]
    return DOMAINS.index(last if last in DOMAINS else "other")
