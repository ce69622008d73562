import csv
import io
import json
import os
import sys
from datetime import date
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from veracity.corpus.errors import VeracityError
from veracity.io.compression import CODECS
from veracity.io.destination import Destination
from veracity.io.documents import list_files, read_file
from veracity.io.lists import read_list, read_seeds
from veracity.io.results import own_columns, write_results
from veracity.io.rows import delimited, formats
from veracity.io.rows.hit_lists import read_hits
from veracity.io.rows.streaming import read_rows, rows_of
from veracity.io.rows.tables import read_table

ROWS = [
    {"url": "https://a.example/x,y", "Statement": "Rest helps; or not?", "text": 'Zoë said,\n"rest".'},
    {"url": "https://b.example/", "Statement": "#1 is water", "text": "<b>Water</b>"},
]
SUFFIXES = ["csv", "tsv", "json", "jsonl", "xlsx", "parquet"]


def saved(rows, suffix):
    file, grid = io.BytesIO(), [list(rows[0]), *(list(row.values()) for row in rows)]
    if suffix == "parquet":
        parquet.write_table(pa.Table.from_pylist(rows), file)
    elif suffix == "xlsx":
        book = openpyxl.Workbook()
        for cells in grid:
            book.active.append(cells)
        book.save(file)
    elif suffix == "json":
        file.write(json.dumps(rows, indent=1).encode())
    elif suffix == "jsonl":
        file.write("".join(json.dumps(row) + "\n" for row in rows).encode())
    else:
        csv.writer(text := io.StringIO(), delimiter="," if suffix == "csv" else "\t").writerows(grid)
        file.write(text.getvalue().encode())
    return file.getvalue()


def rows_in(content, required=("id",)):
    data = content.encode() if isinstance(content, str) else content
    return list(rows_of(io.BufferedReader(io.BytesIO(data)), "file", required))


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("packed", ["", ".gz", ".zst"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_serves_every_reader(tmp_path, monkeypatch, suffix, packed, piped):
    data = CODECS[packed].compress(saved(ROWS, suffix)) if packed else saved(ROWS, suffix)

    def read(reader, *arguments):
        if not piped:
            (path := tmp_path / f"rows.{suffix}{packed}").write_bytes(data)
            return reader(path, *arguments)
        out, into = os.pipe()
        os.write(into, data)
        os.close(into)
        with open(out) as stdin:  # noqa: PTH123
            monkeypatch.setattr(sys, "stdin", stdin)
            return reader(Path("-"), *arguments)

    urls, statements, texts = ([row[name] for row in ROWS] for name in ROWS[0])
    assert read(read_table, ["text"]).columns == {"text": texts}
    assert read(read_seeds) == [hit.url for hit in read(read_hits, "rest")] == urls
    assert read(read_list, "statement", str) == statements
    rows = read(lambda path: list(read_rows(path, ["statement", "text"])))
    assert [(row.cells, row.text("statement")) for row in rows] == list(zip(ROWS, statements, strict=True))
    documents = read(lambda path: list(read_file(*list_files([path]))))
    assert [item.entry.document.body.decode() for item in documents] == texts


def test_cells_keep_their_types_and_no_column_is_lost():
    typed = [{"id": 7, "share": 0.5, "seen": date(2020, 1, 2), "kept": True, "note": None}]
    for suffix in ("xlsx", "parquet"):
        assert [repr(row.cells) for row in rows_in(saved(typed, suffix))] == [repr(typed[0])]
    (row,) = rows_in(r'{"id": 1180591620717411303425, "x": NaN, "cut": "\ud83d\ude00\ud83d \\ud83d"}')
    assert repr(row.cells) == repr({"id": 2**70 + 1, "x": float("nan"), "cut": "😀? \\ud83d"})
    assert rows_in(",id,x,x,\n0,007,a,b,\n")[0].cells == {"column_1": "0", "id": "007", "x": "a", "x_4": "b"}


def test_a_bad_row_fails_alone(monkeypatch):
    rows = rows_in('id,x\n1,"a\nb",c\n2\n3,d\n')
    assert [row[:3] for row in rows] == [
        (2, {}, "3 cells, but the header has 2"),
        (4, {"id": "2", "x": ""}, ""),
        (5, {"id": "3", "x": "d"}, ""),
    ]
    monkeypatch.setattr(formats, "LONGEST_ROW", 20)
    rows = rows_in(b'{broken\n{"id": "\xe9"}\n7\n{"id": "' + b"a" * 50 + b'"}\n{"id": 5}')
    causes = ["not valid JSON", "not UTF-8", "not a JSON object", "over the limit", ""]
    assert [row.problem[: len(cause) or None] for row, cause in zip(rows, causes, strict=True)] == causes
    assert rows[-1][:2] == (5, {"id": 5})


def test_a_stray_quotation_mark_swallows_no_rows():
    assert [row.cells["x"] for row in rows_in('id,x\n1,5" nail\n2,"Colds" again\n')] == ['5" nail', "Colds again"]
    with pytest.raises(VeracityError, match="line 3: a quotation mark"):
        rows_in('id,x\n0,z\n1,"a\n2,b\n3,"c"\n')


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(st.text('0 é,;"\t\n\r', max_size=5), min_size=1, max_size=3), max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(1, 30),
)
def test_rows_and_their_lines_do_not_depend_on_where_blocks_end(rows, separator, quoting, block):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("id", "x", "y"), *rows])
    expected, line = [], 2
    for cells in rows:
        if "".join(cells).strip():
            expected.append((line, [*cells, "", ""][:3]))
        line += len(("|".join(cells) + "|").splitlines())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK", block)
        patch.setattr(delimited, "_HEADER_WITHIN", 20)
        assert [(row.number, list(row.cells.values())) for row in rows_in(text.getvalue())] == expected


