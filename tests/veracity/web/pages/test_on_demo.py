"""The pages as `demo --serve` shows them."""

import pytest
from playwright.sync_api import expect

from tests.command import Command


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    process = Command(tmp_path_factory.mktemp("unused")).start("demo", "--serve")
    try:
        yield process.stdout.readline().strip() or pytest.fail(process.stderr.read())
    finally:
        process.terminate()
        process.communicate(timeout=60)
    assert process.returncode == 0


@pytest.fixture(scope="module")
def origin(address):
    return address.partition("/searches/")[0]


def test_every_page_fits_a_phone(open_tab, address):
    tab = open_tab(viewport={"width": 360, "height": 700}, color_scheme="dark")
    paths = ["/", address, "/verify", "/verify?q=Antibiotics cure the common cold", "/dashboard"]
    for kind in ("/pages", "/sites", "/facts"):
        tab.goto(kind)
        paths += [kind, tab.locator(f"main a[href^='{kind}/']").first.get_attribute("href")]
    for path in paths:
        assert tab.goto(path).status == 200, path
        assert tab.locator("h1").count() == 1, path
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, path


@pytest.mark.parametrize("scripts", [True, False])
def test_results_sort_and_filter(open_tab, address, scripts):
    tab = open_tab(java_script_enabled=scripts)
    tab.goto(address)

    def choose(name, value):
        tab.select_option(f"[name={name}]", value)
        if not scripts:
            with tab.expect_navigation():
                tab.click(".filters button")

    rows = tab.locator(".results li")
    expect(rows.first.locator(".badge")).to_contain_text(" reliable")
    choose("sort", "least_reliable")
    expect(rows.first.locator(".badge")).to_contain_text(" unreliable")
    choose("verdict", "probably_reliable")
    expect(rows.first.locator(".badge")).to_have_text("Probably reliable")
    assert set(rows.locator(".badge").all_inner_texts()) == {"Probably reliable"}


def test_search_and_label_by_keyboard_alone(open_tab):
    tab = open_tab()

    def tab_to(selector):
        for _ in range(150):
            tab.keyboard.press("Tab")
            if tab.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    def enter():
        with tab.expect_navigation():
            tab.keyboard.press("Enter")

    tab.goto("/")
    tab_to("#q")
    tab.keyboard.type("zinc cold")
    enter()
    expect(tab.locator("[data-status]")).to_contain_text("pages read")
    tab_to("h3 a")
    enter()
    tab_to("[name=verdict]")
    tab.keyboard.press("ArrowRight")
    tab_to("[name=rater]")
    tab.keyboard.type("Zoë")
    enter()
    expect(tab.locator("#labels li")).to_contain_text("Possibly reliable")
    expect(tab.locator("[name=rater]")).to_have_value("Zoë")
    tab_to("[name=remove]")
    enter()
    expect(tab.locator("#labels li")).to_have_count(0)


def test_quotes_stand_side_by_side(open_tab):
    tab = open_tab()
    tab.goto("/verify?q=Antibiotics cure the common cold")
    expect(tab.locator(".banner h2")).to_have_text("The evidence is against this")
    one, other = (side.bounding_box() for side in tab.locator(".sides > section").all())
    assert one["y"] == other["y"]
    assert tab.locator(".sides > section").last.locator("blockquote").count()


def test_mistakes_get_a_page_that_explains(open_tab):
    tab = open_tab()
    missing = ("/nothing", "/pages/1", f"/pages/{10**30}", "/facts/1", "/sites/%00", "/searches/x", "/static/x")
    missing += tuple(f"/{what}/{digits}" for what in ("facts", "pages") for digits in ("9" * 19, "9" * 5000))
    invalid = ("/pages?verdict=good", "/pages?skip=-1", "/facts?after=x", f"/verify?q={'long ' * 1000}")
    for status, paths in ((404, missing), (422, invalid)):
        for path in paths:
            assert tab.goto(path).status == status, path
            assert tab.locator(".hero h1").count() == 1, path
    for path in ("/pages", "/sites", "/facts"):
        tab.goto(f"{path}?q=%25%00zzzz")
        expect(tab.locator(".empty h2")).to_contain_text("matches")
