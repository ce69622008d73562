import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.corpus.errors import VeracityError
from veracity.corpus.urls import host_of, normalise, origin_of, site_of, typed_url


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("../b c#part", "http://a.example/b%20c"),
        ("HTTPS://Bücher.Example:443", "https://xn--bcher-kva.example/"),
        ("//me:secret@b.example/x@y", "http://b.example/x@y"),
        ("http://[IP", None),
        ("javascript:go()", None),
        ("mailto:a@b.example", None),
    ],
)
def test_normalise(reference, url):
    assert normalise(reference, "http://a.example/folder/page") == url


@given(st.text(st.sampled_from("ab/:.@#?%[] \t\né\\"), max_size=20))
def test_a_normalised_address_is_stable_and_safe_in_a_line(tail):
    if url := normalise("http://" + tail):
        assert normalise(url) == url
        assert url.isascii()
        assert url.split() == [url]
        assert host_of(url) in origin_of(url)


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("http://www.nhs.co.uk/", "nhs.co.uk"),
        ("http://a.blogspot.com/", "a.blogspot.com"),
        ("http://www.clinic.example:8080/", "clinic.example"),
        ("http://intranet/", "intranet"),
        ("http://127.0.0.2:80/", "127.0.0.2"),
        ("http://[::1]:80/", "::1"),
        ("file:///notes.html", "file:///notes.html"),
    ],
)
def test_site(url, site):
    assert site_of(url) == site


def test_a_typed_address_may_lack_its_scheme():
    assert typed_url(" clinic.example/a ") == "https://clinic.example/a"


@pytest.mark.parametrize("text", ["", "words here", "ftp://a.example/", "me@a.example", "http://.example.com", "./x"])
def test_what_is_no_address(text):
    with pytest.raises(VeracityError):
        typed_url(text)
