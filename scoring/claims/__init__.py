"""What a page claims, and which claims of different sites are about the same thing."""

from veracity.corpus.records import Claim
from veracity.scoring.claims.markup import markup_claims
from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.claims.subjects import Subjects, load_subjects
from veracity.scoring.parsing.page import ParsedPage

__all__ = ["Subjects", "extract_claims", "load_subjects"]


def extract_claims(page: ParsedPage, subjects: Subjects) -> list[Claim]:
    """The claims about the page's main subject come first."""
    return list(dict.fromkeys([*markup_claims(page, subjects), *prose_claims(page)]))
