"""The columns of what is exported, with their types. They are the same whatever the rows hold."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from veracity.corpus.page_fields import CLAIM_FIELDS

Columns = Mapping[str, Any]
"""A type is a Python type, a list of one type, or a mapping of a record's fields."""

_CLAIM = dict.fromkeys(CLAIM_FIELDS, str)
_GRADES = dict.fromkeys(("flesch", "flesch_kincaid", "smog", "fog"), float)
_COUNTS = (
    *("citations", "literature_links", "disclosures", "disclaimers"),
    *("affiliate_links", "affiliate_notices", "shop_phrases", "prices", "capital_words"),
)
_PAGE: dict[str, Any] = {
    **dict.fromkeys(("url", "site", "title"), str),
    "reliability": float,
    **dict.fromkeys(("verdict", "type"), str),
    "reasons": [{"text": str, "weight": float, "quote": str}],
    "claims": [_CLAIM],
    **dict.fromkeys(("language", "author", "reviewer", "published", "reviewed"), str),
    "readability": _GRADES | {"words": int, "sentences": int},
    "checklist": [dict.fromkeys(("benchmark", "state", "evidence"), str)],
    **dict.fromkeys(_COUNTS, int),
    "opt_outs": [str],
    **dict.fromkeys(("model", "findings", "content_hash", "requested_url"), str),
    "fetched_at": datetime,
}

SCORE_COLUMNS: Columns = _PAGE | {"error": str}
STANCE_COLUMNS: Columns = {"stance": str, "probability": float, "error": str}
PAGE_COLUMNS: Columns = {"id": str, **_PAGE, "gone_at": datetime}
CLAIM_COLUMNS: Columns = {
    **_CLAIM,
    **dict.fromkeys(("status", "fact_id", "fact_value"), str),
    "fact_confidence": float,
    **dict.fromkeys(("page_id", "url", "site"), str),
    "reliability": float,
}
FACT_COLUMNS: Columns = {
    **dict.fromkeys(("object", "attribute", "value"), str),
    "confidence": float,
    "sources": int,
    "votes": int,
    "disputed": bool,
    **dict.fromkeys(("kind", "identifier", "id"), str),
    "rivals": [{"value": str, "confidence": float, "sources": int}],
}
FINDING_COLUMNS: Columns = dict.fromkeys(("id", "topic", "harm", "belief", "correction", "source", "terms"), str)
SITE_COLUMNS: Columns = {
    "site": str,
    "pages": int,
    "reliability": float,
    "pagerank": float,
    "inlinking_sites": int,
    "trust": float,
    **dict.fromkeys(("facts", "supported", "contradicted", "harmonic_rank", "pagerank_rank"), int),
}
URL_COLUMNS: Columns = {
    **dict.fromkeys(("url", "outcome", "detail", "page_id", "page_url"), str),
    "depth": int,
    "visited_at": datetime,
    **dict.fromkeys(("job", "job_kind"), str),
}
