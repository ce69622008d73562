"""Small documents for the tests of parsing, signals and features."""

from veracity.corpus.records import Document
from veracity.scoring.parsing import parse

URL = "https://clinic.example/guides/asthma"
PROSE = (
    "Asthma is a condition of the airways that can make it hard to breathe, and it often begins in childhood. "
    "Most people keep it under control with an inhaler that they use every day. "
    "A doctor or a nurse should check the plan with you once a year, or sooner if you wake at night."
)
ARTICLE = f"<p>{PROSE}</p><p>{PROSE.replace('Asthma', 'Bronchitis')}</p>"


def page_of(body="", head="", url=URL, headers=None):
    html = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
    return parse(Document(url, html.encode(), "text/html; charset=utf-8", headers=headers or {}))


def text_page(text, url=URL):
    return parse(Document(url, text.encode(), "text/plain; charset=utf-8"))


def pdf_of(pages, trailer=""):
    """A PDF with these lines, or `(text, x, y)`, on each page. Readers rebuild its missing cross-reference table."""
    kids = " ".join(f"{10 + 2 * number} 0 R" for number in range(len(pages)))
    objects = {
        1: "<</Type/Catalog/Pages 2 0 R>>",
        2: f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        3: "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        4: "<</Title(Living with asthma)/Author(Mira Holt)/CreationDate(D:20210304120000Z)>>",
    }
    for number, lines in enumerate(pages):
        placed = [(line, 40, 700 - 12 * row) if isinstance(line, str) else line for row, line in enumerate(lines)]
        stream = " ".join(f"BT /F1 10 Tf {x} {y} Td ({text}) Tj ET" for text, x, y in placed)
        objects[10 + 2 * number] = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {11 + 2 * number} 0 R>>"
        )
        objects[11 + 2 * number] = f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in objects.items())
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 4 0 R{trailer}>>\n%%EOF\n".encode()
