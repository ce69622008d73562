from ctypes import c_double

import pytest

from veracity.corpus.database import Database
from veracity.corpus.upgrade import upgrade
from veracity.settings import load_settings
from veracity.workers.services.heartbeat import Heartbeat
from veracity.workers.services.runtime import Runtime


@pytest.fixture
def runtime(tmp_path, redis_url):
    workers = {"backlog": 2, "min_free_mb": 0}
    with Runtime.open(load_settings(tmp_path / "home", redis={"url": redis_url}, workers=workers)) as opened:
        yield opened


@pytest.fixture
def alive(runtime):
    """`alive(name)` gives a process one heartbeat."""

    def beat(name, job=None):
        heartbeat = Heartbeat(runtime.redis, runtime.keys, name, "worker", c_double())
        heartbeat.working_on(job)
        return heartbeat

    return beat


@pytest.fixture
def clock(monkeypatch):
    """`clock(seconds)` moves time on for the sweep and the runs, which then need not be waited for."""

    class Clock:
        now = 2e9

        def __call__(self, seconds):
            self.now += seconds

        def time(self):
            return self.now

        monotonic = time

    moved = Clock()
    monkeypatch.setattr("veracity.workers.schedule.sweep.time", moved)
    monkeypatch.setattr("veracity.workers.schedule.runs.time", moved)
    return moved


@pytest.fixture
def new_database(tmp_path, new_stores):
    opened = []

    def make():
        opened.append(Database(new_stores().database or tmp_path / f"{len(opened)}.sqlite"))
        upgrade(opened[-1])
        return opened[-1]

    yield make
    for database in opened:
        database.close()


@pytest.fixture
def database(new_database):
    return new_database()
