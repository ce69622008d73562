import gzip
import hashlib
import random
import time
import zlib
from base64 import b32encode, b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.corpus.archive.entries import Drop, Dropped
from veracity.corpus.archive.segment_reader import decode
from veracity.io import warc_records
from veracity.io.compression import CODECS, zstd
from veracity.io.documents import read_file

DATE = "2020-05-01T10:00:00Z"


def body_of(number):
    return f"<p>Page {number}. {random.Random(number).randbytes(150).hex()}".encode()


def record(number, date=DATE, url=None, body=None, longer=0, header=b""):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + header + b"\r\n" + (body or body_of(number))
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url or f'http://a.example/{number}'}\r\n"
        f"WARC-Date: {date}\r\nContent-Type: application/http\r\nContent-Length: {len(block) + longer}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def read(folder, parts, packed="", warn=pytest.fail):
    """The numbers of the pages that were read, each of them whole, and the account of the rest."""
    (path := folder / f"crawl.warc{packed}").write_bytes(b"".join(parts))
    entries = [item.entry for item in read_file(path, warn)]
    pages = {int(entry.visit.url.rpartition("/")[2]): entry for entry in entries if not isinstance(entry, Dropped)}
    assert all(entry.body == body_of(number) for number, entry in pages.items())
    unread = [entry for entry in entries if isinstance(entry, Dropped)]
    assert len({entry.visit.url for entry in unread}) == len(unread)
    return list(pages), [entry.detail.removeprefix(str(path)) for entry in unread]


def packing(packed):
    return CODECS[packed].compress if packed else bytes


@pytest.mark.parametrize("packed", ["", ".gz", ".zst"])
@pytest.mark.parametrize("place", [0, 2, 5])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"a stray line\r\n", "14 bytes belong to no WARC record"),
        (record(9).replace(b"Content-Length: ", b"Content-Length: x"), "(http://a.example/9): it has no valid Content"),
        (record(9, longer=-20), "(http://a.example/9): it does not end where"),
        (record(9, longer=10**12), "(http://a.example/9): it is cut short"),
        (record(9, longer=50), "(http://a.example/9): it "),
        (record(9)[:-100], "(http://a.example/9): it "),
        (record(9)[:70], "(http://a.example/9): it is cut short"),
        (record(9, url="http://"), "no valid WARC-Target-URI"),
        (record(9).replace(b"WARC-Type", b"WARC-Typo"), "no valid WARC-Type"),
        (record(9)[5:], "bytes belong to no WARC record"),
    ],
    ids=range(10),
)
def test_one_bad_part_costs_no_other_and_is_named(tmp_path, bad, cause, place, packed):
    parts = [record(number) for number in range(5)]
    parts.insert(place, bad)
    pages, (unread,) = read(tmp_path, map(packing(packed), parts), packed)
    assert pages == list(range(5))
    assert cause in unread


@pytest.mark.parametrize("packed", [".gz", ".zst"])
@given(number=st.integers(0, 4), place=st.integers(0, 400), harm=st.sampled_from(["flip", "cut", "hole"]))
def test_damage_to_a_member_costs_that_record_alone(tmp_path_factory, packed, number, place, harm):
    parts = [packing(packed)(record(each)) for each in range(5)]
    member = parts[number]
    place = 1 + place % (len(member) - 1)
    rest = {"flip": bytes([member[place] ^ 0x55]) + member[place + 1 :], "cut": b"", "hole": member[place + 9 :]}
    parts[number] = member[:place] + rest[harm]
    pages, unread = read(tmp_path_factory.mktemp("warc"), parts, packed)
    assert set(range(5)).difference(pages) <= ({number} if unread else set())


@pytest.mark.parametrize("whole", [False, True])
def test_a_file_that_lacks_its_last_bytes_gives_every_record_but_the_last(tmp_path, whole):
    records = [record(number) for number in range(100)]
    data = gzip.compress(b"".join(records)) if whole else b"".join(map(gzip.compress, records))
    pages, (unread,) = read(tmp_path, [data[:-20]], ".gz")
    assert pages == list(range(99))
    assert unread.startswith(", record 100 (http://a.example/99): the gzip data is cut short")
    assert read(tmp_path, [data[:-4]], ".gz")[0] == list(range(100))


