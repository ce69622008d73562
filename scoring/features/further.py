"""Features beyond Martin's: the signals as numbers, and the refinements that her last chapter proposes."""

from numpy import nan

from veracity.corpus.urls import host_of
from veracity.scoring.features.links import is_institutional
from veracity.scoring.features.lsa import Measures
from veracity.scoring.features.text import rate
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.signals import Benchmark, Signals, State

_STATES = {State.FOUND: 1.0, State.NOT_FOUND: 0.0, State.UNKNOWN: nan}
_STATED = ("reviewer", "published", "reviewed")
_GRADES = ("flesch", "flesch_kincaid", "smog", "fog")
_COUNTS = (
    "citations literature_links disclosures disclaimers affiliate_links affiliate_notices shop_phrases prices "
    "capital_words"
).split()

NAMES = (
    *(f"jama_{benchmark}" for benchmark in Benchmark),
    *(f"states_{name}" for name in _STATED),
    *_GRADES,
    *_COUNTS,
    "capital_word_rate",
    "lsa_focus",
    "institutional_domain",
)


def further_features(page: ParsedPage, signals: Signals, lsa: Measures) -> list[float]:
    host = host_of(page.url or "")
    absent = nan if page.tree is None else 0.0
    return [
        *(_STATES[check.state] for check in signals.checklist),
        *(1.0 if getattr(signals, name) else absent for name in _STATED),
        *(getattr(signals.readability, name, nan) for name in _GRADES),
        *(nan if (count := getattr(signals, name)) is None else count for name in _COUNTS),
        rate(signals.capital_words, len(page.tokens)),
        lsa.focus,
        is_institutional(host) if host else nan,
    ]
