"""Documents without markup."""

import re

from veracity.corpus.records import Document
from veracity.scoring.parsing.characters import without_invisibles
from veracity.scoring.parsing.directives import read_directives
from veracity.scoring.parsing.language import language_of
from veracity.scoring.parsing.limits import MAX_TEXT_CHARACTERS, MAX_TITLE_CHARACTERS
from veracity.scoring.parsing.page import ParsedPage

_WRAPPED_LINE = re.compile(r"\n(?<=[^\n]{40}[^\n.!?:]\n)(?=[a-z(])")


def tidy_title(title: str) -> str:
    return " ".join(without_invisibles(title).split())[:MAX_TITLE_CHARACTERS]


def parse_text(document: Document, source: str) -> ParsedPage:
    lines = (" ".join(line.split()) for line in source[:MAX_TEXT_CHARACTERS].splitlines())
    return plain_page(document, _WRAPPED_LINE.sub(" ", "\n".join(lines)), {})


def plain_page(document: Document, paragraphs: str, meta: dict[str, str]) -> ParsedPage:
    lines = without_invisibles(paragraphs[:MAX_TEXT_CHARACTERS]).replace("\0", "").split("\n")
    text = "\n".join(filter(None, lines))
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
