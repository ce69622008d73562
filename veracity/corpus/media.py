"""The kinds of document that Veracity reads."""

import re

MAX_DOCUMENT_BYTES = 50 * 2**20
"""A document's size once decoded, wherever it comes from."""

TYPE_BY_SUFFIX = {
    ".htm": "text/html",
    ".html": "text/html",
    ".xhtml": "text/html",
    ".pdf": "application/pdf",
    ".txt": "text/plain",
    ".md": "text/plain",
}

_READABLE = {"text/html", "application/xhtml+xml", "application/pdf", "text/plain"}
_VAGUE = {"application/octet-stream", "binary/octet-stream", "application/x-pdf", "application/force-download"}
_PLACEHOLDERS = {"*/*", "unknown/unknown", "application/unknown"}
_LISTED_VALUE = re.compile(r'(?:[^,\n"]|"[^"\n]*"?)+')
_TYPE = re.compile(r"""[\s"']*+([\w*.+-]++/[\w*.+-]++)[\s"';]*+(.*)""")


def media_type(declared: str | None) -> tuple[str, str]:
    """A Content-Type's type, or "", and its parameters.

    If the header is repeated or is a list, the last valid type counts, as in a browser.
    """
    kind = parameters = ""
    for match in filter(None, map(_TYPE.match, _LISTED_VALUE.findall(declared or ""))):
        if (named := match[1].lower()) not in _PLACEHOLDERS:
            kind, parameters = named, match[2].strip() or (parameters if named == kind else "")
    return kind, parameters


def readable_type(declared: str | None, url: str) -> str | None:
    """The content type to read a document as, or None if it is not a kind that can be read."""
    kind, parameters = media_type(declared)
    if kind in _READABLE:
        return f"{kind}; {parameters}" if parameters else kind
    if (not kind or kind in _VAGUE) and url.partition("?")[0].lower().endswith(".pdf"):
        return "application/pdf"
    return None if kind else "text/html"
