"""The files in docker/ and config/."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import pytest
import yaml

from tests import standins
from tests.cluster.compose import DOCKER, ROOT, copy_with_secrets, image_environment, proxied, read_services
from tests.command import Command, eventually
from tests.servers import free_ports, program
from tests.web import Reply, page
from veracity.corpus.errors import VeracityError
from veracity.settings import WebOptions
from veracity.web.guards import require_token_where_needed

CONFIG = ROOT / "config"


def test_compose_accepts_the_file_only_with_secrets_and_publishes_only_on_loopback(tmp_path, shared_stores_are_tested):
    folder = copy_with_secrets(tmp_path)
    words = [program("docker-compose"), "config", "--format", "json"]
    services = json.loads(subprocess.check_output(words, cwd=folder))["services"]
    ports = {name: [port["host_ip"] for port in service.get("ports", ())] for name, service in services.items()}
    assert {name: hosts for name, hosts in ports.items() if hosts} == {"web": ["127.0.0.1"]}
    for name, service in read_services(folder).items():
        assert (service.get("command"), service["environment"].keys()) == (
            services[name]["command"],
            services[name]["environment"].keys(),
        )
    secrets = (folder / ".env").read_text().split()
    for missing in secrets:
        (folder / ".env").write_text("\n".join(set(secrets) - {missing}))
        assert "make-secrets" in subprocess.run(words, cwd=folder, capture_output=True, text=True).stderr


def test_secrets_are_private_and_never_replaced(tmp_path):
    folder = copy_with_secrets(tmp_path)
    made = (folder / ".env").read_text()
    assert len(set(re.findall(r"=([0-9a-f]{48})\n", made))) == 5
    assert (folder / ".env").stat().st_mode & 0o077 == 0
    assert subprocess.run([folder / "make-secrets"], capture_output=True).returncode != 0
    assert (folder / ".env").read_text() == made


def test_searxng_has_json_on_and_no_key_of_its_own():
    settings = yaml.safe_load((DOCKER / "searxng.yml").read_text())
    assert ("json" in settings["search"]["formats"], "secret_key" in settings["server"]) == (True, False)


def test_the_image_is_not_root_and_does_not_listen_without_a_token():
    dockerfile = (DOCKER / "Dockerfile").read_text()
    assert re.findall(r"^USER (\d+)", dockerfile, re.MULTILINE) == ["10001"]
    with pytest.raises(VeracityError, match="needs a token"):
        require_token_where_needed(WebOptions(host=image_environment()["VERACITY_WEB_HOST"]))


def test_systemd_accepts_the_unit(tmp_path):
    if not Path("/usr/bin/systemd-analyze").exists():
        pytest.skip("systemd is not installed")
    unit = tmp_path / "veracity.service"
    unit.write_text((DOCKER / unit.name).read_text().replace("/opt/veracity", sys.prefix))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, unit.name in checked.stderr) == (0, False), checked.stderr


def test_the_units_command_serves_with_the_cluster_settings_and_stops_cleanly(servers, tmp_path):
    unit = (DOCKER / "veracity.service").read_text()
    line = re.search(r"^ExecStart=\S+ (.*)", unit, re.MULTILINE)[1]
    (port,) = free_ports(1)
    settings = {"VERACITY_CONFIG": str(CONFIG / "cluster.toml"), "VERACITY_WEB_PORT": str(port)}
    command = Command(tmp_path, **servers.new_stores().env, **settings)

    def is_ready():
        assert process.poll() is None, process.stderr.read()
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/api/ready"):
            return True

    process = command.start(*line.replace("$ROLES", "--only crawler,worker,scheduler,web").split())
    try:
        eventually(is_ready)
    finally:
        process.terminate()
        process.communicate()
    assert (process.returncode, command.processes()) == (0, [])


def test_the_health_settings_search_and_then_crawl_two_links_deep(command, web):
    site = "http://clinic.example/"
    web.pages |= {site: page("1"), site + "1": page("2"), site + "2": page("3"), site + "3": page()}
    with (
        standins.StandIn(standins.marginalia([site])) as marginalia,
        standins.StandIn(standins.medlineplus({})) as medlineplus,
        standins.StandIn(standins.wikipedia([])) as wikipedia,
    ):
        del command.env["VERACITY_FETCH_PROXY"]
        command.env |= proxied(web) | {
            "VERACITY_CONFIG": str(CONFIG / "health.toml"),
            "VERACITY_SEARCH_MARGINALIA_URL": marginalia.url,
            "VERACITY_SEARCH_MEDLINEPLUS_URL": medlineplus.url,
            "VERACITY_INLINKS_WIKIPEDIA_URL": wikipedia.url,
        }
        assert [row["url"] for row in command.rows("search", "tinnitus treatment")] == [site]
    command("crawl", site)
    assert set(web.fetched()) >= {site + "2"}
    assert site + "3" not in web.fetched()


def test_the_book_settings_reach_deep_listings_and_settle_an_author(command, web):
    shops = {f"http://shop{n}.example/": author for n, author in enumerate(["Ada Quill", "Quill, Ada", "Bo Reed"])}
    for shop, author in shops.items():
        book = {"@type": "Book", "name": "Tides", "isbn": "9780201896831", "author": author}
        web.pages[shop] = page("0", shop.replace("//", "//blog."))
        web.pages |= {f"{shop}{number}": page(str(number + 1)) for number in range(5)}
        web.pages[f"{shop}5"] = page(title="Tides", text=f"Sold by {shop}", head=json_ld(book))
        web.pages[shop.replace("//", "//blog.")] = Reply("news")
    command.env["VERACITY_CONFIG"] = str(CONFIG / "books.toml")
    command("crawl", *shops)
    assert [fact["value"] for fact in command.rows("export", "facts") if fact["attribute"] == "author"] == ["Ada Quill"]
    assert not [url for url in web.fetched() if "blog." in url]


def json_ld(thing):
    return f'<script type="application/ld+json">{json.dumps({"@context": "https://schema.org"} | thing)}</script>'
