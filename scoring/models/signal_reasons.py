"""What a reader can check on a page, as reasons. The score does not rest on them, so they weigh nothing."""

from collections.abc import Iterator
from dataclasses import replace

from veracity.corpus.records import Judgement, Reason
from veracity.scoring.signals import Benchmark, Signals

_FOUND = {
    Benchmark.ATTRIBUTION: "Cites a source",
    Benchmark.AUTHORSHIP: "Names its author",
    Benchmark.CURRENCY: "Gives its date",
}
_FEWEST_SHOP_PHRASES = 2
"""One alone, such as "in stock", is often no offer."""


def with_signals(judgement: Judgement, signals: Signals) -> Judgement:
    """An undetermined page keeps the cause as its only reason."""
    if judgement.reliability is None:
        return judgement
    return replace(judgement, reasons=(*judgement.reasons, *_reasons(signals)))


def _reasons(signals: Signals) -> Iterator[Reason]:
    evidence = {check.benchmark: check.evidence for check in signals.checklist}
    yield from (Reason(text, quote=evidence[name]) for name, text in _FOUND.items() if evidence[name])
    if signals.prices and signals.shop_phrases >= _FEWEST_SHOP_PHRASES:
        yield Reason("Shows prices and invites orders")
    if signals.affiliate_links:
        yield Reason("Has affiliate or sponsored links")
