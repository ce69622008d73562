"""From a document's bytes to its text, links and markup."""

from codecs import BOM_UTF8

from w3lib.encoding import html_encoding, html_to_unicode

from veracity.corpus.errors import Unreadable
from veracity.corpus.records import Document
from veracity.scoring.parsing.html import parse_html
from veracity.scoring.parsing.limits import MAX_TEXT_BYTES
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.parsing.pdf import parse_pdf
from veracity.scoring.parsing.plain import parse_text

__all__ = ["ParsedPage", "parse"]

_UNSTATED_TYPES = ("", "application/octet-stream")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1b"))
_SAMPLE = 1024
_BINARY_SHARE = 0.03
"""Random bytes are a tenth control characters."""


def parse(document: Document) -> ParsedPage:
    """Raises `Unreadable` for a document that cannot be read."""
    media_type = document.content_type.partition(";")[0].strip().lower()
    if media_type == "application/pdf" or document.body.startswith(b"%PDF-"):
        return parse_pdf(document)
    if not (media_type.startswith("text/") or "html" in media_type or media_type in _UNSTATED_TYPES):
        raise Unreadable(f"{media_type[:80]!r} is not HTML, PDF or text")
    if len(document.body) > MAX_TEXT_BYTES:
        raise Unreadable(f"the page is larger than {MAX_TEXT_BYTES >> 20} MB")
    source = _as_utf8(document)
    sample = source[:_SAMPLE]
    if len(sample) - len(sample.translate(None, _CONTROLS)) > max(2, _BINARY_SHARE * len(sample)):
        raise Unreadable("the content is binary, not HTML, PDF or text")
    if "html" in media_type or (media_type in _UNSTATED_TYPES and sample.lstrip().startswith(b"<")):
        return parse_html(document, source)
    return parse_text(document, source.decode(errors="replace"))


def _as_utf8(document: Document) -> bytes:
    """The HTML parser reads UTF-8, and decoding a page only to encode it again would double the parser's cost."""
    # Only a byte order mark overrules the header, and no such mark is ASCII.
    is_declared = document.content_type.lower() == "text/html; charset=utf-8" and document.body[:1].isascii()
    if is_declared or html_encoding(document.content_type, document.body) == "utf-8":
        return document.body.removeprefix(BOM_UTF8)
    return html_to_unicode(document.content_type, document.body)[1].encode(errors="replace")
