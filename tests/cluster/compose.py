"""Reads docker/compose.yaml, and runs its stores as plain processes."""

import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import yaml
from redis import Redis, RedisError

from tests.servers import create_database, free_ports, postgresql, running, seaweedfs
from veracity.workers.services.valkey import find_server

ROOT = Path(__file__).parents[2]
DOCKER = ROOT / "docker"


def copy_with_secrets(folder):
    copy = shutil.copytree(DOCKER, folder / "docker", ignore=shutil.ignore_patterns(".env"))
    subprocess.run([copy / "make-secrets"], check=True)
    return copy


def read_services(folder):
    secrets = {"CONTACT": ""} | dict(line.split("=") for line in (folder / ".env").read_text().split())
    text = re.sub(r"\$\{(\w+):[^}]*}", lambda match: secrets[match[1]], (folder / "compose.yaml").read_text())
    return yaml.safe_load(text)["services"]


def image_environment():
    (block,) = re.findall(r"^ENV (.*)", (DOCKER / "Dockerfile").read_text().replace("\\\n", " "), re.MULTILINE)
    return dict(pair.split("=") for pair in block.split())


@contextmanager
def stores_of(services, folder):
    """Yields the loopback address that stands for each of the file's `host:port`."""
    with ExitStack() as stack:
        login = services["postgres"]["environment"]
        account = (login["POSTGRES_USER"], login["POSTGRES_PASSWORD"])
        database = stack.enter_context(postgresql(*account, services["postgres"]["command"][1:]))
        create_database(database, login["POSTGRES_DB"])

        storage = services["storage"]
        s3 = stack.enter_context(seaweedfs(storage["command"], storage["environment"], "probe"))

        (port,) = free_ports(1)

        def answers():
            password = services["valkey"]["environment"]["REDISCLI_AUTH"]
            with suppress(RedisError), Redis("127.0.0.1", port, password=password, retry=None) as client:
                return client.ping()

        words = [find_server(), *services["valkey"]["command"][1:], "--bind", "127.0.0.1", "--port", str(port)]
        stack.enter_context(running(words, folder, answers))
        yield {
            "postgres:5432": database.rpartition("@")[2],
            "storage:8333": s3["AWS_ENDPOINT_URL"].removeprefix("http://"),
            "valkey:6379": f"127.0.0.1:{port}",
        }


def environment_of(service, addresses):
    """What a container would have, with every address on loopback."""
    names = re.compile("|".join(addresses))
    given = image_environment() | service["environment"]
    del given["PATH"], given["VERACITY_HOME"]
    local = {name: names.sub(lambda match: addresses[match[0]], value) for name, value in given.items()}
    return local | {"VERACITY_WEB_HOST": "127.0.0.1"}


def proxied(web):
    """Pages are asked of `web`, and the stores and stand-ins on loopback directly."""
    return {"http_proxy": web.address, "https_proxy": web.address, "no_proxy": "127.0.0.1"}
