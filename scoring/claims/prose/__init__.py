"""Claims in running text about health: what helps what, quantities, and the names that a page defines."""

from itertools import pairwise, product

from corpus.records import Claim
from scoring.claims.prose.sentences import LONGEST_SENTENCE, read_sentence, sentence_bounds
from scoring.claims.prose.stance import stance_of
from scoring.parsing.page import ParsedPage

__all__ = ["prose_claims"]


def prose_claims(page: ParsedPage) -> list[Claim]:
    claims = {}
    for start, end in pairwise(sentence_bounds(page.text)):
        text = page.text[start:end].strip()
        if len(text) > LONGEST_SENTENCE:
            continue
        sentence = read_sentence(text)
        treatments, conditions = ([at for at, tag in enumerate(sentence.tags) if tag == kind] for kind in "TC")
        for t, c in product(treatments, conditions):
            if 0 < c - t < 12 and (stance := stance_of(sentence, t, c)):
                claim = Claim("treatment", sentence.written(t), sentence.written(c), stance.value, text)
                claims[sentence.phrases[t], sentence.phrases[c]] = claim
    return list(claims.values())
