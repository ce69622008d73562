"""Loopback stand-ins for the search and inlink services, which answer as the real ones are documented to.

with StandIn(searxng(["http://a.example/", "http://b.example/"])) as service:
    options = SearchOptions(engines=["searxng"], searxng_url=service.url)
"""

import asyncio
import json
import re
import socket
from base64 import b64encode
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from itertools import count
from socketserver import ThreadingTCPServer
from threading import Event, Thread
from time import monotonic
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape, quoteattr

import aiohttp

_serial = count()


@dataclass
class Request:
    path: str
    params: dict
    headers: object
    json: object
    time: float


@dataclass
class Reply:
    """`body` is bytes, text, or anything else to be sent as JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG = Reply()
"""Says nothing until the stand-in closes."""


class StandIn(ThreadingTCPServer):
    """Sends the `first` replies in turn (None for a normal one), then whatever `answer(request)` returns."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, answer, first=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.first, self.requests, self.closing = answer, list(first), [], Event()
        # The client remembers rate limits by address, and ports are reused.
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{next(_serial)}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers, json.loads(sent or "null"), monotonic())
        self.server.requests.append(request)
        reply = (self.server.first.pop(0) if self.server.first else None) or self.server.answer(request)
        if reply is HANG:
            self.server.closing.wait()
            return
        body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        body = body.encode() if isinstance(body, str) else body
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *args):
        pass


@contextmanager
def unreachable():
    """An address that refuses connections. The port is held, so that nothing else can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/{next(_serial)}"


def with_session(function, *args, **session_options):
    """Run an async function whose last argument is a client session."""

    async def run():
        async with aiohttp.ClientSession(**session_options) as session:
            return await function(*args, session)

    return asyncio.run(run())


def _for_query(results, query):
    """`results` is one list for every query, or a list for each."""
    return results.get(query, []) if isinstance(results, dict) else results


def _page(results, query, number, size):
    """The page with this number, from 0, and whether more follow."""
    found = _for_query(results, query)
    return found[number * size : (number + 1) * size], len(found) > (number + 1) * size


def rationed(answer, requests, seconds=60):
    """Allows so many requests in any span of `seconds`. Its 429 has no Retry-After."""
    allowed = []

    def limited(request):
        if sum(request.time - time < seconds for time in allowed) >= requests:
            return Reply("Rate limit exceeded", 429)
        allowed.append(request.time)
        return answer(request)

    return limited


def searxng(urls, page_size=10):
    """With the limiter's checks of headers."""

    def answer(request):
        accepts_html = any(kind in request.headers.get("Accept", "") for kind in ("text/html", "text/*", "*/*"))
        if not (accepts_html and request.headers["Accept-Language"] and "gzip" in request.headers["Accept-Encoding"]):
            return Reply("Too Many Requests", 429)
        if request.params.get("format") != "json" or not request.path.endswith("/search"):
            return Reply("<h1>Forbidden</h1>", 403, {"Content-Type": "text/html"})
        page, _ = _page(urls, request.params["q"], int(request.params["pageno"]) - 1, page_size)
        results = [{"url": url, "title": f"Title of {url}", "content": "Some text", "engine": "any"} for url in page]
        return Reply({"query": request.params["q"], "results": results, "unresponsive_engines": []})

    return answer


def marginalia(urls, key="public", minute=60):
    def answer(request):
        if request.headers["API-Key"] != key:
            return Reply("Unknown key", 401)
        number, size = int(request.params["page"]), int(request.params["count"])
        assert 1 <= size <= 100
        is_dropped = len(re.sub('"[^"]*"', "phrase", request.params["query"]).split()) >= 12
        page, more = _page([] if is_dropped else urls, request.params["query"], number - 1, size)
        results = [{"url": url, "title": f"Title of {url}", "description": "Some text", "quality": 1} for url in page]
        return Reply({"license": "CC-BY-NC-SA 4.0", "page": number, "pages": number + more, "results": results})

    return rationed(answer, 15, minute)


