"""The API, webhooks and watches of one running daemon."""

import json
import re
import subprocess
import sys
import threading
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from pydantic import TypeAdapter
from sqlalchemy import update
from standardwebhooks import Webhook

from tests.command import eventually
from tests.daemon import Daemon, Engine, command_for
from tests.web import LEAFLET, SECOND_OPINION, Reply, Web, in_turn, page, redirect
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import pauses
from veracity.corpus.pages.versions import FIRST_INTERVAL, versions_of
from veracity.corpus.schema.pages import pages
from veracity.corpus.urls import url_id
from veracity.crawler.options import CrawlOptions
from veracity.operations.gathering import watch
from veracity.operations.verify import Verification
from veracity.settings import load_settings
from veracity.web.api import replies

SECRET = "whsec_" + b64encode(b"a key of some twenty-four").decode()
DOCS = Path(__file__).parents[4] / "docs" / "http-api.md"
OPTED_OUT = '<meta name="robots" content="noai">'


@pytest.fixture(scope="module")
def web(new_stores):
    """A fresh one for each kind of store, as tests count its requests."""
    with Web() as serving:
        serving.pages = Engine()
        yield serving


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, web, new_stores):
    with Daemon(command_for(new_stores().write_settings(tmp_path_factory.mktemp("home")), web)) as running:
        eventually(lambda: running.http.get("/ready").status_code == 200)
        yield running


@pytest.fixture(scope="module")
def corpus(daemon):
    with Corpus.open(load_settings(daemon.command.home)) as opened:
        yield opened


@pytest.fixture(scope="module")
def crawled(daemon, web):
    web.pages["http://clinic.example/"] = page("/colds", "/private", "/missing", title="Clinic", text="Welcome. " * 50)
    web.pages["http://clinic.example/colds"] = page("/", title="Colds")
    web.pages["http://library.example/colds"] = page(title="About colds", text=SECOND_OPINION)
    web.pages["http://clinic.example/private"] = page(title="Not for reuse", head=OPTED_OUT)
    return daemon.ended(daemon.submit("/crawls", urls=["http://clinic.example/", "http://library.example/colds"]))


def checked(model, reply):
    """The reply, once it is found to be what OpenAPI promises."""
    TypeAdapter(model).validate_python(reply)
    return reply


def timeless(found):
    return {name: value for name, value in found.items() if name not in ("fetched_at", "html", "text")}


def test_score_gives_what_the_command_gives_and_fetches_nothing(daemon, web):
    rows = [{"id": 7, "url": "http://supplied.example/a", "html": page().body}, {"title": "Colds", "text": LEAFLET}]
    scored = [checked(replies.Page, daemon.http.post("/score", json=row).json()) for row in rows]
    expected = daemon.command.rows("score", "-", stdin="\n".join(map(json.dumps, rows)))
    assert list(map(timeless, scored)) == list(map(timeless, expected))

    queued = daemon.results(daemon.submit("/items", items=[row | {"id": n} for n, row in enumerate(rows)]))
    assert [timeless(result["page"]) | {"id": 7} for result in queued] == [timeless(one) | {"id": 7} for one in scored]
    assert not [url for url in web.fetched(robots=True) if "supplied" in url]
    assert daemon.get("/pages", site="supplied.example")["items"] == []


def test_score_fetches_a_bare_url_and_names_the_cause_of_a_failure(daemon, web):
    web.pages["http://lone.example/"] = page(title="Alone")
    assert daemon.http.post("/score", json={"url": "http://lone.example/"}).json()["title"] == "Alone"
    missing = daemon.http.post("/score", json={"url": "http://lone.example/missing"})
    assert (missing.status_code, missing.json()["code"], missing.json()["error"]) == (422, "not_found", "HTTP 404")
    assert daemon.get("/pages", site="lone.example")["items"] == []


def test_score_keeps_a_pause_that_a_crawl_was_asked_for(daemon, web, corpus):
    corpus.database.apply(pauses.record, {"resting.example": time.time() + 600})
    assert daemon.http.post("/score", json={"url": "http://resting.example/"}).json()["code"] == "rate_limited"
    assert not [url for url in web.fetched(robots=True) if "resting" in url]


