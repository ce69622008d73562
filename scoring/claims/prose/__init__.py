"""Claims in running text about health: what helps what, quantities, and the names that a page defines."""

from corpus.records import Claim
from scoring.claims.prose.reading import Reading, is_about_health
from scoring.claims.prose.treatments import treatment_claims
from scoring.parsing.page import ParsedPage

__all__ = ["prose_claims"]


def prose_claims(page: ParsedPage) -> list[Claim]:
    if page.language not in ("en", None) or not is_about_health(page.tokens):
        return []
    reading = Reading(page.tokens, page.title)
    return treatment_claims(reading)
