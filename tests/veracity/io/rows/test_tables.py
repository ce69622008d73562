import csv
import gzip
import io
import sys

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from veracity.corpus.errors import VeracityError
from veracity.io.rows import tables
from veracity.io.rows.tables import read_table, table_from

COLUMNS = {"id": ["007", "008"], "name": ["Bond, James", "Zoë"]}
CLEAN = 'id,name\n007,"Bond, James"\n008,Zoë\n'


def read(tmp_path, content, required=("id", "name"), **options):
    path = tmp_path / "table"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, required, **options)


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (CLEAN, [2, 3]),
        (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), [2, 3]),
        (CLEAN.replace("\n", "\r"), [2, 3]),
        (CLEAN.encode("utf-16"), [2, 3]),
        (gzip.compress(CLEAN.encode()), [2, 3]),
        ("Agents, 1962\n\nID;Name\n007;Bond, James\n;\n\n008;Zoë", [4, 7]),
        ("name\tid\tnote\nBond, James\t007\t\nZoë\t008\n", [2, 3]),
        ('id, name\n007, "Bond, James"\n008, Zoë,\n', [2, 3]),
        ('id,name\n007,"Bond, James"\nid,name\n008,Zoë\n', [2, 4]),
        ('id,name,note\n007,"Bond, James","two\nlines"\n008,Zoë,\n', [2, 4]),
        ('{"id": "007", "name": "Bond, James"}\n\n{"Name": "Zoë", "id": "008"}\n', [1, 3]),
        ('[{"id": "007", "name": "Bond, James"},\n{"name": "Zoë", "id": "008"}]', [1, 2]),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, lines):
    table = read(tmp_path, content, optional=["age"])
    assert (table.columns, table.lines) == (COLUMNS, lines)


def test_parquet_and_data_frames(tmp_path):
    parquet.write_table(pa.table({**COLUMNS, "age": [37.0, None]}), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet", ["id", "name"], ["age"]).columns == {**COLUMNS, "age": ["37", ""]}
    frame = pd.DataFrame({**COLUMNS, "age": [37, "old"]})
    assert table_from(frame, ["id", "name"], ["age"]).columns == {**COLUMNS, "age": ["37", "old"]}
    assert table_from([("007", "Bond, James"), ("008", "Zoë")], ["id", "name"]).columns == COLUMNS


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Agents"], [], ["ID", "Name", "Age"], ["007", "Bond, James", 37], ["008", "Zoë", 1.5]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ["id", "name"], ["age"])
    assert (table.columns, table.lines) == ({**COLUMNS, "age": ["37", "1.5"]}, [4, 5])


def test_standard_input_and_named_columns(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read_table("-", ["agent"], names={"agent": "NAME"}).columns == {"agent": COLUMNS["name"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id;title\n1;a\n", "no column 'name'; its columns are: id, title"),
        ("id,name,Name\n1,a,b\n", "two columns named"),
        ("id,name\n1,a\n\n2,b,c\n", "line 4: 3 cells"),
        ("id,name\n1,a\n2\n", "line 3: 1 cells"),
        ('id,name\n1,"a\n2,b\n', "line 2: a quotation mark"),
        ('id,name\n1,a\n2,"b\n', "line 3: a quotation mark"),
        (b"id,name\n1,a\n2,\xe9\n", "line 3: not UTF-8"),
        ('{"id": 1, "name": "a"}\n{"id": \n', "line 2: not valid JSON"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip data is cut short"),
        (b"PAR1 and no more", "Parquet"),
        (b"PK\x03\x04 and no more", "workbook"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(tmp_path, content, message):
    with pytest.raises(VeracityError, match=message):
        read(tmp_path, content)


def test_a_gzip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 1000)
    with pytest.raises(VeracityError, match="unpacks to more than"):
        read(tmp_path, gzip.compress(b"0" * 5000))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(*[st.text('0a é,;"\t\n', max_size=5)] * 2), max_size=6), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "name"), *rows])
    table = read(tmp_path_factory.mktemp("table"), text.getvalue())
    expected = [(a.strip(), b.strip()) for a, b in rows if (a + b).strip()]
    assert list(zip(*table.columns.values(), strict=True)) == expected
