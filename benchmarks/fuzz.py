"""Fuzzes one parser with atheris: python -m benchmarks.fuzz TARGET FOLDER [--seconds N]

FOLDER keeps the inputs between runs, and one finding for each place that raised or was slow.
"""

import argparse
import sys
import time
import traceback
import zlib
from collections.abc import Callable
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["veracity"]):
    from benchmarks.fuzz_targets import TARGETS

_SLOW_SECONDS = 1.0
_STRETCH_EVERY = 40
_STRETCHED_BYTES = (400, 1_900, 30_000)
"""Just under the longest statement and the longest parsed value, and enough for quadratic time to show."""


def stretched(data: bytes) -> bytes:
    """A short piece of the input, repeated in place. Mutation alone rarely makes the runs that slow a pattern down."""
    chance = Random(data)
    start = chance.randrange(len(data))
    piece = data[start : start + chance.choice((1, 1, 2, 3, 5, 8, 20))]
    return data[:start] + piece * (chance.choice(_STRETCHED_BYTES) // len(piece)) + data[start:]


def recording(check: Callable[[bytes], None], findings: Path) -> Callable[[bytes], None]:
    """Goes on after a finding, so that one run shows them all."""

    def keep(name: str, data: bytes) -> None:
        path = findings / name
        if not path.exists():
            print(f"finding: {path}", flush=True)
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)

    def attempt(data: bytes) -> None:
        began = time.process_time()
        try:
            check(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            keep(f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}", data)
        if (took := time.process_time() - began) > _SLOW_SECONDS:
            keep(f"slow-{took:.0f}s", data)

    def test_one(data: bytes) -> None:
        attempt(data)
        if data and zlib.crc32(data) % _STRETCH_EVERY == 0:
            attempt(stretched(data))

    return test_one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    target = TARGETS[arguments.target]
    inputs, findings = (arguments.folder / arguments.target / name for name in ("inputs", "findings"))
    for folder in (inputs, findings):
        folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (inputs / f"seed-{number}").write_bytes(seed.encode())
        target.check(seed.encode())  # so that what is loaded once does not count as slow
    limits = [f"-max_total_time={arguments.seconds}", "-timeout=30", "-rss_limit_mb=2048", "-max_len=4096"]
    output = [f"-artifact_prefix={findings}/", "-verbosity=0", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(inputs), "-seed=1", *limits, *output], recording(target.check, findings))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
