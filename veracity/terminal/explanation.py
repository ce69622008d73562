"""One page's verdict, told in full for a person to read."""

import shutil
import textwrap
from collections.abc import Iterator
from typing import TextIO

from veracity.corpus.page_fields import Page
from veracity.io.output import printable
from veracity.io.wording import CHECK_STATES, CHECKS, attribute_in_words, value_in_words

_WIDEST = 100
_CLAIMS_SHOWN = 10

Line = tuple[int, str]
"""An indent, and the words."""


def explain_page(page: Page, out: TextIO) -> None:
    width = min(shutil.get_terminal_size().columns - 1, _WIDEST) if out.isatty() else _WIDEST
    blocks = [list(block) for block in (_heading(page), _verdict(page), _reasons(page), _checklist(page))]
    for block in filter(None, [*blocks, list(_claims(page))]):
        for indent, words in block:
            margins = {"initial_indent": " " * indent, "subsequent_indent": " " * (indent + 2)}
            wrapper = textwrap.TextWrapper(max(width, 20), break_long_words=False, break_on_hyphens=False, **margins)  # type: ignore[arg-type]
            print(wrapper.fill(printable(words)), file=out)
        print(file=out)
    judge = f"model {page['model']} and findings {page['findings']}"
    print(f"An estimate by {judge}, from this page alone. It is not medical advice.", file=out)


def _heading(page: Page) -> Iterator[Line]:
    yield from ((0, str(page[name])) for name in ("title", "url") if page[name])


def _verdict(page: Page) -> Iterator[Line]:
    figure = "" if page["reliability"] is None else f" (reliability {page['reliability']:.2f}, on a scale of 0 to 1)"
    yield 0, f"Verdict: {page['verdict'].replace('_', ' ')}{figure}"
    yield 0, f"Type: {page['type']}"
    if grades := page["readability"]:
        yield 0, f"Reading level: US school grade {max(grades['flesch_kincaid'], 1):.0f} (Flesch-Kincaid)"
    if page["opt_outs"]:
        yield 0, f"The publisher has opted out of reuse: {', '.join(page['opt_outs'])}"


def _reasons(page: Page) -> Iterator[Line]:
    sides = {1: "For", -1: "Against", 0: "Why" if page["reliability"] is None else "Noted, but not weighed"}
    by_side: dict[int, dict[str, list[str]]] = {}
    for reason in page["reasons"]:
        quotes = by_side.setdefault((reason["weight"] > 0) - (reason["weight"] < 0), {}).setdefault(reason["text"], [])
        if reason["quote"] and reason["weight"]:  # The checklist has the evidence for the rest.
            quotes.append(reason["quote"])
    for side, reasons in by_side.items():
        yield 0, sides[side]
        for text, quotes in reasons.items():
            yield 2, text
            yield from ((4, f"“{quote}”") for quote in quotes)


def _checklist(page: Page) -> Iterator[Line]:
    yield 0, "Checklist (the JAMA benchmarks)"
    for check in page["checklist"]:
        evidence = f", “{check['evidence']}”" if check["evidence"] else ""
        yield 2, f"{CHECKS[check['benchmark']]}: {CHECK_STATES[check['state']].lower()}{evidence}"


def _claims(page: Page) -> Iterator[Line]:
    claims = [claim for claim in page["claims"] if claim["kind"] != "alias"]
    if claims:
        yield 0, "What it claims (not checked against other pages)"
    for claim in claims[:_CLAIMS_SHOWN]:
        yield 2, f"{claim['object']}{''.join(attribute_in_words(claim, ', '))}: {value_in_words(claim, claim['value'])}"
        yield 4, f"“{claim['evidence']}”"
    if len(claims) > _CLAIMS_SHOWN:
        yield 2, f"and {len(claims) - _CLAIMS_SHOWN} more, which --format jsonl lists"
