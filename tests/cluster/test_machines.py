"""The compose file's services as plain processes, each with a home of its own, as if on a machine of its own."""

import json
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import pairwise
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from redis import Redis
from sqlalchemy import select

from tests import standins
from tests.cluster.compose import copy_with_secrets, environment_of, proxied, read_services, stores_of
from tests.command import Command, eventually
from tests.servers import free_ports
from tests.web import LEAFLET, SECOND_OPINION, Web, page
from veracity.corpus.database import Database
from veracity.corpus.schema import counters
from veracity.crawler.keys import Keys
from veracity.workers.services.heartbeat import living

SCALE = {"crawler": 2, "worker": 2, "scheduler": 2, "reconciler": 1, "web": 1}
SITES = [f"http://{name}.example/" for name in ("clinic", "charity", "herbs", "shop")]
FOUND = "http://found.example/"
DELAY = 0.2


@dataclass
class Cluster:
    web: Web
    env: dict
    machines: list
    address: str
    token: str

    def call(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with urlopen(Request(f"{self.address}/api/{path}", body and json.dumps(body).encode(), headers)) as reply:
            return json.load(reply)

    def counters(self):
        url = self.env["VERACITY_DATABASE_URL"].replace("@", f":{self.env['PGPASSWORD']}@")
        database = Database(url)
        with database.read() as connection:
            values = dict(connection.execute(select(counters)).all())
        database.close()
        return values

    def processes(self):
        with Redis.from_url(self.env["VERACITY_REDIS_URL"]) as redis:
            return living(redis, Keys(f"{self.counters()['corpus']:x}"))

    def is_whole(self):
        for _, command, process in self.machines:
            assert process.poll() is None, (command.home.parent / f"{command.home.name}.log").read_text()
        with suppress(OSError):
            return self.call("status")["processes"] == {role: n for role, n in SCALE.items() if role != "web"}


def fetching(web):
    return proxied(web) | {"VERACITY_CRAWL_ALLOW_PRIVATE": "true", "VERACITY_CRAWL_DELAY": str(DELAY)}


def fill(web):
    for site in SITES:
        text = LEAFLET if site in SITES[::2] else SECOND_OPINION
        view = "Zinc does not help a cold." if site in SITES[:2] else "Zinc cures the common cold."
        leaves = [f"{site}{number}" for number in range(10)]
        web.pages[site] = page(*leaves, *SITES, title=site)
        web.pages |= {url: page(site, title=url, text=f"{text} {view} This is {url}.") for url in leaves}
    web.pages[FOUND] = page()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, shared_stores_are_tested):
    folder = tmp_path_factory.mktemp("cluster")
    services = read_services(copy_with_secrets(folder))
    with ExitStack() as stack:
        web = stack.enter_context(Web())
        fill(web)
        engine = stack.enter_context(standins.StandIn(standins.searxng([FOUND])))
        addresses = stack.enter_context(stores_of(services, folder))
        addresses["http://searxng:8080"] = engine.url
        (port,) = free_ports(1)
        offline = fetching(web) | {"VERACITY_SEARCH_ENGINES": "searxng", "VERACITY_INLINKS_PROVIDERS": "[]"}
        machines = []
        # All at once, on an empty database and with no bucket yet.
        for role, number in ((role, number) for role, count in SCALE.items() for number in range(count)):
            env = environment_of(services[role], addresses) | offline | {"VERACITY_WEB_PORT": str(port)}
            command = Command(folder / f"{role}{number}", **env)
            log = stack.enter_context((folder / f"{role}{number}.log").open("w"))
            process = command.start(*services[role]["command"], stdout=subprocess.DEVNULL, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.terminate)
            machines.append((role, command, process))
        env = environment_of(services["worker"], addresses) | offline
        token = services["web"]["environment"]["VERACITY_WEB_TOKEN"]
        started = Cluster(web, env, machines, f"http://127.0.0.1:{port}", token)
        eventually(started.is_whole, 200)
        yield started
        for *_, process in machines:
            process.terminate()
        assert {process.wait() for *_, process in machines} <= {0, -9}
        assert eventually(lambda: not any(command.processes() for _, command, _ in machines))


