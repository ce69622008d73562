import gzip
import signal
from collections import Counter
from io import BytesIO
from itertools import pairwise

import pytest
from warcio import ArchiveIterator

from tests.command import eventually
from tests.crawler.test_sitemaps import ATOM, RSS
from tests.web import LEAFLET, CatchAll, Reply, in_turn, page, redirect
from veracity.corpus.archive.storage import open_storage

pytestmark = pytest.mark.every_store

A, B = "http://a.example/", "http://b.example/"


def outcomes(rows):
    return {row["outcome"]: row["urls"] for row in rows}


def record_types(command):
    kinds = Counter()
    archive = open_storage(command.env.get("VERACITY_ARCHIVE_URL", str(command.home / "archive")))
    for name in archive.names():
        kinds.update(record.rec_type for record in ArchiveIterator(BytesIO(archive.get(name)), check_digests="raise"))
    return kinds


def many_pages(web, site, count):
    urls = [f"{site}{number}" for number in range(count)]
    web.pages |= {site: page(*urls)} | {url: page(site, title=f"Page {number}") for number, url in enumerate(urls)}
    return [site, *urls]


def test_every_url_is_stored_once_or_has_its_reason_and_a_second_crawl_sees_changes(command, web):
    links = "ok ok#again moved dead private/x broken.pdf film a/a/a/a photo.png".split()
    web.pages |= {
        A: page(*links, B),
        A + "robots.txt": Reply(f"User-agent: *\nDisallow: /private\nSitemap: {A}sitemap.xml.gz"),
        A + "sitemap.xml.gz": Reply(gzip.compress(f"<urlset><url><loc>{A}unlinked</loc></url></urlset>".encode())),
        A + "ok": page("deep"),
        A + "deep": page("too-deep"),
        A + "unlinked": page("hidden", head='<meta name="robots" content="noai, nofollow">'),
        A + "moved": redirect("/new"),
        A + "new": page(),
        A + "broken.pdf": Reply(b"%PDF-1.4 junk", headers={"Content-Type": "application/pdf"}),
        A + "film": Reply(b"x", headers={"Content-Type": "video/mp4"}),
    }
    reasons = {"not_found": 1, "robots_disallowed": 1, "unreadable": 1, "unsupported_type": 1, "sitemap": 1}
    assert outcomes(command.rows("crawl", A, "--depth", 2)) == {"stored": 5} | reasons
    assert max(Counter(web.fetched(robots=True)).values()) == 1
    (status,) = command.rows("status")
    assert status["urls"] == {"stored": 5} | reasons
    assert status["links_not_followed"] == dict.fromkeys(
        ("trap", "unsupported_type", "out_of_scope", "too_deep", "nofollow"), 1
    )
    assert (status["facts_are_current"], status["jobs"], status["processes"]) == (True, [], {})
    assert command.processes() == []

    web.pages[A + "deep"] = page(title="Changed")
    del web.pages[A + "new"]
    assert outcomes(command.rows("crawl", A, "--depth", 2))["stored"] == 4
    pages = {row["url"]: row for row in command.rows("export", "pages")}
    assert pages[A + "deep"]["title"] == "Changed"
    assert pages[A + "new"]["gone_at"]
    assert (pages[A + "unlinked"]["opt_outs"], pages[A + "unlinked"].get("text")) == (["noai"], None)
    assert record_types(command)["revisit"] == 3


def test_several_crawlers_keep_one_delay_and_max_pages_is_exact(command, web):
    many_pages(web, A, 20)
    command.env["VERACITY_WORKERS_CRAWLERS"] = "3"
    assert outcomes(command.rows("crawl", A, "--delay", 0.15, "--max-pages", 8)) == {"stored": 8, "max_pages": 13}
    assert min(later.time - earlier.time for earlier, later in pairwise(web.requests)) >= 0.15


def test_ctrl_c_stops_cleanly_and_the_same_command_resumes(command, web):
    urls = many_pages(web, A, 30)
    running = command.start("crawl", A, "--delay", 0.1)
    eventually(lambda: len(web.fetched()) > 8)
    running.send_signal(signal.SIGINT)
    _, said = running.communicate()
    assert (running.returncode, "resumes" in said, "Traceback" in said, command.processes()) == (130, True, False, [])
    assert [job["state"] for job in command.rows("status")[0]["jobs"]] == ["paused"]
    assert outcomes(command.rows("crawl", A, "--delay", 0.1)) == {"stored": 31}
    assert set(web.fetched()) == set(urls)
    assert len(web.fetched()) <= len(urls) + 1


