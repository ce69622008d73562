import asyncio
import gzip
import secrets
import time
from itertools import count
from urllib.parse import urlsplit

import pytest

from tests.crawler.fetching.test_fetcher import A, rules
from tests.web import LEAFLET, CatchAll, Reply, page, redirect
from veracity.corpus.archive.entries import Drop, Dropped
from veracity.crawler.fetching.client import Client
from veracity.crawler.fetching.fetcher import Fetcher
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import FetchOptions
from veracity.crawler.tasks import Task

WORDS = "gout asthma eczema measles anaemia shingles migraine sciatica".split()
REAL = {f"{A}leaflets/{word}": page(title=word, text=f"{LEAFLET} Not {word[::-1]}.") for word in WORDS}
DEAD = [f"{A}leaflets/old-{word}-{number}" for number, word in enumerate(WORDS * 2)]
SERIAL = count()


def left_out(web, urls, depth=1):
    """The URLs that give no page, fetched in order by one crawler."""

    async def run():
        async with Client(FetchOptions(proxy=web.address)) as client:
            fetcher, policy, ends = Fetcher(client), LinkPolicy.for_seeds(rules(), [A]), []
            for url in urls:
                outcome = Task(url, depth)
                while isinstance(outcome, Task):
                    outcome = (await fetcher.step(outcome, policy)).outcome
                ends.append(outcome)
            return ends

    dropped = [end for end in asyncio.run(run()) if isinstance(end, Dropped)]
    assert {end.reason for end in dropped} <= {Drop.GONE}
    return [end.visit.requested_url for end in dropped]


def probes(web):
    return [url for url in web.fetched() if "no-such-page" in url and "?" not in url]


def restless(url):
    stamp = f"<!-- {time.ctime()} request {next(SERIAL)} --><script nonce='{secrets.token_urlsafe()}'></script>"
    return page(title="Hoppla", text="Diese Seite gibt es nicht.", head=stamp)


@pytest.mark.parametrize(
    "answer",
    [
        lambda url: page(title="Welcome"),
        lambda url: page(text=f"Nothing is at {urlsplit(url).path}.", head=f"<link rel=canonical href='{url}'>"),
        lambda url: page(text=f"We have nothing on {url.rpartition('/')[2].replace('-', ' ')}."),
        lambda url: Reply(gzip.compress(page(text="Страницы нет").body.encode()), headers={"Content-Encoding": "gzip"}),
        lambda url: page(text="Sorry") if "?" in url else redirect(f"/error?from={urlsplit(url).path}"),
        restless,
    ],
)
def test_after_three_copies_the_page_for_no_page_is_left_out_and_real_pages_are_not(web, answer):
    web.pages = CatchAll(answer, REAL)
    mixed = [url for pair in zip(DEAD, [*REAL, *REAL], strict=True) for url in pair]
    assert left_out(web, mixed) == DEAD[3:]
    assert len(probes(web)) == 1


def test_a_catch_all_is_found_in_one_folder_of_a_sound_site(web):
    urls = [f"{A}archive/{word}.php" for word in WORDS]
    is_caught = lambda url: url.startswith(f"{A}archive/") and url.endswith(".php")  # noqa: E731
    web.pages = CatchAll(lambda url: page() if is_caught(url) else Reply(status=404))
    assert left_out(web, urls) == urls[3:]


def test_copies_on_a_sound_site_are_all_kept_at_the_cost_of_one_request(web):
    web.pages |= dict.fromkeys(DEAD, page())
    assert (left_out(web, DEAD), len(probes(web))) == ([], 1)


@pytest.mark.parametrize(
    "make",
    [
        lambda number: page(title=f"Page {number}"),
        lambda number: Reply(f"<div id=app></div><script>state = {{text: '{WORDS[number]}'}}</script>"),
    ],
)
def test_pages_that_differ_in_their_number_or_their_script_alone_raise_no_suspicion(web, make):
    web.pages = CatchAll(lambda _: page(), {f"{A}{number}": make(number) for number in range(8)})
    assert (left_out(web, list(web.pages)), probes(web)) == ([], [])


def test_items_that_differ_in_numbers_are_kept_though_any_name_leads_to_one(web):
    web.pages = CatchAll(lambda url: page(title=f"Kettle {url.split('/')[3]}"))
    urls = [f"{A}{100 + number}/{word}" for number, word in enumerate(WORDS)]
    assert (left_out(web, urls), len(probes(web))) == ([], 1)


def test_seeds_the_front_page_and_the_first_copies_are_always_kept(web):
    web.pages = CatchAll(lambda _: page())
    assert left_out(web, DEAD, depth=0) == probes(web) == []
    assert left_out(web, [*DEAD[:4], A, *DEAD[:4]]) == [DEAD[3]] * 2


def test_the_probe_obeys_robots_txt(web):
    web.pages = CatchAll(lambda _: page(), {A + "robots.txt": Reply("User-agent: *\nDisallow: /*/no-")})
    assert left_out(web, DEAD) == probes(web) == []
