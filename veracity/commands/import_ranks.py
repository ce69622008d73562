from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import current_settings
from veracity.terminal.messages import tell

app = typer.Typer()


@app.command("import-ranks")
def import_ranks(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A domain-ranks.txt file, gzipped or plain.")],
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many of the best domains to keep.")] = 1_000_000,
) -> None:
    """Add Common Crawl's domain ranks to the corpus's sites."""
    from veracity.corpus.home import Corpus
    from veracity.corpus.pages.graph import store_domain_ranks
    from veracity.crawler.inlinks import read_domain_ranks

    ranks = ((rank.domain, rank.harmonic_position, rank.pagerank_position) for rank in read_domain_ranks(file, top))
    with Corpus.open(current_settings()) as corpus:
        tell(f"Imported the ranks of {store_domain_ranks(corpus.database, ranks):,} domains.")
