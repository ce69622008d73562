"""HTML pages."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from corpus.records import Document
from scoring.parsing.directives import read_directives
from scoring.parsing.json_ld import read_json_ld
from scoring.parsing.language import language_of
from scoring.parsing.limits import MAX_TEXT_CHARACTERS, check_markup
from scoring.parsing.links import read_links
from scoring.parsing.main_text import main_text
from scoring.parsing.nodes import texts_of
from scoring.parsing.page import ParsedPage
from scoring.parsing.plain import tidy_title


def parse_html(document: Document, html: bytes) -> ParsedPage:
    check_markup(html)
    # Mutation events make a long <select> quadratic, and change nothing that is read here.
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    scripts = tree.tags("script")
    data_scripts = [node.text_lexbor() for node in scripts if "ld+json" in (node.attributes.get("type") or "").lower()]
    for node in scripts + tree.tags("style") + tree.tags("svg"):
        node.decompose(recursive=False)

    meta_tags = _meta_tags(tree)
    meta = dict(reversed(meta_tags))
    directives = read_directives(document.headers, meta_tags)
    links = read_links(tree, document.url, meta.get("refresh") or document.headers.get("refresh"))
    body = tree.body
    landmarks = tree.tags("main")[:1] + tree.tags("h1")[:2]
    text = main_text(body, landmarks, tree.tags("p"))[:MAX_TEXT_CHARACTERS] if body else ""
    return ParsedPage(
        url=document.url,
        title=tidy_title(document.title or _text_of(tree, "title") or meta.get("og:title") or _text_of(tree, "h1")),
        text=text,
        tree=tree,
        links=links.urls,
        nofollow=frozenset(links.urls) if directives.nofollow else links.nofollow,
        meta=meta,
        json_ld=read_json_ld(data_scripts),
        opt_outs=directives.opt_outs,
        language=language_of(text),
        headers=document.headers,
        whole_text=body.text(separator=" ", strip=True)[:MAX_TEXT_CHARACTERS] if body else "",
        anchor_text=links.anchor_text[:MAX_TEXT_CHARACTERS],
        mail_links=links.mail,
        sponsored_links=links.sponsored,
        has_scripts=len(scripts) > len(data_scripts),
    )


def _meta_tags(tree: LexborHTMLParser) -> list[tuple[str, str]]:
    tags = []
    for node in tree.tags("meta"):
        attributes = node.attributes
        if content := attributes.get("content"):
            for key in ("name", "property", "itemprop", "http-equiv"):
                if name := attributes.get(key):
                    tags.append((name.strip().lower(), content))  # noqa: PERF401 - a tag can have several names
    return tags


def _text_of(tree: LexborHTMLParser, tag: str) -> str:
    return "".join(texts_of(tree.tags(tag)[:1])).strip()
