"""Faults that the random suite is unlikely to hit, or that need a setting of their own."""

import sqlite3
from contextlib import closing

import pytest
from redis import Redis

from tests.web import Reply, page
from veracity.corpus.database import DatabaseUnavailable
from veracity.operations import session
from veracity.operations.session import Reporter, Session
from veracity.workers.services.supervisor import Supervisor
from veracity.workers.services.valkey import socket_path

A = "http://a.example/"


@pytest.mark.parametrize(("policy", "warned"), [("allkeys-lru", True), ("noeviction", False)])
def test_a_redis_that_evicts_keys_is_warned_of(runtime, caplog, monkeypatch, policy, warned):
    monkeypatch.setattr("gc.freeze", lambda: None)
    runtime.redis.config_set("maxmemory-policy", policy)
    try:
        Supervisor(runtime.settings, [])._check_redis()
    finally:
        runtime.redis.config_set("maxmemory-policy", "noeviction")
    assert (f"evicts keys ({policy})" in caplog.text) is warned


def test_a_waiting_command_rides_out_an_outage_but_not_for_ever(runtime, monkeypatch):
    class Attended(Reporter):
        looks, warnings = 0, ()

        def keep_up(self):
            self.looks += 1
            if self.looks == 4:
                path.rmdir()
                aside.rename(path)

        def warn(self, message):
            self.warnings += (message,)

    def take_away():
        runtime.corpus.database.close()
        path.rename(aside)
        path.mkdir()

    monkeypatch.setattr("veracity.workers.services.runtime._FIRST_PAUSE", 0.01)
    path, aside, attended = runtime.corpus.home / "corpus.sqlite", runtime.corpus.home / "aside", Attended()
    take_away()
    Session(runtime, attended, attended).wait_for_facts()
    assert [warning.startswith("will try again: database") for warning in attended.warnings] == [True]

    monkeypatch.setattr(session, "LONGEST_OUTAGE", 0.05)
    take_away()
    with pytest.raises(DatabaseUnavailable):
        Session(runtime, attended, attended).wait_for_facts()


def test_a_wipe_ends_the_request_in_flight_and_the_crawl_delay_is_still_kept(command, web):
    def wipe_and_stall(handler):
        web.pages[A] = page()
        with Redis(unix_socket_path=str(socket_path(command.home))) as redis:
            redis.flushall()
        handler.connection.recv(1)
        seen_at_hang_up.extend(web.fetched())

    seen_at_hang_up = []
    web.pages |= {A: wipe_and_stall, A + "robots.txt": Reply("User-agent: *\nCrawl-delay: 3")}
    command("crawl", A)
    first, second = (request.time for request in web.requests if request.url == A)
    assert second - first >= 3
    assert seen_at_hang_up == [A]


def test_retry_follows_the_links_of_a_segment_that_was_set_aside(command, web):
    def tired(_):
        """From now on, each segment is entered as one that has killed many workers."""
        execute("CREATE TRIGGER tired AFTER INSERT ON segments BEGIN UPDATE segments SET attempts = 99; END")
        return page("beyond")

    def execute(statement):
        with closing(sqlite3.connect(command.home / "corpus.sqlite", timeout=60)) as connection:
            connection.execute(statement)

    web.pages |= {A: page("middle"), A + "middle": tired, A + "beyond": page()}
    assert "was set aside" in command("crawl", A).stderr
    execute("DROP TRIGGER tired")
    command("retry")
    assert web.fetched() == [A, A + "middle", A + "beyond"]
    assert len(command.rows("export", "pages")) == 3
