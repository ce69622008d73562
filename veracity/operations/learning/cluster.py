"""Groups the corpus's pages by likeness, and draws the tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import dendrogram, leaves_list

from veracity.corpus.home import Corpus
from veracity.corpus.pages.labels import labels_by_page
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.pages.model_inputs import stream_features, texts_of
from veracity.corpus.records import PageType
from veracity.io.output import printable
from veracity.io.pictures import check_picture
from veracity.operations.learning.features import matrix_of
from veracity.operations.learning.studies import space_of
from veracity.scoring.models.arrays import Floats
from veracity.scoring.models.martin import clustering
from veracity.scoring.models.martin.choices import Distance, Linkage, Vectors
from veracity.scoring.models.martin.inputs import directions
from veracity.scoring.models.raters import SCALE, agreed_type, agreed_verdict
from veracity.scoring.text.tokens import Tokens

_MOST_BRANCHES = 70
_VERDICT_COLOURS = ("#2166ac", "#92c5de", "#bbbbbb", "#f4a582", "#b2182b")


@dataclass(frozen=True, slots=True)
class Method:
    vectors: Vectors = Vectors.LSA
    distance: Distance = Distance.COSINE
    linkage: Linkage = Linkage.COMPLETE
    own_space: bool = False


def cluster(
    corpus: Corpus, where: PageFilter, method: Method, clusters: int, picture: Path | None = None
) -> list[dict[str, Any]]:
    """A row for each page, in the tree's order. A page's verdict and type are its raters', or else the model's."""
    if picture:
        check_picture(picture)
    pages = list(
        islice((page for batch in stream_features(corpus.database, where) for page in batch), clustering.MOST_PAGES + 1)
    )
    clustering.check(len(pages), method.distance, method.linkage)
    if method.vectors is Vectors.LSA:
        texts = texts_of(corpus.database, where, clustering.MOST_PAGES)
        vectors = directions(space_of(corpus, method.own_space), [Tokens(texts.get(page.url, "")) for page in pages])
    else:
        vectors = clustering.feature_vectors(matrix_of(pages), scaled=method.vectors is Vectors.FEATURES)
    merges = clustering.merges_of(vectors, method.distance, method.linkage)
    labels = corpus.database.ask(labels_by_page)
    rows = [
        {
            "cluster": number,
            "verdict": agreed_verdict(label.verdict for label in labels.get(page.url, ())) or page.verdict,
            "type": agreed_type(label.type for label in labels.get(page.url, ())) or page.type,
            "labelled": page.url in labels,
            "site": page.site,
            "url": page.url,
        }
        for page, number in zip(pages, clustering.cut(merges, clusters).tolist(), strict=True)
    ]
    if picture:
        _draw(merges, rows, method, picture)
    return [rows[page] for page in leaves_list(merges)]


def _draw(merges: Floats, rows: Sequence[dict[str, Any]], method: Method, path: Path) -> None:
    """Beside each branch, the shares of its pages' verdicts and types."""
    from matplotlib.figure import Figure

    branch_of = clustering.cut(merges, _MOST_BRANCHES)
    branches = [[rows[page] for page in np.flatnonzero(branch_of == n).tolist()] for n in range(1, branch_of.max() + 1)]
    figure = Figure(figsize=(13, 2.5 + 0.15 * len(branches)), layout="constrained")
    tree, *shares = figure.subplots(1, 3, width_ratios=(4, 1, 1))
    dendrogram(merges, len(branches), "lastp", orientation="left", ax=tree, link_color_func=lambda _: "#444444")
    places = np.arange(len(branches)) * 10 + 5
    tree.set_yticks(places, [_name(branch) for branch in branches], fontsize=7, parse_math=False)
    tree.set(
        title=f"{len(rows):,} pages, {method.linkage} linkage, {method.vectors} vectors",
        xlabel=f"{method.distance} distance",
    )
    columns = (("verdict", SCALE, _VERDICT_COLOURS), ("type", tuple(PageType), [f"C{n}" for n in range(len(PageType))]))
    for axes, (column, values, colours) in zip(shares, columns, strict=True):
        start = np.zeros(len(branches))
        for value, colour in zip(values, colours, strict=True):
            widths = np.array([np.mean([row[column] == value for row in branch]) for branch in branches])
            axes.barh(places, widths, 8, start, color=colour, label=value.replace("_", " "))
            start += widths
        axes.set(title=column.capitalize(), xticks=[], yticks=[], xlim=(0, 1), ylim=tree.get_ylim())
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), fontsize=7, frameon=False, ncols=len(values) // 5)
    figure.savefig(path, dpi=110)


def _name(branch: Sequence[dict[str, Any]]) -> str:
    sites = [row["site"] for row in branch]
    site = printable(max(sites, key=sites.count))[-30:]
    return site if len(sites) == 1 else f"{site}{' and others' * (len(set(sites)) > 1)} ({len(sites)})"
