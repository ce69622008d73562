"""Martin's algorithm-by-feature-set tables, on the reference pages, through the commands that users run."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import SEAL


def write_inputs(data: Path, folder: Path) -> None:
    """Many pages share an address, or have none, so each gets one of its own on its site."""
    with (folder / "pages.jsonl").open("wb") as pages, (folder / "labels.jsonl").open("wb") as labels:
        for number, record in enumerate(read_jsonl(data / "reliability/pages.jsonl.gz")):
            url = record.get("url", f"http://{record.get('site')}/").partition("#")[0]
            url += f"{'&' if '?' in url else '?'}n={number}"
            html = SEAL.sub("", record["html"]) if record["set"] == "sondhi" else record["html"]
            pages.write(orjson.dumps({"url": url, "html": html}) + b"\n")
            label = {"verdict": record["model_reliability"], "type": record["model_type"], "collection": record["set"]}
            labels.write(orjson.dumps({"url": url, "query": record.get("topic"), **label}) + b"\n")


def main(data: Path) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(data, folder)
        for words in (
            ["ingest", folder / "pages.jsonl"],
            ["label", "--from", folder / "labels.jsonl", "--rater", "model"],
            ["evaluate", "--grid", "--folds", "3"],
            ["evaluate", "--task", "unreliable", "--collection", "sondhi", "--test-on", "schwarz", "--by", "query"],
        ):
            subprocess.run(
                [sys.executable, "-m", "veracity", "--home", str(folder / "home"), *map(str, words)], check=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
