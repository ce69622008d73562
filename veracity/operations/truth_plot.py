"""A picture of one run of truth discovery."""

import warnings
from pathlib import Path

from veracity.io.output import printable
from veracity.io.pictures import check_picture
from veracity.scoring.truth import Truth

_SHOWN_SOURCES = 15
_LONGEST_NAME = 28
_SMALLEST_CHANGE = 1e-12


def plot(truth: Truth, path: Path) -> None:
    check_picture(path)
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(14, 4.5), layout="constrained")
    rounds, spread, leaders = figure.subplots(1, 3)
    rounds.set(title="Convergence", xlabel="round", ylabel="change in trust (1 − cosine)")
    if truth.changes:
        changes = [max(change, _SMALLEST_CHANGE) for change in truth.changes]
        rounds.semilogy(range(1, len(changes) + 1), changes, marker="o")
        rounds.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        rounds.text(0.5, 0.5, "This method has no rounds", ha="center")

    spread.scatter(truth.estimate.evidence + 1, truth.estimate.trust, s=12, alpha=0.5, rasterized=True)
    spread.set(title="All sources", xlabel="claims behind the trust, plus 1", ylabel="trust", ylim=(0, 1.02))
    if truth.sources:
        spread.set_xscale("log")

    top = truth.sources[:_SHOWN_SOURCES][::-1]
    leaders.barh(range(len(top)), [source.trust for source in top])
    leaders.set_yticks(range(len(top)), [printable(source.source)[:_LONGEST_NAME] for source in top], parse_math=False)
    leaders.set(title="Most trusted", xlabel="trust", xlim=(0, 1))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(path, dpi=120)
