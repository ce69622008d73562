import gzip
import os
import shutil

import pytest

from tests.command import Command
from tests.veracity.corpus.test_upgrade import sql
from tests.web import LEAFLET, Reply, Web, page
from veracity.corpus.archive.members import members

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
