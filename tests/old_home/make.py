"""Makes `home.tar.xz` and `printed.json.xz` with the release of commit 9df7a72. Neither should need making again.

    git worktree add ../release 9df7a72 && PYTHONPATH=../release python -P tests/old_home/make.py

The pages are the demo's fictional ones. The labels are the shipped model's own verdicts and types.
"""

import json
import lzma
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity.demo import sample_web

HERE = Path(__file__).parent
LISTINGS = ("export pages", "export claims --kind book", "export facts --kind book", "export urls", "label --list")
LISTINGS += ("watch list", "block list", "models list")

with sample_web() as web, TemporaryDirectory() as folder:
    settings = {"HOME": f"{folder}/home", "FETCH_PROXY": web.proxy, "CRAWL_ALLOW_PRIVATE": "true", "CRAWL_DELAY": "0"}
    environment = os.environ | {f"VERACITY_{name}": value for name, value in settings.items()}

    def run(*words, rows=(), **more):
        given = "".join(json.dumps(row) + "\n" for row in rows)
        command = [sys.executable, "-P", "-m", "veracity", *words]
        out = subprocess.check_output(command, input=given, text=True, env=environment | more)
        return [json.loads(line) for line in out.splitlines()] if "jsonl" in words else None

    run("crawl", *web.seeds)
    pages = [page for page in run("export", "pages", "-f", "jsonl") if page["verdict"] != "undetermined"]
    run("label", "--from", "-", "--rater", "shipped model", rows=pages)
    run("train", "--algorithm", "vote", "--own-space", "--no-activate")
    run("train")
    run("watch", "add", web.seeds[0], "--every", "2w")
    run("watch", "pause", run("watch", "list", "-f", "jsonl")[0]["id"])
    run("block", "add", "blocked.example")

    printed = {listing: run(*listing.split(), "-f", "jsonl") for listing in LISTINGS}
    texts = [{name: page[name] for name in ("url", "title", "text")} for page in pages]
    printed["scores"] = {
        model["id"]: run("score", "-", "-f", "jsonl", rows=texts, VERACITY_SCORING_MODEL=model["id"])
        for model in printed["models list"]
        if model.get("created_at")
    }
    (HERE / "printed.json.xz").write_bytes(lzma.compress(json.dumps(printed).encode()))
    with tarfile.open(HERE / "home.tar.xz", "w:xz") as packed:
        for name in ("corpus.sqlite", "archive"):
            packed.add(Path(folder, "home", name), name)
        assert not Path(folder, "home", "corpus.sqlite-wal").exists()
