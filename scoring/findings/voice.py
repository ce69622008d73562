"""Two kinds of page whose wording misleads: an honest personal story, and a page that takes issue with claims."""

from functools import cache
from typing import NamedTuple

import numpy as np

from veracity.scoring.findings.findings import DATA
from veracity.scoring.models.model_file import read_model_file
from veracity.scoring.models.wording.terms import Bag, Floats, TermWeights, extend
from veracity.scoring.text.tokens import Tokens

VOICES = DATA / "voices.npz"
MOST_WORDS = 600


class Voice(NamedTuple):
    """The chance of each."""

    story: float
    critical: float
    other: float


def terms_of(title: str, tokens: Tokens) -> Bag:
    words = np.concatenate([Tokens(title).hashes[:MOST_WORDS], tokens.hashes[:MOST_WORDS]])
    return Bag.of(np.concatenate([words, extend(words[:-1], words[1:])]))


def voice_of(title: str, tokens: Tokens, model: tuple[TermWeights, Floats] | None = None) -> Voice:
    terms, offsets = model or _shipped()
    odds = np.exp(terms.score(terms_of(title, tokens)) + offsets)
    return Voice(*(odds / odds.sum()).tolist())


@cache
def _shipped() -> tuple[TermWeights, Floats]:
    arrays = read_model_file(VOICES)[1].arrays
    return TermWeights.from_arrays(arrays, len(Voice._fields)), arrays["offsets"]