@pytest.mark.parametrize("suffix", ["csv", "jsonl.gz", "parquet"])
def test_rows_come_back_with_new_columns(tmp_path, suffix):
    source, out, added = tmp_path / "in.parquet", tmp_path / f"out.{suffix}", {"length": int}
    parquet.write_table(pa.table({"length": pa.array([7], pa.int16()), "text": ["abc"]}), source)
    rows = (own_columns(row.cells, added) | {"length": len(row.text("text"))} for row in read_rows(source, ["text"]))
    write_results(rows, added, [source], Destination.of(None, out))
    assert read_table(out, ["input_length", "length"]).columns == {"input_length": ["7"], "length": ["3"]}
    assert suffix != "parquet" or parquet.read_schema(out).field("input_length").type == pa.int16()


def test_a_broken_table_is_not_taken_for_a_list_of_lines(tmp_path):
    (tmp_path / "claims.json").write_text('// exported\n[{"statement": "Rest helps"}]')
    with pytest.raises(VeracityError, match="line 1: not valid JSON"):
        read_list(tmp_path / "claims.json", "statement", str)


@pytest.mark.parametrize("block", [1, 7, 1 << 20])
def test_a_byte_that_is_not_utf8_spoils_only_its_row(monkeypatch, block):
    monkeypatch.setattr(delimited, "_BLOCK", block)
    monkeypatch.setattr(delimited, "_HEADER_WITHIN", 6)
    rows = rows_in(b'id,x\n1,a\n2,"b\n\xe9\nc"\n\n3,\xe9\n4,d')
    assert [(row.number, row.cells.get("x") or row.problem[:9]) for row in rows] == [
        (2, "a"),
        (3, "not UTF-8"),
        (7, "not UTF-8"),
        (8, "d"),
    ]
    with pytest.raises(VeracityError, match="line 1: not UTF-8"):
        rows_in(b"ann\xe9e,id\n2020,1\n")


def test_a_header_may_be_wide_and_a_first_cell_long():
    names = [f"column{n:05}" for n in range(15_000)]
    assert rows_in(",".join([*names, "id"]) + "\n" + "," * len(names) + "7\n")[0].cells["id"] == "7"
    assert len(rows_in("id\n" + "a" * 300_000)[0].cells["id"]) == 300_000


def test_the_name_tells_a_first_line_that_is_cut_short_from_a_row_spread_over_lines(tmp_path):
    (lines := tmp_path / "rows.jsonl").write_text('{"text": "a",\n{"text": "b"}\n')
    assert [(row.cells, bool(row.problem)) for row in read_rows(lines, [])] == [({}, True), ({"text": "b"}, False)]
    assert [row.cells for row in rows_in('{"id": 1,\n "text": "a"}')] == [{"id": 1, "text": "a"}]


def test_only_a_list_of_documents_is_limited_in_length(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "LONGEST_ROW", 20)
    (path := tmp_path / "rows.json").write_text(json.dumps([{"id": n} for n in range(9)]))
    assert read_table(path, ["id"]).columns["id"] == list("012345678")
    with pytest.raises(VeracityError, match="over the limit"):
        list(read_rows(path, ["id"]))


def test_all_that_a_folder_passes_over_is_counted_and_named(tmp_path):
    for name in ("a.html", "b.csv", "c.json", "d.png", ".e.csv"):
        (tmp_path / name).touch()
    (tmp_path / "gone.html").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    for number in range(22):
        (tmp_path / f"x{number:02}.docx").touch()
    warnings = []
    assert list_files([tmp_path], warnings.append) == [tmp_path / "a.html"]
    tables, unknown, links = (warning.replace(f"{tmp_path}/", "") for warning in warnings)
    assert tables == "a table in a folder is read only if named; 2 passed over: b.csv, c.json"
    assert unknown.startswith("a file of unknown type is not read; 23 passed over: d.png, x00.docx, ")
    assert unknown.endswith("x18.docx and 3 more (3 .docx)")
    assert links.endswith("2 passed over: gone.html, loop")


@pytest.mark.parametrize("suffix", [".gz", ".zst", ".ZST"])
def test_a_compressed_output_is_compressed(tmp_path, suffix):
    path = tmp_path / f"out.jsonl{suffix}"
    write_results(iter(ROWS), {}, [], Destination.of(None, path))
    unpacked = pa.CompressedInputStream(pa.OSFile(str(path)), "gzip" if suffix == ".gz" else "zstd").read()
    assert list(map(json.loads, unpacked.splitlines())) == ROWS


