import typer

from veracity.commands.common import FormatOption, current_settings
from veracity.output import Format
from veracity.page_rows import write_pages

app = typer.Typer()
export = typer.Typer(help="Write out the corpus, filtered.")
app.add_typer(export, name="export")


@export.command()
def pages(form: FormatOption = Format.TABLE) -> None:
    """The stored pages."""
    from corpus.home import Corpus
    from corpus.pages import PageFilter, stream_pages

    with Corpus.open(current_settings()) as corpus:
        write_pages(stream_pages(corpus.database, PageFilter()), form)
