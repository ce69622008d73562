from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_corpus
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell


def label(
    url: Annotated[str | None, typer.Argument(metavar="[URL]", help="The page to label.")] = None,
    table: Annotated[Path | None, typer.Option("--from", help="A table of `url`, and `verdict` or `type`.")] = None,
    rater: Annotated[str | None, typer.Option(help="Who gave the label, unless the table has a `rater`.")] = None,
    verdict: Annotated[str | None, typer.Option(help="A verdict, `reliable` or `unreliable`.")] = None,
    page_type: Annotated[str | None, typer.Option("--type", help="The page's type.")] = None,
    collection: Annotated[str | None, typer.Option(help="A name for this set of labels.")] = None,
    column: Annotated[list[str] | None, typer.Option(metavar="NAME=HEADER", help="A column's header.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the rater's label of the URL.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="List all labels.")] = False,
    agreement: Annotated[bool, typer.Option("--agreement", help="Show how far the raters agree.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Record what raters say of pages, to train and evaluate on."""
    from veracity.operations.learning import labels

    if sum(map(bool, (url, table, listing, agreement))) != 1 or (remove and not url):
        raise VeracityError("give one of a URL, --from FILE, --list and --agreement")
    if url and Path(url).is_file():
        raise VeracityError(f"{url} is a file: give a table with --from, or an ingested file by its file:// address")
    if not all("=" in pair for pair in column or ()):
        raise VeracityError("--column takes NAME=HEADER, such as verdict=Rating")
    with current_corpus() as corpus:
        if listing:
            write_rows(labels.list_labels(corpus), form)
        elif agreement:
            from veracity.operations.learning.agreement import agreement as between_raters

            write_rows(
                between_raters(corpus),
                form,
                ("task", "raters", "pages", "same", "alpha", "kappa", "kappa_low", "kappa_high"),
            )
        elif url and remove:
            labels.remove_label(corpus, url, rater or "")
        else:
            if table:
                defaults = {"rater": rater, "verdict": verdict, "type": page_type, "collection": collection}
                added = labels.add_table(corpus, table, defaults, dict(pair.split("=", 1) for pair in column or ()))
            else:
                added = labels.add_labels(
                    corpus, [labels.read_label(url or "", rater or "", verdict, page_type, collection)]
                )
            if added.not_stored:
                tell(f"warning: labels count once their pages are crawled or ingested, such as {added.not_stored[0]}")
            write_rows(
                [{"labels": len(added.labels), "not_stored": len(added.not_stored), "blank_rows": added.blank_rows}],
                form,
            )
