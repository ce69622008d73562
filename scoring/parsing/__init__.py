"""From a document's bytes to its text, links and markup."""

import orjson
from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from corpus.records import Document
from corpus.urls import normalise
from scoring.parsing.page import ParsedPage

__all__ = ["ParsedPage", "parse"]


def parse(document: Document) -> ParsedPage:
    """Raises `Unreadable` for a document that cannot be read."""
    _, source = html_to_unicode(document.content_type, document.body)
    if "html" not in document.content_type:
        return ParsedPage(document.url, document.title or "", source, language="en")
    tree = LexborHTMLParser(source)
    text = extract_plain_text(source, main_content=True, list_bullets=False, alt_texts=False, comments=False)
    links = (normalise(node.attrs.get("href") or "", document.url) for node in tree.css("a[href]"))
    meta = {
        (tag.get("name") or tag.get("property") or tag.get("itemprop") or "").lower(): tag.get("content") or ""
        for tag in (node.attributes for node in tree.css("meta[content]"))
    }
    json_ld = []
    for node in tree.css('script[type="application/ld+json"]'):
        try:
            data = orjson.loads(node.text())
        except orjson.JSONDecodeError:
            continue
        items = data.get("@graph", [data]) if isinstance(data, dict) else data
        json_ld += [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    title = tree.css_first("title")
    return ParsedPage(
        url=document.url,
        title=document.title or (title.text().strip() if title else ""),
        text="\n".join(line.strip() for line in text.splitlines() if line.strip()),
        tree=tree,
        links=list(dict.fromkeys(filter(None, links))),
        meta=meta,
        json_ld=json_ld,
        language="en",
        headers=document.headers,
    )