def test_two_commands_share_a_home_and_one_outlives_the_others_death(command, web):
    many_pages(web, A, 60)
    many_pages(web, B, 20)
    first = command.start("crawl", A, "--delay", 0.2)
    eventually(web.fetched)
    second = command.start("crawl", B, "--delay", 0.1, "--format", "csv")
    eventually(lambda: B in web.fetched())
    first.kill()
    first.communicate()
    assert "stored,21" in second.communicate()[0]
    assert command.processes() == []


def test_running_services_do_not_quietly_ignore_another_proxy(command, web):
    many_pages(web, A, 100)
    running = command.start("crawl", A, "--delay", 1)
    eventually(web.fetched)
    command.env["VERACITY_FETCH_PROXY"] = web.address.replace("//", "//me:x@")
    assert "fetch.proxy" in command.error("crawl", B)
    running.terminate()
    running.communicate()


def test_a_private_seed_is_refused_by_default(command, web):
    del command.env["VERACITY_CRAWL_ALLOW_PRIVATE"], command.env["VERACITY_FETCH_PROXY"]
    assert "--allow-private" in command.error("crawl", web.address)
    assert web.requests == []


def test_a_feed_is_a_seed_or_a_sitemap_whatever_its_address_and_type(command, web):
    web.pages |= {
        A + "feed": redirect("/?feed=rss2"),
        A + "?feed=rss2": Reply(RSS, headers={"Content-Type": "application/rss+xml"}),
        A + "mislabelled": Reply(RSS.replace("/1 ", "/3 ")),
        A + "drawing": Reply("<svg/>", headers={"Content-Type": "image/svg+xml"}),
        B + "robots.txt": Reply(f"Sitemap: {B}atom"),
        B + "atom": Reply(ATOM, headers={"Content-Type": "application/atom+xml"}),
    }
    pages = {url: page(title=url[-1]) for url in (A + "1", A + "2", A + "3", B, B + "1", B + "2")}
    web.pages |= pages
    counts = outcomes(command.rows("crawl", A + "feed", A + "mislabelled", A + "drawing", B, "--max-pages", 6))
    assert counts == {"stored": 6, "sitemap": 3, "unsupported_type": 1}
    assert {row["url"] for row in command.rows("export", "pages")} == pages.keys()


def test_a_series_is_followed_and_a_page_for_no_page_breeds_no_further(command, web):
    lost = page("conditions/", "medicines/", "clinics/", "contact/", title="Oops")
    web.pages = CatchAll(
        lambda _: lost, {A: page("old/", head='<link rel="next" href="/2">'), A + "2": page(title="2")}
    )
    assert outcomes(command.rows("crawl", A, "--depth", 6)) == {"stored": 2 + 3, "not_found": 10}
    assert A + "2" in web.fetched()


@pytest.mark.parametrize("asked", ["", "robots.txt"])
def test_a_hosts_retry_after_outlasts_the_command_that_was_given_it(command, web, asked):
    command.env["VERACITY_CRAWL_PATIENCE"] = "60"
    web.pages |= {A: page(), A + "x": page(), B: page()}
    web.pages[A + asked] = in_turn(Reply(status=429, headers={"Retry-After": "600"}), page())
    command.error("crawl", A)
    before = web.fetched(robots=True)
    assert outcomes(command.rows("crawl", A + "x", B)) == {"stored": 1, "rate_limited": 1}
    assert "Retry-After" in command.error("score", A + "x")
    assert web.fetched(robots=True) == [*before, B + "robots.txt", B]


def test_a_site_that_is_deleted_during_its_crawl_leaves_nothing(command, web):
    site, names = "http://gone.example/", [f"page-{number}" for number in range(12)]
    web.pages |= {site: page(*names)} | {site + name: page(text=f"{LEAFLET} Zebrawort.") for name in names}
    command.env["VERACITY_CRAWL_DELAY"] = "0.7"
    with command.start("crawl", site) as crawl:
        try:
            eventually(lambda: len(web.requests) > 4)
            assert command.rows("delete", "gone.example")[0]["pages_deleted"]
            crawl.communicate(timeout=90)
        finally:
            crawl.kill()
    assert command.rows("export", "pages") == command.rows("check") == []
    assert not any(b"Zebrawort" in gzip.decompress(path.read_bytes()) for path in command.home.glob("archive/*/*.gz"))
