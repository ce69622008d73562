"""python -m benchmarks.faults --faults 210 --seed 1 [--shared]"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.faults.suite import Plan, run


def main() -> None:
    parser = argparse.ArgumentParser(description="Crawl a known web while things go wrong.")
    parser.add_argument("--faults", type=int, default=210)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shared", action="store_true", help="two daemons on PostgreSQL, S3 and one Redis")
    parser.add_argument("--long-outage", type=float, default=60, help="seconds that one outage of each kind lasts")
    plan = Plan(**vars(parser.parse_args()))
    # Nothing may lead the faults to the user's own corpus or servers.
    for name in list(os.environ):
        if name.startswith(("VERACITY_", "AWS_", "PG")) or name.lower().endswith("_proxy"):
            del os.environ[name]

    folder, began = Path(tempfile.mkdtemp(prefix="faults-")), time.monotonic()
    print(f"The logs are kept in {folder}", file=sys.stderr)
    report = run(plan, folder, lambda line: print(time.strftime("%H:%M:%S"), line, file=sys.stderr))
    totals = {"faults": report.faults.total(), "seconds": round(time.monotonic() - began)}
    for name, figure in (dict(sorted(report.faults.items())) | totals | report.figures).items():
        print(f"{name:40}{figure:8,}")
    print("\n".join(report.broken) or "Every guarantee held.")
    sys.exit(bool(report.broken))


if __name__ == "__main__":
    main()
