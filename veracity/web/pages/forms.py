"""What a browser sends: posted forms, and filters whose empty choice means "any"."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, HTTPException, Query, Request
from pydantic import AfterValidator, BeforeValidator
from starlette.convertors import IntegerConvertor, register_url_convertor

from veracity.corpus.records import PageType, Verdict

_MOST_FIELDS = 20


def tidy(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


async def _posted(request: Request) -> dict[str, str]:
    try:
        fields = parse_qsl((await request.body()).decode(), max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise HTTPException(400, "the body is not one of this site's forms") from None
    return {name: tidy(value) for name, value in fields}


_ANY = BeforeValidator(lambda choice: choice or None)

Form = Annotated[dict[str, str], Depends(_posted)]
Text = Annotated[str, AfterValidator(tidy)]
VerdictChoice = Annotated[Verdict | None, _ANY]
TypeChoice = Annotated[PageType | None, _ANY, Query(alias="type")]


class _Id(IntegerConvertor):
    """Python refuses to convert a number of thousands of digits."""

    regex = "[0-9]{1,19}"


register_url_convertor("id", _Id())
