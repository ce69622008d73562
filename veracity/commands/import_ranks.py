from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import current_corpus
from veracity.terminal.messages import tell


def import_ranks(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A domain-ranks.txt file, gzipped or plain.")],
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many of the best domains to keep.")] = 1_000_000,
) -> None:
    """Add Common Crawl's domain ranks to the corpus's sites."""
    from veracity.corpus.pages.graph import store_domain_ranks
    from veracity.io.rows.domain_ranks import read_domain_ranks

    with current_corpus() as corpus:
        tell(f"Imported the ranks of {store_domain_ranks(corpus.database, read_domain_ranks(file, top)):,} domains.")
