"""What machines that share a database must agree on, and what a passing command leaves to them.

With different archives, one could not read another's segments. With different Redis, two would crawl one host at once.
"""

import secrets
import time
from collections.abc import Iterable

from redis import RedisError

from veracity.corpus.database import add_rows, advance, counter
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.schema import counters
from veracity.workers.options import Role
from veracity.workers.services.heartbeat import living
from veracity.workers.services.runtime import Runtime

SIGN_SECONDS = 1.0

_VACANT_AFTER_SECONDS = 6.0
"""Longer than a supervisor takes to replace a process."""
_ARCHIVE, _SIGNS = "archive", "signs"
OWN_COUNTERS = ("corpus", _ARCHIVE, _SIGNS)
"""These tie a database to its Redis and its archive, and say nothing of what it holds."""


class Vacancies:
    """The roles that no machine has been filling. A command runs only those, since its settings may not be theirs."""

    def __init__(self, runtime: Runtime, roles: Iterable[Role]) -> None:
        self._runtime = runtime
        self._seen_at = dict.fromkeys(roles, float("-inf"))

    def take(self) -> list[Role]:
        """Each role is given out once."""
        try:
            filled = {beat["role"] for beat in living(self._runtime.redis, self._runtime.keys).values()}
        except RedisError:
            filled = set(self._seen_at)
        now = time.monotonic()
        self._seen_at |= {role: now for role in self._seen_at if role in filled}
        vacant = [role for role, seen_at in self._seen_at.items() if now - seen_at > _VACANT_AFTER_SECONDS]
        for role in vacant:
            del self._seen_at[role]
        return vacant


def check_sharing(runtime: Runtime) -> None:
    if runtime.settings.redis.url is None:
        raise VeracityError("a PostgreSQL corpus needs redis.url too: set it to the Redis that every machine uses")
    tie_archive(runtime.corpus)
    try:
        if _is_led_through_another_redis(runtime):
            raise VeracityError("setting redis.url: this corpus's other machines are using another Redis")
    except RedisError as error:
        raise VeracityError(f"Redis cannot be reached: {error}") from error


def tie_archive(corpus: Corpus) -> None:
    """The database remembers the mark of the first archive that it is used with, and accepts no other."""
    with corpus.database.write() as connection:
        # Of machines that start together, the rest wait here for the first.
        add_rows(connection, counters, [{"name": _ARCHIVE, "value": 0}])
        expected, found = counter(connection, _ARCHIVE), corpus.archive.mark()
        if not expected:
            if found is None:
                corpus.archive.set_mark(found := secrets.randbits(62) + 1)
            connection.execute(counters.update().where(counters.c.name == _ARCHIVE).values(value=found))
        elif found != expected:
            raise VeracityError("setting archive.url: this is not the archive that the database was first used with")


def give_sign(runtime: Runtime) -> None:
    """The leading scheduler shows in both Redis and the database that it is at work."""
    if not runtime.corpus.database.is_sqlite:
        runtime.redis.set(runtime.keys.sign, 1)
        runtime.corpus.database.apply(advance, _SIGNS)


def _is_led_through_another_redis(runtime: Runtime) -> bool:
    database = runtime.corpus.database
    before = database.ask(counter, _SIGNS)
    if runtime.redis.exists(runtime.keys.sign) or not before:
        return False
    # The right Redis lacks the key too if it was just wiped, but only until the next sign.
    time.sleep(3 * SIGN_SECONDS)
    return database.ask(counter, _SIGNS) > before + 1 and not runtime.redis.exists(runtime.keys.sign)
