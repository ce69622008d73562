import asyncio
import gzip
import socket
import time
import zlib
from email.utils import formatdate
from itertools import pairwise

import brotli
import pytest

from tests.web import Reply, Web, in_turn, page, redirect
from veracity.corpus.archive.entries import Captured, Drop, Response, Unchanged
from veracity.corpus.archive.segment_reader import decode
from veracity.corpus.pages.versions import Version
from veracity.crawler.fetching.client import Client, service_session
from veracity.crawler.fetching.fetcher import Fetcher
from veracity.crawler.fetching.lone_fetcher import LoneFetcher
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import CrawlRules, FetchOptions
from veracity.crawler.tasks import Task
from veracity.scoring.parsing import parse

A, B = "http://a.example/", "http://b.example/"


def rules(**changes):
    return CrawlRules(**{"delay": 0, "allow_private": True, "retries": 0, "patience": 0} | changes)


async def fetch_all(urls, options, crawl_rules):
    async with Client(options) as client:
        fetched = await asyncio.gather(*map(LoneFetcher(client, options, LinkPolicy(crawl_rules), {}.get).fetch, urls))
        return list(map(decode, fetched))


def fetch(web, url=A, **changes):
    proxy = None if url.startswith(web.address) else web.address
    return asyncio.run(fetch_all([url], FetchOptions(proxy=proxy), rules(**changes)))[0]


def steps(web, *tasks, stored=None, **changes):
    async def run():
        async with Client(FetchOptions(proxy=web.address)) as client:
            fetcher, policy = Fetcher(client), LinkPolicy.for_seeds(rules(**changes), [A])
            return [await fetcher.step(task, policy, stored) for task in tasks]

    return asyncio.run(run())


def gaps(web):
    return [later.time - earlier.time for earlier, later in pairwise(web.requests)]


def raw(*chunks, pause=0.0):
    def reply(handler):
        for chunk in chunks:
            handler.wfile.write(chunk)
            time.sleep(pause)

    return reply


def deflated(content, wrapping):
    packer = zlib.compressobj(wbits=wrapping)
    return packer.compress(content) + packer.flush()


CODINGS = [
    ("x-gzip", gzip.compress),
    ("GZIP", lambda content: gzip.compress(content) + b"\r\n<!-- served in 3 ms -->"),
    ("gzip", lambda content: gzip.compress(content[:9]) + gzip.compress(content[9:])),
    ("gzip, gzip", lambda content: gzip.compress(gzip.compress(content))),
    (["gzip", "gzip"], gzip.compress),
    (["UTF-8", "gzip"], gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda content: deflated(content, -15)),
    ("deflate", gzip.compress),
    ("br", brotli.compress),
    *((label, bytes) for label in ("none", "UTF-8", "identity", "", "gzip", "deflate", "br")),
]
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def test_requests_are_honest_about_who_we_are_and_what_we_decode(web):
    web.pages[A] = page()
    asyncio.run(fetch_all([A], FetchOptions(proxy=web.address, contact="lab@uni.example"), rules()))
    for request in web.requests:
        assert request.headers["User-Agent"].startswith("Veracity/")
        assert "lab@uni.example" in request.headers["User-Agent"]
        assert request.headers["Accept-Encoding"] == "gzip"


