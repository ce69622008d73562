"""Wikipedia was once asked for a `www.` page without its `www.`, and so knew of no link to it."""

import gzip

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, select

from tests.veracity.corpus.archive.test_segments import segment
from veracity.corpus import upgrade
from veracity.corpus.archive.entries import LookedUp
from veracity.corpus.archive.segment_reader import read_segment
from veracity.corpus.records import InlinkList
from veracity.corpus.schema.crawls import visits
from veracity.corpus.schema.graph import inlink_lists
from veracity.corpus.urls import url_id

WRONG = [InlinkList(url, "wikipedia", ()) for url in ("https://www.a.example/x", "http://www.a.example/?x")]
RIGHT = [
    InlinkList("https://www.a.example/", "wikipedia", ("http://w.example/",)),
    InlinkList("https://a.example/www.x/y", "wikipedia", ()),
    InlinkList("https://www.a.example/x", "dataforseo", (), 0),
]


def test_the_migration_makes_those_lists_unknown_and_keeps_the_rest(corpus):
    with corpus.database.write() as connection:
        if corpus.database.is_sqlite:
            connection.exec_driver_sql("DROP TABLE contents_index")
        present = MetaData()
        present.reflect(connection)
        present.drop_all(connection)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(upgrade.MIGRATIONS))
        command.upgrade(config, "2")
        for number, item in enumerate(WRONG + RIGHT):
            about = {"url_id": url_id(item.url)}
            visit = {"crawl_id": str(number), "url": item.url, "depth": 0, "visited_at": 0}
            connection.execute(visits.insert(), about | visit)
            listed = {"provider": item.provider, "sources": item.sources, "fetched_at": 0}
            connection.execute(inlink_lists.insert(), about | listed)
    upgrade.upgrade(corpus.database)
    with corpus.database.read() as connection:
        kept = set(connection.execute(select(inlink_lists.c.url_id, inlink_lists.c.provider)))
    assert kept == {(url_id(item.url), item.provider) for item in RIGHT}


def test_an_old_segment_does_not_bring_them_back_and_a_new_one_keeps_its_own():
    new = segment(LookedUp(WRONG + RIGHT, 1.0))
    old = gzip.compress(gzip.decompress(new).replace(b"Veracity-Inlinks: www\r\n", b""))
    assert [entry.inlinks for data in (old, new) for entry in read_segment(data)] == [RIGHT, WRONG + RIGHT]
