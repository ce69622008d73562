"""Each crawl's link policy, read once from the database, with the blocklist kept fresh."""

import time
from dataclasses import replace
from functools import lru_cache

from veracity.corpus.database import Database
from veracity.corpus.ledgers import crawls
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import CrawlRules

_BLOCKLIST_SECONDS = 1.0


class Policies:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._blocklist = Blocklist()
        self._loaded_at = -_BLOCKLIST_SECONDS
        self._fixed_part = lru_cache(maxsize=256)(self._load)

    def of(self, crawl_id: str) -> LinkPolicy:
        if time.monotonic() - self._loaded_at >= _BLOCKLIST_SECONDS:
            self._blocklist = self._database.ask(Blocklist.load)
            self._loaded_at = time.monotonic()
        return replace(self._fixed_part(crawl_id), blocklist=self._blocklist)

    def _load(self, crawl_id: str) -> LinkPolicy:
        with self._database.read() as connection:
            rules = CrawlRules(**crawls.rules_of(connection, crawl_id))
            return LinkPolicy.for_seeds(rules, crawls.seeds_of(connection, crawl_id) if rules.depth else ())
