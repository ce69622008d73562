"""CPU time of truth discovery: `python -m benchmarks.truth.speed [--large]`.

On a million claims it runs beside crowd-kit's Dawid-Skene, if that is installed. Both start from the same data frame of
text, and end with a value chosen for each item.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import write_csv

from veracity.operations.truth import find_truth

MILLION = 1_000_000
_CLAIMS_PER_ITEM = 10
_LABELS = 5
_METHODS = ("truthfinder", "auto")


def _named(prefix: str, numbers: Any) -> Any:
    return pd.array(pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), ""), "str")


def make_claims(count: int, sources: int = 1000, items: int | None = None, numeric: bool = False) -> Any:
    """Sources of uneven accuracy give one of five labels, or a number, in no particular order."""
    random = np.random.default_rng(0)
    items = items or count // _CLAIMS_PER_ITEM
    item = random.permutation(count) % items
    source = random.integers(sources, size=count, dtype=np.int32)
    right = random.random(count) < random.uniform(0.3, 0.9, sources)[source]
    values = 100_000 if numeric else _LABELS
    error = random.integers(1, max(count // items, 50) if numeric else _LABELS, size=count, dtype=np.int32)
    value = (random.integers(values, size=items)[item] + error * ~right) % values
    columns = {
        "source": _named("s", source),
        "object": _named("o", item),
        "value": _named("" if numeric else "label ", value),
    }
    return pd.DataFrame(columns)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def ours(claims: Any, method: str, repeats: int = 1) -> float:
    return min(seconds(lambda: find_truth(claims, method).truth.chosen) for _ in range(repeats))


def peer(claims: Any) -> float | None:
    if not find_spec("crowdkit"):
        return None
    from crowdkit.aggregation import DawidSkene

    renamed = claims.rename(columns={"source": "worker", "object": "task", "value": "label"})
    return seconds(lambda: DawidSkene().fit_predict(renamed))


def command(path: Path, method: str) -> tuple[float, float]:
    """The CPU-seconds and peak gigabytes of `veracity truth`, reading and writing included."""
    arguments = [sys.executable, "-m", "veracity", "truth", str(path), "--method", method, "--format", "csv"]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"veracity truth failed on {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def growth() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for count in (MILLION, 10 * MILLION):
            claims, path = make_claims(count), Path(folder) / "claims.csv"
            write_csv(pa.Table.from_pandas(claims), path)
            for method in _METHODS:
                taken, peak = command(path, method)
                print(f"{count:,} claims, {method}: {ours(claims, method):.2f} s in memory;", end=" ")
                print(f"the command {taken:.2f} s, {peak:.2f} GB")


def beside_peer() -> None:
    claims = make_claims(MILLION)
    theirs = peer(claims)
    print(f"a million claims, Dawid-Skene: {theirs:.2f} s" if theirs else "crowd-kit is not installed")
    for method in _METHODS:
        taken = ours(claims, method, repeats=3)
        print(f"a million claims, {method}: {taken:.2f} s", f"({theirs / taken:.1f} times as fast)" if theirs else "")
    shapes = {
        "100,000 sources": make_claims(MILLION, sources=100_000),
        "numbers, not labels": make_claims(MILLION, numeric=True),
        "one item with over 10,000 values": make_claims(40_000, sources=40_000, items=1, numeric=True),
    }
    for name, shaped in shapes.items():
        print(f"{name}:", ", ".join(f"{method} {ours(shaped, method):.2f} s" for method in _METHODS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="compare one million claims with ten million instead")
    large = parser.parse_args().large
    ours(make_claims(1000), "auto")  # Imports are not timed.
    (growth if large else beside_peer)()


if __name__ == "__main__":
    main()
