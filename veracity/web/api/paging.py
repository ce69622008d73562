"""The parameters and the envelope that lists share."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import HTTPException, Query

from veracity.corpus.errors import VeracityError
from veracity.web.api.replies import Json

Row = dict[str, Any]

DEFAULT_LIMIT = 100
NO_NUL = r"^[^\x00]*$"
"""PostgreSQL's text cannot hold one."""

After = Annotated[str | None, Query(max_length=2_000, pattern=NO_NUL, description="The `next` of the last answer.")]
Limit = Annotated[int, Query(ge=1, le=1_000)]
OptedOut = Annotated[bool, Query(description="Give text and quotes from pages whose publishers have opted out.")]


def listing(rows: list[Row], limit: int, cursor_of: Callable[[Row], str]) -> Json:
    """`rows` are read with one more than `limit`, which shows whether any follow."""
    return Json({"items": rows[:limit], "next": cursor_of(rows[limit - 1]) if len(rows) > limit else None})


def number_in(text: str) -> int | None:
    """A stored id or cursor. They travel as text, since JavaScript would round them."""
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 20 and int(text) < 2**63 else None


def position(after: str | None) -> int | None:
    if after is not None and number_in(after) is None:
        raise VeracityError(f"{after[:40]!r} is not a cursor from this list")
    return None if after is None else int(after)


def found(thing: Row | None, what: str, name: str) -> Row:
    if thing is None:
        raise HTTPException(404, f"there is no {what} {name[:100]!r}")
    return thing