@pytest.fixture
def laptop(cluster, tmp_path):
    """A machine with the cluster's settings, and no daemon."""
    return Command(tmp_path / "laptop", **cluster.env)


def results(command):
    pages = [{k: v for k, v in row.items() if not k.endswith("_at")} for row in command.rows("export", "pages")]
    return pages, command.rows("export", "facts"), command.rows("export", "sites")


def test_a_cluster_is_polite_reconciles_once_and_gets_what_one_machine_gets(cluster, laptop, tmp_path):
    # Were the laptop to fetch anything itself, it would go through this proxy.
    with Web() as unused:
        laptop.env["VERACITY_FETCH_PROXY"] = unused.address
        assert [(row["outcome"], row["urls"]) for row in laptop.rows("crawl", *SITES)] == [("stored", 44)]
    assert (unused.requests, laptop.processes()) == ([], [])

    assert max(Counter(cluster.web.fetched()).values()) == 1
    for site in SITES:
        times = [request.time for request in cluster.web.requests if request.url.startswith(site)]
        assert min(later - earlier for earlier, later in pairwise(times)) >= DELAY
    time.sleep(4)  # long enough for the other scheduler to start a second job, if it were going to
    assert cluster.counters()["generations_begun"] == 1

    alone = Command(tmp_path / "alone", **fetching(cluster.web))
    alone("crawl", *SITES, "--delay", 0)
    pages, facts, sites = results(laptop)
    assert (pages, facts, sites) == results(alone)
    assert (len(pages), len(sites), bool(facts)) == (44, 4, True)
    assert laptop.rows("check") == []
    kept_at_home = {path.name for _, command, _ in cluster.machines for path in command.home.iterdir()}
    assert not kept_at_home & {"corpus.sqlite", "archive"}


def test_the_web_server_wants_its_token_and_has_other_machines_do_a_search(cluster):
    with pytest.raises(HTTPError, match="401"):
        urlopen(f"{cluster.address}/api/status")
    job = cluster.call("searches", {"query": "colds"})["id"]
    eventually(lambda: cluster.call(f"jobs/{job}")["state"] == "done")
    assert FOUND in json.dumps(cluster.call(f"jobs/{job}/results"))


def test_a_machine_that_shares_only_the_database_is_refused(cluster, laptop, tmp_path, redis_url):
    before = cluster.call("status")["urls"]
    for name, value, complaint in [
        ("VERACITY_ARCHIVE_URL", "", "needs archive.url"),
        ("VERACITY_ARCHIVE_URL", str(tmp_path / "local"), "not the archive"),
        ("VERACITY_ARCHIVE_URL", "s3://veracity/misspelt", "not the archive"),
        ("VERACITY_REDIS_URL", "", "needs redis.url"),
        ("VERACITY_REDIS_URL", redis_url, "another Redis"),
        ("PGPASSWORD", "wrong", "authentication failed"),
        ("AWS_SECRET_ACCESS_KEY", "wrong", "archive s3://veracity/archive"),
    ]:
        assert complaint in Command(laptop.home, **laptop.env | {name: value}).error("crawl", FOUND)
    assert cluster.call("status")["urls"] == before


def test_work_goes_on_when_machines_die_and_a_command_fills_a_role_that_is_left_empty(cluster, laptop):
    with Redis.from_url(cluster.env["VERACITY_REDIS_URL"]) as redis:
        leader = redis.get(Keys(f"{cluster.counters()['corpus']:x}").leader).decode()
    leading = cluster.processes()[leader]["pid"]
    site = "http://late.example/"
    leaves = [f"{site}{number}" for number in range(20)]
    cluster.web.pages |= {site: page(*leaves)} | {url: page(title=url) for url in leaves}

    crawl = laptop.start("crawl", site, "--format", "csv")
    eventually(lambda: site in cluster.web.fetched())
    for role, command, process in cluster.machines:
        if role == "worker" or leading in command.processes():
            process.kill()
    assert "stored,21" in crawl.communicate()[0]
    assert leader not in cluster.processes()
