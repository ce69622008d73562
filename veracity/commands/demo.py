import sys
from typing import Annotated

import typer

from veracity.commands.common import FormatOption
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format
from veracity.io.page_rows import write_fact_table, write_pages, write_search
from veracity.terminal.messages import tell


def demo(
    form: FormatOption = Format.TABLE,
    serve: Annotated[bool, typer.Option("--serve", help="Show the results as web pages, until Ctrl-C.")] = False,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="With --serve. By default a free one is picked.")
    ] = None,
) -> None:
    """Run the main job offline, on a fictional sample web.

    It uses a home of its own, which is then removed. As CSV or JSONL it lists the pages.
    """
    from veracity.operations.gathering.demo import demo_settings, run_demo
    from veracity.terminal.progress import progress_bar

    if port is not None and not serve:
        raise VeracityError("--port goes with --serve")
    tell("Searching and crawling a fictional web on this machine. Nothing is sent outside it.")
    if serve:
        _serve(port or 0)
        return
    with demo_settings() as (settings, web), progress_bar(resumes=False) as reporter:
        shown = run_demo(settings, web, reporter)
    if form is Format.TABLE:
        write_search(shown.search.results, shown.search.facts, form)
        write_fact_table("Where the bookshops disagree", shown.disputed_books)
    else:
        write_pages(shown.pages, form)


def _serve(port: int) -> None:
    from veracity.daemon import serve
    from veracity.operations.gathering.demo import demo_settings, run_demo
    from veracity.operations.session import Reporter, open_session
    from veracity.terminal.progress import progress_bar

    with demo_settings(port) as (settings, web), open_session(settings, Reporter(), fetching=True):
        with progress_bar() as reporter:
            search_id = run_demo(settings, web, reporter).search.id
        serve(settings, on_listening=lambda address: _show(f"{address}/searches/{search_id}"))


def _show(address: str) -> None:
    print(address, flush=True)
    tell("The pages are at that address. Ctrl-C stops the demo and removes its corpus.")
    if sys.stdin.isatty() and sys.stdout.isatty():
        typer.launch(address)
