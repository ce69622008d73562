"""What texts say of statements. No corpus is needed."""

from collections.abc import Iterable, Iterator
from typing import Any

from veracity.corpus.errors import VeracityError
from veracity.io.columns import STANCE_COLUMNS
from veracity.io.results import own_columns
from veracity.io.rows.records import Record
from veracity.scoring.verify.long_texts import stance_of
from veracity.scoring.verify.statements import tidied

GIVEN = ("statement", "text")


def stance(statement: str, text: str) -> dict[str, Any]:
    """What a text says of a statement or question: `stance`, its `probability`, and the `chances` of all four.

    Raises `VeracityError` if either is empty or too long.
    """
    reading = stance_of(tidied(statement), text)
    return {"stance": reading.stance.value, "probability": reading.probability, "chances": reading._asdict()}


def stance_rows(rows: Iterable[Record]) -> Iterator[dict[str, Any]]:
    """Each row with its `stance` and `probability`. One that cannot be read has neither, and an `error`."""
    for row in rows:
        own = own_columns(row.cells, STANCE_COLUMNS)
        try:
            if row.problem:
                raise VeracityError(row.problem)
            found = stance(*map(row.text, GIVEN))
            yield own | {"stance": found["stance"], "probability": found["probability"]}
        except VeracityError as error:
            yield own | {"stance": None, "probability": None, "error": f"{row.unit} {row.number}: {error}"}