def test_each_item_ends_in_one_result_under_its_own_id(daemon, web):
    url = "http://items.example/page"
    web.pages[url] = page(title="As crawled")
    web.pages["http://items.example/moved"] = redirect(url)
    items = [
        {"id": "fetched", "url": url},
        {"id": "fetched too", "url": url},
        {"id": "moved", "url": "http://items.example/moved"},
        {"id": "one", "url": url, "html": page(title="One").body},
        {"id": 1, "url": url, "html": page(title="Another").body},
        {"id": "1", "title": "Text", "text": LEAFLET},
        {"id": "1", "title": "Text", "text": LEAFLET},
        {"id": "missing", "url": "http://items.example/missing"},
        {"id": "no address", "url": "mailto:a@items.example"},
        {"id": "empty"},
    ]
    job_id = daemon.submit("/items", items=items)
    results = daemon.results(job_id, limit=2)
    assert len(results) == 9
    assert {result["id"]: result["code"] or result["page"]["title"] for result in results} == {
        "fetched": "As crawled",
        "fetched too": "As crawled",
        "moved": "As crawled",
        "one": "One",
        1: "Another",
        "1": "Text",
        "missing": "not_found",
        "no address": "invalid_url",
        "empty": "invalid_url",
    }
    job = checked(replies.Job, daemon.get(f"/jobs/{job_id}"))
    assert (job["state"], job["scored"], job["failed"], job["waiting"]) == ("done", 6, 3, 0)
    checked(replies.Results, daemon.get(f"/jobs/{job_id}/results"))

    daemon.results(daemon.submit("/items", items=[{"id": "later", "url": url, "html": page(title="Forged").body}]))
    assert [stored["title"] for stored in daemon.get("/pages", url=url)["items"]] == ["As crawled"]


def test_a_repeated_submission_is_harmless(daemon):
    start = daemon.get("/results", limit=1000)["next"]
    items = [{"id": f"repeat {n}", "text": f"{LEAFLET} {n}"} for n in range(3)]
    with ThreadPoolExecutor(4) as pool:
        (job_id,) = set(pool.map(lambda _: daemon.submit("/items", items=items[:2]), range(4)))
    first = daemon.results(job_id)
    assert daemon.submit("/items", items=items[1::-1]) == job_id
    assert daemon.results(job_id) == first

    overlapping = daemon.results(daemon.submit("/items", items=items[1:]))
    assert [result["id"] for result in overlapping] == ["repeat 1", "repeat 2"]
    assert [result["id"] for result in daemon.get("/results", after=start)["items"]] == [item["id"] for item in items]


def test_cancelling_keeps_results_and_fails_the_rest_for_good(daemon, web):
    released = threading.Event()
    web.pages["http://slow.example/"] = lambda _: released.wait(60) and page()
    items = [{"id": "quick", "text": LEAFLET}, {"id": "slow", "url": "http://slow.example/"}]
    job_id = daemon.submit("/items", items=items)
    eventually(lambda: daemon.get(f"/jobs/{job_id}")["scored"] and "http://slow.example/" in web.fetched())
    assert not daemon.get(f"/jobs/{job_id}/results")["finished"]
    assert daemon.http.post(f"/jobs/{job_id}/cancel").json()["state"] == "cancelled"
    released.set()

    again = daemon.submit("/items", items=items)
    assert [result["status"] for result in daemon.results(again)] == ["scored", "scored"]
    assert [(result["id"], result["code"]) for result in daemon.results(job_id)] == [
        ("quick", None),
        ("slow", "cancelled"),
    ]
    assert daemon.http.post(f"/jobs/{again}/cancel").json()["state"] == "done"


def test_a_webhook_is_signed_and_retried_and_follows_no_redirect(daemon, web):
    received = []
    answers = in_turn(Reply(status=500), redirect("http://hooks.example/elsewhere", 307), Reply(status=204))

    def receive(request):
        received.append((request.body, dict(request.headers), time.monotonic()))
        return answers(request)

    web.pages["http://hooks.example/in"] = receive
    body = {
        "items": [{"id": "hooked", "text": LEAFLET}],
        "webhook": {"url": "http://hooks.example/in", "secret": SECRET},
    }
    job_id = daemon.submit("/items", **body)
    eventually(lambda: daemon.get(f"/jobs/{job_id}")["webhooks"][0]["state"] == "delivered")
    daemon.submit("/items", **body)

    assert [(hook["attempts"], hook["error"]) for hook in daemon.get(f"/jobs/{job_id}")["webhooks"]] == [(3, None)]
    messages = [Webhook(SECRET).verify(content, headers) for content, headers, _ in received]
    assert [(message["type"], message["data"]["id"], message["data"]["scored"]) for message in messages] == [
        ("job.done", job_id, 1)
    ] * 3
    assert len({headers["Webhook-Id"] for _, headers, _ in received}) == 1
    assert received[2][2] - received[1][2] >= 0.2
    assert "http://hooks.example/elsewhere" not in web.fetched()


