"""PDF files, whose text has to be put together from where it stands on each page."""

from contextlib import closing
from dataclasses import replace
from threading import Lock

from veracity.corpus.errors import Unreadable
from veracity.corpus.records import Document
from veracity.scoring.parsing.limits import MAX_PDF_BYTES, MAX_PDF_PAGES, MAX_TEXT_CHARACTERS
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.parsing.pdf.columns import in_reading_order
from veracity.scoring.parsing.pdf.margins import split_margins
from veracity.scoring.parsing.pdf.paragraphs import paragraphs_of
from veracity.scoring.parsing.pdf.pieces import Piece, lines_of, read_pieces
from veracity.scoring.parsing.plain import plain_page

_PDFIUM = Lock()
"""PDFium is not safe to call from two threads, even on different files."""


def parse_pdf(document: Document) -> ParsedPage:
    if len(document.body) > MAX_PDF_BYTES:
        raise Unreadable(f"the PDF is larger than {MAX_PDF_BYTES >> 20} MB")
    pages, meta = _read(document.body)
    bodies, margins = split_margins(pages)
    page = plain_page(
        document, paragraphs_of([line for body in bodies for line in lines_of(in_reading_order(body))]), meta
    )
    return replace(page, whole_text="\n".join([page.text, *margins])[:MAX_TEXT_CHARACTERS])


def _read(body: bytes) -> tuple[list[list[Piece]], dict[str, str]]:
    import pypdfium2  # Slow to load, and most runs meet no PDF.

    pages = []
    left = MAX_TEXT_CHARACTERS
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(body)) as pdf:
            meta = {name.lower(): value for name, value in pdf.get_metadata_dict(skip_empty=True).items()}
            for number in range(min(len(pdf), MAX_PDF_PAGES)):
                with closing(pdf[number]) as page:
                    pages.append(read_pieces(page.get_textpage(), left))
                if (left := left - sum(len(piece.text) + 1 for piece in pages[-1])) <= 0:
                    break
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise Unreadable("the PDF needs a password" if "password" in str(error) else "the PDF is damaged") from error
    return pages, meta
