import gzip

import pytest

from veracity.corpus.errors import VeracityError
from veracity.io.rows.domain_ranks import read_domain_ranks

HEADER = b"#harmonicc_pos\t#harmonicc_val\t#pr_pos\t#pr_val\t#host_rev\t#n_hosts\n"
RANKS = HEADER + b"1\t3.2E7\t2\t0.015\texample.first\t900\n2\t3.1E7\t1\t1.7E-2\texample.co.xn--bcher-kva\t4\n"


def read(tmp_path, content, limit=None):
    path = tmp_path / "ranks"
    path.write_bytes(content)
    return list(read_domain_ranks(path, limit))


@pytest.mark.parametrize(
    "content", [RANKS, gzip.compress(RANKS), b"\xef\xbb\xbf" + RANKS.replace(b"\n", b"\r\n\r\n").upper(), RANKS.strip()]
)
def test_ranks_are_read_with_names_the_right_way_round(tmp_path, content):
    assert read(tmp_path, content) == [
        ("first.example", 1, 2),
        ("xn--bcher-kva.co.example", 2, 1),
    ]


def test_the_head_of_a_download_is_enough(tmp_path):
    whole = gzip.compress(HEADER + b"".join(b"%d\t1\t1\t0.1\texample.d%d\t1\n" % (n, n) for n in range(20_000)))
    head = whole[: len(whole) // 2]
    assert len(read(tmp_path, head, limit=1000)) == 1000
    with pytest.raises(VeracityError, match=r"cut short after [\d,]+ domains"):
        read(tmp_path, head)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a Common Crawl domain-ranks file"),
        (b"0\texample.first\t3\n", "not a Common Crawl domain-ranks file"),
        (RANKS + b"3\tmany\t3\t0.1\texample.c\t1\n", "line 4"),
        (RANKS + b"3\tnan\t3\t0.1\texample.c\t1\n", "line 4"),
        (RANKS + b"3" * 100_000, "line 4"),
        (b"\x1f\x8b" + bytes(20), "damaged"),
        (RANKS + b"3\t1\t3\t0.1\texample.\xe9\t1\n", "line 4"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(VeracityError, match=message):
        read(tmp_path, content)
