"""The one shape in which every face shows a page, whether it is stored, just scored, or could not be read."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from veracity.corpus.records import Verdict

Page = dict[str, Any]

CLAIM_FIELDS = ("kind", "object", "attribute", "value", "evidence", "identifier")
_RESULT = ("url", "site", "title", "reliability", "verdict", "type", "reasons", "claims", "language")
_PROVENANCE = ("opt_outs", "model", "findings", "content_hash", "requested_url")
_QUOTES = {"reasons": "quote", "claims": "evidence", "checklist": "evidence"}


def shown_page(known: Mapping[str, Any]) -> Page:
    """`known` has the fields of a stored page and its `signals`, all ready for JSON."""
    result, provenance = ({name: known[name] for name in names} for names in (_RESULT, _PROVENANCE))
    return result | dict(known["signals"]) | provenance | {"fetched_at": moment(known["fetched_at"])}


def unread_page(url: str | None, cause: str) -> Page:
    reasons = [{"text": cause, "weight": 0.0, "quote": None}]
    known: Page = {"url": url, "verdict": Verdict.UNDETERMINED.value, "reasons": reasons, "claims": []}
    return dict.fromkeys(_RESULT) | known


def honouring_opt_outs(page: Page) -> Page:
    """The page without its text, or any quote from it, if its publisher has opted out."""
    if not page["opt_outs"]:
        return page
    unquoted = {name: _without(page.get(name, ()), quote) for name, quote in _QUOTES.items()}
    return page | unquoted | ({"text": None} if "text" in page else {})


def moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(int(seconds), UTC)


def _without(records: Sequence[dict[str, Any]], field: str) -> list[dict[str, Any]]:
    return [record | {field: None} for record in records]
