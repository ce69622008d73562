import os
import shutil

import pytest

from tests.command import Command
from tests.web import LEAFLET, Reply, Web, page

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
