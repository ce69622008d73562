"""What the corpus says of a statement or question."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.listing import FactFilter, aliases_of, get_fact, list_facts
from veracity.corpus.home import Corpus
from veracity.corpus.pages.fulltext import FoundPage, find_pages
from veracity.io.lists import read_list
from veracity.operations.facts import fact_keys
from veracity.scoring.duplicates import duplicate_groups
from veracity.scoring.truth.facts.matching import TREATMENT, key_of
from veracity.scoring.verify.assertions import check_assertion
from veracity.scoring.verify.effects import Effect
from veracity.scoring.verify.results import Answer, Evidence, Side, Verification
from veracity.scoring.verify.statements import Statement, tidied, topic_of, understand
from veracity.scoring.verify.terms import Term
from veracity.scoring.verify.witnesses import Witness, check_effect, check_quantity, effect_witnesses, related_passages

__all__ = ["NOTICE", "Answer", "Evidence", "Side", "Verification", "read_statements", "search_query", "verify"]

NOTICE = "This is what the pages in the corpus say. It is not medical advice."
PAGES_READ = 150
_PAGES_QUOTED = 30
_NAMESAKES = 10


def verify(corpus: Corpus, statement: str) -> Verification:
    """Raises `VeracityError` if the statement is empty or too long."""
    statement = tidied(statement)
    understood = understand(statement)
    with corpus.database.read() as connection:
        result = _check(connection, statement, understood)
        if result is not None and result.evidence:
            return result.negated() if understood.negated else result
        topic = topic_of(statement)
        related = related_passages(topic, _find(connection, [topic], _PAGES_QUOTED))
    if result is None:
        reason = "The statement was not understood as an effect, a quantity or a fact that the corpus holds."
        result = Verification(statement, Answer.UNCLEAR, None, reason)
    return replace(result, evidence=related)


def search_query(statement: str) -> str:
    """Words to search the web for. They take no side, since a leading query finds the pages that agree with it."""
    statement = tidied(statement)
    understood = understand(statement)
    if understood.effects:
        terms = [understood.effects[0].agent, *(effect.outcome for effect in understood.effects)]
        return " ".join(term.names[0] for term in terms)
    if understood.quantity:
        return " ".join([understood.quantity.thing, understood.quantity.what, *understood.quantity.population])
    if understood.assertions:
        return f"{understood.assertions[0].thing} {understood.assertions[0].attribute}"
    return statement


def read_statements(path: Path) -> list[str]:
    """The lines of a text file, or a table's `statement` column. All are checked before any is answered."""
    statements = read_list(path, "statement", tidied)
    if not statements:
        raise VeracityError(f"{path} has no statements")
    return statements


def weighed_sites(connection: Connection, effect: Effect) -> list[Witness]:
    """The independent sites that speak of an effect, each with its stance."""
    named = partial(aliases_of, connection)
    agent, outcome = effect.agent.with_aliases(named), effect.outcome.with_aliases(named)
    setting = [term.with_aliases(named) for term in effect.settings]
    return effect_witnesses(
        replace(effect, agent=agent, outcome=outcome), _find(connection, [agent, outcome, *setting])
    )


def _check(connection: Connection, statement: str, understood: Statement) -> Verification | None:
    if understood.effects:
        results = [check_effect(statement, e, weighed_sites(connection, e)) for e in understood.effects]
        # The statement is no likelier than its weakest part.
        return min(results, key=lambda result: 0.5 if result.probability is None else result.probability)
    result = None
    if quantity := understood.quantity:
        thing = Term((quantity.thing,)).with_aliases(partial(aliases_of, connection))
        result = check_quantity(statement, quantity, thing, _find(connection, [thing, Term(quantity.cues)]))
    return result if result and result.evidence else _check_facts(connection, statement, understood) or result


def _check_facts(connection: Connection, statement: str, understood: Statement) -> Verification | None:
    for assertion in understood.assertions:
        where = FactFilter(names=fact_keys(connection, assertion.thing), attributes=[key_of(assertion.attribute)])
        listed = (fact for fact in list_facts(connection, where, limit=_NAMESAKES) if fact["kind"] != TREATMENT)
        if facts := [whole for fact in listed if (whole := get_fact(connection, int(fact["id"])))]:
            return check_assertion(statement, assertion, facts)
    return None


def _find(connection: Connection, terms: list[Term], limit: int = PAGES_READ) -> list[FoundPage]:
    return find_pages(connection, [term.spellings for term in terms], limit, duplicate_groups)
