import typer

from veracity.commands.common import FormatOption, tell
from veracity.output import Format
from veracity.page_rows import write_fact_table, write_pages, write_search

app = typer.Typer()


@app.command()
def demo(form: FormatOption = Format.TABLE) -> None:
    """Run the main job offline, on a fictional sample web.

    It uses a home of its own, which is then removed. As CSV or JSONL it lists the pages.
    """
    from veracity.operations.demo import demo_settings, run_demo
    from veracity.terminal import progress_bar

    tell("Searching and crawling a fictional web on this machine. Nothing is sent outside it.")
    with demo_settings() as (settings, web), progress_bar() as reporter:
        shown = run_demo(settings, web, reporter)
    if form is Format.TABLE:
        write_search(shown.search.results, shown.search.facts, form)
        write_fact_table("Where the bookshops disagree", shown.disputed_books)
    else:
        write_pages(shown.pages, form)
