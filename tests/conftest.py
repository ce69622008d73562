import os
import secrets
import signal
import subprocess
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
from redis import Redis, RedisError

from tests.command import Command, eventually
from tests.servers import PREFIX, Servers, Stores
from tests.web import Web
from veracity.corpus.home import Corpus
from veracity.crawler.keys import Keys
from veracity.settings import load_settings
from veracity.workers.services import valkey

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

# A shell starts background jobs with SIGINT ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--shared", action="store_true", help=f"Test on PostgreSQL and S3 too, as CI or {PREFIX} does.")


def pytest_configure(config):
    config.addinivalue_line("markers", "every_store: `command` runs on PostgreSQL and S3 too")
    config.addinivalue_line("markers", "single_machine: only for SQLite and a folder")


def pytest_generate_tests(metafunc):
    """Tests of a corpus run on both kinds of store. Commands are slow, so theirs must ask to."""
    if "new_stores" in metafunc.fixturenames and _tests_shared_stores(metafunc.config):
        marked = metafunc.definition.get_closest_marker
        both = not marked("single_machine") and (marked("every_store") or "command" not in metafunc.fixturenames)
        metafunc.parametrize("new_stores", ["single", "shared"] if both else ["single"], indirect=True)


def _tests_shared_stores(config):
    return config.getoption("--shared") or os.environ.get("CI") or os.environ.get(PREFIX)


@pytest.fixture(scope="session", autouse=True)
def _nothing_of_the_users(tmp_path_factory):
    """No test may see the developer's own corpus, settings, credentials or proxy."""
    valkey.find_server()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("VERACITY_", "AWS_", "PG")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("VERACITY_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    socket = valkey.socket_path(tmp_path_factory.mktemp("redis"))
    server = subprocess.Popen(valkey.server_command(socket), stdout=subprocess.DEVNULL)

    def answers():
        with suppress(RedisError), Redis(unix_socket_path=str(socket)) as client:
            return client.ping()

    eventually(answers)
    yield f"unix://{socket}"
    server.kill()
    server.wait()


@pytest.fixture
def redis(redis_url):
    with Redis.from_url(redis_url) as client:
        yield client


@pytest.fixture
def keys():
    return Keys(secrets.token_hex(4))


@pytest.fixture(scope="session")
def shared_stores_are_tested(request):
    if not _tests_shared_stores(request.config):
        pytest.skip("needs --shared")


@pytest.fixture(scope="session")
def servers(shared_stores_are_tested, redis_url):
    with Servers(redis_url) as started:
        yield started


@pytest.fixture(scope="module")
def new_stores(request):
    """Each call gives empty `Stores` of the kind under test."""
    return request.getfixturevalue("servers").new_stores if getattr(request, "param", None) == "shared" else Stores


@pytest.fixture
def stores(new_stores):
    return new_stores()


@pytest.fixture
def corpus(tmp_path, stores):
    with Corpus.open(load_settings(stores.write_settings(tmp_path / "home"))) as opened:
        yield opened


@pytest.fixture
def web():
    with Web() as serving:
        yield serving


@pytest.fixture
def command(tmp_path, web, stores):
    """The command on a fresh home. All that it fetches goes to `web`, with no delay."""
    settings = {"FETCH_PROXY": web.address, "CRAWL_ALLOW_PRIVATE": "true", "CRAWL_DELAY": "0"}
    return Command(tmp_path / "home", **{f"VERACITY_{name}": value for name, value in settings.items()}, **stores.env)