@pytest.mark.parametrize("name", ["out.jsonl.xz", "out.jsonl.bz2", "out.zip", "out.parquet.zst"])
def test_a_compression_that_cannot_be_written_is_refused(name):
    with pytest.raises(VeracityError, match=name):
        Destination.of("parquet" if "parquet" in name else "jsonl", Path(name))


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize("packed", [".gz", ".zst"])
def test_the_rows_before_the_end_of_a_cut_file_are_read_and_none_in_part(tmp_path, suffix, packed):
    texts = [f"{number} " + "rest " * 20 for number in range(3000)]
    path = tmp_path / f"rows.{suffix}{packed}"
    path.write_bytes(CODECS[packed].compress(saved([{"text": text} for text in texts], suffix))[:-20])
    *whole, last = (item.entry for item in read_file(path))
    assert len(whole) > 2000
    assert [entry.document.body.decode() for entry in whole] == texts[: len(whole)]
    assert "cut short" in last.detail


def test_times_finer_or_later_than_pythons_are_read_and_written_back(tmp_path):
    fine = 1_700_000_000_123_456_789
    moments = pa.array([fine, fine - 789, None], pa.timestamp("ns", "Europe/Oslo"))
    columns = {"id": [1, 2, 3], "at": moments, "plain": moments.cast(pa.timestamp("ns"))}
    columns |= {"took": pa.array([1001] * 3, pa.duration("ns")), "clock": pa.array([1001] * 3, pa.time64("ns"))}
    columns["inner"] = pa.array([{"at": [fine]}] * 3, pa.struct({"at": pa.list_(pa.timestamp("ns"))}))
    parquet.write_table(pa.table(columns), path := tmp_path / "in.parquet")
    rows = [row.cells for row in read_rows(path, ["id"])]
    assert [rows[0]["at"], rows[1]["at"].microsecond, rows[2]["at"]] == ["2023-11-14T22:13:20.123456789Z", 123456, None]
    assert read_table(path, ["plain"]).columns["plain"][0] == "2023-11-14T22:13:20.123456789"
    for suffix in ("jsonl", "csv", "txt", "parquet"):
        write_results(iter(rows), {}, [path], Destination.of(None, out := tmp_path / f"out.{suffix}"))
    assert parquet.read_table(out).select(["at", "plain"]) == pa.table(columns).select(["at", "plain"])

    far = {"id": [1], "at": pa.array([2**48], pa.timestamp("ms")), "day": pa.array([3_000_000], pa.date32())}
    parquet.write_table(pa.table(far), path)
    assert [row.cells for row in read_rows(path, ["id"])] == [
        {"id": 1, "at": "10889-08-02T05:31:50.656", "day": "10183-09-21"}
    ]


@pytest.mark.parametrize("whole_rows", [False, True])
@pytest.mark.parametrize("kind", ["far cell", "repeated cell", "repeated in a list"])
def test_a_small_file_that_asks_for_gigabytes_is_refused(tmp_path, kind, whole_rows):
    path = tmp_path / "small"
    if kind == "far cell":
        book = openpyxl.Workbook()
        book.active["A1"], book.active["Z1048576"] = "id", " "
        book.save(path)
    else:
        cells = pa.DictionaryArray.from_arrays(pa.array([0] * 4000, pa.int32()), pa.array(["a" * 40_000_000]))
        cells = pa.ListArray.from_arrays([0, 4000], cells) if "list" in kind else cells
        options = {"dictionary_pagesize_limit": 1 << 30, "write_statistics": False, "store_schema": False}
        parquet.write_table(pa.table({"id": cells}), path, compression="zstd", **options)
    with pytest.raises(VeracityError, match="takes too much memory"):
        list(read_rows(path, ["id"])) if whole_rows else read_table(path, ["id"])


def test_a_line_past_the_limit_is_not_cut_into_rows(monkeypatch):
    monkeypatch.setattr(delimited, "LONGEST_ROW", 300_000)
    rows = rows_of(io.BufferedReader(io.BytesIO(b"id,text\n1,fine\n2," + b"a" * 2_000_000)), "file", ["id"])
    assert next(rows).cells == {"id": "1", "text": "fine"}
    with pytest.raises(VeracityError, match="line 3: the row is over the limit"):
        next(rows)


@pytest.mark.parametrize("table", ["url,text\nhttp://a.example/,Rest", "text\nRest"])
def test_a_markdown_fence_is_no_document(tmp_path, table):
    (file := tmp_path / "rows.csv").write_text(f"```csv\n{table}\n```\n")
    assert [item.entry.document.body for item in read_file(file)] == [b"Rest"]


def test_a_row_that_ends_before_its_text_is_a_bad_row_and_no_empty_document(tmp_path):
    (file := tmp_path / "rows.csv").write_text("url,text,note\nhttp://a.example/1,Rest\nhttp://a.example/2\n")
    whole, short = (item.entry for item in read_file(file))
    assert whole.document.body == b"Rest"
    assert short.detail.endswith("line 3: 1 cells, but the header has 3")
