import os
import secrets
import subprocess
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
from redis import Redis, RedisError

from corpus.home import Corpus
from corpus.options import CorpusSettings
from crawler.keys import Keys
from tests.command import Command, eventually
from tests.web import Web
from workers import valkey

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _nothing_of_the_users(tmp_path_factory):
    """No test may see the developer's own corpus, settings or proxy."""
    valkey.find_server()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("VERACITY_") or name.lower().endswith("_proxy"):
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


@pytest.fixture
def corpus(tmp_path):
    with Corpus.open(CorpusSettings(home=tmp_path / "home")) as opened:
        yield opened


@pytest.fixture
def web():
    with Web() as serving:
        yield serving


@pytest.fixture
def command(tmp_path, web):
    """The command on a fresh home. All that it fetches goes to `web`, with no delay."""
    settings = {"FETCH_PROXY": web.address, "CRAWL_ALLOW_PRIVATE": "true", "CRAWL_DELAY": "0"}
    return Command(tmp_path / "home", **{f"VERACITY_{name}": value for name, value in settings.items()})
