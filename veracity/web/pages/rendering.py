"""Templates and static files. Whatever a template prints is escaped, and has lost its control characters."""

from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from veracity.corpus.page_fields import moment
from veracity.corpus.plurals import counted
from veracity.corpus.urls import normalise, url_id
from veracity.io import wording
from veracity.io.output import printable

router = APIRouter()

_HERE = Path(__file__).parent
_MEDIA_TYPES = {"veracity.css": "text/css", "veracity.js": "text/javascript", "icon.svg": "image/svg+xml"}
_STATIC = {name: (_HERE / "static" / name).read_bytes() for name in _MEDIA_TYPES}
_STATIC_VERSION = sha256(b"".join(_STATIC.values())).hexdigest()[:10]


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    def here(**changes: object) -> str:
        """This address with some parameters changed."""
        parameters = {**request.query_params, **changes}
        return quote(request.url.path) + "?" + urlencode({name: value for name, value in parameters.items() if value})

    return HTMLResponse(_templates.get_template(template).render(values, here=here), status)


def error_page(request: Request, status: int, message: str) -> Response:
    heading, advice = wording.ERRORS.get(status, wording.ERRORS[500 if status >= 500 else 422])
    return render(request, "error.html", status, code=status, heading=heading, advice=advice, message=message)


@router.get("/static/{name}")
async def static_file(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404, "there is no such file")
    return Response(_STATIC[name], media_type=_MEDIA_TYPES[name], headers={"Cache-Control": "max-age=31536000"})


def percent(share: float) -> str:
    """An estimate is never rounded to a certainty."""
    whole = round(100 * share)
    return {0: "<1%", 100: ">99%"}.get(whole, f"{whole}%")


def day(when: date | str) -> str:
    """A page may give a month with no day."""
    if isinstance(when, date):
        return f"{when.day} {when:%b %Y}"
    return f"{date.fromisoformat(f'{when}-01'):%b %Y}" if when.count("-") == 1 else day(date.fromisoformat(when))


def minute(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M} UTC"


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_templates = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(words=wording, static_version=_STATIC_VERSION)
_templates.filters.update(
    percent=percent,
    counted=counted,
    day=day,
    minute=minute,
    moment=moment,
    number="{:,}".format,
    web_address=normalise,
    page_path=lambda url: f"/pages/{url_id(url)}",
    site_path=lambda site: f"/sites/{quote(site, safe='')}",
)
