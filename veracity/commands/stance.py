from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from veracity.corpus.errors import VeracityError
from veracity.terminal.messages import tell


def stance(
    source: Annotated[
        Path, typer.Argument(metavar="FILE", help="Rows with `statement` and `text`; - is standard input.")
    ],
    form: Annotated[
        str | None,
        typer.Option("--format", "-f", metavar="table|csv|jsonl|parquet", help="By default, as --output is named."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")] = None,
) -> None:
    """Say what each text says of its statement.

    Gives each row back with `stance` (supports, refutes, open or unrelated) and its `probability`. A side is taken only
    when it is clear. The stance is what the text says, not what is true.
    """
    from veracity.io.columns import STANCE_COLUMNS
    from veracity.io.destination import Destination
    from veracity.io.results import write_results
    from veracity.io.rows.streaming import read_rows
    from veracity.io.streams import name_of
    from veracity.operations.stance import GIVEN, stance_rows
    from veracity.terminal.counter import Counter

    to = Destination.of(form, output)
    rows = read_rows(source, GIVEN)
    if not (first := list(islice(rows, 1))):
        raise VeracityError(f"{name_of(source)} has no rows")
    failures, cause = 0, ""

    def noting_failures(results: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        nonlocal failures, cause
        for result in results:
            if result["stance"] is None:
                failures, cause = failures + 1, cause or result["error"]
            yield result
        if failures == counter.count:
            raise VeracityError(f"no row of {name_of(source)} could be read; {cause}")

    with Counter("Reading", to) as counter:
        write_results(noting_failures(counter.over(stance_rows(chain(first, rows)))), STANCE_COLUMNS, [source], to)
    if failures:
        tell(f"warning: {failures:,} of {counter.count:,} rows could not be read; the first is {cause}")
