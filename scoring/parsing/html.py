"""HTML pages."""

from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from veracity.corpus.records import Document
from veracity.scoring.parsing.characters import without_invisibles
from veracity.scoring.parsing.directives import read_directives
from veracity.scoring.parsing.embedded import embedded_text
from veracity.scoring.parsing.json_ld import read_json_ld
from veracity.scoring.parsing.language import language_of
from veracity.scoring.parsing.limits import MAX_TEXT_CHARACTERS, check_markup
from veracity.scoring.parsing.links import LINK_TAGS, read_links
from veracity.scoring.parsing.main_text import LEAST_MAIN_TEXT, content_of, is_forum, main_text, uncleaned_text
from veracity.scoring.parsing.nodes import Elements, elements_by_tag, texts_of
from veracity.scoring.parsing.page import PIECE_BREAK, ParsedPage
from veracity.scoring.parsing.plain import tidy_title
from veracity.scoring.parsing.prose import LEAST_PROSE
from veracity.scoring.parsing.styling import STYLING_TAGS, read_styling

_READ_TAGS = ("h1", "main", "meta", "script", "style", "svg", "title", *LINK_TAGS, *STYLING_TAGS)


def parse_html(document: Document, html: bytes) -> ParsedPage:
    check_markup(html)
    # Mutation events make a long <select> quadratic, and change nothing that is read here.
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    elements = elements_by_tag(tree, _READ_TAGS)
    scripts = elements["script"]
    data_scripts = [node.text_lexbor() for node in scripts if "ld+json" in (node.attributes.get("type") or "").lower()]
    for node in scripts + elements["style"] + elements["svg"]:
        node.decompose(recursive=False)

    meta_tags = _meta_tags(elements)
    meta = dict(reversed(meta_tags))
    directives = read_directives(document.headers, meta_tags)
    refresh = meta.get("refresh") or document.headers.get("refresh")
    links = read_links(elements, document.url, refresh, document.headers.get("link", ""))
    body = tree.body
    pieces = _spaced_text(body, PIECE_BREAK) if body else ""
    headings = elements["h1"][:3]
    headline = max((_spaced_text(node) for node in headings), key=len, default="")
    title = "".join(texts_of(elements["title"][:1])).strip() or meta.get("og:title") or headline
    text = _text_of(body, elements, title, is_forum(document.url, data_scripts))[:MAX_TEXT_CHARACTERS] if body else ""
    return ParsedPage(
        url=document.url,
        title=tidy_title(document.title or title),
        text=text,
        tree=tree,
        links=links.urls,
        nofollow=frozenset(links.urls) if directives.nofollow else links.nofollow,
        meta=meta,
        json_ld=read_json_ld(data_scripts),
        opt_outs=directives.opt_outs,
        language=language_of(text),
        headers=document.headers,
        whole_text=pieces.replace(PIECE_BREAK, " "),
        pieces=pieces,
        anchor_text=links.anchor_text[:MAX_TEXT_CHARACTERS],
        mail_links=links.mail,
        sponsored_links=links.sponsored,
        has_scripts=len(scripts) > len(data_scripts),
        headline=headline,
        styling=read_styling(elements),
    )


def _text_of(body: LexborNode, elements: Elements, title: str, in_forum: bool) -> str:
    text = main_text(*content_of(body, elements, in_forum))
    if len(text) < LEAST_PROSE:
        embedded = embedded_text(_states(body, elements["script"]), tidy_title(title))
        if len(embedded) > len(text):
            return embedded
    return text if len(text) >= LEAST_MAIN_TEXT else max(text, uncleaned_text(body), key=len)


def _states(body: LexborNode, scripts: list[LexborNode]) -> Iterator[str]:
    """Where an app's data can be: in scripts, or in an attribute of the element that it will fill."""
    for node in body.css("[data-page], [data-props], [data-react-props], [data-state], [props]"):
        yield from (value for value in node.attributes.values() if value and value.startswith("{"))
    for node in scripts:
        # Angular writes its own entity for a quotation mark.
        yield node.text_lexbor().replace("&q;", '"')


def _spaced_text(node: LexborNode, separator: str = " ") -> str:
    return without_invisibles(node.text(separator=separator, strip=True, skip_empty=True)[:MAX_TEXT_CHARACTERS])


def _meta_tags(elements: Elements) -> list[tuple[str, str]]:
    tags = []
    for node in elements["meta"]:
        attributes = node.attributes
        if content := attributes.get("content"):
            for key in ("name", "property", "itemprop", "http-equiv"):
                if name := attributes.get(key):
                    tags.append((name.strip().lower(), content))  # noqa: PERF401 - a tag can have several names
    return tags
