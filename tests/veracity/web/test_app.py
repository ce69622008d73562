"""The web application alone, with no services behind it."""

import asyncio
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from tests.command import eventually
from tests.veracity.corpus.pages.test_storing import scored, store, visit
from tests.web import LEAFLET, page
from veracity.corpus.archive.entries import Drop, Dropped
from veracity.corpus.database import add_rows
from veracity.corpus.errors import VeracityError
from veracity.corpus.ledgers import crawls
from veracity.corpus.schema.pages import blocks
from veracity.corpus.submitted import items, submissions, webhooks
from veracity.corpus.submitted.webhooks import Webhook
from veracity.corpus.upkeep.deleting import remove_pages
from veracity.corpus.urls import url_id
from veracity.crawler.fetching.client import Client
from veracity.operations.gathering.items import Item, submit_items
from veracity.settings import load_settings
from veracity.web.app import create_app
from veracity.workers.schedule import conclusion
from veracity.workers.schedule.webhooks import claim_due, deliver

TOKEN = "a token of good length"
ITEM = {"id": "a", "text": LEAFLET}


@contextmanager
def serving(home, **sections):
    app = create_app(load_settings(home, **sections))
    with TestClient(app, base_url="http://127.0.0.1:8000") as client:
        client.runtime = app.state.runtime
        yield client


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("home"), web={"max_body_bytes": 50_000, "allowed_hosts": ["Proxy.example"]}
    ) as c:
        yield c


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "proxy.example"}, 200),
        ({"Host": "other.example:8000"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "other.example@127.0.0.1"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Origin": "http://127.0.0.1:8000"}, 200),
        ({"Origin": "http://127.0.0.1:8001"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Sec-Fetch-Site": "none"}, 200),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_foreign_hosts_and_other_sites_are_refused(client, headers, status):
    for reply in (client.get("/api/pages", headers=headers), client.post("/api/score", json=ITEM, headers=headers)):
        assert reply.status_code == status
        assert "script-src 'self';" in reply.headers["Content-Security-Policy"]
        assert reply.json().get("code") == (None if status == 200 else "forbidden")


def test_beyond_loopback_a_token_is_needed(tmp_path):
    with pytest.raises(VeracityError, match="needs a token"):
        create_app(load_settings(tmp_path, web={"host": "0.0.0.0"}))
    with pytest.raises(VeracityError, match="at least 16"):
        load_settings(tmp_path, web={"token": "short"})

    with serving(tmp_path, web={"host": "0.0.0.0", "token": TOKEN}) as client:
        for path in ("/", "/api/pages", "/metrics", "/openapi.json", "/api/health/../pages"):
            assert client.get(path).status_code == 401
        for wrong in ("Bearer", "Bearer wrong", f"Bearer {TOKEN}x", "Basic !", b"Bearer \xe9", TOKEN):
            assert client.get("/api/pages", headers={"Authorization": wrong}).status_code == 401
        bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "scoring.example"}
        assert client.get("/api/pages", headers=bearer).status_code == 200
        assert client.get("/api/pages", auth=("anyone", TOKEN)).status_code == 200
        assert client.get("/api/pages", headers=bearer | {"Origin": "http://other.example"}).status_code == 403
        assert client.get("/api/health").status_code == 200
        assert client.get("/api/ready").json() == {"error": "Redis does not answer", "code": "unavailable"}
        assert client.get("/openapi.json", headers=bearer).json()["security"] == [{"token": []}]


def test_a_large_body_is_refused_with_or_without_its_length(client):
    body = b'{"text": "%s"}' % (b"a" * 50_000)
    for content in (body, iter([body[:100], body[100:]])):
        reply = client.post("/api/score", content=content, headers={"Content-Type": "application/json"})
        assert (reply.status_code, reply.json()["error"]) == (413, "the body is over the limit of 50,000 bytes")


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("score", "{", 422, "not valid JSON"),
        ("score", "[" * 40_000, 400, "parsing the body"),
        ("score", "{}", 422, "give `html`, `text` or `url`"),
        ("score", '{"html": 3}', 422, "html: Input should be a valid string"),
        ("score", '{"url": "ftp://a.example/"}', 422, "not an http or https address"),
        ("score", '{"url": "a.example", "allow_private": true}', 422, "allow_private: there is no such field"),
        ("crawls", '{"urls": ["a.example"], "allow_private": true}', 422, "allow_private: there is no such field"),
        ("crawls", '{"urls": ["a.example"], "delay": 0}', 422, "delay: there is no such field"),
        ("items", '{"items": [{"text": "a"}]}', 422, "items.0.id: Field required"),
        (
            "items",
            '{"items": [{"id": 1, "text": "a"}, {"id": 1, "text": "b"}]}',
            422,
            "two different items have the id 1",
        ),
        ("items", '{"items": [{"id": "\\ud800", "text": "a"}]}', 422, "items.0.id"),
        ("crawls", '{"urls": ["a.example"], "depth": true}', 422, "depth: Input should be a valid integer"),
        ("searches", '{"query": " "}', 422, "the query is empty"),
        ("verify", '{"statement": " "}', 422, "empty"),
        ("jobs/absent/cancel", "", 404, "there is no job 'absent'"),
        ("pages", "", 405, "Method Not Allowed"),
        ("pages?after=x", None, 422, "not a cursor"),
        ("pages?min_reliabilty=0.5", None, 422, "min_reliabilty: there is no such field"),
        ("pages?since=3/4/2026", None, 422, "could be"),
        ("pages/99999999999999999999", None, 404, "there is no page"),
        ("facts/x", None, 404, "there is no fact"),
        ("sites/absent.example", None, 404, "there is no site"),
        ("jobs/%00/results", None, 404, "there is no job"),
    ],
)
def test_an_error_is_json_that_names_the_cause(client, path, body, status, cause):
    method = "GET" if body is None else "POST"
    reply = client.request(method, f"/api/{path}", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_half_a_surrogate_in_the_content_is_scored(client):
    body = '{"html": "<title>A \\ud83d</title>"}'
    assert (
        client.post("/api/score", content=body, headers={"Content-Type": "application/json"}).json()["title"] == "A ?"
    )


def test_the_address_rules_cover_urls_and_webhooks(client, web):
    web.pages[f"{web.address}/"] = page()
    assert client.post("/api/score", json={"url": web.address}).json()["code"] == "private_address"
    hooked = client.post("/api/items", json={"items": [ITEM], "webhook": {"url": web.address, "secret": TOKEN}})
    assert (hooked.status_code, "loopback" in hooked.json()["error"]) == (422, True)

    # A name can turn private after it was accepted, so the rules are applied as it is sent too.
    runtime = client.runtime
    job_id = submit_items(runtime, [Item("b", text=LEAFLET)], Webhook(f"{web.address}/", b"key"))
    assert claim_due(runtime, 10) == []
    client.post(f"/api/jobs/{job_id}/cancel")
    conclusion.conclude_ended(runtime)
    (delivery,) = claim_due(runtime, 10)
    with runtime.corpus.database.write() as connection:
        assert not webhooks.claim(connection, delivery, 1)

    async def send():
        async with Client(runtime.settings.fetch) as sender:
            await deliver(runtime, sender, delivery)

    asyncio.run(send())
    assert client.get(f"/api/jobs/{job_id}").json()["webhooks"][0]["state"] == "failed"
    assert web.requests == []


def test_the_counter_of_urls_never_falls(client):
    def counted():
        return dict(re.findall(r'veracity_urls_total{outcome="(\w+)"} (\d+)', client.get("/metrics").text))

    corpus, url = client.runtime.corpus, "http://a.example/"
    store(corpus, Dropped(visit(url, 0.0), Drop.TIMEOUT, ""))
    assert counted() == {"timeout": "1"}
    store(corpus, scored(url))
    assert counted() == {"timeout": "1", "stored": "1"}
    corpus.database.apply(remove_pages, [url_id(url)], "it expired")
    assert counted() == {"timeout": "1", "stored": "1", "deleted": "1"}
    assert client.get("/api/status").json()["urls"] == {"deleted": 1}


def test_a_blocked_site_is_not_fetched(tmp_path, web):
    web.pages["http://a.example/"] = page()
    with serving(tmp_path, fetch={"proxy": web.address}, crawl={"allow_private": True, "delay": 0}) as client:
        assert client.post("/api/score", json={"url": "http://a.example/"}).status_code == 200
        with client.runtime.corpus.database.write() as connection:
            add_rows(connection, blocks, [{"target": "a.example", "created_at": 0}])
        assert client.post("/api/score", json={"url": "http://a.example/"}).json()["code"] == "blocked"
    assert web.fetched() == ["http://a.example/"]


def test_slow_fetches_fill_their_own_line_only(tmp_path, web, monkeypatch):
    monkeypatch.setattr("veracity.operations.scorer.MAX_WAITING", 1)
    released = threading.Event()
    web.pages[f"{web.address}/"] = lambda _: released.wait(60) and page()
    with serving(tmp_path, crawl={"allow_private": True, "delay": 0}) as client, ThreadPoolExecutor() as pool:
        slow = pool.submit(client.post, "/api/score", json={"url": web.address})
        eventually(web.fetched)
        statuses = [client.post("/api/score", json=body).status_code for body in ({"url": web.address}, ITEM)]
        released.set()
        assert [*statuses, slow.result().status_code] == [429, 200, 200]


def test_a_full_queue_answers_429_but_takes_a_repeat(tmp_path):
    def submit(*ids):
        return client.post("/api/items", json={"items": [ITEM | {"id": name} for name in ids]})

    with serving(tmp_path, jobs={"max_items": 3, "max_open": 2}) as client:
        job_id = submit("a", "b").json()["id"]
        full = submit("c", "d")
        assert (full.status_code, full.json()["code"], full.headers["Retry-After"]) == (429, "queue_full", "5")
        assert submit("a", "b").json()["id"] == job_id
        assert submit("c", "d", "e", "f").status_code == 422
        assert submit("c").status_code == 202
        assert client.post("/api/crawls", json={"urls": ["a.example"]}).status_code == 429
        assert len(client.get("/api/jobs").json()["items"]) == 2

        client.post(f"/api/jobs/{job_id}/cancel")
        conclusion.conclude_ended(client.runtime)
        assert submit("d", "e").status_code == 202


def test_a_url_that_a_crawl_never_reached_fails_and_old_results_are_forgotten(tmp_path):
    with serving(tmp_path) as client:
        database = client.runtime.corpus.database
        job_id = submit_items(client.runtime, [Item("a", "http://a.example/")])
        with database.write() as connection:
            crawls.finish(connection, job_id)
        assert client.get(f"/api/jobs/{job_id}").json()["state"] == "running"
        conclusion.conclude_ended(client.runtime)
        with database.write() as connection:
            items.settle(connection, job_id, {0: items.Failure("late", "a second result")})
        conclusion.forget_old(client.runtime)
        assert [one["code"] for one in client.get(f"/api/jobs/{job_id}/results").json()["items"]] == ["not_fetched"]

        with database.write() as connection:
            submissions.forget_some(connection, time.time())
        assert "expired" in client.get(f"/api/jobs/{job_id}/results").json()["error"]
        assert client.get("/api/jobs").json()["items"] == client.get("/api/results").json()["items"] == []


def test_openapi_types_every_answer_and_the_interactive_docs_are_off(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert all(path.startswith("/api/") for path in paths)
    for operation in (operation for methods in paths.values() for operation in methods.values()):
        (success,) = (reply for status, reply in operation["responses"].items() if status.startswith("2"))
        assert all(content["schema"] for content in success["content"].values())
        assert operation["responses"]["422"]["content"]["application/json"]["schema"]["$ref"].endswith("/Error")
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404
