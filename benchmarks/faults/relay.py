"""Stands between the services and a server, so that the server can be taken away in the middle of any exchange."""

import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Relay(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, url: str) -> None:
        """`url` names a server on loopback, and `self.url` names it through the relay."""
        super().__init__(("127.0.0.1", 0), _Passing)
        self.port = urlsplit(url).port
        self.url = url.replace(f"127.0.0.1:{self.port}", f"127.0.0.1:{self.server_address[1]}")
        self.is_cut = False
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    @contextmanager
    def cut(self) -> Iterator[None]:
        self.is_cut = True
        try:
            yield
        finally:
            self.is_cut = False


class _Passing(BaseRequestHandler):
    server: Relay

    def handle(self) -> None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.port)) as far:
            other = {self.request: far, far: self.request}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self.server.is_cut:
                for end in select.select(list(other), [], [], 0.2)[0]:
                    if not (data := end.recv(2**16)) or self.server.is_cut:
                        return
                    other[end].sendall(data)
