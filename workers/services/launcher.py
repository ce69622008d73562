"""A command's share in the services of a home: it starts them if none run, and the last one out stops them."""

import fcntl
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from typing import Any, Self

import orjson
from pydantic import SecretStr

from veracity.corpus.errors import VeracityError
from veracity.workers.options import Role, ServiceSettings
from veracity.workers.services import locks
from veracity.workers.services.logs import LogFollower, log_path, warn_in_log
from veracity.workers.services.machines import Vacancies, check_sharing
from veracity.workers.services.pulse import PulseWatcher
from veracity.workers.services.runtime import Runtime
from veracity.workers.services.valkey import find_server

LogLine = dict[str, Any]

_SHARED_SECTIONS = ("fetch", "scoring", "redis", "database", "archive")
_POLL_SECONDS = 0.02


class Services:
    """Use as a context manager, and call `keep_up` now and then while waiting on them."""

    def __init__(
        self,
        settings: ServiceSettings,
        *,
        fetching: bool = True,
        roles: Sequence[Role] = tuple(Role),
        on_log: Callable[[LogLine], None] = lambda _: None,
        passing: bool = False,
    ) -> None:
        """A `passing` command leaves to other machines the roles that they fill."""
        self._passing = passing
        self._vacancies: Vacancies | None = None
        self._settings, self._fetching, self._on_log = settings, fetching, on_log
        self._roles = [role for role in roles if fetching or role is not Role.CRAWLER]
        self._home = settings.home
        self._digest_file = locks.run_folder(self._home) / "settings.json"
        self._held = ExitStack()
        self._log = LogFollower(self._home)
        self._pulse = PulseWatcher(self._home)
        self._supervisor: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        if self._settings.redis.url is None:
            find_server()
        with ExitStack() as held:
            if self._settings.database.url:
                self._join_machines(held.enter_context(Runtime.open(self._settings)))
            # A supervisor that is stopping holds this lock alone.
            while (share := locks.try_lock(self._home, locks.USERS, fcntl.LOCK_SH)) is None:
                self._wait_a_moment()
            held.enter_context(share)
            if not self._start_if_absent(taking_over=False):
                self._check_agreement()
            for role in self._roles:
                held.enter_context(locks.share(self._home, role))
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()
        while locks.is_held(self._home, locks.SUPERVISOR) and not self._others_remain():
            self._wait_a_moment()
        if self._supervisor and not locks.is_held(self._home, locks.SUPERVISOR):
            self._supervisor.wait()

    def keep_up(self) -> None:
        """Pass on the log, and take over if the supervisor has died or is frozen. Raises if it cannot start."""
        self._end_frozen_supervisor()
        status = self._supervisor and self._supervisor.poll()
        for line in self._log.news():
            if line["level"] == "critical":
                raise VeracityError(line["message"])
            self._on_log(line)
        if status and status > 0:
            raise VeracityError(f"the services did not start; see {log_path(self._home)}")
        for role in self._vacancies.take() if self._vacancies else ():
            self._held.enter_context(locks.share(self._home, role))
        self._start_if_absent(taking_over=True)

    def _wait_a_moment(self) -> None:
        self._end_frozen_supervisor()
        time.sleep(_POLL_SECONDS)

    def _end_frozen_supervisor(self) -> None:
        if self._pulse.kill_if_frozen():
            warn_in_log(self._home, "the supervisor was frozen, and has been killed")

    def _join_machines(self, runtime: Runtime) -> None:
        if not runtime.corpus.database.is_sqlite:
            check_sharing(runtime)
            if self._passing:
                self._vacancies = Vacancies(runtime, self._roles)
                self._roles = self._vacancies.take()

    def _others_remain(self) -> bool:
        return locks.is_held(self._home, locks.USERS) and not locks.is_held(self._home, locks.USERS, alone=True)

    def _start_if_absent(self, *, taking_over: bool) -> bool:
        lock = locks.try_lock(self._home, locks.SUPERVISOR)
        if lock is None:
            return False
        settings = self._settings.model_dump(include=set(ServiceSettings.model_fields))
        with lock, log_path(self._home).open("ab") as log:
            # Written only if it differs, so that services can be replaced while the disk is full.
            if self._recorded_digests() != self._digests():
                self._digest_file.write_bytes(orjson.dumps(self._digests()))
            self._supervisor = subprocess.Popen(
                # -P keeps a folder such as ./workers in the user's directory from standing in for ours.
                [sys.executable, "-P", "-m", "veracity.workers.services.supervisor"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **os.environ},
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
        assert self._supervisor.stdin
        with suppress(BrokenPipeError), self._supervisor.stdin as pipe:
            kind = f"{type(self._settings).__module__}:{type(self._settings).__name__}"
            orders = {"kind": kind, "settings": settings, "roles": self._roles, "taking_over": taking_over}
            pipe.write(json.dumps(orders, default=_reveal).encode())  # orjson refuses a path that is not UTF-8
        return True

    def _digests(self) -> dict[str, str]:
        return {
            f"{section}.{name}": sha256(json.dumps(value, default=_reveal).encode()).hexdigest()
            for section in _SHARED_SECTIONS
            for name, value in getattr(self._settings, section)
        }

    def _recorded_digests(self) -> dict[str, str] | None:
        try:
            return dict(orjson.loads(self._digest_file.read_bytes()))
        except (OSError, orjson.JSONDecodeError):
            return None

    def _check_agreement(self) -> None:
        """Running services keep the settings that they began with. Ignoring, say, a proxy would be a leak."""
        if (theirs := self._recorded_digests()) is None:
            return
        for setting, digest in self._digests().items():
            section, name = setting.split(".")
            chosen = name in getattr(self._settings, section).model_fields_set
            if chosen and theirs.get(setting) != digest and (self._fetching or section != "fetch"):
                raise VeracityError(f"this home's services are running with another {setting}; stop them first")


def _reveal(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)