@pytest.mark.parametrize(
    ("secret", "key"),
    [
        ("whsec_" + b64encode(b"sixteen bytes ok").decode().rstrip("="), b"sixteen bytes ok"),
        (SECRET.removeprefix("whsec_"), None),
        ("0123456789abcdef" * 3, None),
        ("a plain secret, of some length", None),
    ],
)
def test_the_library_and_the_documented_check_both_accept_a_webhook(daemon, web, secret, key):
    received, url, documented = [], f"http://hooks.example/{len(secret)}", {}
    web.pages[url] = lambda request: received.append((request.body, dict(request.headers))) or Reply()
    daemon.submit("/items", items=[{"id": secret, "text": LEAFLET}], webhook={"url": url, "secret": secret})
    ((body, headers),) = eventually(lambda: received)
    assert Webhook(secret).verify(body, headers)["type"] == "job.done"
    (code,) = (block for block in re.findall(r"```python\n(.*?)```", DOCS.read_text(), re.S) if "is_genuine" in block)
    exec(code, documented)
    assert documented["is_genuine"](headers, body, key or secret.encode())
    assert not documented["is_genuine"](headers, body + b" ", key or secret.encode())


@pytest.mark.parametrize("secret", ["correcthorsebatterystaple", "пароль-пароль-пароль"])
def test_the_library_takes_a_secret_that_is_not_base64_as_documented(daemon, web, secret):
    received, url = [], f"http://hooks.example/text-{len(secret)}"
    web.pages[url] = lambda request: received.append((request.body, dict(request.headers))) or Reply()
    daemon.submit("/items", items=[{"id": secret, "text": LEAFLET}], webhook={"url": url, "secret": secret})
    ((body, headers),) = eventually(lambda: received)
    recipes = re.findall(r"`(Webhook\(.*?\))`", DOCS.read_text())
    verifiers = [eval(recipe, {"Webhook": Webhook, "b64encode": b64encode, "secret": secret}) for recipe in recipes]
    assert [verifier.verify(body, headers)["type"] for verifier in verifiers] == ["job.done"] * 2


def test_a_receiver_that_hangs_holds_up_nothing_and_one_that_fails_is_given_up(daemon, web):
    released = threading.Event()
    web.pages["http://hooks.example/hang"] = lambda _: released.wait(60) and Reply()

    def submit(name):
        webhook = {"url": f"http://hooks.example/{name}", "secret": SECRET}
        return daemon.submit("/items", items=[{"id": name, "text": LEAFLET}], webhook=webhook)

    hanging = submit("hang")
    eventually(lambda: "http://hooks.example/hang" in web.fetched())
    failing = submit("absent")
    eventually(lambda: daemon.get(f"/jobs/{failing}")["webhooks"][0]["state"] == "failed")
    assert daemon.get(f"/jobs/{hanging}")["webhooks"][0]["state"] == "pending"
    released.set()
    assert daemon.get(f"/jobs/{failing}")["webhooks"][0]["error"] == "HTTP 404"
    assert web.fetched().count("http://hooks.example/absent") == 3


def test_a_search_lists_its_hits_at_once_and_ends_with_their_facts(daemon, web):
    urls = ["http://first.example/", "http://second.example/missing", "http://third.example/"]
    web.pages[urls[0]] = page(text=f"Honey helps a cough. {LEAFLET}")
    web.pages[urls[2]] = page(text=f"Honey is an effective treatment for a cough. {SECOND_OPINION}")
    web.pages.hits |= {"cough": urls, "nothing at all": []}
    job_id = daemon.submit("/searches", query="cough")
    assert len(daemon.get(f"/jobs/{job_id}/hits")["items"]) == 3

    assert daemon.ended(job_id)["failures"] == {"not_found": 1}
    hits = checked(replies.Listing[replies.Hit], daemon.get(f"/jobs/{job_id}/hits"))["items"]
    shown = [(hit["url"], hit["rank"], hit["left_out"]) for hit in hits]
    assert (sorted(shown[:2]), shown[2]) == ([(urls[0], 1, None), (urls[2], 3, None)], (urls[1], 2, "not_found"))
    assert [fact["value"] for fact in daemon.get("/facts", object="HONEY")["items"]] == ["helps"]
    assert sorted(stored["url"] for stored in daemon.get("/pages", query="cough")["items"]) == urls[::2]

    empty = daemon.ended(daemon.submit("/searches", query="nothing at all"))
    assert (empty["state"], empty["label"], empty["scored"]) == ("done", "nothing at all", 0)
    refused = daemon.http.post("/searches", json={"query": "refused"})
    assert refused.status_code == 502
    assert "searxng" in refused.json()["error"]


