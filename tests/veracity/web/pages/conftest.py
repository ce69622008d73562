import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ("quic", "background-networking", "component-update", "sync", "gpu")
PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    """Not shared between modules: Playwright holds the thread's event loop while it is open."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_tab(browser, origin):
    """Every test also checks that no request left the server's origin, and that no script failed or was refused."""
    requests, faults, contexts = [], [], []

    def opened(**options):
        contexts.append(browser.new_context(base_url=origin, **options))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(PATIENCE_MS)
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("pageerror", faults.append)
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert requests
    assert [url for url in requests if not url.startswith(f"{origin}/")] == []
    assert faults == []
