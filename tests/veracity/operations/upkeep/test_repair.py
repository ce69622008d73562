import gzip
import os
import shutil
from types import SimpleNamespace

import pytest

from tests.command import Command
from tests.veracity.corpus.test_upgrade import sql
from tests.web import LEAFLET, Reply, Web, page
from veracity.corpus import model_store
from veracity.corpus.archive.copies import is_another
from veracity.corpus.archive.entries import Searched
from veracity.corpus.archive.members import members
from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import blocks, watches
from veracity.corpus.pages.labels import Label, put_labels, remove_label
from veracity.corpus.upkeep.backup import back_up
from veracity.settings import load_settings

A = "http://a.example/"


def snapshot(command):
    pages = command.rows("export", "pages")
    return pages, command.rows("export", "facts")


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """A home with two crawls: in the second, one page has changed and one has gone."""
    with Web() as web:
        settings = {"FETCH_PROXY": web.address, "CRAWL_ALLOW_PRIVATE": "true", "CRAWL_DELAY": "0"}
        command = Command(tmp_path_factory.mktemp("crawled"), **{f"VERACITY_{k}": v for k, v in settings.items()})
        web.pages |= {A: page("changes", "goes"), A + "changes": page(), A + "goes": page()}
        command("crawl", A)
        web.pages[A + "changes"] = page(text=LEAFLET + " Honey helps a cough.")
        del web.pages[A + "goes"]
        command("crawl", A)
    return command.home, snapshot(command)


@pytest.fixture
def copy(crawled, tmp_path):
    return Command(shutil.copytree(crawled[0], tmp_path / "copy", ignore=shutil.ignore_patterns("run")))


def test_rebuild_restores_pages_and_facts_from_the_archive_alone(crawled, copy):
    for path in copy.home.glob("corpus.sqlite*"):
        path.unlink()
    copy.env["VERACITY_WORKERS_COUNT"] = "3"
    copy("rebuild")
    assert snapshot(copy) == crawled[1]
    assert any(row["gone_at"] for row in crawled[1][0])
    assert copy.rows("check") == []


def test_check_names_what_is_damaged_and_rebuild_loses_nothing_by_it(crawled, copy):
    first, second, *_ = sorted(copy.home.glob("archive/*/*.gz"))
    first.unlink()
    os.truncate(second, second.stat().st_size - 200)
    problems = {row["problem"] for row in copy.rows("check", status=1)}
    assert {"missing segment", "damaged segment", "page not in archive"} == problems
    assert "2 segments" in copy.error("rebuild")
    assert snapshot(copy) == crawled[1]
    assert len(copy.rows("failed")) == 2


def test_a_backup_is_a_home_and_grows_by_what_is_new(crawled, copy, tmp_path):
    backup = tmp_path / "backup"
    copy("backup", backup)
    assert " 0 new segments" in copy("backup", backup).stderr
    assert "neither empty" in copy.error("backup", tmp_path)
    shutil.rmtree(copy.home)
    restored = Command(backup)
    assert (snapshot(restored), restored.rows("check")) == (crawled[1], [])


def test_failed_urls_are_listed_and_retried_with_the_depth_left_to_them(command, web):
    web.pages |= {A: page("flaky", "dead"), A + "flaky": Reply(status=500), A + "beyond": page("too-deep")}
    command.env["VERACITY_CRAWL_RETRIES"] = "0"
    command("crawl", A, "--depth", 2)
    assert [(row["what"], row["reason"]) for row in command.rows("failed")] == [(A + "flaky", "server_error")]
    web.pages[A + "flaky"] = page("beyond")
    assert [(row["outcome"], row["urls"]) for row in command.rows("retry")] == [("stored", 2)]
    assert command.rows("failed") == []


def segment_with(home, word):
    (path,) = [path for path in home.glob("archive/*/*.gz") if word in gzip.decompress(path.read_bytes())]
    return path


HARMS = {
    "cut": lambda data: data[:-200],
    "cut in the last checksum": lambda data: data[:-2],
    "cut between records": lambda data: b"".join(member.data for member in list(members(data))[:-1]),
    "a changed bit": lambda data: data[:-50] + bytes([data[-50] ^ 1]) + data[-49:],
    "emptied": lambda data: b"",
}


@pytest.mark.parametrize("harm", [*HARMS, "removed"])
def test_a_backup_keeps_its_sound_copy_and_says_what_it_found(crawled, copy, tmp_path, harm):
    copy("backup", backup := tmp_path / "backup")
    path = segment_with(copy.home, b"Honey")
    sound = path.read_bytes()
    path.unlink() if harm == "removed" else path.write_bytes(HARMS[harm](sound))
    assert (
        f"{path.name.removesuffix('.warc.gz')}: the backup has a whole copy" in copy("backup", backup, status=1).stderr
    )
    assert segment_with(backup, b"Honey").read_bytes() == sound


def test_a_damaged_backup_is_mended_and_a_deletion_reaches_a_copy_that_the_home_lacks(copy, tmp_path):
    copy("backup", backup := tmp_path / "backup")
    path = segment_with(backup, b"Honey")
    path.write_bytes(HARMS["a changed bit"](path.read_bytes()))
    assert "the backup has a whole one now" in copy("backup", backup).stderr
    os.truncate(segment_with(copy.home, b"Honey"), 10)
    copy("delete", A + "changes")
    copy("backup", backup, status=1)
    assert not any(b"Honey" in gzip.decompress(path.read_bytes()) for path in backup.glob("archive/*/*.gz"))
    assert Command(backup).rows("check") == []