def brave(urls, key):
    def answer(request):
        if request.headers["X-Subscription-Token"] != key:
            return Reply({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
        number, size = int(request.params["offset"]), int(request.params["count"])
        assert number <= 9 and 1 <= size <= 20
        page, more = _page(urls, request.params["q"], number, size)
        web = {"web": {"results": [{"url": url, "title": "Q &amp; A"} for url in page]}} if page else {}
        # The second window has a limit of 0, which is none.
        limits = {"X-RateLimit-Limit": "20, 0", "X-RateLimit-Remaining": "19, 0", "X-RateLimit-Reset": "1, 99999"}
        is_asked_for = "query" in request.params.get("result_filter", "query").split(",")
        query = {"query": {"more_results_available": more}} if is_asked_for else {}
        return Reply({"type": "search", **query, **web}, headers=limits)

    return answer


def medlineplus(topics):
    """A topic is its URL and the pages that it lists, each a URL or a (URL, title) pair."""

    def site(listed):
        url, title = (listed, "A listed page") if isinstance(listed, str) else listed
        return f"<site title={quoteattr(title)} url={quoteattr(url)}><organization>A charity</organization></site>"

    def document(url, listed):
        topic = f'<health-topic title="A topic" meta-desc="About it">{"".join(map(site, listed))}</health-topic>'
        return f'<document url={quoteattr(url)}><content name="healthTopic">{topic}</content></document>'

    def answer(request):
        start, term = int(request.params.get("retstart", 0)), request.params["term"]
        assert request.params["rettype"] == "topic"
        assert not start or (request.params["file"], request.params["server"]) == ("f1", "s1")
        found = _for_query(topics, term)
        documents = "".join(document(*topic) for topic in found[start : start + int(request.params["retmax"])])
        listing = f"<list>{documents}</list>" if documents else ""
        return Reply(
            f'<?xml version="1.0" encoding="UTF-8"?><nlmSearchResult><term>{escape(term)}</term><file>f1</file>'
            f"<server>s1</server><count>{len(found)}</count>{listing}</nlmSearchResult>"
        )

    return answer


def wikipedia(links, page_size=500):
    """`links` are (article title, cited URL) pairs."""

    def matches(pattern, url):
        host, _, path = pattern.partition("/")
        cited_host, _, cited_path = url.partition("//")[2].partition("/")
        # With a path, the wildcard is dropped.
        is_wild, host = host.startswith("*.") and not path, host.removeprefix("*.")
        same_host = cited_host == host or (is_wild and cited_host.endswith(f".{host}"))
        return same_host and cited_path.startswith(path)

    def answer(request):
        pattern, start = request.params["euquery"], int(request.params.get("eucontinue", 0))
        if "*" in pattern[1:] or "://" in pattern:
            return Reply({"error": {"code": "badquery", "info": "Invalid query"}})
        rows = [{"ns": 0, "title": title, "url": url} for title, url in links if matches(pattern, url)]
        end = start + page_size
        more = {"continue": {"eucontinue": str(end), "continue": "-||"}} if end < len(rows) else {}
        return Reply({"query": {"exturlusage": rows[start:end]}, **more})

    return answer


def dataforseo(backlinks, login, password):
    """`backlinks` maps a URL to the pages that link to it."""

    def answer(request):
        if request.headers["Authorization"] != f"Basic {b64encode(f'{login}:{password}'.encode()).decode()}":
            return Reply({"status_code": 40100, "status_message": "You are not authorized."}, 401)
        [task] = request.json
        assert task["limit"] <= 1000
        sources, start = backlinks.get(task["target"], []), int(task.get("search_after_token", 0))
        items = [{"url_from": url} for url in sources[start : start + task["limit"]]]
        result = {"total_count": len(sources), "search_after_token": str(start + len(items)), "items": items or None}
        return Reply({"status_code": 20000, "tasks": [{"status_code": 20000, "result": [result] if sources else None}]})

    return answer
