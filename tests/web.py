"""A web on loopback that tests fill with pages, and that remembers every request."""

import ssl
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LEAFLET = (
    "A cold is an infection of the nose and throat, and most people get better within two weeks. "
    "Rest, drink plenty of fluids, and ask a pharmacist which medicines may ease your symptoms. "
    "Antibiotics do not help colds, because colds are caused by viruses. "
    "See a doctor if your symptoms last for more than three weeks, or if you have a high fever or chest pain."
)
SECOND_OPINION = (
    "Most adults catch two or three colds a year, and the infection usually clears up without any treatment. "
    "Trials have shown that antibiotics do not work for colds. "
    "Speak to your doctor or nurse if a cough or a fever gets worse, or if breathing becomes difficult."
)
"""Agrees with LEAFLET in other words, since a fact about a treatment needs two independent sites."""


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    url: str
    headers: dict
    time: float


def page(*links, title="A page", text=LEAFLET, head=""):
    anchors = " ".join(f'<a href="{link}">more</a>' for link in links)
    body = f"<body><article><h1>{title}</h1><p>{text}</p></article><nav>{anchors}</nav></body>"
    return Reply(f"<!doctype html><html lang='en'><head><title>{title}</title>{head}</head>{body}</html>")


def redirect(target, status=302, **headers):
    return Reply(status=status, headers={"Location": target, **headers})


def in_turn(*replies):
    """Gives each reply once, and then the last for good."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class CatchAll(dict):
    """Pages for `Web`, where `answer(url)` gives the reply for every other address but robots.txt."""

    def __init__(self, answer, pages=()):
        super().__init__(pages)
        self._answer = answer

    def get(self, url, default=None):
        return super().get(url, default) if url in self or url.endswith("/robots.txt") else self._answer(url)


class Web:
    """It is also an HTTP proxy, so pages can live at any `http://NAME.example/` without a name being looked up.

    `pages` maps a URL to a Reply, or to a function of the request handler. One that returns None has replied itself.
    """

    def __init__(self, certificate=None):
        """With a `trustme` certificate, it speaks TLS."""
        self.pages = {}
        self.requests = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.web = self
        self.scheme = "https" if certificate else "http"
        self.address = f"{self.scheme}://127.0.0.1:{self._server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self._server.socket = context.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fetched(self, robots=False):
        return [request.url for request in self.requests if robots or not request.url.endswith("/robots.txt")]


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        """Clients are meant to hang up on some replies."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        web = self.server.web
        self.url = self.path if "://" in self.path else f"{web.scheme}://{self.headers['Host']}{self.path}"
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        web.requests.append(Request(self.url, dict(self.headers), time.monotonic()))
        reply = web.pages.get(self.url, Reply("not found", 404))
        reply = reply(self) if callable(reply) else reply
        if reply is None:
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, values in ({"Content-Type": "text/html", "Content-Length": len(body)} | reply.headers).items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
