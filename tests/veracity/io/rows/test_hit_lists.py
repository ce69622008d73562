import pytest

from veracity.corpus.errors import VeracityError
from veracity.corpus.records import SearchHit
from veracity.io.rows.hit_lists import read_hits

A, B = "https://a.example/", "https://b.example/x"


def read(tmp_path, text, default_query=None):
    path = tmp_path / "hits"
    path.write_text(text, encoding="utf-8")
    return read_hits(path, default_query)


@pytest.mark.parametrize(
    "text",
    [
        f"query,rank,url\ncold,1,{A}\ncold,2,{B}\n",
        f"My study\n\nSearch_Term;Position;Link;Notes\ncold;2.0;{B}#top;good\n;;;\ncold;#1;a.example;\n",
        f"Keyword\tURL\ncold\t{A}\ncold\t{B}\n",
        f"query,rank,url\ncold,0,{A}\ncold,1,{B}\n",
        f"query,rank,url,website\ncold,1st,{A},c.example\ncold,2nd,{B},c.example\ncold,3rd,{A},c.example\n",
        f'{{"q": "cold", "rank": 1, "link": "{A}"}}\n{{"q": "cold", "rank": 2, "link": "{B}"}}\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [SearchHit("cold", "file", 1, A), SearchHit("cold", "file", 2, B)]


def test_engines_and_queries_keep_their_own_ranks(tmp_path):
    text = f"query,url,search engine,title\ncold,{A},one,First\n,{A},one,\ncold,{B},one,\ncold,{B},two,\n"
    assert read(tmp_path, text, default_query="flu") == [
        SearchHit("cold", "one", 1, A, "First"),
        SearchHit("cold", "two", 1, B),
        SearchHit("cold", "one", 2, B),
        SearchHit("flu", "one", 1, A),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"rank,url\n1,{A}\n", "line 2: no query"),
        (f"query,rank,url\ncold,1,{A}\ncold,1.5,{B}\n", "line 3: the rank must be a whole number, not '1.5'"),
        (f"query,rank,url\ncold,1.000,{A}\n", "line 2: the rank"),
        (f"query,rank,url\ncold,,{A}\n", "line 2: the rank"),
        ("query,rank,url\ncold,1,ftp://a.example/\n", "line 2: .* is not an http or https address"),
        ("query,rank\ncold,1\n", "no column 'url'"),
        ("one,two\n1,2\n", "no column 'url' or .*; its columns are: one, two"),
        ("query,rank,url\n", "lists no results"),
    ],
)
def test_a_bad_list_names_the_cause(tmp_path, text, message):
    with pytest.raises(VeracityError, match=message):
        read(tmp_path, text)
