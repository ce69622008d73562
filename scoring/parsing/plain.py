"""Documents without markup: plain text and PDF."""

import re
from contextlib import closing
from threading import Lock

from veracity.corpus.errors import Unreadable
from veracity.corpus.records import Document
from veracity.scoring.parsing.characters import without_invisibles
from veracity.scoring.parsing.directives import read_directives
from veracity.scoring.parsing.language import language_of
from veracity.scoring.parsing.limits import MAX_PDF_BYTES, MAX_PDF_PAGES, MAX_TEXT_CHARACTERS, MAX_TITLE_CHARACTERS
from veracity.scoring.parsing.page import ParsedPage

_WRAPPED_LINE = re.compile(r"\n(?<=[^\n]{40}[^\n.!?:]\n)(?=[a-z(])")
_PDF_HYPHENS = str.maketrans("", "", "\x02\ufffe")
"""PDFium's marks for a word broken across lines."""
_PDFIUM = Lock()
"""PDFium is not safe to call from two threads, even on different files."""


def tidy_title(title: str) -> str:
    return " ".join(without_invisibles(title).split())[:MAX_TITLE_CHARACTERS]


def parse_text(document: Document, source: str, meta: dict[str, str] | None = None) -> ParsedPage:
    meta = meta or {}
    source = without_invisibles(source[:MAX_TEXT_CHARACTERS]).replace("\0", "")
    lines = (" ".join(line.split()) for line in source.splitlines())
    text = "\n".join(filter(None, _WRAPPED_LINE.sub(" ", "\n".join(lines)).split("\n")))
    return ParsedPage(
        url=document.url,
        title=tidy_title(document.title or meta.get("title", "")),
        text=text,
        meta=meta,
        opt_outs=read_directives(document.headers).opt_outs,
        language=language_of(text),
        headers=document.headers,
        whole_text=text,
    )


def parse_pdf(document: Document) -> ParsedPage:
    if len(document.body) > MAX_PDF_BYTES:
        raise Unreadable(f"the PDF is larger than {MAX_PDF_BYTES >> 20} MB")
    import pypdfium2  # Slow to load, and most runs meet no PDF.

    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(document.body)) as pdf:
            meta = {name.lower(): value for name, value in pdf.get_metadata_dict(skip_empty=True).items()}
            text = ""
            for number in range(min(len(pdf), MAX_PDF_PAGES)):
                with closing(pdf[number]) as page:
                    text += page.get_textpage().get_text_range() + "\n"
                if len(text) > MAX_TEXT_CHARACTERS:
                    break
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise Unreadable("the PDF needs a password" if "password" in str(error) else "the PDF is damaged") from error
    return parse_text(document, text.translate(_PDF_HYPHENS), meta)