def test_a_crawl_ends_with_pages_sites_and_facts_to_page_through(daemon, crawled):
    assert (crawled["scored"], crawled["failures"]) == (4, {"not_found": 1})
    assert len(daemon.results(crawled["id"], limit=2)) == 5
    for path, model in (
        ("pages", replies.StoredPage),
        ("sites", replies.Site),
        ("facts", replies.Fact),
        ("jobs", replies.Job),
    ):
        whole = checked(replies.Listing[model], daemon.get(f"/{path}"))
        paged, after = [], {}
        while after is not None:
            some = daemon.get(f"/{path}", limit=1, **after)
            paged, after = paged + some["items"], some["next"] and {"after": some["next"]}
        assert paged == whole["items"] != []

    assert len(daemon.get("/pages", job=crawled["id"], site=["clinic.example"], since="2001")["items"]) == 3
    assert daemon.get("/pages", until="2001")["items"] == []
    assert checked(replies.Site, daemon.get("/sites/clinic.example"))["pages"] == 3
    detail = checked(replies.PageDetail, daemon.get(f"/pages/{url_id('http://clinic.example/colds')}"))
    assert detail["inlinks"]["urls"] == ["http://clinic.example/"]
    fact = checked(replies.FactDetail, daemon.get(f"/facts/{detail['claims'][0]['fact']['id']}"))
    assert "clinic.example" in {quote["site"] for rival in fact["rivals"] for quote in rival["evidence"]}


def test_text_and_quotes_of_a_page_that_opts_out_are_given_only_on_request(daemon, crawled, web):
    url = "http://closed.example/"
    text = "Patients often ask their doctor for medicine. Antibiotics do not help colds. A virus is the cause, and the "
    web.pages[url] = page(text=text + "infection passes in a week with rest, whatever the treatment.", head=OPTED_OUT)
    job = daemon.ended(daemon.submit("/crawls", urls=[url]))
    fact_id = next(
        c["fact"]["id"] for c in daemon.get(f"/pages/{url_id(url)}")["claims"] if c["object"] == "Antibiotics"
    )

    def views(**asked):
        rivals = daemon.get(f"/facts/{fact_id}", **asked)["rivals"]
        results = daemon.get(f"/jobs/{job['id']}/results", **asked)["items"]
        yield daemon.get("/pages", url=url, text=True, **asked)
        yield daemon.get(f"/pages/{url_id(url)}", text=True, **asked)
        yield [result for result in results if result["id"] == url]
        yield [quote for rival in rivals for quote in rival["evidence"] if quote["url"] == url]

    assert ["do not help colds" in json.dumps(view) for view in views()] == [False] * 4
    assert ["do not help colds" in json.dumps(view) for view in views(include_opted_out=True)] == [True] * 4
    assert "do not help" in daemon.get("/pages", url="http://clinic.example/colds", text=True)["items"][0]["text"]


def test_verify_gives_what_the_command_gives(daemon, crawled):
    statement = "Antibiotics help colds"
    answer = checked(Verification, daemon.http.post("/verify", json={"statement": statement}).json())
    assert answer["evidence"]
    assert [answer] == daemon.command.rows("verify", statement)


def test_metrics_count_requests_and_the_corpus(daemon, crawled):
    text = daemon.http.get(f"{daemon.address}/metrics").text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    def total(name, **labels):
        return sum(s.value for s in samples if s.name == f"veracity_{name}" and labels.items() <= s.labels.items())

    assert total("pages") == daemon.get("/status")["pages"] >= 4
    assert total("processes", role="worker") == 1
    assert total("http_request_seconds_count", handler="start_crawl", status="202") >= 1


def test_a_command_hands_its_work_to_the_daemon(daemon, web):
    web.pages["http://handed.example/"] = page()
    serving = daemon.get("/status")["processes"]
    daemon.command("crawl", "http://handed.example/", "--depth", 0)
    assert len(daemon.get("/pages", site="handed.example")["items"]) == 1
    eventually(lambda: daemon.get("/status")["processes"] == serving)


