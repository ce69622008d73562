"""Where PostgreSQL and S3 differ from SQLite and a folder."""

import random

import pytest
from sqlalchemy import select

from tests.cluster.test_move import sample_row
from tests.servers import free_ports
from veracity.corpus.archive.storage import StorageUnavailable, open_storage
from veracity.corpus.database import DatabaseUnavailable
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.schema.crawls import hits
from veracity.corpus.schema.pages import blocks
from veracity.settings import load_settings

LONG = "".join(map(chr, random.Random(0).sample(range(0x4E00, 0x9FFF), 1000)))


def test_an_archive_keeps_replaces_lists_and_deletes(corpus):
    archive = corpus.archive
    assert (list(archive.names()), archive.mark()) == ([], None)
    archive.set_mark(12)
    for name in ("20270102-b", "20270101-z", "20270102-a"):
        archive.put(name, b"old")
        archive.put(name, name.encode())
    assert [archive.get(name) for name in archive.names()] == [b"20270101-z", b"20270102-a", b"20270102-b"]
    for _ in range(2):
        archive.delete("20270101-z")
    with pytest.raises(FileNotFoundError):
        archive.get("20270101-z")
    assert archive.mark() == 12


def test_a_prefix_does_not_see_a_longer_one(servers):
    url = servers.new_stores().archive
    open_storage(f"{url}2").put("20270101-a", b"")
    assert list(open_storage(url).names()) == []


def test_a_server_that_is_away_is_an_outage_and_not_a_missing_segment(servers, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_ports(1)[0]}")
    with pytest.raises(StorageUnavailable):
        open_storage("s3://tests/away").get("20270101-a")


@pytest.mark.parametrize(
    ("url", "endpoint", "complaint"),
    [
        ("s3://key:secret@bucket", "https://127.0.0.1:1", "AWS_SECRET_ACCESS_KEY"),
        ("s3:/bucket", "https://127.0.0.1:1", "s3://"),
        ("s3://bucket", "127.0.0.1:1", "AWS_ENDPOINT_URL"),
        ("s3://bucket", "http://127.0.0.1:1", "AWS_ALLOW_HTTP"),
    ],
)
def test_a_bad_archive_address_is_named(monkeypatch, url, endpoint, complaint):
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    monkeypatch.delenv("AWS_ALLOW_HTTP", raising=False)
    with pytest.raises(VeracityError, match=complaint) as refusal:
        open_storage(url)
    assert "secret" not in str(refusal.value)


def test_nul_and_long_queries_can_be_stored_and_sought(corpus):
    with corpus.database.write() as connection:
        connection.execute(hits.insert(), sample_row(hits) | {"query": LONG, "title": "a\0b"})
        assert connection.scalar(select(hits.c.query).where(hits.c.title.in_(["a\0b"]))) == LONG
        assert connection.scalar(select(hits.c.query).where(hits.c.title == "\0")) is None


def test_a_value_past_postgresqls_limits_is_not_waited_out_like_an_outage(servers, tmp_path):
    with (
        Corpus.open(load_settings(servers.new_stores().write_settings(tmp_path))) as corpus,
        pytest.raises(VeracityError, match="too large") as refusal,
        corpus.database.write() as connection,
    ):
        connection.execute(blocks.insert(), {"target": LONG, "created_at": 1.0})
    assert not isinstance(refusal.value, DatabaseUnavailable)
