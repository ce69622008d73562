"""The kinds of document that Veracity reads."""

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


def readable_type(declared: str | None, url: str) -> str | None:
    """The content type to read a document as, or None if it is not a kind that can be read."""
    kind, separator, parameters = (declared or "").partition(";")
    kind = kind.strip().lower()
    if kind in _READABLE:
        return kind + separator + parameters
    if (not kind or kind in _VAGUE) and url.partition("?")[0].lower().endswith(".pdf"):
        return "application/pdf"
    return None if kind else "text/html"
