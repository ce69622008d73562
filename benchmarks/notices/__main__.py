"""Notices and short health pages that the model was not trained on: python -m benchmarks.notices DATA"""

import argparse
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from pathlib import Path

from benchmarks.notices.examples import CONTENT, KINDS, SITE, is_held_out, read_written
from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import page_of
from veracity.scoring.models.undetermined import FEWEST_WORDS, LONGEST_NOTICE, notice_of
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.sentences import sentence_bounds

_NOT_NOTICES = {CONTENT: "written look-alikes", SITE: "pages about their site"}
_SHORT = 50
"""Words. A passage is also cut to the first sentence that ends after so many."""


def dressed(text: str) -> ParsedPage:
    """In a site's template, whose title gives nothing away."""
    heading, _, body = map(escape, text.partition("\n"))
    menu = '<nav><a href="/a">Conditions</a> <a href="/b">Medicines</a></nav>'
    html = f"<title>Elm Health</title>{menu}<main><h1>{heading}</h1><p>{body}</p></main><footer>© Elm Health</footer>"
    return page_of({"html": html})


def real_pages(data: Path) -> Iterator[tuple[str, list[ParsedPage]]]:
    names = ("text/passages", "text/medquad")
    records = [record for name in names for record in read_jsonl(data / f"{name}.jsonl.gz") if is_held_out(record)]
    passages = list(map(page_of, records))
    yield "health passages", passages
    yield "their openings", list(map(opening, passages))
    yield "reliability/pages", list(map(page_of, read_jsonl(data / "reliability/pages.jsonl.gz")))
    others = [record for name in ("articles", "mixed") for record in read_jsonl(data / f"html/{name}.jsonl.gz")]
    yield "openings on other subjects", [opening(page_of(record)) for record in others if is_held_out(record)]


def opening(page: ParsedPage) -> ParsedPage:
    ends = (end for _, end in pairwise(sentence_bounds(page.text)) if page.text.count(" ", 0, end) >= _SHORT)
    return ParsedPage(None, page.title, page.text[: next(ends, None)])


def main(data: Path) -> None:
    for kind, texts in read_written("held_out").items():
        causes = [cause.name.lower() for text in texts if (cause := notice_of(dressed(text)))]
        named = f", {causes.count(kind)} as this kind" if kind in KINDS else ""
        print(f"{_NOT_NOTICES.get(kind, kind)}: {len(causes)} of {len(texts)} are notices{named}")
    for name, pages in real_pages(data):
        short = [page for page in pages if FEWEST_WORDS <= len(page.tokens) <= LONGEST_NOTICE]
        print(f"{name}: {sum(map(bool, map(notice_of, short)))} of {len(short)} short ones are notices")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
