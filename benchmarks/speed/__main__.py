"""Every speed figure: `python -m benchmarks.speed DATA`, where DATA is the folder of reference data."""

import argparse
from pathlib import Path

from benchmarks.speed import latency, throughput

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
data = parser.parse_args().data
throughput.run(data, throughput.ROWS, throughput.PAGES)
latency.run(data, list(latency.PARTS))
