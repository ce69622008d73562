"""Reads a file in a process that may die. A few kilobytes of Parquet or Excel can ask for any amount of memory."""

import os
import pickle
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, BinaryIO, cast

from veracity.corpus.errors import VeracityError, describe
from veracity.io.rows.records import Block, Request
from veracity.io.streams import as_file

Reader = Callable[[BinaryIO, Request], Iterator[Block]]

_LEAST_MEMORY = 512 << 20
_LEAST_SECONDS, _SECONDS_PER_MB = 20, 10


def read_confined(reader: Reader, stream: BinaryIO, request: Request, growth: int, advice: str) -> Iterator[Block]:
    """The reader may take `growth` times the file's size in memory, beyond what any file may."""
    # Arrow's own allocator reserves far more than it uses.
    frugal = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    environment = {**os.environ, **frugal, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    with as_file(stream) as file:
        size, rows = os.fstat(file.fileno()).st_size, 0
        limits = _LEAST_MEMORY + growth * size, _LEAST_SECONDS + _SECONDS_PER_MB * (size >> 20)
        words = [sys.executable, "-P", "-m", __name__, pickle.dumps((reader, request, *limits)).hex()]
        with subprocess.Popen(
            words, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        ) as child:
            try:
                while isinstance(reply := pickle.load(cast(IO[bytes], child.stdout)), Block):
                    rows += len(reply.numbers)
                    yield reply
            except (EOFError, pickle.UnpicklingError):
                what = f"{request.name}, from row {rows + 1:,} on," if rows else request.name
                raise VeracityError(f"{what} takes too much memory or time to read; {advice}") from None
            finally:
                child.kill()
    if reply:
        raise VeracityError(reply)


def _serve(reader: Reader, request: Request, memory: int, seconds: int) -> None:
    """Writes each block, and then what went wrong or None."""
    for kind, most in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(kind, (most, most))
    problem = None
    try:
        sys.stdin.buffer.seek(0)
        for block in reader(sys.stdin.buffer, request):
            pickle.dump(block, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    except MemoryError:
        return
    except VeracityError as error:
        problem = str(error)
    except Exception as error:
        problem = f"{request.name} is not readable: {describe(error)}"
    pickle.dump(problem, sys.stdout.buffer)


if __name__ == "__main__":
    _serve(*pickle.loads(bytes.fromhex(sys.argv[1])))
