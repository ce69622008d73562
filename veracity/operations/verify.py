"""What the corpus says of a statement or question."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from sqlalchemy import Connection

from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.listing import FactFilter, aliases_of, get_fact, list_facts
from veracity.corpus.home import Corpus
from veracity.corpus.pages.fulltext import is_indexed, with_texts
from veracity.corpus.records import TREATMENT
from veracity.io.lists import read_list
from veracity.operations.facts import fact_keys
from veracity.scoring.claims.prose.sentences import read_sentence
from veracity.scoring.findings.checking import BeliefChecker
from veracity.scoring.findings.own import FindingList
from veracity.scoring.reader import Kind, Read
from veracity.scoring.truth.facts.matching import key_of
from veracity.scoring.verify.assertions import check_assertion
from veracity.scoring.verify.conclusion import QUOTES_PER_SIDE, conclude, related
from veracity.scoring.verify.quantities import quantity_witnesses
from veracity.scoring.verify.results import Answer, Evidence, Headline, ListedFinding, Side, Verification
from veracity.scoring.verify.spelling import meant_words
from veracity.scoring.verify.statements import Statement, tidied, understand
from veracity.scoring.verify.terms import Term, term_of, terms_without_corpus
from veracity.workers.evidence.inquiry import Inquiry, pages_naming
from veracity.workers.evidence.kept_reader import kept_reader

__all__ = [
    "NOTICE",
    "Answer",
    "Evidence",
    "Side",
    "Verification",
    "read_statements",
    "search_query",
    "verify",
    "with_finding",
]

NOTICE = "This is what the pages in the corpus say. It is not medical advice."
_NAMESAKES = 10


def verify(corpus: Corpus, statement: str) -> Verification:
    """Raises `VeracityError` if the statement is empty or too long."""
    statement = tidied(statement)
    understood = understand(statement)
    with kept_reader(corpus.database) as read, corpus.database.read() as connection:
        return _compared(connection, statement, understood) or _read(connection, statement, understood, read)


def with_finding(result: Verification, findings: FindingList) -> Verification:
    """The same answer, beside any finding whose belief the statement asserts or denies."""
    understood = understand(result.statement)
    if not understood.is_yes_or_no or (found := _checker(findings).finding_on(understood.core)) is None:
        return result
    one, asserted = found[0], found[1] != understood.negated
    return replace(
        result, finding=ListedFinding(one.belief, one.correction, one.source, asserted, one.id, findings.version)
    )


@lru_cache(maxsize=1)
def _checker(findings: FindingList) -> BeliefChecker:
    return BeliefChecker(findings.findings)


def search_query(statement: str) -> str:
    """Words to search the web for. They take no side, since a leading query finds the pages that agree with it."""
    understood = understand(tidied(statement))
    if understood.quantity:
        return " ".join([understood.quantity.thing, understood.quantity.what, *understood.quantity.population])
    terms = terms_without_corpus(understood.core)
    sentence = read_sentence(understood.core)
    praise = {sentence.written(at) for tag in "VA" for at in sentence.places(tag)}
    return " ".join(term.names[0] for term in terms if term.names[0] not in praise).lower() or understood.core


def read_statements(path: Path) -> list[str]:
    """The lines of a text file, or a table's `statement` column. All are checked before any is answered."""
    statements = read_list(path, "statement", tidied)
    if not statements:
        raise VeracityError(f"{path} has no statements")
    return statements


def _compared(connection: Connection, statement: str, understood: Statement) -> Verification | None:
    """Doses and catalogue facts are compared exactly. The reader is no judge of numbers."""
    witnesses = []
    if quantity := understood.quantity:
        thing = term_of(quantity.thing, partial(aliases_of, connection))
        pages = with_texts(connection, pages_naming(connection, [[thing, Term(quantity.cues)]]))
        witnesses = quantity_witnesses(quantity, thing, pages)
        if understood.is_bound:
            reason = "Only an exact amount can be checked, and not that it is above or below one."
            quotes = tuple(replace(one.evidence, side=Side.NEITHER) for one in witnesses[:QUOTES_PER_SIDE])
            return Verification(statement, Answer.UNCLEAR, None, reason, evidence=quotes, headline=Headline.TOO_LITTLE)
    for assertion in () if witnesses else understood.assertions:
        where = FactFilter(names=fact_keys(connection, assertion.thing), attributes=[key_of(assertion.attribute)])
        listed = (fact for fact in list_facts(connection, where, limit=_NAMESAKES) if fact["kind"] != TREATMENT)
        if facts := [whole for fact in listed if (whole := get_fact(connection, int(fact["id"])))]:
            return check_assertion(statement, assertion, facts, negated=understood.negated)
    return conclude(statement, witnesses, Kind.OTHER, negated=understood.negated) if quantity else None


def _read(connection: Connection, statement: str, understood: Statement, read: Read) -> Verification:
    inquiry = Inquiry.open(connection, understood.core)
    if understood.is_yes_or_no:
        result = conclude(statement, inquiry.witnesses(connection, read), inquiry.kind, negated=understood.negated)
    else:
        reason = "Only a statement, or a question that yes or no would answer, can be checked."
        passages = related(inquiry.terms, with_texts(connection, inquiry.matches))
        result = Verification(
            statement, Answer.UNCLEAR, None, reason, evidence=passages, headline=Headline.NOT_YES_OR_NO
        )
    if result.answer is Answer.UNCLEAR and (meant := _respelt(connection, statement, inquiry.terms)) != statement:
        return replace(result, reason=f"{result.reason} Did you mean “{meant}”?", did_you_mean=meant)
    return result


def _respelt(connection: Connection, statement: str, terms: Sequence[Term]) -> str:
    """With each word that nothing knows changed for the nearest one that some page has."""
    for word in (word for term in terms for word in re.findall(r"[^\W\d_]+", term.names[0])):
        if meant := next((other for other in meant_words(word) if is_indexed(connection, [[other]])), None):
            statement = re.sub(rf"\b{word}\b", meant, statement, flags=re.IGNORECASE)
    return statement