@pytest.mark.parametrize("date", ["", "yesterday", "2999-01-01T00:00:00Z", "0001-01-01T00:00:00Z"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_record_without_a_sound_date_is_read_and_outranks_no_other(tmp_path, date, place):
    warnings, parts = [], [record(number, date if number == place else DATE) for number in range(3)]
    assert read(tmp_path, parts, warn=warnings.append) == ([0, 1, 2], [])
    assert f"record {place + 1} (http://a.example/{place}): read, but the WARC-Date" in warnings[0]
    times = [item.entry.visit.time for item in read_file(tmp_path / "crawl.warc")]
    assert 0 == times[place] < times[2] < time.time()


def test_a_record_within_a_page_is_no_record_even_if_the_page_is_too_large(tmp_path, monkeypatch):
    (path := tmp_path / "crawl.warc").write_bytes(record(1, body=b" " * 600_000 + record(2)) + record(3))
    assert [item.entry.visit.url[-1] for item in read_file(path)] == ["1", "3"]
    monkeypatch.setattr(warc_records, "_LONGEST_BLOCK", 1000)
    large, following = (item.entry for item in read_file(path))
    assert (large.reason, following.body) == (Drop.TOO_LARGE, body_of(3))


@pytest.mark.parametrize("pack_dictionary", [bytes, zstd.compress])
def test_a_zstandard_warc_may_start_with_its_dictionary(tmp_path, pack_dictionary):
    records = [record(number) for number in range(200)]
    dictionary = zstd.train_dict(records, 2000)
    content = pack_dictionary(dictionary.dict_content)
    frames = [zstd.compress(each, zstd_dict=dictionary) for each in records]
    parts = [b"\x5d\x2a\x4d\x18", len(content).to_bytes(4, "little"), content, *frames]
    assert read(tmp_path, parts, ".zst") == (list(range(200)), [])


@pytest.mark.parametrize("label", [b"gzip", b"x-gzip"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zlib.compress])
@pytest.mark.parametrize("page", ["Моя статья".encode("cp1251"), "<p>Rest".encode("utf-16"), b"<html>\x00Rest"])
def test_a_body_is_read_by_its_bytes_whatever_its_label(tmp_path, label, pack, page):
    (path := tmp_path / "crawl.warc").write_bytes(
        record(0, body=pack(page), header=b"Content-Encoding: %b\r\n" % label)
    )
    assert [decode(item.entry).document.body for item in read_file(path)] == [page]


def with_field(data, field):
    return data.replace(b"WARC-Date", field + b"\r\nWARC-Date", 1)


@pytest.mark.parametrize("field", ["WARC-Payload-Digest", "WARC-Block-Digest", "WARC-Truncated"])
def test_a_record_that_may_not_be_what_was_sent_is_read_and_named(tmp_path, field):
    warnings, doubtful = [], [with_field(record(n), f"{field}: sha1:{'A' * 32}".encode()) for n in range(1, 13)]
    assert read(tmp_path, [record(0), *doubtful], warn=warnings.append) == (list(range(13)), [])
    assert "record 2 (http://a.example/1): read, but" in warnings[0]
    assert "12 records in all" in warnings[10]
    assert [field in warning for warning in warnings] == [True] * 11


@pytest.mark.parametrize("spell", [b32encode, b64encode, lambda digest: digest.hex().encode()])
@pytest.mark.parametrize("label", ["sha1", "SHA-256"])
def test_a_digest_may_cover_the_body_at_any_stage(tmp_path, spell, label):
    def field(name, data):
        digest = hashlib.new(label.lower().replace("-", ""), data).digest()
        return f"WARC-{name}-Digest: {label}:".encode() + spell(digest)

    packed = gzip.compress(body_of(0))
    sent = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    data = record(0, body=sent, header=b"Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n")
    data = with_field(data, field("Block", data.partition(b"\r\n\r\n")[2][:-4]))
    path = tmp_path / "crawl.warc"
    path.write_bytes(b"".join(with_field(data, field("Payload", body)) for body in (sent, packed, body_of(0))))
    assert [decode(item.entry).document.body for item in read_file(path, pytest.fail)] == [body_of(0)] * 3


def test_numbers_after_damage_say_that_they_leave_out_what_was_lost(tmp_path):
    warnings, parts = [], [gzip.compress(record(number, "" if number == 3 else DATE)) for number in range(4)]
    parts[1] = parts[1][:10] + bytes(50)
    assert read(tmp_path, parts, ".gz", warnings.append)[0] == [0, 2, 3]
    assert "record 3 of those found (http://a.example/3)" in warnings[0]


@pytest.mark.parametrize("label", [b"none", b"identity", b"UTF-8"])
def test_gzip_is_undone_under_a_label_that_denies_it(tmp_path, label):
    data = record(0, body=gzip.compress(body_of(0)), header=b"Content-Encoding: %b\r\n" % label)
    (path := tmp_path / "crawl.warc").write_bytes(data)
    assert [decode(item.entry).document.body for item in read_file(path)] == [body_of(0)]
