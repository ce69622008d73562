"""The command where its home, its streams or its arguments are not as usual."""

import ctypes
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.command import Command
from tests.web import LEAFLET

ROW = json.dumps({"url": "http://a.example/", "text": LEAFLET})
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1
OLD_HOME = Path(__file__).parents[1] / "old_home" / "home.tar.xz"


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """Its name is not UTF-8, and nor is its input's."""
    folder = tmp_path_factory.mktemp("odd")
    command = Command(folder / os.fsdecode(b"caf\xe9"))
    (rows := folder / os.fsdecode(b"r\xe9sum\xe9.jsonl")).write_text(ROW)
    command("ingest", rows)
    return command


def test_names_that_are_not_utf8(filled):
    assert [row["url"] for row in filled.rows("export", "pages")] == ["http://a.example/"]
    assert filled.rows("status")
    assert "not UTF-8" in filled.error("export", "pages", "--job", os.fsdecode(b"\xe9"))


@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 1, 2]])
def test_a_closed_stream_is_like_an_empty_one(filled, tmp_path, closed):
    (rows := tmp_path / "rows.jsonl").write_text(ROW)
    words = ("score", rows, "-", "--output", tmp_path / "out.jsonl")
    process = filled.start(*words, stdin=subprocess.DEVNULL, preexec_fn=lambda: list(map(os.close, closed)))
    assert (process.communicate(), process.returncode) == (("", ""), 0)
    assert json.loads((tmp_path / "out.jsonl").read_text())["url"] == "http://a.example/"


@pytest.mark.parametrize("module", ["typer", "orjson", "pydantic", "sqlalchemy"])
def test_ctrl_c_while_the_command_loads_ends_it_quietly(module):
    script = f"""
import os, sys
def interrupt(event, about):
    if event == "import" and about[0] == {module!r}:
        os.kill(os.getpid(), {signal.SIGINT:d})
sys.addaudithook(interrupt)
from veracity.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "status"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (130, "")


class Unprivileged(Command):
    """Root may write anywhere, unless it gives that up."""

    def start(self, *arguments, **options):
        def give_up():
            if os.geteuid() == 0:
                assert ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0

        return super().start(*arguments, preexec_fn=give_up, **options)


@pytest.mark.parametrize("state", ["at rest", "left by a crash", "of an older format"])
def test_a_read_only_home_is_checked_exported_and_backed_up(filled, tmp_path, state):
    home = tmp_path / "home"
    if state == "of an older format":
        with tarfile.open(OLD_HOME) as packed:
            packed.extractall(tmp_path / "old", filter="data")
        next((tmp_path / "old").rglob("corpus.sqlite")).parent.rename(home)
    else:
        with closing(sqlite3.connect(filled.home / "corpus.sqlite")) as open_one:
            if state == "left by a crash":
                open_one.executescript("UPDATE pages SET title = 'In the log'")
            shutil.copytree(filled.home, home, ignore=shutil.ignore_patterns("run", "*-shm"))
    for path in (home, *home.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}

    command = Unprivileged(home)
    assert command.rows("check") == []
    pages = command.rows("export", "pages")
    assert pages and (state != "left by a crash" or pages[0]["title"] == "In the log")
    for _ in range(2):
        command("backup", tmp_path / "backup")
    assert Command(tmp_path / "backup").rows("export", "pages") == pages
    assert "readonly" in command.error("block", "add", "a.example")
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before
