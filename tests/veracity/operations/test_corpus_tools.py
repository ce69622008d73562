"""Export, the report, delete, block and the Python API, on one searched corpus."""

import asyncio
import csv
import gzip
import io
import json
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from sqlalchemy import select
from warcio import ArchiveIterator

import veracity
from tests.command import Command
from tests.web import LEAFLET, Web, page, redirect
from veracity.corpus.archive.entries import Drop
from veracity.corpus.archive.segment_reader import decode, read_segment
from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import crawls
from veracity.corpus.ledgers.segments import seal
from veracity.corpus.schema.crawls import segments
from veracity.corpus.schema.pages import pages
from veracity.corpus.upkeep import deleting
from veracity.io import columns
from veracity.io.destination import Destination
from veracity.io.documents import from_row
from veracity.io.filters import page_filter
from veracity.io.typed import typed_period
from veracity.operations import export as operation
from veracity.operations.session import Reporter
from veracity.operations.upkeep.delete import delete, targets_of
from veracity.operations.upkeep.move import move
from veracity.scoring.options import ScoringOptions
from veracity.settings import load_settings

SECRET = "quokkazebra"
PRIVATE = (
    f"Zinc helps the common cold in {SECRET} adults. Researchers found that the {SECRET} trial reduced symptoms. "
    "Patients with a fever or a cough should see a doctor, since an infection of the chest needs treatment. "
    "Antibiotics do not work for colds. "
    "Most people recover within a week, and the illness rarely causes any lasting harm to their health."
)
PAGES = {
    "http://opted.example/": page(text=PRIVATE, head='<meta name="robots" content="noai">'),
    "http://a.example/": page(title="Colds &lt;script&gt;alert(1)&lt;/script&gt;"),
    "http://copy.example/": page(title="Colds", text=LEAFLET + " Get well."),
    "http://moved.example/": redirect("http://opted.example/"),
}


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searched")
    hits = "".join(f"colds,{rank},{url}\n" for rank, url in enumerate([*PAGES, "http://lost.example/"], 1))
    (folder / "hits.csv").write_text("query,rank,url\n" + hits)
    with Web() as web:
        web.pages |= PAGES
        settings = {"FETCH_PROXY": web.address, "CRAWL_ALLOW_PRIVATE": "true", "CRAWL_DELAY": "0"}
        command = Command(folder / "home", **{f"VERACITY_{name}": value for name, value in settings.items()})
        arguments = ("search", "--results", folder / "hits.csv", "--report")
        assert "cannot be written" in command.error(*arguments, folder / "no" / "report.html")
        assert web.requests == []
        command(*arguments, folder / "report.html")
    return command


@pytest.fixture
def copy(searched, tmp_path, stores):
    if stores.database:
        move(load_settings(searched.home), stores.database, stores.archive, Reporter())
    else:
        shutil.copytree(searched.home, tmp_path / "home", ignore=shutil.ignore_patterns("run"))
    with Corpus.open(load_settings(stores.write_settings(tmp_path / "home"))) as corpus:
        yield corpus


def export(corpus, what, path, distinct=False, opted_out_text=False, **filters):
    chosen = operation.select_pages(corpus, page_filter(**filters), distinct=distinct, opted_out_text=opted_out_text)
    to = Destination.of(None, path, operation.formats_of(what))
    with operation.with_treatments(corpus, chosen, ScoringOptions()) as reading:
        operation.export(corpus, what, reading, operation.Details(), to)
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return list(map(json.loads, data.splitlines())) if ".jsonl" in path.name else data.decode()


def test_the_report_stands_alone_and_accounts_for_every_hit(searched):
    report = (searched.home.parent / "report.html").read_text()
    assert not re.search("<script|<link|<img|src=", report)
    assert (report.count("Kept:"), report.count("Left out:")) == (3, 2)
    for words in ("the same page as the hit at rank 1", "not read (not found)", "By query", "By rank", "By type"):
        assert words in report
    assert SECRET not in report


@pytest.mark.parametrize("name", ["pages.jsonl.gz", "pages.csv", "pages.parquet", "pages.warc", "claims.jsonl"])
def test_opted_out_text_is_given_only_when_asked_for(copy, tmp_path, name):
    what = name.partition(".")[0]
    withheld = str(export(copy, what, tmp_path / name))
    assert "opted.example" in withheld and SECRET not in withheld
    assert SECRET in str(export(copy, what, tmp_path / name, opted_out_text=True))


