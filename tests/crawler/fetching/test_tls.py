"""Real TLS on loopback, under an authority that is made here."""

import ssl
from datetime import UTC, datetime, timedelta

import pytest
import trustme

from tests.crawler.fetching.test_fetcher import fetch
from tests.crawler.test_provider_client import ask
from tests.web import Reply, Web, page, redirect
from veracity.corpus.archive.entries import Captured, Drop
from veracity.crawler.provider_client import Unavailable

AUTHORITY = trustme.CA()
HOST = "127.0.0.1"
NOW, DAY = datetime.now(UTC), timedelta(days=1)


@pytest.fixture(autouse=True)
def trusted(monkeypatch):
    """aiohttp reads SSL_CERT_FILE once, as it is imported."""
    context = ssl.create_default_context()
    AUTHORITY.configure_trust(context)
    monkeypatch.setattr("aiohttp.connector._SSL_CONTEXT_VERIFIED", context)


@pytest.fixture
def secure():
    with Web(AUTHORITY.issue_cert(HOST)) as serving:
        yield serving


def test_a_page_is_fetched_under_the_rules_of_its_own_scheme(web, secure):
    web.pages[f"{web.address}/"] = redirect(f"{secure.address}/")
    secure.pages |= {
        f"{secure.address}/": page(),
        f"{secure.address}/robots.txt": Reply("User-agent: *\nDisallow: /private"),
    }
    assert fetch(web, f"{web.address}/").visit.url == f"{secure.address}/"
    assert fetch(secure, f"{secure.address}/private").reason is Drop.ROBOTS


@pytest.mark.parametrize(
    ("certificate", "fault"),
    [
        (AUTHORITY.issue_cert(HOST, not_before=NOW - 2 * DAY, not_after=NOW - DAY), "has expired"),
        (AUTHORITY.issue_cert(HOST, not_before=NOW + DAY), "is not valid yet"),
        (AUTHORITY.issue_cert("other.example"), "is for another host"),
        (trustme.CA().issue_cert(HOST), "is not signed by a trusted authority; SSL_CERT_FILE can name your own"),
    ],
)
def test_a_bad_certificate_is_named_and_nothing_is_sent(certificate, fault):
    with Web(certificate) as server:
        dropped = fetch(server, f"{server.address}/")
        with pytest.raises(Unavailable) as refused:
            ask(server.address)
    assert (dropped.reason, server.requests) == (Drop.BAD_CERTIFICATE, [])
    assert dropped.detail == str(refused.value) == f"the certificate of {HOST} {fault}"


def test_a_server_that_speaks_no_tls_is_named(web):
    web.address = web.address.replace("http:", "https:")
    dropped = fetch(web, f"{web.address}/")
    assert (dropped.reason, "does not speak a TLS" in dropped.detail) == (Drop.CONNECTION_FAILED, True)


def test_a_secure_cookie_is_not_sent_on_to_plain_http(web, secure):
    secure.pages |= {
        f"{secure.address}/": redirect("/next", **{"Set-Cookie": ["secret=1; Secure", "open=2"]}),
        f"{secure.address}/next": redirect(f"{web.address}/"),
    }
    web.pages[f"{web.address}/"] = page()
    assert isinstance(fetch(secure, f"{secure.address}/"), Captured)
    assert sorted(secure.requests[-1].headers["Cookie"].split("; ")) == ["open=2", "secret=1"]
    assert web.requests[-1].headers["Cookie"] == "open=2"


def test_a_crawl_reports_an_unknown_authority_and_retry_succeeds_once_it_is_named(command, secure, tmp_path):
    del command.env["VERACITY_FETCH_PROXY"]
    secure.pages |= {f"{secure.address}/": page("/next"), f"{secure.address}/next": page(title="Next")}
    assert "not signed by a trusted authority" in command.error("crawl", secure.address)
    assert [row["reason"] for row in command.rows("failed")] == ["bad_certificate"]
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    command.env["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    command("retry")
    assert len(command.rows("export", "pages")) == 2
