from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_corpus
from veracity.commands.train import OwnSpaceOption
from veracity.corpus.records import PageType
from veracity.io.output import Format, write_rows
from veracity.scoring.models.martin.choices import Distance, Linkage, Vectors


def cluster(
    vectors: Annotated[Vectors, typer.Option(help="Meaning, or scaled or raw features.")] = Vectors.LSA,
    distance: Annotated[Distance, typer.Option(help="Between pages.")] = Distance.COSINE,
    linkage: Annotated[Linkage, typer.Option(help="Between clusters.")] = Linkage.COMPLETE,
    clusters: Annotated[int, typer.Option(min=1, help="How many clusters to cut the tree into.")] = 10,
    plot: Annotated[Path | None, typer.Option(help="Draw the dendrogram in this PNG, SVG or PDF file.")] = None,
    sites: Annotated[list[str] | None, typer.Option("--site", help="Only this site's pages.")] = None,
    queries: Annotated[list[str] | None, typer.Option("--query", help="Only pages that this search found.")] = None,
    types: Annotated[list[PageType] | None, typer.Option("--type", help="Only this type.")] = None,
    own_space: OwnSpaceOption = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Group pages by likeness, to see where verdicts and types mix."""
    from veracity.corpus.pages.listing import PageFilter
    from veracity.operations.learning.cluster import Method, cluster

    where = PageFilter(sites=sites or (), queries=queries or (), types=types or ())
    with current_corpus() as corpus:
        write_rows(cluster(corpus, where, Method(vectors, distance, linkage, own_space), clusters, plot), form)
