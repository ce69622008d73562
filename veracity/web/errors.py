"""Every error as a response that names its cause: JSON for the API, and a page elsewhere."""

from collections.abc import Callable, Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.ledgers.crawls import NoSuchCrawl
from veracity.operations.gathering.submitting import QueueFull, SearchFailed
from veracity.workers.services.runtime import UNAVAILABLE

ErrorPage = Callable[[Request, int, str], Response]
"""Renders a status and a message as HTML."""

_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    413: "too_large",
    422: "invalid",
    429: "queue_full",
    502: "search_failed",
    503: "unavailable",
}
_STATUSES = ((UNAVAILABLE, 503), (QueueFull, 429), (NoSuchCrawl, 404), (SearchFailed, 502), (VeracityError, 422))
_FOR_PROGRAMS = ("api", "metrics", "openapi.json")
_RETRY_SECONDS = "5"
_LONGEST_MESSAGE = 500


def error_response(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote the request, which can be long and can hold lone surrogates.
    message = message[:_LONGEST_MESSAGE].encode(errors="replace").decode()
    error_page: ErrorPage = request.app.state.error_page
    if request.scope["path"].lstrip("/").partition("/")[0] not in _FOR_PROGRAMS:
        response = error_page(request, status, message)
    else:
        response = JSONResponse({"error": message, "code": _CODES.get(status, "internal")}, status)
    response.headers.update(headers or {})
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response.headers["Retry-After"] = _RETRY_SECONDS
    return response


def handle_errors(app: FastAPI, error_page: ErrorPage) -> None:
    app.state.error_page = error_page
    for kind in (HTTPException, RequestValidationError, VeracityError, *UNAVAILABLE, Exception):
        app.add_exception_handler(kind, _respond)


async def _respond(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return error_response(request, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return error_response(request, 422, _first_problem(error))
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return error_response(request, status, describe(error))
    return error_response(request, 500, f"{type(error).__name__} in the server; see its log")


def _first_problem(error: RequestValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return f"the body is not valid JSON: {problem['ctx']['error']}"
    if isinstance(problem.get("input"), bytes):
        return "send the body as JSON, with Content-Type: application/json"
    place = ".".join(map(str, problem["loc"][1:] or problem["loc"]))
    cause = "there is no such field" if problem["type"] == "extra_forbidden" else problem["msg"]
    return f"{place}: {cause.removeprefix('Value error, ')}"
