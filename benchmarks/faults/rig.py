"""An installation to do harm to. It reaches only the processes that serve its own homes, and its own servers."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redis import Redis, RedisError

from benchmarks.faults.known_web import DELAY, MAX_BYTES, KnownWeb
from benchmarks.faults.relay import Relay
from tests.command import Command, eventually
from tests.servers import Servers, free_ports
from veracity.settings import load_settings
from veracity.workers.processes import die_with_parent
from veracity.workers.services import valkey
from veracity.workers.services.runtime import Runtime

_DISK_MB = 96
_SETTINGS = {
    "CRAWL_ALLOW_PRIVATE": "true",
    "CRAWL_DELAY": DELAY,
    "CRAWL_MAX_BYTES": MAX_BYTES,
    "CRAWL_RETRIES": 2,
    "CRAWL_TIMEOUT": 2,
    "WORKERS_MIN_FREE_MB": 1,
    "WORKERS_PAGE_TIMEOUT": 4,
    "WORKERS_RECONCILE_EVERY": 5,
}


def command_on(home: Path, web: KnownWeb, **changes: object) -> Command:
    settings = _SETTINGS | {"FETCH_PROXY": web.address} | changes
    return Command(home, **{f"VERACITY_{name}": str(value) for name, value in settings.items()})


@dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    name: str

    def send(self, number: signal.Signals) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)


class OwnValkey:
    """Stands for the Redis that several machines share. It starts from its last snapshot, if one was taken."""

    def __init__(self, folder: Path) -> None:
        self._socket = valkey.socket_path(folder)
        self.url = f"unix://{self._socket}"
        self._folder = folder
        self.start()

    def start(self) -> None:
        words = valkey.server_command(self._socket)
        self._server = subprocess.Popen(words, cwd=self._folder, stdout=subprocess.DEVNULL, preexec_fn=die_with_parent)
        eventually(self._answers)

    def kill(self) -> None:
        self._server.kill()
        self._server.wait()

    def _answers(self) -> object:
        with suppress(RedisError), Redis.from_url(self.url) as client:
            return client.ping()
        return False


class Rig:
    """Two crawlers and two workers: on one home, or with `shared`, on two homes with PostgreSQL, S3 and one Redis."""

    def __init__(self, folder: Path, web: KnownWeb, stack: ExitStack, *, shared: bool, mount: bool) -> None:
        self.folder, self.disk, self.shared = folder, folder / "disk", shared
        self.disk.mkdir()
        self.has_own_disk = mount and not shared and stack.enter_context(_small_disk(self.disk))
        self.poison = folder / "poison"
        self.poison.touch()
        self.launched: list[subprocess.Popen[str]] = []
        self._daemons: dict[int, subprocess.Popen[str]] = {}
        self.may_start = True
        """False in an outage, when a new command is right to refuse."""
        self.gave_up: list[str] = []
        (self.port,) = free_ports(1)

        each = 1 if shared else 2
        self.homes = [
            command_on(self.disk / f"home-{number}", web, WORKERS_COUNT=each, WORKERS_CRAWLERS=each)
            for number in range(2 // each)
        ]
        stores = self._start_servers(stack) if shared else {}
        path = os.pathsep.join(filter(None, [str(Path(__file__).with_name("poison")), os.environ.get("PYTHONPATH")]))
        for home in self.homes:
            home.env |= {"PYTHONPATH": path, "POISON_WHILE_EXISTS": str(self.poison)}
            home.env |= {"AWS_ENDPOINT_URL": self.object_store.url} if shared else {}
        self.runtime = stack.enter_context(Runtime.open(load_settings(self.homes[0].home, **stores)))
        stack.callback(self.kill_everything)

    def _start_servers(self, stack: ExitStack) -> dict[str, Any]:
        """Returns the settings by which the suite itself reaches them, past the relays."""
        self.valkey = OwnValkey(self.folder)
        stack.callback(self.valkey.kill)
        stores = stack.enter_context(Servers(self.valkey.url)).new_stores()
        self.database = stack.enter_context(Relay(stores.database))
        self.object_store = stack.enter_context(Relay(os.environ["AWS_ENDPOINT_URL"]))
        for home in self.homes:
            home.env |= stores.env | {"VERACITY_DATABASE_URL": self.database.url}
        return {section: {"url": url} for section, url in vars(stores).items()}

    def launch(self, home: Command, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        with (self.folder / f"{arguments[0]}.log").open("a") as log:
            process: subprocess.Popen[str] = home.start(*arguments, stderr=log, preexec_fn=die_with_parent, **options)
        self.launched = [*(earlier for earlier in self.launched if earlier.poll() is None), process]
        return process

    def keep_daemons(self) -> None:
        """Do what systemd would."""
        for number, home in enumerate(self.homes):
            daemon = self._daemons.get(number)
            if self.may_start and (daemon is None or daemon.poll() is not None):
                self.note_exit(daemon)
                self._daemons[number] = self.launch(home, "serve", "--port", 0 if number else self.port, stdout=None)

    def note_exit(self, process: subprocess.Popen[str] | None) -> None:
        if process and process.returncode >= 0:
            self.gave_up.append(f"{process.args!r:.120} ended by itself, with status {process.returncode}")

    def stop_daemons(self) -> None:
        for daemon in self._daemons.values():
            daemon.terminate()
        for daemon in self._daemons.values():
            daemon.wait(60)

    def processes(self) -> list[Process]:
        found = []
        for pid in (pid for home in self.homes for pid in home.processes()):
            with suppress(OSError):
                name, _, rest = Path(f"/proc/{pid}/stat").read_text().partition("(")[2].rpartition(")")
                found.append(Process(pid, int(rest.split()[1]), name))
        return found

    def named(self, role: str) -> list[Process]:
        return [process for process in self.processes() if process.name in (f"vera-{role}", f"{role}-server")]

    def has_started(self) -> bool:
        """Whether every command has got as far as its share in the services, and those are running."""
        users = {(home.home / "run" / "users.lock").resolve() for home in self.homes}
        with suppress(OSError):
            for process in self.launched:
                if process.poll() is None and not users & set(
                    map(Path.readlink, Path(f"/proc/{process.pid}/fd").iterdir())
                ):
                    return False
            running = all(daemon.poll() is None for daemon in self._daemons.values())
            return running and len(self.named("scheduler")) == len(self.homes)
        return False

    def kill_everything(self) -> None:
        for launched in self.launched:
            launched.kill()
        for process in self.processes():
            process.send(signal.SIGKILL)
        for launched in self.launched:
            launched.wait()

    def keep_logs(self) -> None:
        for number, home in enumerate(self.homes):
            with suppress(OSError):
                shutil.copy(home.home / "logs" / "services.log", self.folder / f"services-{number}.log")


@contextmanager
def _small_disk(folder: Path) -> Iterator[bool]:
    """Yields whether this user may mount one."""
    words = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_MB}m", "tmpfs", str(folder)]
    mounted = subprocess.run(words, capture_output=True).returncode == 0
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", str(folder)], check=True)
