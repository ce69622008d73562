"""The private Valkey that runs when no Redis is configured. It keeps nothing on disk: the sweep can rebuild it all."""

import asyncio
import fcntl
import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from veracity.corpus.errors import VeracityError, describe

_LONGEST_SOCKET_PATH = 100


def socket_path(home: Path) -> Path:
    """In a folder that only this user can enter."""
    path = home.resolve() / "run" / "valkey.sock"
    if len(bytes(path)) > _LONGEST_SOCKET_PATH:
        path = Path("/tmp", f"veracity-{os.getuid()}", f"{sha256(bytes(path)).hexdigest()[:16]}.sock")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = path.parent.lstat()
    if folder.st_uid != os.getuid() or not stat.S_ISDIR(folder.st_mode):
        raise VeracityError(f"{path.parent} belongs to another user")
    return path


def server_command(socket: Path) -> list[str]:
    options = {"port": "0", "unixsocket": str(socket), "unixsocketperm": "600", "save": "", "loglevel": "warning"}
    return [find_server(), *(word for name, value in options.items() for word in (f"--{name}", value))]


def find_server() -> str:
    """A server on the PATH, or else conda-forge's, installed once into the user's cache."""
    if found := shutil.which("valkey-server") or shutil.which("redis-server"):
        return found
    cache = user_cache_path("veracity", ensure_exists=True)
    prefix = cache / "valkey"
    with (cache / "valkey.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "installed").exists():
            _install(prefix)
    return str(prefix / "bin" / "valkey-server")


def _install(prefix: Path) -> None:
    import rattler

    async def install() -> None:
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], ["valkey-server>=8"], virtual_packages=machine)
        await rattler.install(packages, prefix, show_progress=False)

    shutil.rmtree(prefix, ignore_errors=True)
    try:
        # On a thread of its own, since the caller may be inside an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, install()).result()
    except Exception as error:
        raise VeracityError(
            f"cannot install Valkey from conda-forge ({describe(error):.200}); "
            "put valkey-server or redis-server on the PATH, or set VERACITY_REDIS_URL"
        ) from error
    (prefix / "installed").touch()