@pytest.mark.parametrize("what", ["pages", "claims", "facts", "sites", "urls", "features"])
def test_parquet_has_every_field_and_one_schema_even_when_empty(copy, tmp_path, what):
    rows, typed = export(copy, what, tmp_path / "a.jsonl"), export(copy, what, tmp_path / "a.parquet")
    assert len(rows) == len(typed) > 0 and set(rows[0]) == set(typed[0])
    assert export(copy, what, tmp_path / "b.parquet", until="2001") == []
    assert pq.read_schema(tmp_path / "a.parquet") == pq.read_schema(tmp_path / "b.parquet")


def test_filters(copy, tmp_path):
    def count(what="pages", **filters):
        return len(export(copy, what, tmp_path / "out.jsonl", **filters))

    assert (count(), count(distinct=True), count("features", distinct=True)) == (3, 2, 2)
    assert (count(site="WWW.a.example, copy.example"), count(query="Colds"), count(query="flu")) == (2, 3, 0)
    assert (count(language="EN"), count(since="yesterday", until="today"), count("urls", query="colds")) == (3, 3, 5)


def test_warcio_reads_the_warc_and_a_failed_export_changes_nothing(copy, tmp_path):
    path = tmp_path / "out" / "pages.warc.gz"
    path.parent.mkdir()
    export(copy, "pages", path)
    whole = path.read_bytes()
    read = [(record.rec_type, record.content_stream().read()) for record in ArchiveIterator(io.BytesIO(whole))]
    assert [LEAFLET.encode() in body for kind, body in read if kind == "response"] == [True, True]
    assert len([json.loads(body)["verdict"] for kind, body in read if kind == "metadata"]) == 3
    for name in list(copy.archive.names()):
        copy.archive.delete(name)
    with pytest.raises(veracity.VeracityError, match="the archive has lost"):
        export(copy, "pages", path)
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == whole


def test_the_export_command(searched):
    (row,) = csv.DictReader(io.StringIO(searched("export", "urls", "--outcome", "not_found", "-f", "csv").stdout))
    assert (row["url"], list(row)) == ("http://lost.example/", list(columns.URL_COLUMNS))
    assert "2026-02-01 or 2026-01-02" in searched.error("export", "pages", "--since", "01/02/2026")


@pytest.mark.parametrize(
    ("text", "first", "after"),
    [
        ("2026", (2026, 1, 1), (2027, 1, 1)),
        ("March 2026", (2026, 3, 1), (2026, 4, 1)),
        *((day, (2026, 3, 13), (2026, 3, 14)) for day in ("2026-03-13", "13.3.2026", "3/13/2026", "13th Mar 2026")),
        ("2026/3/1", (2026, 3, 1), (2026, 3, 2)),
        ("7 days ago", (2026, 5, 3), (2026, 5, 3)),
    ],
)
def test_dates_as_people_type_them(text, first, after):
    now = datetime(2026, 5, 10, tzinfo=UTC)
    assert typed_period(text, now) == (datetime(*first, tzinfo=UTC), datetime(*after, tzinfo=UTC))


@pytest.mark.parametrize("text", ["", "soon", "March", "13/3/26", "2026-02-30", "2026-03-01 10:00 CST"])
def test_a_date_that_is_not_clear_is_refused(text):
    with pytest.raises(veracity.VeracityError):
        typed_period(text)


@pytest.mark.parametrize("target", ["opted.example", "moved.example/"])
def test_a_deletion_that_was_cut_short_ends_with_no_trace_when_run_again(copy, monkeypatch, target):
    waiting = SegmentWriter("later")
    for url, text in (("http://opted.example/", PRIVATE), ("http://other.example/", LEAFLET)):
        waiting.add(from_row({"url": url, "text": text}).entry)
    seal(copy, waiting, urgent=False)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(deleting, "_note_size", lambda _, name, size: 1 / (name != waiting.name))
        delete(copy, [target])
    assert delete(copy, [target]).pages == 1
    assert delete(copy, [target]).pages == 0

    for file in filter(Path.is_file, copy.home.rglob("*")):
        assert SECRET.encode() not in (gzip.decompress if file.suffix == ".gz" else bytes)(file.read_bytes()), file
    assert not any(SECRET.encode() in gzip.decompress(copy.archive.get(name)) for name in copy.archive.names())
    entries = {name: list(read_segment(copy.archive.get(name))) for name in copy.archive.names()}
    assert entries[waiting.name][0].reason is Drop.DELETED
    with copy.database.read() as connection:
        kept = connection.execute(select(pages)).all()
        assert [decode(entries[row.segment][row.position]).document.url == row.url for row in kept] == [True, True]
        for row in connection.execute(select(segments)):
            assert (row.size, row.entries) == (len(copy.archive.get(row.name)), len(entries[row.name]))


