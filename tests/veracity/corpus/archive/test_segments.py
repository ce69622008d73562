import gzip
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

from veracity.corpus.archive import segment_writer
from veracity.corpus.archive.entries import Captured, Drop, Dropped, LookedUp, Response, Searched, Unchanged, Visit
from veracity.corpus.archive.segment_reader import DamagedArchive, NewerArchive, decode, read_segment
from veracity.corpus.archive.segment_writer import SegmentWriter, payload_digest
from veracity.corpus.archive.storage import Folder, StorageUnavailable
from veracity.corpus.records import Document, InlinkList, SearchHit
from veracity.io.warc import read_warc

URL = "http://a.example/new"
VISIT = Visit(URL, "http://a.example/old", 2, 1_700_000_000.25, sitemaps=["http://a.example/s.xml"])
BODY = gzip.compress(b"<p>hello")
HEADERS = [(b"Content-Type", b"text/html"), (b"Content-Encoding", b"gzip"), (b"Transfer-Encoding", b"chunked")]
RESPONSE = Response(VISIT, 200, HEADERS, BODY, payload_digest(BODY))
OTHERS = [
    Captured(VISIT, Document(URL, b"%PDF", "application/pdf", "Café"), payload_digest(b"%PDF")),
    Unchanged(VISIT, payload_digest(BODY), 1_600_000_000.5),
    Unchanged(VISIT, payload_digest(BODY), 1_600_000_000.5, checked=False),
    Dropped(VISIT, Drop.ROBOTS, "robots.txt disallows it"),
    Searched([SearchHit("cold", "brave", 1, URL, "Title", "Snippet", True)], 5.0),
    LookedUp([InlinkList(URL, "wikipedia", ("http://b.example/",), 7)], 6.0),
]


def segment(*entries):
    writer = SegmentWriter("crawl")
    for entry in entries:
        writer.add(entry)
    return writer.finish()


def test_every_entry_comes_back():
    response, *others = read_segment(segment(RESPONSE, *OTHERS))
    response = decode(response)
    assert (response.visit, response.document.body) == (VISIT, b"<p>hello")
    assert response == decode(RESPONSE)
    assert others == OTHERS


def test_warcio_reads_it_and_the_digests_hold():
    seen = []
    for record in ArchiveIterator(BytesIO(segment(RESPONSE, *OTHERS)), check_digests="raise"):
        seen.append((record.rec_type, record.content_stream().read()))
        assert record.rec_headers["Veracity-Crawl"] == "crawl"
    assert [kind for kind, _ in seen] == ["warcinfo", "response", "resource", "revisit", *["metadata"] * 4]
    assert seen[1][1] == b"<p>hello"


@given(st.text(min_size=1), st.binary())
def test_no_title_or_body_can_forge_a_record(title, body):
    forged = Document(URL, body + b"\r\n\r\nWARC/1.1\r\n", "text/plain", title + "\r\nWARC-Target-URI: http://evil/")
    (entry,) = read_segment(segment(Captured(VISIT, forged, "d")))
    assert (entry.visit, entry.document.body) == (VISIT, forged.body)


def test_a_segment_cut_anywhere_gives_only_whole_entries():
    data = segment(RESPONSE, *OTHERS)
    whole = list(read_segment(data))
    for length in range(len(data)):
        read = []
        with suppress(DamagedArchive):
            read.extend(read_segment(data[:length]))
        assert read == whole[: len(read)]


def test_a_revisit_names_the_standards_profile_and_is_read_under_any(monkeypatch):
    def written():
        writer = SegmentWriter("crawl")
        writer.add(entry)
        return writer.finish()

    entry = Unchanged(Visit(URL, URL, 0, 2.0), "sha1:digest", 1.0)
    assert b"Profile: http://netpreserve.org/warc/1.1/revisit/identical-payload-digest" in gzip.decompress(written())
    monkeypatch.setattr(segment_writer, "SAME_PAYLOAD", segment_writer.SAME_PAYLOAD.replace("/revisit/", "/revisits/"))
    assert [read.stored_at for read in read_segment(written())] == [1.0]


def test_a_newer_format_is_refused(monkeypatch):
    monkeypatch.setattr(segment_writer, "FORMAT", 99)
    with pytest.raises(NewerArchive):
        list(read_segment(segment(RESPONSE)))


def foreign(body, status="200 OK", **headers):
    out = BytesIO()
    writer = WARCWriter(out, gzip=False)
    fields = [("Content-Type", "text/html"), *((name.replace("_", "-"), value) for name, value in headers.items())]
    http = StatusAndHeaders(status, fields, "HTTP/1.1")
    writer.write_record(writer.create_warc_record(URL, "request", BytesIO(b"GET / HTTP/1.1\r\n\r\n")))
    writer.write_record(writer.create_warc_record(f"<{URL}>", "response", BytesIO(body), http_headers=http))
    ((_, entry),) = read_warc(BytesIO(out.getvalue()), "file", "file:///file", pytest.fail)
    return entry


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"<p>hello", {}),
        (BODY, {"Content_Encoding": "gzip"}),
        (b"<p>hello", {"Content_Encoding": "gzip"}),
        (b"8\r\n<p>hello\r\n0\r\n\r\n", {"Transfer_Encoding": "chunked"}),
        (b"<p>hello", {"Transfer_Encoding": "chunked"}),
        (b"%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY), {"Transfer_Encoding": "chunked", "Content_Encoding": "gzip"}),
    ],
)
def test_another_crawlers_warc_is_read_whatever_its_headers_claim(body, headers):
    assert decode(foreign(body, **headers)).document.body == b"<p>hello"


def test_an_archived_error_page_is_no_page():
    assert foreign(b"gone", "404 Not Found").reason is Drop.HTTP_ERROR


def test_a_folder_keeps_lists_and_deletes(tmp_path):
    folder = Folder(tmp_path / "archive")
    for name in ("20270102-b", "20270101-a"):
        folder.put(name, name.encode())
    assert [folder.get(name) for name in folder.names()] == [b"20270101-a", b"20270102-b"]
    folder.delete("20270101-a")
    with pytest.raises(FileNotFoundError):
        folder.get("20270101-a")


def test_a_folder_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageUnavailable):
        Folder(tmp_path / "file").put("20270101-a", b"")
