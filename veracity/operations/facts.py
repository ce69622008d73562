"""The corpus's facts, for every face."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.listing import FactFilter, aliases_of
from veracity.corpus.home import Corpus
from veracity.scoring.claims.synonyms import usual_name
from veracity.scoring.truth import Truth
from veracity.scoring.truth.facts.as_truth import truth_of
from veracity.scoring.truth.facts.matching import key_of
from veracity.settings import Settings
from veracity.workers.jobs.reconcile import corpus_ballots


def corpus_truth(settings: Settings, method: str = "auto") -> Truth:
    """Reconcile the claims that are stored now. Only readings are kept, and no service is started."""
    with Corpus.open(settings) as corpus:
        ballots, _ = corpus_ballots(corpus.database)
    if not ballots:
        raise VeracityError("the corpus has no claims yet; add pages with search, crawl or ingest, or give a FILE")
    return truth_of(ballots, method)


def fact_keys(connection: Connection, name: str) -> list[str]:
    """The normalised names that facts about this thing may be kept under."""
    key = key_of(name)
    aliases = aliases_of(connection, [key]).get(key, [key])
    return list(dict.fromkeys([*aliases, *map(usual_name, aliases)]))


def fact_filter(connection: Connection, typed: FactFilter) -> FactFilter:
    """A filter whose names and attributes are as a user typed them, made to match any spelling or alias."""

    def keys(names: Sequence[str]) -> list[str]:
        return [key for name in names for key in fact_keys(connection, name)]

    return replace(typed, names=keys(typed.names), attributes=keys(typed.attributes))
