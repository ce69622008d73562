import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from veracity.corpus.errors import VeracityError
from veracity.corpus.ledgers import crawls, watches
from veracity.corpus.ledgers.crawls import CrawlState
from veracity.crawler.options import CrawlOptions
from veracity.operations.gathering import watch
from veracity.settings import load_settings
from veracity.workers.schedule.watches import claim_due
from veracity.workers.services.runtime import Runtime


@pytest.fixture
def runtime(tmp_path, stores):
    with Runtime.open(load_settings(stores.write_settings(tmp_path / "home"))) as opened:
        yield opened


def states(runtime):
    with runtime.corpus.database.read() as connection:
        return [crawl.state for crawl in crawls.in_state(connection, *CrawlState)]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90m", 5400), (" 1.5 Days", 129_600), ("week", 604_800), ("daily", 86_400), ("2 hrs", 7200), ("45s", 45)],
)
def test_intervals_are_read_as_people_type_them(text, seconds):
    assert watch.read_interval(text) == seconds


@pytest.mark.parametrize("text", ["", "12", "0h", "-1d", "500ms", "1 month", "2y", "9999w", "nan"])
def test_an_unclear_interval_is_refused(text):
    with pytest.raises(VeracityError, match="interval"):
        watch.read_interval(text)


def test_many_schedulers_start_a_watch_once(runtime):
    watch.watch_crawl(runtime.corpus, ["http://a.example/"], 3600, CrawlOptions())
    watch.watch_search(runtime.corpus, ["colds"], 10, 3600, CrawlOptions())
    with ThreadPoolExecutor(8) as pool:
        searches = [claimed for some in pool.map(lambda _: claim_due(runtime, 4), range(8)) for claimed in some]
    assert [claimed.targets for claimed in searches] == [["colds"]]
    assert states(runtime) == [CrawlState.RUNNING]
    assert {row["kind"]: row["runs"] for row in watch.list_watches(runtime.corpus)} == {"crawl": 1, "search": 0}


def test_a_claim_that_lapsed_cannot_start_the_watch_too(runtime):
    watch.watch_search(runtime.corpus, ["colds"], 10, 3600, CrawlOptions())
    with runtime.corpus.database.write() as connection:
        stalled = watches.claim(connection, watches.due(connection, 1)[0], seconds=0)
        fresh = watches.claim(connection, watches.due(connection, 1)[0], seconds=0)
        assert [watches.start(connection, one, "job") for one in (stalled, fresh, fresh)] == [False, True, False]


def test_a_run_pauses_and_ends_with_its_watch_and_never_overlaps_the_next(runtime):
    ids = [watch.watch_crawl(runtime.corpus, ["http://a.example/"], 0.001, CrawlOptions())["id"]]
    watch.set_paused(runtime.corpus, ids, True)
    claim_due(runtime, 4)
    assert states(runtime) == []

    watch.set_paused(runtime.corpus, ids, False)
    for _ in range(2):
        claim_due(runtime, 4)
        time.sleep(0.002)
    assert watch.list_watches(runtime.corpus)[0]["runs"] == 1
    watch.set_paused(runtime.corpus, ids, True)
    assert states(runtime) == [CrawlState.PAUSED]
    watch.set_paused(runtime.corpus, ids, False)
    assert states(runtime) == [CrawlState.RUNNING]

    with pytest.raises(VeracityError, match="there is no watch 'absent'"):
        watch.remove(runtime.corpus, [*ids, "absent"])
    assert states(runtime) == [CrawlState.RUNNING]
    watch.remove(runtime.corpus, ids)
    assert (states(runtime), watch.list_watches(runtime.corpus)) == ([CrawlState.CANCELLED], [])


def test_the_command_keeps_watches_and_only_a_daemon_runs_them(command, web, tmp_path):
    (added,) = command.rows("watch", "add", "http://a.example/", "--every", "90m")
    assert (added["kind"], added["every"], added["state"]) == ("crawl", "90m", "active")
    assert "either queries, or URLs" in command.error("watch", "add", "http://a.example/", "colds")
    (tmp_path / "page.txt").write_text("Rest helps a cold.")
    command("ingest", tmp_path / "page.txt")

    command("watch", "pause", added["id"])
    (changed,) = command.rows("watch", "add", "http://a.example", "--every", "2 days")
    assert (changed["id"], changed["every"], changed["state"], changed["runs"]) == (added["id"], "2d", "paused", 0)
    command("watch", "remove", added["id"])
    assert command.rows("watch", "list") == web.requests == []