def test_a_part_of_a_site_is_not_taken_for_the_whole(copy):
    assert targets_of("https://a.example") == ["https://a.example/"]
    with pytest.raises(veracity.VeracityError, match="only part of the site"):
        delete(copy, ["blog.a.example"])
    with pytest.raises(veracity.VeracityError, match="holds nothing"):
        delete(copy, ["typo.example"])


def test_blocks_are_added_listed_and_removed(copy):
    command = Command(copy.home)
    assert command.rows("delete", "a.example", "--block") == [{"pages_deleted": 1, "archive_records_deleted": 1}]
    command("block", "add", "http://b.example/x")
    command("block", "remove", "www.a.example")
    assert [row["target"] for row in command.rows("block", "list")] == ["http://b.example/x"]


def test_the_examples_in_the_docs_run_inside_an_event_loop(copy, web, tmp_path, monkeypatch):
    web.pages["http://health.example/colds"] = page()
    (tmp_path / "leaflet.html").write_text(page().body)
    monkeypatch.chdir(tmp_path)
    for name, value in {"HOME": copy.home, "FETCH_PROXY": web.address, "CRAWL_ALLOW_PRIVATE": "true"}.items():
        monkeypatch.setenv(f"VERACITY_{name}", str(value))
    manual = (Path(__file__).parents[3] / "docs" / "python-api.md").read_text()
    names = {}

    async def notebook():
        exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), names)

    asyncio.run(notebook())
    assert [names[name]["verdict"].endswith("_reliable") for name in ("page", "saved", "live")] == [True] * 3
    assert [(row["id"], "error" in row) for row in names["results"]] == [(1, False), (2, True)]
    assert names["findings"].facts[0]["value"] == "Ada Quill"
    assert names["reliable"] and names["facts"] and len(names["sites"]) == 3 and names["checked"].evidence


def test_the_table_of_sites_shows_imported_ranks(searched, tmp_path):
    ranks = "#harmonicc_pos\t#harmonicc_val\t#pr_pos\t#pr_val\t#host_rev\t#n_hosts\n"
    ranks += "4321\t3.1E7\t2\t0.01\texample.opted\t1\n"
    (tmp_path / "ranks.txt").write_text(ranks)
    shutil.copytree(searched.home, tmp_path / "home", ignore=shutil.ignore_patterns("run"))
    command = Command(tmp_path / "home")
    command("import-ranks", tmp_path / "ranks.txt")
    assert re.search(r"(?m)^opted\.example .* 4321", command("export", "sites").stdout)


@pytest.mark.parametrize("sealed_unaware", [False, True])
def test_a_deletion_holds_for_a_job_that_was_running_and_not_for_a_later_one(corpus, sealed_unaware):
    def segment_of(job):
        writer = SegmentWriter(job)
        writer.add(from_row({"url": "http://opted.example/", "text": PRIVATE}).entry)
        return writer

    running, _ = corpus.database.apply(crawls.accept, "crawl", "running", {})
    fetched = segment_of(running)
    with pytest.raises(veracity.VeracityError, match="holds nothing"):
        delete(corpus, ["opted.example"])
    seal(corpus, fetched, urgent=False)
    if sealed_unaware:
        corpus.archive.put(fetched.name, fetched.finish())
        assert deleting.without_deleted(corpus, fetched.name, running) == corpus.archive.get(fetched.name)
    assert [entry.reason for entry in read_segment(corpus.archive.get(fetched.name))] == [Drop.DELETED]
    later, _ = corpus.database.apply(crawls.accept, "crawl", "later", {})
    seal(corpus, again := segment_of(later), urgent=False)
    assert SECRET.encode() in gzip.decompress(deleting.without_deleted(corpus, again.name, later))
