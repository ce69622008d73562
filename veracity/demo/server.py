"""Serves the sample web as an HTTP proxy that answers every request itself, so no name is ever looked up."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from veracity.demo.services import LinkList, SearchIndex
from veracity.demo.web import Site, render

ENCYCLOPEDIA = "encyclopedia.example"
SEARCH_URL = "http://search.example/search"
INLINKS_URL = f"http://{ENCYCLOPEDIA}/w/api.php"


@dataclass(frozen=True, slots=True)
class _Reply:
    status: int
    text: str = ""
    media_type: str = "text/html"
    location: str | None = None


_NOT_FOUND = _Reply(404, "<!doctype html><title>Page not found</title><h1>Page not found</h1>")


# HTTPServer would look up this machine's name when it binds.
class _Proxy(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, sites: Mapping[str, Site]) -> None:
        self._sites = sites
        self._services = {SEARCH_URL: SearchIndex(sites).answer, INLINKS_URL: LinkList(sites[ENCYCLOPEDIA]).answer}
        super().__init__(("127.0.0.1", 0), _Handler)

    def reply_to(self, url: str) -> _Reply:
        try:
            _, host, path, query, _ = urlsplit(url)
        except ValueError:
            return _NOT_FOUND
        if service := self._services.get(f"http://{host}{path}"):
            return _Reply(200, json.dumps(service(dict(parse_qsl(query)))), "application/json")
        return _site_reply(self._sites[host], host, path or "/") if host in self._sites else _NOT_FOUND


def _site_reply(site: Site, host: str, path: str) -> _Reply:
    if path in site.pages:
        return _Reply(200, render("layout.html", site=site, page=site.pages[path]))
    if path in site.redirects:
        return _Reply(301, location=site.redirects[path])
    if path == "/robots.txt" and (site.disallow or site.sitemap):
        return _Reply(200, render("robots.txt", site=site, host=host), "text/plain")
    if path == "/sitemap.xml" and site.sitemap:
        return _Reply(200, render("sitemap.xml", site=site, host=host), "application/xml")
    return _NOT_FOUND


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Proxy

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        reply = self.server.reply_to(self.path)
        body = reply.text.encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", f"{reply.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if reply.location:
            self.send_header("Location", reply.location)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The demo's output is its results, not an access log."""


@contextmanager
def serving(sites: Mapping[str, Site]) -> Iterator[str]:
    """Yields the proxy's address."""
    with _Proxy(sites) as proxy:
        thread = Thread(target=proxy.serve_forever, args=(0.05,), name="sample-web", daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()
            thread.join()