class TestRobots:
    @pytest.mark.parametrize("status", [401, 403, 404, 410])
    def test_a_missing_file_means_no_rules(self, web, status):
        web.pages |= {A: page(), A + "robots.txt": Reply("User-agent: *\nDisallow: /", status)}
        assert isinstance(fetch(web), Captured)

    @pytest.mark.parametrize("reply", [Reply(status=500), Reply(status=429), raw(b"", pause=1)])
    def test_an_unavailable_file_postpones_the_host(self, web, reply):
        web.pages |= {A: page(), A + "robots.txt": reply}
        first, second = steps(web, Task(A), Task(A + "x"), patience=60, timeout=0.3)
        assert (first.outcome, second.outcome) == (Task(A), Task(A + "x"))
        assert first.rest > 0.5
        assert web.fetched(robots=True) == [A + "robots.txt"]

    def test_the_page_is_fetched_once_the_file_is_back(self, web):
        web.pages |= {A: page(), A + "robots.txt": in_turn(Reply(status=503), Reply(""))}
        assert isinstance(fetch(web, patience=60), Captured)

    def test_patience_ends_with_a_reason(self, web):
        web.pages[A + "robots.txt"] = Reply(status=500)
        assert fetch(web).reason is Drop.ROBOTS_UNAVAILABLE

    def test_five_redirects_across_hosts_bind_the_first_origin(self, web):
        chain = [A + "robots.txt", *(f"http://hop{number}.example/r" for number in range(5))]
        web.pages |= {url: redirect(target) for url, target in pairwise(chain)}
        web.pages[chain[-1]] = Reply("User-agent: *\nDisallow: /")
        assert fetch(web).reason is Drop.ROBOTS

    def test_a_redirect_that_we_refuse_is_not_taken_for_permission(self, web):
        web.pages |= {A: page(), A + "robots.txt": redirect("http://.example/robots.txt")}
        assert [step.outcome.reason for step in steps(web, Task(A), Task(A))] == [Drop.INVALID_URL] * 2
        assert web.fetched() == []

    def test_a_rule_deep_in_a_huge_compressed_file_holds(self, web):
        text = "User-agent: *\n" + "# padding\n" * 50_000 + "Disallow: /\n" + "# more\n" * 20_000
        web.pages[A + "robots.txt"] = Reply(gzip.compress(text.encode()), headers={"Content-Encoding": "gzip"})
        assert fetch(web).reason is Drop.ROBOTS

    @pytest.mark.parametrize(("label", "encode"), CODINGS)
    def test_a_rule_holds_however_the_file_is_encoded(self, web, label, encode):
        web.pages[A + "robots.txt"] = Reply(encode(b"User-agent: *\nDisallow: /"), headers={"Content-Encoding": label})
        assert fetch(web).reason is Drop.ROBOTS

    def test_a_file_that_cannot_be_decoded_is_not_taken_for_permission(self, web):
        web.pages |= {A: page(), A + "robots.txt": Reply(b"\x1f\x8b\0\1 junk", headers={"Content-Encoding": "gzip"})}
        assert fetch(web).reason is Drop.ROBOTS_UNAVAILABLE

    def test_rules_belong_to_one_port(self, web):
        web.pages |= {A + "robots.txt": Reply("User-agent: *\nDisallow: /"), "http://a.example:8080/": page()}
        assert isinstance(fetch(web, "http://a.example:8080/"), Captured)

    def test_a_redirect_cannot_lead_to_a_disallowed_page(self, web):
        web.pages |= {A: redirect(B + "x"), B + "robots.txt": Reply("User-agent: *\nDisallow: /x")}
        assert fetch(web).reason is Drop.ROBOTS
        assert web.fetched() == [A]

    def test_crawl_delay_holds_at_every_hop(self, web):
        web.pages |= {A + "robots.txt": Reply("User-agent: *\nCrawl-delay: 0.3"), A: redirect("/x"), A + "x": page()}
        assert isinstance(fetch(web), Captured)
        assert min(gaps(web)) >= 0.3

    def test_a_day_long_crawl_delay_parks_the_host(self, web):
        web.pages[A + "robots.txt"] = Reply("User-agent: *\nCrawl-delay: 86400")
        dropped = fetch(web)
        assert (dropped.reason, "86400" in dropped.detail) == (Drop.CRAWL_DELAY, True)


