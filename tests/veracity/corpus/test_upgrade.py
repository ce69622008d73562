import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from tests.veracity.corpus.pages.test_storing import A, B, pages_of, scored, store
from veracity.corpus import upgrade
from veracity.corpus.archive.scrubbing import DELETED
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import DATABASE_FILE, Corpus
from veracity.corpus.ledgers import crawls, deletions
from veracity.corpus.options import CorpusSettings
from veracity.corpus.schema import all_tables
from veracity.corpus.upkeep.deleting import remove_pages
from veracity.corpus.urls import url_id

NEXT = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "{next}", "{last}"
def upgrade():
    op.add_column("pages", sa.Column("note", sa.Text))
    {more}
"""


def sql(home, statement):
    with closing(sqlite3.connect(home / DATABASE_FILE)) as file, file:
        return file.execute(statement).fetchall()


@pytest.fixture
def settings(tmp_path):
    made = CorpusSettings(home=tmp_path / "home")
    with Corpus.open(made) as opened:
        store(opened, scored(A))
    return made


def release_next_format(monkeypatch, tmp_path, more=""):
    folder = shutil.copytree(upgrade.MIGRATIONS, tmp_path / "migrations")
    (folder / "versions" / "next.py").write_text(NEXT.format(next=upgrade.FORMAT + 1, last=upgrade.FORMAT, more=more))
    monkeypatch.setattr(upgrade, "MIGRATIONS", folder)
    monkeypatch.setattr(upgrade, "FORMAT", upgrade.FORMAT + 1)


def test_the_migrations_make_the_schema(corpus):
    assert ScriptDirectory(upgrade.MIGRATIONS).get_current_head() == str(upgrade.FORMAT)
    options = {"include_name": lambda name, *_: not (name or "").startswith("contents_index")}
    with corpus.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), all_tables()) == []


def test_an_older_database_is_migrated_with_its_pages(settings, monkeypatch, tmp_path):
    release_next_format(monkeypatch, tmp_path)
    with Corpus.open(settings) as opened:
        assert list(pages_of(opened)) == [A]
    assert sql(settings.home, "SELECT note FROM pages") == [(None,)]


def test_a_migration_that_fails_changes_nothing(settings, monkeypatch, tmp_path):
    before = sql(settings.home, "SELECT * FROM pages, alembic_version")
    release_next_format(monkeypatch, tmp_path, "raise RuntimeError")
    with pytest.raises(RuntimeError):
        Corpus.open(settings)
    assert sql(settings.home, "SELECT * FROM pages, alembic_version") == before


@pytest.mark.parametrize(("version", "message"), [("999", "later release"), ("ae1027a6acf", "another program")])
def test_a_newer_or_foreign_database_is_refused_untouched(settings, version, message):
    sql(settings.home, f"UPDATE alembic_version SET version_num = '{version}'")
    before = (settings.home / DATABASE_FILE).read_bytes()
    with pytest.raises(VeracityError, match=message):
        Corpus.open(settings)
    assert (settings.home / DATABASE_FILE).read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / DATABASE_FILE).write_text("not a database, though long enough to be taken for one " * 9)
    with pytest.raises(VeracityError, match=DATABASE_FILE):
        Corpus.open(CorpusSettings(home=tmp_path))


def test_a_deletion_from_before_they_were_recorded_still_holds_for_its_job(tmp_path, monkeypatch):
    settings = CorpusSettings(home=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(upgrade, "FORMAT", 3)
        with Corpus.open(settings) as old:
            job, _ = old.database.apply(crawls.accept, "crawl", "old", {})
            for table in ("pages", "history"):  # storing needs this later column
                sql(tmp_path, f"ALTER TABLE {table} ADD COLUMN findings TEXT")
            store(old, scored(A), scored(B), crawl=job)
            old.database.apply(remove_pages, [url_id(B)], DELETED)
    for table in ("pages", "history"):
        sql(tmp_path, f"ALTER TABLE {table} DROP COLUMN findings")
    with Corpus.open(settings) as opened:
        assert (list(pages_of(opened)), opened.database.ask(deletions.since_start_of, job).targets) == ([A], {B})