@pytest.mark.parametrize("tables", ["", "pages", "pages contents history claims visits", "pages contents segments"])
def test_a_database_that_lost_its_pages_fails_the_check_and_replaces_no_backup(crawled, copy, tmp_path, tables):
    copy("backup", backup := tmp_path / "backup")
    for table in tables.split():
        sql(copy.home, f"DELETE FROM {table}")
    if not tables:
        os.truncate(copy.home / "corpus.sqlite", 0)
    assert all("`rebuild`" in row["detail"] for row in copy.rows("check", status=1))
    copy.error("backup", backup)
    assert len(sql(backup, "SELECT id FROM pages")) == len(crawled[1][0])
    if tables == "pages":
        copy("rebuild")
        assert copy.rows("check") == []


@pytest.mark.parametrize("name", ["check", "rebuild", "backup"])
def test_a_mistyped_home_is_not_made(tmp_path, name):
    assert "there is no corpus" in Command(tmp_path / "hmoe").error(name, *[tmp_path / "backup"] * (name == "backup"))
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def curated(tmp_path):
    """A corpus with what no archive holds, and a backup of it."""
    with Corpus.open(load_settings(tmp_path / "home")) as corpus:
        with corpus.database.write() as connection:
            put_labels(connection, [Label(A, rater) for rater in ("ann", "bo", "cy")])
            blocks.add_blocks(connection, ["b.example"])
            watches.put(connection, "crawl", [A], 0, {}, 60)
            model_store.add_model(connection, "own", b"", {})
            model_store.choose(connection, "own", pinned=False)
        sql(corpus.home, "INSERT INTO domain_ranks VALUES ('a.example', 1, 1)")
        back_up(corpus, tmp_path / "backup")
        yield corpus, tmp_path / "backup"


@pytest.mark.parametrize("table", ["labels", "models", "model_choices", "watches", "blocks", "domain_ranks"])
def test_what_the_archive_cannot_restore_is_not_lost_from_a_backup(curated, table):
    corpus, backup = curated
    held = sql(backup, f"SELECT * FROM {table}")
    corpus.database.apply(remove_label, A, "ann")
    sql(corpus.home, f"DELETE FROM {table}")
    with pytest.raises(VeracityError, match=f"has lost: [12] {table[:5]}"):
        back_up(corpus, backup)
    assert sql(backup, f"SELECT * FROM {table}") == held != []


def test_what_is_removed_on_purpose_leaves_the_backup(curated):
    corpus, backup = curated
    with corpus.database.write() as connection:
        remove_label(connection, A, "ann")
        blocks.remove_blocks(connection, ["b.example"])
        watches.remove(connection, watches.list_all(connection)[0].id)
        model_store.roll_back(connection)
    back_up(corpus, backup)
    left = [len(sql(backup, f"SELECT * FROM {table}")) for table in ("labels", "blocks", "watches", "model_choices")]
    assert left == [2, 0, 0, 0]


def test_a_backups_name_need_not_be_utf8_and_another_corpus_cannot_take_it(curated, tmp_path):
    back_up(curated[0], backup := tmp_path / os.fsdecode(b"caf\xe9"))
    back_up(curated[0], backup)
    assert (backup / "corpus.sqlite").stat().st_size
    with Corpus.open(load_settings(tmp_path / "other")) as other, pytest.raises(VeracityError, match="in common"):
        back_up(other, backup)


@pytest.mark.parametrize("blocked", [False, True])
def test_a_rebuilt_home_goes_on_with_its_backup(copy, tmp_path, blocked):
    def lose_database():
        for path in copy.home.glob("corpus.sqlite*"):
            path.unlink()

    if blocked:
        sql(copy.home, "INSERT INTO blocks VALUES ('b.example', 0)")
    copy("backup", backup := tmp_path / "backup")
    lose_database()
    assert "only an archive" in copy.error("backup", backup)
    copy("rebuild")
    if blocked:
        assert "has lost: 1 block. To get that back" in copy.error("backup", backup)
        lose_database()
        shutil.copy(backup / "corpus.sqlite", copy.home)
        copy("rebuild")
    copy("backup", backup)
    assert len(sql(backup, "SELECT * FROM blocks")) == blocked


def test_a_segment_that_holds_anothers_bytes_spoils_nothing_and_can_be_put_back(copy, tmp_path):
    copy("backup", backup := tmp_path / "backup")
    first, *_, last = sorted(copy.home.glob("archive/*/*.gz"))
    sound = last.read_bytes()
    shutil.copy(first, last)
    assert "holds another segment" in copy.rows("check", status=1)[0]["detail"]
    assert "1 segment could" in copy.error("rebuild")
    assert [row["detail"] for row in copy.rows("failed")] == ["its entries are lost: its file holds another segment"]
    copy("backup", backup, status=1)
    assert Command(backup).rows("check") == []
    last.write_bytes(sound)
    assert "whole again" in copy.rows("failed")[0]["detail"]
    copy("retry")
    assert copy.rows("failed") == []


def test_a_segment_is_told_from_another_of_its_job_and_an_old_one_by_its_length():
    writer = SegmentWriter("job")
    writer.add(Searched([], 0))
    heading, *rest = (member.data for member in members(writer.finish()))
    old = b"".join([gzip.compress(gzip.decompress(heading).replace(b"WARC-Filename", b"Other")), *rest])

    def differs(data, name=writer.name, crawl_id="job", entries=1):
        return is_another(data, SimpleNamespace(name=name, crawl_id=crawl_id, entries=entries))

    assert [differs(writer.finish()), differs(old)] == [False, False]
    assert [differs(writer.finish(), name="x"), differs(old, crawl_id="x"), differs(old, entries=0)] == [True] * 3
