import json
from html import escape

import pytest

from tests.scoring.parsing.samples import ARTICLE, PROSE, page_of

PARAGRAPHS = page_of(ARTICLE).text.split("\n")
OTHER = "Hay fever comes with the pollen and goes with it. " * 14
SHELL = '<nav><a href="/">Home</a></nav><div id="app">Loading</div><noscript>Please turn on JavaScript.</noscript>'


def script(data, wrapper="{}", kind="application/json"):
    return f'<script type="{kind}">{wrapper.format(json.dumps(data))}</script>'


def rich(paragraph):
    spans = [{"nodeType": "text", "value": part} for part in paragraph.partition("airways")]
    return {"nodeType": "paragraph", "content": spans}


STATES = {
    "JSON-LD": script({"@graph": [{"articleBody": "\n".join(PARAGRAPHS)}]}, kind="application/ld+json"),
    "Next": script({"props": {"post": {"content": ARTICLE}, "relatedPosts": [{"content": OTHER}]}}),
    "Next, streamed": script(
        [1, "4:" + json.dumps([["$", "p", None, {"children": text}] for text in PARAGRAPHS])],
        "self.__next_f.push({})",
        "",
    ),
    "Nuxt 2": script(ARTICLE, "window.__NUXT__=(function(a){{return {{data:[{{id:a,body:{}}}]}}}}(1))", ""),
    "Nuxt 3": script([{"data": 1}, {"title": 2, "html": 3}, "Asthma", ARTICLE]),
    "unknown keys": script({"story": [{"copy": text} for text in PARAGRAPHS]}),
    "Apollo": script(
        {f"Paragraph:{number}": {"type": "P", "text": text} for number, text in enumerate(PARAGRAPHS)},
        "window.__APOLLO_STATE__ = {};",
        "",
    ),
    "quoted twice": script(json.dumps({"page": {"body": ARTICLE}}), "window.__STATE__ = JSON.parse({})", ""),
    "rich text": script({"fields": {"body": {"content": list(map(rich, PARAGRAPHS))}}}),
    "Markdown": script({"markdown": "\n\n".join(PARAGRAPHS).replace("inhaler", "[inhaler](/inhalers)")}),
    "several posts": script(
        {
            "posts": [
                {"title": "Hay fever", "body": OTHER, "slug": "a"},
                {"title": "Asthma", "body": ARTICLE, "slug": "b"},
            ]
        }
    ),
    "attribute": f'<div data-page="{escape(json.dumps({"props": {"content": ARTICLE}}))}"></div>',
}


@pytest.mark.parametrize("name", STATES)
def test_an_empty_shell_is_read_from_its_data(name):
    assert page_of(SHELL + STATES[name], "<title>Asthma | Clinic</title>").text.split("\n") == PARAGRAPHS


def test_a_page_with_text_of_its_own_keeps_it():
    assert page_of(ARTICLE + script({"articleBody": OTHER * 3})).text.split("\n") == PARAGRAPHS


@pytest.mark.parametrize(
    "data",
    [
        {"cookieBanner": {"text": PROSE * 2}},
        {"i18n": {"body": PROSE * 2}},
        {"html": "function () { return window.top; }. " * 30},
        {"body": "<div>" * 20_000 + f"<p>{PROSE}</p>"},
    ],
)
def test_the_strings_of_the_interface_are_no_article(data):
    assert page_of("<p>Loading</p>" + script(data)).text == "Loading"


@pytest.mark.timeout(10)
def test_a_string_that_never_ends_is_passed_quickly():
    assert page_of('<p>Loading</p><script>{"a":"' + '\\"' * 400_000 + "</script>").text == "Loading"


@pytest.mark.timeout(3)
def test_a_script_of_one_long_word_is_passed_quickly():
    assert page_of(f"<p>Loading</p><script>{'_a' * 450_000}</script>").text == "Loading"
