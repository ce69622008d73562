"""A home that the release of commit 9df7a72 wrote must open whole. `make.py` tells how it was made."""

import json
import lzma
import tarfile
from pathlib import Path
from statistics import mean

import pytest
from warcio import ArchiveIterator

from tests.command import Command
from tests.web import LEAFLET

HERE = Path(__file__).parent
PRINTED = json.loads(lzma.decompress((HERE / "printed.json.xz").read_bytes()))
(ACTIVE,) = (model["id"] for model in PRINTED["models list"] if model["state"] == "active")
PAGE = ("id", "url", "title", "text", "content_hash", "fetched_at")
FACT = ("identifier", "attribute", "value")


@pytest.fixture
def old(tmp_path):
    with tarfile.open(HERE / "home.tar.xz") as packed:
        packed.extractall(tmp_path / "home", filter="data")
    return Command(tmp_path / "home")


def picked(rows, names):
    return sorted(([row[name] for name in names] for row in rows), key=repr)


@pytest.mark.parametrize(
    ("listing", "names"),
    [
        ("export pages", (*PAGE, "reliability", "verdict", "type", "reasons", "model")),
        ("export claims --kind book", ("url", "object", *FACT, "evidence", "status")),
        ("export facts --kind book", ("object", *FACT, "confidence", "sources")),
        ("export urls", None),
        ("label --list", None),
        ("watch list", None),
        ("block list", None),
    ],
)
def test_it_lists_what_the_release_listed(old, listing, names):
    names = names or list(PRINTED[listing][0])
    assert picked(old.rows(*listing.split()), names) == picked(PRINTED[listing], names)


def test_its_archive_is_whole(old, tmp_path):
    old("check")
    old("export", "pages", "--include-opted-out", "--output", tmp_path / "pages.warc")
    with (tmp_path / "pages.warc").open("rb") as file:
        urls = [each.rec_headers["WARC-Target-URI"] for each in ArchiveIterator(file) if each.rec_type == "response"]
    assert sorted(urls) == sorted(page["url"] for page in PRINTED["export pages"])


@pytest.mark.parametrize("model", PRINTED["scores"])
def test_its_trained_models_score_as_they_did(old, model):
    """Not to the digit, since the text may be split into sentences a little differently."""
    before = [page for page in PRINTED["scores"][model] if page["text"]]  # an opted-out page has none
    if model != ACTIVE:
        old("models", "pin", model)
    rows = "\n".join(json.dumps({name: page[name] for name in ("url", "title", "text")}) for page in before)
    pairs = list(zip(before, old.rows("score", "-", stdin=rows), strict=True))
    assert {now["model"] for _, now in pairs} == {model}
    assert mean(abs((then["reliability"] or 0) - (now["reliability"] or 0)) for then, now in pairs) < 0.02
    for name in ("verdict", "type"):
        assert mean(then[name] == now[name] for then, now in pairs) >= 0.9


def test_it_is_rescored_and_takes_new_pages(old):
    old("rescore")
    assert picked(old.rows("export", "pages"), PAGE[:2]) == picked(PRINTED["export pages"], PAGE[:2])
    old("ingest", "-", stdin=json.dumps({"url": "http://new.example/", "text": LEAFLET}))
    pages = old.rows("export", "pages")
    assert (len(pages), {page["model"] for page in pages}) == (len(PRINTED["export pages"]) + 1, {ACTIVE})
    assert picked(old.rows("export", "facts", "--kind", "book"), FACT) == picked(
        PRINTED["export facts --kind book"], FACT
    )
    old("check")


def test_its_treatments_are_no_answers_until_they_are_read_anew(old):
    assert old.rows("export", "facts", "--kind", "treatment") == []
    assert "rescore --outdated" in old("status").stderr
    old("rescore", "--outdated")
    assert "rescore" not in old("status").stderr
    facts = old.rows("export", "facts", "--kind", "treatment")
    assert ("antibiotics", "no") in {(fact["object"].lower(), fact["value"]) for fact in facts}


def test_its_verdicts_name_no_findings_until_they_are_rescored(old):
    assert {page["findings"] for page in old.rows("export", "pages")} == {None}
    old("rescore", "--outdated")
    assert {page["findings"] for page in old.rows("export", "pages")} == {old.rows("status")[0]["findings"]}
