"""A search of a web whose pages are slow, and whose text pretends to be markup."""

import json
import re
import threading
from html import escape

import pytest
from playwright.sync_api import expect

from tests.command import Command
from tests.web import LEAFLET, SECOND_OPINION, Reply, Web, page
from veracity.web.pages.rendering import _templates

MARKUP = """"'><img id=planted src=/planted><script>document.title=1</script>{{7*7}}"""
TITLE = f"{MARKUP} \u202e{'W' * 70}"
TEXT = escape(f"{LEAFLET} Zinc lozenges shorten the common cold {MARKUP}.")
LATE_TEXT = f"{SECOND_OPINION} Zinc lozenges are an effective treatment for the common cold."
URLS = ["http://one.example/", "http://two.example/", "http://slow.example/", "http://missing.example/"]
slow_site_may_answer = threading.Event()


class Pages(dict):
    def get(self, url, default):
        if not url.startswith("http://engine.example/"):
            return super().get(url, default)
        results = [] if "nothing" in url else [{"url": hit, "title": TITLE, "content": MARKUP} for hit in URLS]
        return Reply(json.dumps({"results": results}), headers={"Content-Type": "application/json"})


@pytest.fixture(scope="module")
def origin(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    with Web() as web:
        web.pages = Pages({url: page(URLS[0], title=escape(TITLE), text=TEXT) for url in URLS[:2]})
        web.pages[URLS[2]] = lambda _: slow_site_may_answer.wait(100) and page(title="Late", text=LATE_TEXT)
        (folder / "settings.toml").write_text(
            f"fetch.proxy = '{web.address}'\ninlinks.providers = []\n"
            "crawl = {allow_private = true, delay = 0, timeout = 100}\n"
            "search = {engines = ['searxng'], searxng_url = 'http://engine.example/'}\n"
        )
        process = Command(folder / "home").start("serve", "--port", 0, "--config", folder / "settings.toml")
        try:
            yield next(found[1] for line in process.stderr if (found := re.search(r'listening on ([^"]+)', line)))
        finally:
            process.terminate()
            process.communicate(timeout=60)


def search(tab, words):
    tab.goto("/")
    tab.fill("#q", words)
    with tab.expect_navigation():
        tab.press("#q", "Enter")


def test_results_fill_in_and_hostile_text_stays_text(open_tab):
    tab, plain = open_tab(viewport={"width": 360, "height": 700}), open_tab(java_script_enabled=False)
    search(tab, MARKUP)
    results = tab.url
    expect(tab.locator(".results li")).to_have_count(2)
    plain.goto(results)
    link = tab.locator(".results h3 a").first
    link.focus()
    stored = link.get_attribute("href")
    slow_site_may_answer.set()
    for watching in (tab, plain):
        expect(watching.locator("[data-status]")).to_have_text("3 pages read")
    assert tab.locator(":focus").get_attribute("href") == stored

    tab.goto("/facts?q=zinc")
    fact = tab.locator("tbody a").first.get_attribute("href")
    for path in (results, "/", "/pages", "/sites/one.example", fact, "/verify?q=Antibiotics help colds", stored):
        tab.goto(path)
        assert "<img id=planted" in tab.inner_text("main"), path
        assert "\u202e" not in tab.content(), path
        assert tab.locator("#planted, main script, a[href^=http]:not([rel~=noopener][rel~=nofollow])").count() == 0
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, path
    expect(tab.locator("section", has_text="Similar pages")).to_contain_text("Near copy")


def test_a_search_with_no_hits_says_so(open_tab):
    tab = open_tab()
    search(tab, "nothing")
    expect(tab.locator(".empty h2")).to_have_text("The search engines found nothing")


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JaVa\tScript:1", "data:text/html,x", "file:///a", "//a.example"]
)
def test_only_a_web_address_becomes_a_link(url):
    outside = _templates.get_template("parts.html").module.outside
    assert "<a" not in outside(url)
    assert "<a" in outside("https://a.example/")
