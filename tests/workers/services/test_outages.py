"""Faults that the random suite is unlikely to hit, or that need a setting of their own."""

import json
import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
from redis import Redis

from tests.command import eventually
from tests.web import LEAFLET, Reply, in_turn, page
from veracity.corpus.archive.entries import Captured, Visit
from veracity.corpus.database import DatabaseUnavailable
from veracity.corpus.ledgers import crawls
from veracity.corpus.records import Document
from veracity.crawler.options import CrawlRules
from veracity.operations import session
from veracity.operations.gathering.items import Item, submit_items
from veracity.operations.gathering.submitting import get_report
from veracity.operations.session import Reporter, Session
from veracity.workers.schedule import intake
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


def test_a_retry_after_is_kept_though_redis_is_wiped(command, web):
    def is_recorded():
        with closing(sqlite3.connect(command.home / "corpus.sqlite", timeout=60)) as connection:
            return connection.execute("SELECT * FROM pauses").fetchall()

    web.pages[A] = in_turn(Reply(status=429, headers={"Retry-After": "12"}), page())
    with command.start("crawl", A) as crawl:
        eventually(lambda: web.fetched() and is_recorded())
        with Redis(unix_socket_path=str(socket_path(command.home))) as redis:
            redis.flushall()
        crawl.communicate()
    _, refused, next_one, *_ = web.requests
    assert (crawl.returncode, web.fetched()) == (0, [A, A])
    assert next_one.time - refused.time >= 12


@pytest.mark.skipif(not Path("/proc").exists(), reason="it reads /proc")
def test_frozen_services_are_replaced_by_a_command_that_did_not_start_them(command, web):
    web.pages[A] = page()
    with command.start("serve", "--only", "scheduler", stderr=subprocess.DEVNULL) as daemon:
        eventually(lambda: command.rows("status")[0]["processes"])
        frozen = [os.pidfd_open(pid) for pid in command.processes()]
        try:
            for handle in frozen:
                signal.pidfd_send_signal(handle, signal.SIGSTOP)
            daemon.kill()
            assert "the supervisor was frozen" in command("crawl", A).stderr
            assert (web.fetched(), command.processes()) == ([A], [])
        finally:
            daemon.kill()
            for handle in frozen:
                with suppress(ProcessLookupError):
                    signal.pidfd_send_signal(handle, signal.SIGKILL)
                os.close(handle)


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


def test_work_that_an_earlier_release_left_in_redis_is_still_done(command, runtime, redis_url):
    """Its jobs name functions that have since moved. They fail, and the sweep queues the same work anew."""
    crawl_id, _ = intake.accept(runtime, "ingest", "left", CrawlRules(depth=0))
    visit = Visit(A, A, 0, time.time())
    intake.add_entries(runtime, crawl_id, [Captured(visit, Document(A, LEAFLET.encode()), "digest")], urgent=False)
    runtime.corpus.database.apply(crawls.start, crawl_id)
    item_id = submit_items(runtime, [Item("a", text=LEAFLET)])
    runtime.queues.add_periodic()
    for queue in (runtime.queues.urgent, runtime.queues.bulk, runtime.queues.periodic):
        (job,) = queue.jobs
        job.func_name = job.func_name.removeprefix("veracity.") + "_of_old"
        job.save()

    command.env["VERACITY_REDIS_URL"] = redis_url
    row = json.dumps({"url": A + "new", "text": LEAFLET})
    with command.start("serve", "--only", "worker,reconciler,scheduler", stderr=subprocess.DEVNULL) as daemon:
        try:
            eventually(lambda: intake.progress_of(runtime, crawl_id).stored == 1)
            eventually(lambda: get_report(runtime, item_id)["scored"] == 1)
            command("ingest", "-", stdin=row)  # which waits for the periodic job
        finally:
            daemon.terminate()
