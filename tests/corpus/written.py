"""Stores pages with given text and reliability, and with the claims that the text makes."""

from dataclasses import replace

from scoring.claims.prose import prose_claims
from scoring.duplicates import fingerprint
from scoring.parsing import ParsedPage
from tests.workers.claiming import page


def written(address, reliability, text, *claims):
    parsed = ParsedPage(None, "", text)
    scored = page(address, reliability, *claims, *prose_claims(parsed))
    return replace(scored, assessment=replace(scored.assessment, title="", text=text, fingerprint=fingerprint(parsed)))
