"""Stores pages with given claims and reliability, through the code that workers use."""

import random
import time

from veracity.corpus.archive.entries import Drop, Dropped, Scored, Visit
from veracity.corpus.pages.storing import store_outcomes
from veracity.corpus.records import UNREAD, Assessment, Claim, Judgement, PageType, Verdict
from veracity.corpus.urls import url_id
from veracity.scoring.duplicates import fingerprint
from veracity.scoring.parsing import ParsedPage

ISBN = "isbn:9780201896831"
SAYINGS = {
    "helps": "{} is an effective treatment for {}.",
    "no": "{} does not help with {}.",
    "unclear": "The evidence on whether {} helps with {} is mixed.",
}


def treats(stance, treatment="zinc", condition="the common cold"):
    return Claim("treatment", treatment, condition, UNREAD, SAYINGS[stance].format(treatment, condition).capitalize())


def book(value, title="Fundamental Algorithms", attribute="author", identifier=ISBN):
    return Claim("book", title, attribute, value, f"{attribute}: {value}", identifier)


def dose(value, drug="paracetamol"):
    return Claim("drug", drug, "maximum daily dose", value, f"Take no more than {value} a day.")


def alias(short, long):
    return Claim("alias", short, "alias", long, f"{long} ({short})")


def page(address, reliability, *claims, text=None):
    """Pages with the same `text` are copies."""
    url = f"https://{address}.example/" if "/" not in address else f"https://{address}"
    words = random.Random(text or url)
    body = " ".join(f"w{words.randrange(10_000)}" for _ in range(60))
    judgement = Judgement(reliability, Verdict.UNDETERMINED, PageType.OTHER, ())
    signals = {"author": None, "published": None}
    prints = fingerprint(ParsedPage(url, "", body))
    # A line of its own after each, or two sites would share a passage and count once.
    said = (f"{claim.evidence}\nW{words.randrange(10_000)}." for claim in claims if claim.kind == "treatment")
    body = "\n".join([*said, body.upper()])
    assessment = Assessment(
        url, address, body, "en", judgement, signals, claims, (), (), frozenset(), b"", prints, "", "m", "f"
    )
    return Scored(_visit(url), assessment, "digest", segment="segment")


def gone(scored):
    return Dropped(_visit(scored.visit.url), Drop.GONE, "404")


def store(database, outcomes):
    with database.write() as connection:
        store_outcomes(connection, f"crawl at {time.time_ns()}", outcomes)
    return [url_id(outcome.visit.url) for outcome in outcomes]


def _visit(url):
    return Visit(url=url, requested_url=url, depth=0, time=time.time())
