"""A real PostgreSQL and a real S3 server (SeaweedFS), on loopback, with passwords made for the occasion."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.command import eventually
from veracity.corpus.archive.storage import StorageUnavailable, open_storage
from veracity.workers.processes import die_with_parent

PREFIX = "TEST_SERVERS"
"""The variable that names a folder with the servers in its `bin`. `.ci/servers` prints it."""


def program(name):
    """A missing program skips the test, except in CI, where it fails."""
    prefix = [Path(os.environ[PREFIX], "bin")] if os.environ.get(PREFIX) else []
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join(map(str, [*prefix, *os.get_exec_path(), *debian]))):
        return Path(found).resolve()
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop(f"{name} is not installed; run .ci/servers")


def free_ports(count):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


@contextmanager
def running(words, folder, is_ready, stop=signal.SIGKILL, **options):
    log = Path(folder, "server.log")
    with log.open("ab") as file:
        process = subprocess.Popen(words, cwd=folder, stdout=file, stderr=file, preexec_fn=die_with_parent, **options)
    try:
        eventually(lambda: process.poll() is not None or is_ready())
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.send_signal(stop)
        process.wait()


def _roomy_memory():
    """A database is hundreds of files, which are slow to make and remove on a disk."""
    return "/dev/shm" if Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free > 4 * 2**30 else None


@contextmanager
def postgresql(user, password, arguments=()):
    """Yields the server's URL, with no database."""
    import psycopg

    initdb, (port,) = program("initdb"), free_ports(1)
    url = f"postgresql://{user}:{password}@127.0.0.1:{port}"

    def answers():
        with suppress(psycopg.OperationalError), psycopg.connect(f"{url}/postgres"):
            return True

    with tempfile.TemporaryDirectory(prefix="postgresql-", dir=_roomy_memory()) as folder:
        Path(folder, "password").write_text(password)
        account = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, Path(folder, "password")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        # Sorting by language, as most installations do, shows up SQL that counts on SQLite's byte order.
        locale = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        login = [f"--username={user}", "--pwfile=password", "--auth=scram-sha-256"]
        made = subprocess.run(
            [initdb, "data", "--no-sync", *locale, *login], cwd=folder, capture_output=True, **account
        )
        assert made.returncode == 0, made.stderr.decode()
        words = [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        words += arguments
        with running(words, folder, answers, signal.SIGQUIT, **account):
            yield url


@contextmanager
def seaweedfs(arguments, credentials, bucket):
    """Moves every port of `weed ARGUMENTS` to a free one on loopback. Yields the variables that a client needs."""
    parts = ("master", "volume", "filer", "s3")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    client = credentials | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}", "AWS_ALLOW_HTTP": "true"}

    def stores_a_file():
        with pytest.MonkeyPatch.context() as patch, suppress(OSError, StorageUnavailable):
            socket.create_connection(("127.0.0.1", ports["s3.port"])).close()
            for name, value in client.items():
                patch.setenv(name, value)
            open_storage(f"s3://{bucket}/probe").put("probe", b"probe")
            return True

    with tempfile.TemporaryDirectory(prefix="seaweedfs-") as folder:
        places = {"dir": folder, "filer.localSocket": f"{folder}/filer.sock", "s3.localSocket": f"{folder}/s3.sock"}
        private = {"ip": "127.0.0.1", "s3.ip.bind": "127.0.0.1", "s3.port.iceberg": 0, "master.telemetry": "false"}
        # Of a flag that is given twice, the last counts.
        words = [program("weed"), *arguments, *(f"-{k}={v}" for k, v in (ports | places | private).items())]
        with running(words, folder, stores_a_file, env=os.environ | credentials):
            yield client
    for part in parts:  # it has no flag for where these go
        port = ports[f"{part}.port.grpc"]
        Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)


@dataclass(frozen=True)
class Stores:
    """Where one corpus is kept. With no URLs, that is its home."""

    database: str | None = None
    archive: str | None = None
    redis: str | None = None

    @property
    def env(self):
        return {f"VERACITY_{section.upper()}_URL": url for section, url in vars(self).items() if url}

    def write_settings(self, home):
        """From now on, `load_settings(home)` finds these stores."""
        if self.database:
            home.mkdir(parents=True, exist_ok=True)
            sections = (f'[{section}]\nurl = "{url}"\n' for section, url in vars(self).items())
            (home / "veracity.toml").write_text("".join(sections))
        return home


class Servers:
    """`new_stores()` gives an empty database and an empty archive."""

    def __init__(self, redis_url):
        self._redis_url = redis_url

    def __enter__(self):
        credentials = {"AWS_ACCESS_KEY_ID": "tests", "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16)}
        arguments = ["server", "-s3", "-volume.minFreeSpace=10MiB", "-master.volumeSizeLimitMB=256"]
        with ExitStack() as stack:
            self._postgresql = stack.enter_context(postgresql("tests", secrets.token_hex(16)))
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            for name, value in stack.enter_context(seaweedfs(arguments, credentials, "tests")).items():
                patch.setenv(name, value)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def new_stores(self):
        name = f"corpus_{secrets.token_hex(4)}"
        return Stores(create_database(self._postgresql, name), f"s3://tests/{name}", self._redis_url)


def create_database(server, name):
    import psycopg

    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"
