import gzip
import os

from sqlalchemy import update

from tests.command import Command
from tests.web import LEAFLET
from veracity.corpus.archive import segment_reader
from veracity.corpus.archive.segment_writer import HTTP_RESPONSE, warc_record
from veracity.corpus.content_coding import decoded
from veracity.corpus.home import Corpus
from veracity.corpus.schema.pages import pages
from veracity.operations.session import Reporter
from veracity.operations.upkeep.rescore import rescore
from veracity.settings import load_settings

SOUND, CHANGED = "http://a.example/sound", "http://a.example/changed"


def test_a_stored_page_is_decoded_only_in_the_pool_and_must_be_what_was_scored(tmp_path, monkeypatch):
    reply = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzip.compress(LEAFLET.encode())
    headers = ({"WARC-Target-URI": url, "Content-Type": HTTP_RESPONSE} for url in (SOUND, CHANGED))
    (tmp_path / "crawl.warc").write_bytes(b"".join(warc_record("response", 1e9, each, reply) for each in headers))
    Command(tmp_path / "home")("ingest", tmp_path / "crawl.warc")
    settings, reporter, warnings, here = load_settings(tmp_path / "home"), Reporter(), [], os.getpid()

    def elsewhere(*arguments):
        assert os.getpid() != here
        return decoded(*arguments)

    monkeypatch.setattr(segment_reader, "decoded", elsewhere)
    monkeypatch.setattr(reporter, "warn", warnings.append)
    with Corpus.open(settings) as corpus:
        with corpus.database.write() as connection:
            connection.execute(update(pages).where(pages.c.url == CHANGED).values(content_hash="sha256:0"))
        assert [row["url"] for row in rescore(settings, corpus, reporter, dry_run=True)] == [SOUND]
    assert warnings == [f"{CHANGED} keeps its verdict: the archive lacks the version that was scored"]
