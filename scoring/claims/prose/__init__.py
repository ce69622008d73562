"""Claims in running text about health: what helps what, quantities, and the names that a page defines."""

from collections.abc import Iterable

from veracity.corpus.records import Claim
from veracity.scoring.claims.prose.aliases import alias_claims
from veracity.scoring.claims.prose.page_text import Reading, is_about_health
from veracity.scoring.claims.prose.quantities import quantities
from veracity.scoring.claims.prose.treatments import finder
from veracity.scoring.parsing.page import ParsedPage

__all__ = ["prose_claims"]


def prose_claims(page: ParsedPage) -> list[Claim]:
    if page.language not in ("en", None) or not is_about_health(page.tokens):
        return []
    reading = Reading(page.tokens, page.title)
    stated = (quantity.claim() for quantity in quantities(reading))
    return [*finder().claims(reading), *_distinct(stated), *_distinct(alias_claims(reading))]


def _distinct(claims: Iterable[Claim]) -> Iterable[Claim]:
    return {(claim.object.lower(), claim.attribute, claim.value.lower()): claim for claim in claims}.values()