class TestRetries:
    @pytest.mark.parametrize("header", [lambda: "120", lambda: formatdate(time.time() + 121, usegmt=True)])
    def test_retry_after_pauses_that_host_alone(self, web, header):
        web.pages |= {A: Reply(status=429, headers={"Retry-After": header()}), B: page()}
        _, throttled, same_host, _, other = steps(web, *map(Task, (A, A, A + "x", B, B)), retries=1, patience=300)
        assert throttled.outcome == Task(A, attempt=1)
        assert 100 < same_host.rest <= throttled.rest <= 121
        assert isinstance(other.outcome, Response)
        assert web.fetched() == [A, B]

    def test_a_pause_longer_than_our_patience_is_a_reason(self, web):
        web.pages[A] = Reply(status=503, headers={"Retry-After": "86400"})
        assert fetch(web, retries=3, patience=300).reason is Drop.RATE_LIMITED

    def test_server_errors_back_off(self, web):
        web.pages[A] = Reply(status=500)
        _, *tries = steps(web, Task(A), *(Task(A, attempt=number) for number in range(4)), retries=3)
        assert [step.wait for step in tries] == [1, 2, 4, 0]
        assert tries[-1].outcome.reason is Drop.SERVER_ERROR

    def test_a_reset_is_tried_again(self, web):
        replies = [raw(HEAD + b"Content-Length: 999\r\n\r\n<p>cut"), lambda _: page()]
        web.pages[A] = lambda handler: replies.pop(0)(handler)
        assert isinstance(fetch(web, retries=1), Captured)

    def test_a_closed_port_is_named(self):
        with Web() as gone:
            pass
        dropped = fetch(gone, gone.address + "/")
        assert (dropped.reason, "cannot connect" in dropped.detail) == (Drop.CONNECTION_FAILED, True)

    def test_a_look_up_that_hangs_backs_off_the_host(self, monkeypatch):
        asked = []
        monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: asked.append(host) or time.sleep(0.5) or [])
        first, second = asyncio.run(fetch_all([A, A + "x"], FetchOptions(), rules(timeout=0.2, allow_private=False)))
        assert first.reason is second.reason is Drop.ROBOTS_UNAVAILABLE
        assert asked == ["a.example"]


class TestRedirects:
    def test_the_bytes_given_are_the_bytes_sent(self, web):
        web.pages |= {A + "a_&_b": redirect("/a_%26_b?q=%27"), A + "a_%26_b?q=%27": page()}
        captured = fetch(web, A + "a_&_b")
        assert (captured.visit.url, captured.visit.requested_url) == (A + "a_%26_b?q=%27", A + "a_&_b")

    def test_a_location_in_latin_1_is_sent_back_as_it_came(self, web):
        web.pages |= {A: redirect("/café"), A + "caf%E9": page()}
        assert fetch(web).visit.url == A + "caf%E9"

    def test_a_cookie_lasts_for_one_chain_and_one_site(self, web):
        gate = redirect("/", **{"Set-Cookie": "seen=1; Path=/"})
        web.pages |= {A: lambda handler: redirect(B) if handler.headers["Cookie"] == "seen=1" else gate, B: page()}
        assert fetch(web).visit.url == fetch(web).visit.url == B
        cookies = [request.headers.get("Cookie") for request in web.requests if "robots" not in request.url]
        assert cookies == [None, "seen=1", None] * 2

    @pytest.mark.parametrize(
        ("headers", "target", "sent"),
        [
            (["a=1; Path=/in"], A + "in/x", "a=1"),
            (["a=1; Path=/in"], A + "inside", None),
            (["a=1; Max-Age=0", "b=2; Expires=Thu, 01 Jan 1970 00:00:00 GMT"], A + "x", None),
            (["a=1; Max-Age=" + "9" * 30], A + "x", "a=1"),
            (["a=1; Secure"], A + "x", None),
            (["a=1", "b=2; Domain=a.example"], "http://www.a.example/", "b=2"),
            (["a=1; Domain=example", "b=2; Domain=b.example"], B, None),
            (['a={"b":"c d"}; HttpOnly; SameSite=Lax; Partitioned'], A + "x", 'a={"b":"c d"}'),
            (["big=" + "x" * 5000, "=", "café=1", "small=1"], A + "x", "small=1"),
        ],
    )
    def test_a_cookie_goes_only_where_it_may(self, web, headers, target, sent):
        web.pages[A] = redirect(target, **{"Set-Cookie": headers})
        onward = Task.decode(steps(web, Task(A), Task(A))[-1].outcome.encode())
        steps(web, onward, onward)
        assert (web.requests[-1].url, web.requests[-1].headers.get("Cookie")) == (target, sent)

    def test_a_later_hop_can_withdraw_a_cookie(self, web):
        web.pages[A] = redirect("/x", **{"Set-Cookie": ["a=1", "b=1"]})
        web.pages[A + "x"] = redirect("/y", **{"Set-Cookie": ["a=; Max-Age=0", "b=2"]})
        fetch(web)
        assert web.requests[-1].headers["Cookie"] == "b=2"

    def test_a_task_that_an_earlier_release_left_in_redis_goes_on(self, web):
        web.pages[A] = redirect("/x")
        task = Task.decode(f'{A}\t0\tp\t[0,"{B}",1,{{"a.example":{{"seen":"1"}}}}]')
        assert steps(web, task, task)[-1].outcome.url == A + "x"

    def test_a_loop_ends(self, web):
        web.pages |= {A: redirect(B), B: redirect(A)}
        dropped = fetch(web)
        assert (dropped.reason, dropped.visit.requested_url, len(web.fetched())) == (Drop.REDIRECT_LOOP, A, 11)

    @pytest.mark.parametrize("target", ["https://.../", "http://.example.com", "file:///etc/passwd", "http://[IP"])
    def test_an_invalid_target_is_a_reason(self, web, target):
        web.pages[A] = redirect(target)
        assert fetch(web).reason is Drop.INVALID_URL

    def test_only_a_seed_may_redirect_out_of_scope(self, web):
        web.pages[A] = redirect(B)
        _, seed, link = steps(web, Task(A), Task(A), Task(A, depth=1))
        assert (seed.outcome.url, link.outcome.reason) == (B, Drop.OUT_OF_SCOPE)


