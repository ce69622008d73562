import shutil
import tracemalloc

import pytest
from sqlalchemy import JSON, Boolean, Double, Integer, LargeBinary, func, select, update

from tests.command import Command
from tests.web import LEAFLET, Web, page
from veracity.corpus.archive.storage import Bucket, StorageUnavailable
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.schema import all_tables, counters
from veracity.corpus.schema.crawls import hits
from veracity.corpus.schema.pages import blocks, contents
from veracity.corpus.upkeep import moving
from veracity.operations.session import Reporter
from veracity.operations.upkeep.move import move, settings_for
from veracity.settings import load_settings
from veracity.workers.services import locks

A = "http://a.example/"
SAMPLES = {JSON: {"a": [1.5, None, "é\0\\"]}, Boolean: True, Double: 0.1 + 0.2, LargeBinary: b"\0\\\xff", Integer: 7}


def sample_row(table):
    def value(column):
        return next((v for kind, v in SAMPLES.items() if isinstance(column.type, kind)), "tab\t\\N\n'é🙂")

    return {column.name: value(column) for column in table.c}


@pytest.fixture
def source(tmp_path):
    """A row of awkward values in every table, and some segments."""
    with Corpus.open(load_settings(tmp_path / "source")) as corpus:
        with corpus.database.write() as connection:
            for table in all_tables().sorted_tables:
                connection.execute(table.insert(), sample_row(table))
        for number in range(5):
            corpus.archive.put(f"2027010{number}-a", bytes([number]) * 1000)
        yield corpus


@pytest.fixture
def target(servers):
    return servers.new_stores()


@pytest.fixture
def moved(target, tmp_path):
    with Corpus.open(load_settings(target.write_settings(tmp_path / "target"))) as corpus:
        yield corpus


def run(source, target):
    return move(load_settings(source.home), target.database, target.archive, Reporter())


def everything(corpus):
    with corpus.database.read() as connection:
        tables = [table for table in all_tables().sorted_tables if table is not counters]
        rows = {table.name: connection.execute(select(table)).all() for table in tables}
    return rows, {name: corpus.archive.get(name) for name in corpus.archive.names()}


def test_every_table_and_segment_arrives_and_new_ids_follow_the_old(source, target, moved):
    before = everything(source)
    assert run(source, target) == moving.Moved(len(before[0]), 5, 5)
    assert everything(moved) == everything(source) == before
    with moved.database.write() as connection:
        row = {name: value for name, value in sample_row(hits).items() if name != "id"}
        assert connection.scalar(hits.insert().returning(hits.c.id), row) == 8
    assert run(source, target) is None


def test_an_interrupted_move_shows_nothing_and_is_taken_up(source, target, moved, monkeypatch):
    class Interrupting(Reporter):
        def progress(self, done, total):
            if done == total - 1:
                raise KeyboardInterrupt

    def put(self, name, data, put=Bucket.put):
        if name.startswith("20270103"):
            raise StorageUnavailable("away")
        put(self, name, data)

    with monkeypatch.context() as patch:
        patch.setattr(Bucket, "put", put)
        with pytest.raises(StorageUnavailable):
            run(source, target)
    with pytest.raises(KeyboardInterrupt):
        move(load_settings(source.home), target.database, target.archive, Interrupting())
    assert not any(everything(moved)[0].values())
    moved.archive.put("20270101-a", b"cut short")
    assert run(source, target).new_segments == 1
    assert everything(moved) == everything(source)


def test_a_target_with_other_rows_or_segments_is_refused_and_left_alone(source, target, moved):
    moved.archive.put("20260101-other", b"theirs")
    with pytest.raises(VeracityError, match="archive holds another corpus"):
        run(source, target)
    moved.archive.delete("20260101-other")
    with moved.database.write() as connection:
        connection.execute(blocks.insert(), {"target": "theirs.example", "created_at": 1.0})
    before = everything(moved)
    with pytest.raises(VeracityError, match="database holds another corpus"):
        run(source, target)
    assert everything(moved) == before


def test_a_source_that_changed_after_its_move_is_not_called_moved(source, target):
    run(source, target)
    with source.database.write() as connection:
        connection.execute(update(blocks).values(created_at=2.0))
    with pytest.raises(VeracityError, match="earlier move"):
        run(source, target)


def test_a_source_that_is_in_use_or_absent_is_refused(source, target, tmp_path):
    with locks.share(source.home, locks.USERS), pytest.raises(VeracityError, match="stop them first"):
        run(source, target)
    with pytest.raises(VeracityError, match="no corpus"):
        move(load_settings(tmp_path / "misspelt"), target.database, target.archive, Reporter())


def test_memory_does_not_grow_with_a_table(source, target, moved):
    with source.database.write() as connection:
        rows = [sample_row(contents) | {"page_id": 10 + n, "features": b"x" * 50_000} for n in range(1000)]
        connection.execute(contents.insert(), rows)
    tracemalloc.start()
    try:
        run(source, target)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
    with moved.database.read() as connection:
        assert connection.scalar(select(func.sum(func.length(contents.c.features)))) > 50_000_000


@pytest.mark.parametrize("url", ["postgresql://me:secret@db/v", "postgresql://me@db/v?password=secret"])
def test_the_settings_to_use_have_no_password(url):
    assert settings_for(url, "s3://b/p") == {
        "VERACITY_DATABASE_URL": "postgresql://me@db/v",
        "VERACITY_ARCHIVE_URL": "s3://b/p",
    }


def test_a_crawl_goes_on_with_the_printed_settings_once_the_old_home_is_gone(target, tmp_path):
    def state(command):
        return [command.rows("export", what) for what in ("pages", "facts")], command.rows(
            "verify", "Does honey help a cough?"
        )

    with Web() as web:
        web.pages |= {A: page("more"), A + "more": page(text=LEAFLET + " Honey helps a cough."), A + "new": page()}
        fetching = {"VERACITY_FETCH_PROXY": web.address, "VERACITY_CRAWL_ALLOW_PRIVATE": "true"}
        old = Command(tmp_path / "old", **fetching)
        old("crawl", A, "--delay", 0)
        before = state(old)
        said = old("move", "--database", target.database, "--archive", target.archive)
        password = target.database.split(":")[2].partition("@")[0]
        assert password not in said.stdout + said.stderr
        shutil.rmtree(old.home)

        printed = dict(line.split("=", 1) for line in said.stdout.splitlines())
        new = Command(tmp_path / "new", **printed, **fetching, PGPASSWORD=password, VERACITY_REDIS_URL=target.redis)
        assert state(new) == before
        new("crawl", A, A + "new", "--delay", 0)
        assert (new.rows("status")[0]["pages"], new.rows("check")) == (3, [])
