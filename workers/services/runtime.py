"""One process's connections to the parts that all processes share."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Self, TypeVar

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.archive.storage import StorageUnavailable
from veracity.corpus.database import DatabaseUnavailable
from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import segments
from veracity.crawler.frontier import Frontier
from veracity.crawler.keys import Keys
from veracity.workers.options import ServiceSettings
from veracity.workers.queues import Queues
from veracity.workers.services.valkey import socket_path

T = TypeVar("T")

UNAVAILABLE = (DatabaseUnavailable, StorageUnavailable, RedisError)
"""Errors that say nothing about the work itself."""

_SOCKET_TIMEOUT = 30.0
_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 2.0

log = logging.getLogger(__name__)


def connect(settings: ServiceSettings, timeout: float = _SOCKET_TIMEOUT) -> Redis:
    """A command is never sent twice: a claim whose reply was lost would leave its hosts held for good."""
    options = {"socket_timeout": timeout, "socket_connect_timeout": 5, "retry": Retry(NoBackoff(), 0)}
    if settings.redis.url is None:
        return Redis(unix_socket_path=str(socket_path(settings.home)), **options)  # type: ignore[arg-type]
    try:
        return Redis.from_url(settings.redis.url.get_secret_value(), **options)
    except ValueError:
        raise VeracityError("setting redis.url: give a redis://, rediss:// or unix:// address") from None


@dataclass(frozen=True)
class Runtime(AbstractContextManager["Runtime"]):
    settings: ServiceSettings
    corpus: Corpus
    redis: Redis
    keys: Keys
    frontier: Frontier
    queues: Queues

    @classmethod
    def open(cls, settings: ServiceSettings) -> Self:
        """Redis is not reached until it is first used."""
        corpus = Corpus.open(settings)
        redis, keys = connect(settings), Keys(corpus.id)
        return cls(settings, corpus, redis, keys, Frontier(redis, keys), Queues(redis, keys))

    def submit(self, segment: SegmentWriter, urgent: bool) -> None:
        """Make a segment durable and queue it. If Redis is away, the sweep queues it later."""
        segments.seal(self.corpus, segment, urgent)
        with suppress(RedisError):
            self.queues.add_segment(segment.name, urgent)

    def __exit__(self, *_: object) -> None:
        self.redis.close()
        self.corpus.database.close()


def patiently(
    work: Callable[[], T],
    still_alive: Callable[[], None],
    warn: Callable[[str], None] = log.warning,
    longest: float = math.inf,
) -> T:
    """Do repeatable work, waiting up to `longest` seconds for a database, archive or Redis that is away."""
    pause, give_up_at = _FIRST_PAUSE, None
    while True:
        still_alive()
        try:
            return work()
        except UNAVAILABLE as error:
            if give_up_at is None:
                give_up_at = time.monotonic() + longest
                warn(f"will try again: {describe(error)}")
            elif time.monotonic() > give_up_at:
                raise
        time.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE)
