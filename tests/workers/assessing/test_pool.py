import json
import multiprocessing
import os
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

import veracity
from tests.command import eventually
from tests.daemon import Daemon
from tests.web import LEAFLET
from tests.workers.assessing.fragile import LONG_BASE, obey
from veracity.corpus.archive.entries import Captured, Dropped, Visit
from veracity.corpus.records import Document
from veracity.settings import load_settings
from veracity.workers.assessing.model_choice import choose_assessor
from veracity.workers.assessing.pool import Pool
from veracity.workers.options import WorkerOptions

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")

CAUSES = {
    "crash": "reading it crashes the process, or takes too much memory",
    "hang": "reading it took over 1 s",
    "swell": "reading it takes too much memory",
    "ramble": "reading it takes too much memory",
}


@pytest.fixture
def pool():
    with Pool() as opened:
        yield opened


def run(pool, words, seconds=1, **options):
    def entry_of(word):
        return Captured(Visit(word, word, 0, 0.0), Document(word, word.encode()), "")

    limits = WorkerOptions(page_timeout=seconds, page_memory_mb=256)
    return pool.assess(choose_assessor(load_settings()), limits, obey, words, entry_of, **options)


def process_of(pool):
    ((_, (_, process)),) = run(pool, ["well"])
    return process


def state_of(process):
    return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0]


def test_each_kind_of_bad_page_fails_alone_and_the_order_is_kept(pool):
    words = [*map(str, range(150)), *CAUSES]
    random.Random(1).shuffle(words)
    found = [
        (word, result.detail if isinstance(result, Dropped) else result[0])
        for word, result in run(pool, words, processes=2)
    ]
    assert found == [(word, CAUSES.get(word, word)) for word in words]


def test_a_process_stays_warm_and_one_that_dies_at_rest_is_replaced(pool):
    first = process_of(pool)
    assert process_of(pool) == first != os.getpid()
    os.kill(first, signal.SIGKILL)
    eventually(lambda: state_of(first) == "Z")
    assert process_of(pool) != first


def test_a_process_outlives_the_thread_that_began_it(pool):
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(process_of, pool).result()
    assert process_of(pool) == first


def test_the_work_stops_when_its_caller_leaves(pool):
    def leave():
        raise InterruptedError

    process = process_of(pool)
    with pytest.raises(InterruptedError):
        list(run(pool, ["hang"], seconds=600, attend=leave))
    assert not Path(f"/proc/{process}").exists()


def test_a_model_that_cannot_be_loaded_is_an_error_and_no_pages_fault(tmp_path):
    with pytest.raises(veracity.VeracityError, match="there is no model file or id 'absent'"):
        list(veracity.score_many([{"text": LEAFLET}], scoring={"model": "absent"}))
    assert veracity.score_text(LEAFLET)["reliability"] > 0


def title_given(title):
    return veracity.score_text(LEAFLET, title=title)["title"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_library_serves_a_programs_own_threads_and_forks():
    titles = [f"Page {number}" for number in range(12)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(title_given, titles)) == titles
    with multiprocessing.get_context("fork").Pool(2) as forks:
        assert forks.map(title_given, titles) == titles
    assert title_given("Last") == "Last"


def test_a_page_that_exhausts_memory_fails_alone_through_every_face(command, web, tmp_path):
    # The reader alone would not fit in so little, so nothing that needs it is on.
    (findings := tmp_path / "none.csv").write_text("topic,enabled\nall,no\n")
    command.env |= {"VERACITY_WORKERS_PAGE_MEMORY_MB": "100", "VERACITY_SCORING_TREATMENTS": "false"}
    command.env |= {"VERACITY_SCORING_FINDINGS": str(findings)}
    urls = [f"http://a.example/{number}" for number in range(3)]
    rows = [{"url": url, "html": html} for url, html in zip(urls, (LEAFLET, LONG_BASE, LEAFLET), strict=True)]
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    failed = [False, True, False]

    scoring = {"treatments": False, "findings": findings}
    scored = veracity.score_many(rows, workers={"page_memory_mb": 100}, scoring=scoring)
    assert ["error" in row for row in scored] == failed
    assert ["error" in row for row in command.rows("score", "-", stdin=lines)] == failed
    with Daemon(command) as daemon:
        replies = [daemon.http.post("/score", json=row) for row in rows]
        assert [reply.json().get("code") for reply in replies] == [None, "crashed", None]
        job = daemon.submit("/items", items=[row | {"id": number} for number, row in enumerate(rows)])
        assert [result["code"] for result in daemon.results(job)] == [None, "crashed", None]
        outcomes = command.rows("ingest", "-", stdin=lines)
        assert {row["outcome"]: row["urls"] for row in outcomes} == {"stored": 2, "crashed": 1}


def test_a_slow_page_holds_up_no_other_caller_and_stops_when_its_own_leaves(command, tmp_path):
    poison = Path(__file__).parents[3] / "benchmarks" / "faults" / "poison"
    path = os.pathsep.join([str(poison), *sys.path])
    command.env |= {"PYTHONPATH": path, "POISON_WHILE_EXISTS": str(tmp_path), "VERACITY_WORKERS_PAGE_TIMEOUT": "600"}
    with Daemon(command, "web") as daemon:
        for _ in range(3):  # more than are read at once
            with pytest.raises(httpx2.ReadTimeout):
                daemon.http.post("/score", json={"url": "http://a.example/hangs", "text": LEAFLET}, timeout=0.5)
        assert daemon.http.post("/score", json={"text": LEAFLET}).status_code == 200