def test_a_watched_crawl_asks_only_for_what_is_due_and_keeps_the_history(daemon, web, corpus):
    front, steady, changing = (f"http://watched.example/{name}" for name in ("", "steady", "changing"))

    def with_etag(reply):
        def answer(request):
            is_fresh = request.headers["If-None-Match"] == '"1"'
            return Reply(status=304) if is_fresh else Reply(reply.body, headers={"ETag": '"1"'})

        return answer

    web.pages[front], web.pages[steady] = with_etag(page(steady, changing)), with_etag(page(title="Steady"))
    web.pages[changing] = in_turn(page(title="First"), page(title="Second"))
    (added,) = daemon.command.rows("watch", "add", front, "--every", "1s")

    def state():
        return next(row for row in watch.list_watches(corpus) if row["id"] == added["id"])

    def intervals():
        with corpus.database.read() as connection:
            return {url: version.revisit_after for url, version in versions_of(connection, [steady, changing]).items()}

    eventually(lambda: state()["runs"] >= 3)
    conditions = [request.headers.get("If-None-Match") for request in web.requests if request.url == front]
    assert conditions[:2] == [None, '"1"']
    assert web.fetched().count(steady) == web.fetched().count(changing) == 1

    with corpus.database.write() as connection:
        due = update(pages).where(pages.c.url.in_([steady, changing]))
        connection.execute(due.values(checked_at=pages.c.checked_at - FIRST_INTERVAL))
    eventually(lambda: intervals() == {steady: 2 * FIRST_INTERVAL, changing: FIRST_INTERVAL / 2})
    watch.remove(corpus, [added["id"]])

    assert [request.headers.get("If-None-Match") for request in web.requests if request.url == steady] == [None, '"1"']
    detail = daemon.get(f"/pages/{url_id(changing)}")
    assert detail["title"] == "Second"
    assert len({version["content_hash"] for version in detail["history"]}) == 2
    assert len(daemon.get(f"/pages/{url_id(steady)}")["history"]) == 1


def test_a_watched_query_finds_new_hits_and_one_that_fails_says_why(daemon, web, corpus):
    web.pages |= {"http://early.example/": page(), "http://late.example/": page()}
    web.pages.hits["flu"] = ["http://early.example/"]
    options = CrawlOptions(allow_private=True, delay=0)
    good, bad = (watch.watch_search(corpus, [query], 5, 1.0, options)["id"] for query in ("flu", "broken"))

    eventually(lambda: daemon.get("/pages", query="flu")["items"])
    web.pages.hits["flu"].append("http://late.example/")
    eventually(lambda: len(daemon.get("/pages", query="flu")["items"]) == 2)
    failed = eventually(lambda: [row for row in watch.list_watches(corpus) if row["problem"]])
    watch.remove(corpus, [good, bad])
    assert [(row["id"], row["runs"], "searxng" in row["problem"]) for row in failed] == [(bad, 0, True)]


def test_the_examples_in_the_docs_run(daemon, web, crawled, tmp_path):
    web.pages["http://example.org/colds"] = page(title="Colds")
    web.pages.hits["common cold"] = ["http://example.org/colds"]
    text = (
        DOCS.read_text().replace("http://127.0.0.1:8000", daemon.address).replace("https://example", "http://example")
    )
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    requests = [code for kind, code in blocks if kind == "sh" and code.startswith("curl")]
    assert len(requests) >= 4
    for code in requests:
        run = subprocess.run(
            ["sh", "-ec", code.replace("curl", "curl --fail-with-body")], capture_output=True, text=True
        )
        assert run.returncode == 0, (code, run.stdout)

    client, receiver = (code for kind, code in blocks if kind == "python")
    printed = subprocess.run([sys.executable, "-c", client], capture_output=True, text=True, check=True).stdout
    assert sorted(line.split()[0] for line in printed.splitlines()) == ["doc-1", "doc-2"]

    seen, names = [], {}
    exec(receiver, names)
    web.pages["http://hooks.example/docs"] = lambda request: seen.append((request.headers, request.body)) or Reply()
    webhook = {"url": "http://hooks.example/docs", "secret": "a secret of plain text"}
    daemon.submit("/items", items=[{"id": "docs", "text": LEAFLET}], webhook=webhook)
    headers, body = eventually(lambda: seen)[0]
    assert names["is_genuine"](headers, body, b"a secret of plain text")
    assert not names["is_genuine"](headers, body + b" ", b"a secret of plain text")


def test_stance_gives_what_the_command_gives(daemon):
    row = {"statement": "Do antibiotics help colds?", "text": LEAFLET}
    said = checked(replies.Stance, daemon.http.post("/stance", json=row).json())
    (expected,) = daemon.command.rows("stance", "-", stdin=json.dumps(row))
    assert (said["stance"], said["probability"]) == ("refutes", expected["probability"])
    assert daemon.http.post("/stance", json=row | {"text": " "}).status_code == 422