class TestAddressRules:
    @pytest.fixture
    def names(self, monkeypatch):
        """Every name is on loopback."""
        look_up = socket.getaddrinfo
        monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **more: look_up("127.0.0.1", *rest, **more))

    def test_a_literal_is_refused(self, web):
        dropped = fetch(web, web.address + "/", allow_private=False)
        assert (dropped.reason, "--allow-private" in dropped.detail, web.requests) == (Drop.PRIVATE_ADDRESS, True, [])

    @pytest.mark.parametrize("proxied", [False, True])
    def test_a_name_is_refused_after_dns(self, web, names, proxied):
        url, options = (
            web.address.replace("127.0.0.1", "a.example") + "/",
            FetchOptions(proxy=(proxied and web.address) or None),
        )
        (dropped,) = asyncio.run(fetch_all([url], options, rules(allow_private=False)))
        assert (dropped.reason, web.requests) == (Drop.PRIVATE_ADDRESS, [])

    def test_a_redirect_is_refused(self, web, monkeypatch):
        def unknown(*_, **__):
            raise socket.gaierror

        monkeypatch.setattr(socket, "getaddrinfo", unknown)
        web.pages[A] = redirect(web.address + "/inside")
        assert fetch(web, allow_private=False).reason is Drop.PRIVATE_ADDRESS
        assert web.fetched() == [A]


