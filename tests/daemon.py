"""Runs `veracity serve`, and talks to it as a client would."""

import json
import re
import signal
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx2

from tests.command import Command, eventually
from tests.web import Reply

ENGINE = "http://engine.example/search"


def command_for(home, web, **settings):
    """A command whose every request goes to `web`, where `Engine` plays the search engine."""
    local = {"FETCH_PROXY": web.address, "CRAWL_ALLOW_PRIVATE": "true", "CRAWL_DELAY": "0", "CRAWL_RETRIES": "0"}
    local |= {"SEARCH_ENGINES": "searxng", "SEARCH_SEARXNG_URL": ENGINE, "INLINKS_PROVIDERS": "[]"}
    local |= {"JOBS_WEBHOOK_PAUSE": "0.1", "JOBS_WEBHOOK_ATTEMPTS": "3"}
    return Command(home, **{f"VERACITY_{name}": value for name, value in (local | settings).items()})


class Engine(dict):
    """Pages for `Web`, with a SearXNG that answers from `hits`, and refuses a query that is not in them."""

    def __init__(self):
        self.hits = {}
        self.asked = []

    def get(self, url, default=None):
        if not url.startswith(ENGINE):
            return super().get(url, default)
        fields = parse_qs(urlsplit(url).query)
        query, is_first = fields["q"][0], fields["pageno"] == ["1"]
        self.asked += [query] * is_first
        if query not in self.hits:
            return Reply("Forbidden", 403)
        results = [{"url": hit, "title": "A hit", "content": ""} for hit in self.hits[query] if is_first]
        return Reply(json.dumps({"results": results}), headers={"Content-Type": "application/json"})


class Daemon:
    def __init__(self, command, *roles):
        self.command, self._roles = command, roles

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        only = [word for role in self._roles for word in ("--only", role)]
        with self._log.open("w") as log:
            self.process = self.command.start("serve", "--port", 0, *only, stdout=log, stderr=log)
        self.http = httpx2.Client(timeout=60, trust_env=False)
        if not self._roles or "web" in self._roles:
            self.address = self._wait_for(r"listening on (http://[\d.:]+)")[1]
            self.http.base_url = f"{self.address}/api"
        else:
            self._wait_for("running: ")
        return self

    def __exit__(self, *_):
        self.http.close()
        with suppress(ProcessLookupError):
            self.stop()
        assert "Traceback" not in self.log(), self.log()
        self._folder.cleanup()

    def log(self):
        return self._log.read_text()

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(60)

    def get(self, path, **params):
        reply = self.http.get(path, params=params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def submit(self, path, **body):
        reply = self.http.post(path, json=body)
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def ended(self, job_id):
        return eventually(lambda: (job := self.get(f"/jobs/{job_id}"))["state"] != "running" and job)

    def results(self, job_id, limit=100):
        """All of an ended job's results, read by cursor."""
        self.ended(job_id)
        found, after = [], "0"
        while True:
            some = self.get(f"/jobs/{job_id}/results", after=after, limit=limit)
            found, after = found + some["items"], some["next"]
            if some["finished"]:
                return found

    def _wait_for(self, pattern):
        def said():
            assert self.process.poll() is None, self.log()
            return re.search(pattern, self.log())

        return eventually(said)
