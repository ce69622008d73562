"""What a page claims, and which claims of different sites are about the same thing."""

from veracity.corpus.records import TREATMENT, Claim
from veracity.scoring.claims.markup import markup_claims
from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.claims.subjects import Subjects, load_subjects
from veracity.scoring.parsing.page import ParsedPage

__all__ = ["Subjects", "extract_claims", "load_subjects"]


def extract_claims(page: ParsedPage, subjects: Subjects, *, treatments: bool = True) -> list[Claim]:
    """The claims about the page's main subject come first."""
    claims = dict.fromkeys([*markup_claims(page, subjects), *prose_claims(page)])
    return [claim for claim in claims if treatments or claim.kind != TREATMENT]
