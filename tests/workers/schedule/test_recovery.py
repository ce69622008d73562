"""The scheduler's duties and the crawler's brakes, one step at a time, on a real Redis."""

import time
from ctypes import c_double
from dataclasses import replace

import pytest

from veracity.corpus.archive.entries import Drop, Dropped, Visit
from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.facts import generations
from veracity.corpus.ledgers import crawls
from veracity.crawler.loop import Intake
from veracity.crawler.options import CrawlRules
from veracity.workers.crawling import _Surroundings
from veracity.workers.queues import PERIODIC_JOB
from veracity.workers.schedule import intake
from veracity.workers.schedule.runs import Runs
from veracity.workers.schedule.scheduler import _leads
from veracity.workers.schedule.sweep import PERIODIC_TRIES, Sweep
from veracity.workers.services.heartbeat import Heartbeat

URL = "http://a.example/"


def begin(runtime, url=URL, **rules):
    crawl_id, _ = intake.accept(runtime, "crawl", url, CrawlRules(**rules), [url])
    runtime.corpus.database.apply(crawls.start, crawl_id)
    return crawl_id


def submit(runtime):
    segment = SegmentWriter("crawl")
    segment.add(Dropped(Visit(URL, URL, 0, 0.0), Drop.GONE, ""))
    runtime.submit(segment, urgent=False)
    return segment.name


def claim(runtime, owner):
    return [lease.task.url for turn in runtime.frontier.claim(owner, 10)[0] for lease in turn.leases]


def wipe(runtime):
    runtime.redis.delete(*runtime.redis.keys(f"*{runtime.keys.corpus}*"))


def test_a_segment_is_queued_again_once_no_queue_or_living_worker_has_it(runtime, alive):
    sweep, name = Sweep(runtime), submit(runtime)
    for _ in range(3):
        sweep.recover()
    assert runtime.queues.bulk.get_job_ids() == [name]

    runtime.queues.bulk.pop_job_id()
    alive("worker", job=name)
    for _ in range(3):
        sweep.recover()
    assert runtime.queues.waiting() == set()

    runtime.redis.delete(runtime.keys.heartbeat("worker"))
    sweep.recover()
    assert runtime.queues.waiting() == set(), "it may only be passing from the queue to a worker"
    sweep.recover()
    assert runtime.queues.bulk.get_job_ids() == [name]


def test_only_a_dead_crawlers_urls_are_taken_back(runtime, alive):
    begin(runtime, delay=0)
    Runs(runtime).tend()
    alive("first")
    assert claim(runtime, "first") == [URL]
    Sweep(runtime).recover()
    assert claim(runtime, "second") == []
    runtime.redis.delete(runtime.keys.heartbeat("first"))
    Sweep(runtime).recover()
    assert claim(runtime, "second") == [URL]


def test_a_host_rests_though_its_dead_crawler_had_released_every_lease(runtime):
    begin(runtime, delay=30)
    Runs(runtime).tend()
    (turn,), _ = runtime.frontier.claim("first", 1)
    runtime.frontier.release("first", [(lease, True) for lease in turn.leases])
    runtime.frontier.reclaim("first")
    runtime.frontier.add(turn.leases[0].run, [f"a.example\t{URL}next\t0\tp"])
    assert claim(runtime, "second") == []


def test_after_a_wipe_old_and_new_crawls_wait_out_their_delay(runtime, clock):
    runs = Runs(runtime)
    begin(runtime, delay=30)
    runs.tend()
    assert claim(runtime, "crawler") == [URL]
    wipe(runtime)
    begin(runtime, "http://b.example/", delay=30)
    for seconds in (0, 31):
        clock(seconds)
        runs.tend()
        assert claim(runtime, "crawler") == []
    clock(2)
    runs.tend()
    assert sorted(claim(runtime, "crawler")) == [URL, "http://b.example/"]


def test_a_scheduler_that_leads_again_does_not_go_by_an_earlier_wipe(runtime, clock):
    first, second = Runs(runtime), Runs(runtime)
    begin(runtime, delay=30)
    first.tend()
    wipe(runtime)
    first.tend()
    second.tend()
    clock(40)
    second.tend()
    wipe(runtime)
    first.tend()
    assert claim(runtime, "crawler") == []


def test_a_crawl_does_not_end_while_a_segment_of_it_waits(runtime):
    runs, (crawl_id, _) = Runs(runtime), intake.accept(runtime, "crawl", "", CrawlRules())
    intake.add_entries(runtime, crawl_id, [Dropped(Visit(URL, URL, 0, 0.0), Drop.GONE, "")], urgent=False)
    runtime.corpus.database.apply(crawls.start, crawl_id)
    empty = intake.accept(runtime, "crawl", "empty", CrawlRules())[0]
    runtime.corpus.database.apply(crawls.start, empty)
    runs.tend()
    runs.tend()
    with runtime.corpus.database.read() as connection:
        assert [crawls.find(connection, each).state for each in (crawl_id, empty)] == ["running", "done"]


def test_a_periodic_job_that_keeps_dying_is_rested_and_its_waiters_are_told(runtime, clock):
    database, sweep = runtime.corpus.database, Sweep(runtime)
    with database.write() as connection:
        generations.record_change(connection)
    revision = generations.ask_for_fresh(database)

    def tries_in(seconds):
        taken = []
        for _ in range(seconds):
            sweep.start_periodic_job()
            taken += runtime.queues.waiting()
            runtime.queues.periodic.remove(PERIODIC_JOB)
            clock(1)
        return taken.count(PERIODIC_JOB)

    assert tries_in(60) == PERIODIC_TRIES
    with database.read() as connection:
        assert generations.freshness(connection).wanted < revision
    clock(runtime.settings.workers.reconcile_every)
    assert tries_in(1) == 1


def test_one_scheduler_leads_until_its_heartbeat_stops(runtime, alive):
    alive("first"), alive("second")
    assert [_leads(runtime, name) for name in ("first", "second", "first")] == [True, False, True]
    runtime.redis.delete(runtime.keys.heartbeat("first"))
    assert [_leads(runtime, name) for name in ("second", "first", "second")] == [True, False, True]


def test_a_process_learns_once_that_redis_has_forgotten_it(runtime, alive):
    heartbeat, told = alive("crawler"), []
    heartbeat.when_forgotten = lambda: told.append(True)
    heartbeat.beat()
    assert told == []
    wipe(runtime)
    heartbeat.beat()
    heartbeat.beat()
    assert told == [True]


def test_a_frozen_process_misses_its_deadline_however_long_its_step(runtime):
    deadline = c_double()
    heartbeat = Heartbeat(runtime.redis, runtime.keys, "worker", "worker", deadline)
    heartbeat.expect_progress(float("inf"))
    assert deadline.value <= time.monotonic() + heartbeat.frozen_after < float("inf")


@pytest.mark.parametrize(("waiting", "allowed"), [(1, Intake.ALL), (2, Intake.URGENT)])
def test_bulk_crawling_pauses_while_the_workers_lag(runtime, alive, waiting, allowed):
    for _ in range(waiting):
        submit(runtime)
    assert _Surroundings(runtime, alive("crawler")).intake() is allowed


def test_all_crawling_pauses_while_the_disk_is_low(runtime, alive, caplog):
    workers = runtime.settings.workers.model_copy(update={"min_free_mb": 2**40})
    cramped = replace(runtime, settings=runtime.settings.model_copy(update={"workers": workers}))
    assert _Surroundings(cramped, alive("crawler")).intake() is Intake.NOTHING
    assert "crawling is paused" in caplog.text