class TestBodies:
    def test_long_and_many_headers(self, web):
        web.pages[A] = Reply("<p>x", headers={"X-Long": "x" * 11_000} | {f"X-{number}": "y" for number in range(150)})
        assert fetch(web).document.body == b"<p>x"

    def test_one_robots_header_does_not_swallow_the_next(self, web):
        web.pages[A] = raw(HEAD + b"X-Robots-Tag: otherbot: nofollow\r\nX-Robots-Tag: noindex\r\n\r\n<p>x")
        assert parse(fetch(web).document).opt_outs == ("noindex",)

    @pytest.mark.parametrize(("label", "encode"), CODINGS)
    def test_a_page_is_read_however_its_coding_is_labelled(self, web, label, encode):
        content = page().body.encode() * 3
        web.pages[A] = Reply(encode(content), headers={"Content-Encoding": label})
        assert fetch(web).document.body == content

    @pytest.mark.parametrize(("label", "encode"), [coding for coding in CODINGS if coding[1] is not bytes])
    def test_no_coding_gets_past_the_limit(self, web, label, encode):
        web.pages[A] = Reply(encode(bytes(2_000_000)), headers={"Content-Encoding": label})
        assert fetch(web, max_bytes=100_000).reason is Drop.TOO_LARGE

    @pytest.mark.parametrize(
        "declared",
        [
            "text/html, text/html; charset=koi8-r",
            "text/html; charset=koi8-r, text/html",
            ["text/html; charset=koi8-r", "text/html"],
            ["image/png", "text/html; charset=koi8-r"],
            'Text/HTML; note="a, image/png"; charset=koi8-r, */*',
            "text/html charset=koi8-r",
        ],
    )
    def test_a_page_is_read_however_its_type_is_written(self, web, declared):
        web.pages[A] = Reply("<title>Грипп</title><p>x".encode("koi8-r"), headers={"Content-Type": declared})
        assert parse(fetch(web).document).title == "Грипп"

    def test_chunked_gzip(self, web):
        body = gzip.compress(b"<p>hello")
        framed = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
        web.pages[A] = raw(HEAD + b"Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n\r\n" + framed)
        assert fetch(web).document.body == b"<p>hello"

    @pytest.mark.parametrize(
        ("reply", "reason"),
        [
            (Reply(b"\xff\x01 not deflate", headers={"Content-Encoding": "deflate"}), Drop.UNREADABLE),
            (Reply(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}), Drop.TOO_LARGE),
            (raw(HEAD + b"\r\n", *[b"x" * 50_000] * 10_000), Drop.TOO_LARGE),
            (raw(HEAD + b"Content-Length: 999999999\r\n\r\n", pause=2), Drop.TOO_LARGE),
            (raw(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n", pause=2), Drop.UNSUPPORTED_TYPE),
            (raw(HEAD + b"\r\n", *[b"x"] * 100, pause=0.05), Drop.TIMEOUT),
            (raw(b"not HTTP at all\r\n\r\n"), Drop.CONNECTION_FAILED),
            (Reply("<p>x", headers={"Content-Type": "text/html, image/png"}), Drop.UNSUPPORTED_TYPE),
            (Reply(status=404), Drop.GONE),
            (Reply(status=403), Drop.HTTP_ERROR),
            (Reply(status=304), Drop.HTTP_ERROR),
        ],
    )
    def test_a_bad_reply_fails_with_its_reason(self, web, reply, reason):
        web.pages[A] = reply
        dropped = fetch(web, max_bytes=100_000, timeout=1.5)
        assert dropped.reason is reason
        assert dropped.detail

    def test_an_error_is_known_by_its_status_even_if_its_body_stalls(self, web):
        web.pages[A] = raw(b"HTTP/1.1 404 Not Found\r\n\r\n", pause=3)
        assert fetch(web, timeout=2).reason is Drop.GONE


class TestRevisits:
    def stored(self, digest="sha1:OLD", checked_at=0.0):
        return Version(A, "", "sha256:x", 5.0, digest, '"v1"', "Mon, 01 Jan 2024 00:00:00 GMT", checked_at, 3600)

    def test_a_stored_page_is_asked_for_conditionally(self, web):
        web.pages[A] = lambda handler: Reply(status=304) if handler.headers["If-None-Match"] == '"v1"' else page()
        outcome = steps(web, Task(A), Task(A), stored=self.stored())[-1].outcome
        assert (type(outcome), outcome.stored_at) == (Unchanged, 5.0)

    def test_the_same_bytes_are_not_archived_again(self, web):
        web.pages[A] = page()
        digest = steps(web, Task(A), Task(A), stored=self.stored())[-1].outcome.digest
        assert isinstance(steps(web, Task(A), Task(A), stored=self.stored(digest))[-1].outcome, Unchanged)

    def test_a_standing_crawl_leaves_a_page_alone_until_it_is_due(self, web):
        (step,) = steps(web, Task(A, depth=1), stored=self.stored(checked_at=time.time()), due_only=True)
        assert (step.outcome.checked, web.requests) == (False, [])


class TestProxies:
    def test_the_environment_is_honoured(self, web, monkeypatch):
        monkeypatch.setenv("http_proxy", web.address.removeprefix("http://"))
        web.pages[A] = page()
        assert isinstance(asyncio.run(fetch_all([A], FetchOptions(), rules()))[0], Captured)

    def test_services_use_the_proxy_and_its_password(self, web):
        async def ask():
            async with service_session(FetchOptions(proxy=web.address.replace("//", "//me:secret@"))) as session:
                await session.get(A)

        asyncio.run(ask())
        assert web.requests[0].url == A
        assert web.requests[0].headers["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"

    def test_a_refusal_does_not_show_the_password(self, web):
        options = FetchOptions(proxy=web.address.replace("//", "//me:secret@"))
        (dropped,) = asyncio.run(fetch_all(["https://a.example/"], options, rules()))
        assert dropped.reason is Drop.CONNECTION_FAILED
        assert "secret" not in dropped.detail
