import gzip
import time
from contextlib import suppress
from email.utils import formatdate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.standins import HANG, Reply, StandIn, unreachable, with_session
from veracity.crawler import provider_client
from veracity.crawler.pacing import Pace
from veracity.crawler.provider_client import Service, ServiceError, Unavailable, parse_xml

KEY = "s3cret-key"


@pytest.fixture(autouse=True)
def short_back_off(monkeypatch):
    monkeypatch.setattr(provider_client, "FIRST_BACK_OFF", 0.01)


def ask(url, timeout=10, interval=0.0, **session_options):
    async def run(session):
        return await Service(session, url, timeout, Pace(interval), headers={"API-Key": KEY}, secrets=(KEY,)).ask(bytes)

    return with_session(run, **session_options)


def fine(request):
    return Reply("fine")


@pytest.mark.parametrize("status", [429, 502, 503, 504])
def test_a_busy_service_is_asked_again(status):
    with StandIn(fine, first=[Reply(status=status)] * 2) as server:
        assert ask(server.url) == b"fine"


@pytest.mark.parametrize(("status", "requests"), [(503, 3), (500, 1), (401, 1), (400, 1)])
def test_retries_are_few_and_only_where_they_can_help(status, requests):
    with StandIn(lambda _: Reply("no", status)) as server, pytest.raises(ServiceError, match=f"HTTP {status}: no"):
        ask(server.url)
    assert len(server.requests) == requests


def test_retry_after_is_waited_for():
    with StandIn(fine, first=[Reply(status=429, headers={"Retry-After": "1"})]) as server:
        assert ask(server.url) == b"fine"
    assert server.requests[1].time - server.requests[0].time >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_fails_at_once_and_binds_later_calls(as_date):
    wait = formatdate(time.time() + 600, usegmt=True) if as_date else "600"
    with StandIn(fine, first=[Reply(status=429, headers={"Retry-After": wait})]) as server:
        for _ in range(2):
            with pytest.raises(Unavailable, match=r"allowed in \d{3} s"):
                ask(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize("value", ["soon", "-5", "nan", "Mon, 01 Jan 99999999999 00:00:00 GMT"])
def test_a_senseless_retry_after_is_ignored(value):
    with StandIn(fine, first=[Reply(status=429, headers={"Retry-After": value})]) as server:
        assert ask(server.url) == b"fine"


def test_pacing_holds_across_calls():
    start = time.monotonic()
    with StandIn(fine) as server:
        for _ in range(3):
            ask(server.url, interval=0.1)
    assert server.requests[-1].time - start >= 0.2


def test_a_key_is_not_sent_across_a_redirect():
    with (
        StandIn(fine) as elsewhere,
        StandIn(lambda _: Reply(status=307, headers={"Location": f"{elsewhere.url}?key={KEY}"})) as server,
        pytest.raises(ServiceError, match="not followed") as error,
    ):
        ask(server.url)
    assert elsewhere.requests == []
    assert elsewhere.url in str(error.value) and KEY not in str(error.value)


@pytest.mark.parametrize("padding", [0, 185])
def test_an_error_reply_is_quoted_without_keys_or_control_characters(padding):
    with StandIn(lambda _: Reply(f"{'x' * padding}\x1b[2J\nbad {KEY}", 400)) as server:
        with pytest.raises(ServiceError) as error:
            ask(server.url)
        assert str(error.value).endswith("bad ***") and str(error.value).isprintable()


def test_a_reply_is_decoded_even_if_the_session_keeps_bodies_compressed():
    with StandIn(lambda _: Reply(gzip.compress(b"fine"), headers={"Content-Encoding": "gzip"})) as server:
        assert ask(server.url, auto_decompress=False) == b"fine"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(bytes(9 << 20)), "larger than 8 MiB"),
        (Reply(gzip.compress(bytes(20 << 20), 1), headers={"Content-Encoding": "gzip"}), "larger than 8 MiB"),
        (Reply("not gzip", headers={"Content-Encoding": "gzip"}), "cut short or is not valid"),
        (Reply("half", headers={"Content-Length": 100}), "cut short"),
    ],
)
def test_a_bad_body_is_refused(reply, message):
    with StandIn(lambda _: reply) as server, pytest.raises(ServiceError, match=message):
        ask(server.url)


def test_a_silent_service_times_out():
    with StandIn(lambda _: HANG) as server, pytest.raises(Unavailable, match="did not answer in time"):
        ask(server.url, timeout=0.1)


def test_a_request_that_the_client_refuses_to_build_fails_plainly():
    async def run(url, session):
        await Service(session, url.replace("//", "//me:pw@"), 10, headers={"Authorization": "Basic x"}).ask(bytes)

    with StandIn(fine) as server, pytest.raises(Unavailable, match="cannot send"):
        with_session(run, server.url)


def test_a_dead_proxy_is_reported_without_its_password():
    with StandIn(fine) as server, unreachable() as proxy, pytest.raises(Unavailable, match="cannot reach") as error:
        ask(server.url, proxy=proxy.replace("//", "//me:hunter2@"))
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b'<!DOCTYPE r [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><r>&b;</r>', "entities"),
        ('<!DOCTYPE r [<!ENTITY a "aaaa">]><r>&a;</r>'.encode("utf-16"), "entities"),
        (b'<?xml version="1.0" encoding="nonsense"?><r/>', "not valid XML"),
        (b"<r><open></r>", "not valid XML"),
        (b"", "not valid XML"),
        (b"<!DOCTYPE html><html/>", "not the XML"),
    ],
)
def test_bad_xml_is_refused(body, message):
    with pytest.raises(ServiceError, match=message):
        parse_xml("r", body)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([b"<r>", b"</r>", b"<a b='", b"'/>", b"&amp;", b"&x;", b"\xff", b"<!--", b"-->"])))
def test_any_xml_is_read_or_refused_plainly(parts):
    with suppress(ServiceError):
        assert parse_xml("r", b"<r>" + b"".join(parts) + b"</r>").tag == "r"
