"""A search as one self-contained HTML file, for a study of what its results are like."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from statistics import median
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from veracity.corpus.facts.listing import Fact
from veracity.corpus.home import Corpus
from veracity.corpus.page_fields import Page, moment
from veracity.corpus.pages.listing import pages_by_id
from veracity.corpus.pages.search_results import hits_of
from veracity.corpus.records import Verdict
from veracity.io.wording import value_in_words

_SCALE = [verdict.value for verdict in Verdict if verdict is not Verdict.UNDETERMINED]
_MOST_BANDS = 10


@dataclass(slots=True)
class Hit:
    query: str
    url: str
    title: str
    page: Page | None
    ranks: dict[str, int] = field(default_factory=dict)
    curated: bool = False
    left_out: str | None = None

    @property
    def rank(self) -> int:
        return min(self.ranks.values())


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    counts: dict[str, int]
    """Kept hits, by verdict."""
    left_out: int


def render_report(corpus: Corpus, search_id: str, facts: Sequence[Fact]) -> str:
    with corpus.database.read() as connection:
        rows = hits_of(connection, search_id)
        pages = pages_by_id(connection, (row.page_id for row in rows))
    hits = _hits(rows, pages)
    kept = {hit.page["id"]: hit.page for hit in hits if hit.page and not hit.left_out}.values()
    grades = [page["readability"]["flesch_kincaid"] for page in kept if page["readability"]]
    checks: dict[str, Counter[str]] = {}
    for check in (check for page in kept for check in page["checklist"]):
        checks.setdefault(check["benchmark"], Counter())[check["state"]] += 1
    loader = PackageLoader(__name__, ".")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return templates.get_template("report.html").render(
        hits=hits,
        scale=_SCALE,
        overall=_bars(hits, lambda _: "All hits"),
        by_query=_bars(hits, lambda hit: hit.query),
        by_rank=_bars(sorted(hits, key=lambda hit: hit.rank), _rank_bands(hits)),
        by_type=sorted(_bars((hit for hit in hits if hit.page), _type), key=lambda bar: -sum(bar.counts.values())),
        checks=checks,
        grade=median(grades) if grades else None,
        facts=facts,
        value_in_words=value_in_words,
        engines=sorted({row.engine for row in rows}),
        searched_at=moment(min((row.searched_at for row in rows), default=None)),
        captures=sorted(page["fetched_at"] for page in pages.values()),
        models=sorted({page["model"] for page in pages.values()}),
        findings=sorted({page["findings"] or "none" for page in pages.values()}),
        version=version("veracity"),
    )


def _hits(rows: Sequence[Any], pages: dict[int, Page]) -> list[Hit]:
    """By query and rank. An address that several engines gave is one hit, and a page counts once for a query."""
    by_query: dict[str, dict[tuple[str, int], Hit]] = {}
    times: Counter[tuple[str, str, str]] = Counter()
    for row in rows:
        times[row.query, row.engine, row.url] += 1
        key = row.url, times[row.query, row.engine, row.url]
        hit = Hit(row.query, row.url, row.title, pages.get(row.page_id))
        hit = by_query.setdefault(row.query, {}).setdefault(key, hit)
        hit.ranks[row.engine] = row.rank
        hit.curated |= row.curated
        if hit.page is None:
            hit.left_out = (
                f"not read ({row.reason.replace('_', ' ')}): {row.detail}" if row.reason else "not read in time"
            )
    hits = [hit for found in by_query.values() for hit in sorted(found.values(), key=lambda hit: hit.rank)]
    firsts: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        if hit.page and (first := firsts.setdefault((hit.query, hit.page["id"]), hit)) is not hit:
            hit.left_out = f"the same page as the hit at rank {first.rank}"
        elif hit.page and hit.page["reliability"] is None:
            hit.left_out = f"undetermined. {hit.page['reasons'][0]['text']}"
    return hits


def _bars(hits: Iterable[Hit], label_of: Callable[[Hit], str]) -> list[Bar]:
    groups: dict[str, Counter[str | None]] = {}
    for hit in hits:
        groups.setdefault(label_of(hit), Counter())[hit.page["verdict"] if hit.page and not hit.left_out else None] += 1
    return [Bar(label, {name: counts[name] for name in _SCALE}, counts[None]) for label, counts in groups.items()]


def _rank_bands(hits: Sequence[Hit]) -> Callable[[Hit], str]:
    last = max((hit.rank for hit in hits), default=1)
    width = 5 * -(-last // (5 * _MOST_BANDS))

    def band(hit: Hit) -> str:
        first = (hit.rank - 1) // width * width + 1
        return f"{first} to {first + width - 1}"

    return band


def _type(hit: Hit) -> str:
    return str(hit.page and hit.page["type"])
