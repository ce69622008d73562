"""Runs the web application under uvicorn, on a thread of its own."""

import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from veracity.corpus.errors import VeracityError
from veracity.operations.scorer import pages_at_once
from veracity.settings import Settings
from veracity.web.app import create_app
from veracity.workers.assessing.model_choice import choose_assessor, load_assessor
from veracity.workers.assessing.pool import Pool

_SECONDS_FOR_LAST_REQUESTS = 3


class WebServer:
    def __init__(self, settings: Settings) -> None:
        """Takes the port. Connections wait until the server is `running`."""
        self._settings = settings
        self._pool = Pool(may_fork=True)
        config = uvicorn.Config(
            create_app(settings, self._pool),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_FOR_LAST_REQUESTS,
        )
        self._server = uvicorn.Server(config)
        self._socket = _listen(settings.web.host, settings.web.port)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), name="web", daemon=True)
        host, port = self._socket.getsockname()[:2]
        self.address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    @contextmanager
    def running(self) -> Iterator[None]:
        # Loaded here, a bad model is one clear line and not a failed start-up.
        load_assessor(choose_assessor(self._settings))
        self._pool.start(pages_at_once(self._settings.workers))
        logging.getLogger("uvicorn").setLevel(logging.WARNING)
        self._thread.start()
        try:
            while not self._server.started:
                self.check()
                time.sleep(0.01)
            yield
        finally:
            self._server.should_exit = True
            self._thread.join()
            self._pool.close()

    def check(self) -> None:
        if not self._thread.is_alive():
            raise VeracityError("the web server has stopped; see the services' log")

    def close(self) -> None:
        self._socket.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number).lower() if number > 0 else "the host is not known"
        raise VeracityError(f"cannot listen on {host} port {port}: {cause}; see --host and --port") from None
    # Connections inherit this. Without it, each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
