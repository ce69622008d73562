"""Stores pages with given text and reliability, and with the claims that the text makes."""

from dataclasses import replace

from tests.workers.claiming import page
from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.duplicates import fingerprint
from veracity.scoring.parsing import ParsedPage


def written(address, reliability, text, *claims):
    parsed = ParsedPage(None, "", text)
    scored = page(address, reliability, *claims, *prose_claims(parsed))
    return replace(scored, assessment=replace(scored.assessment, title="", text=text, fingerprint=fingerprint(parsed)))
