"""The stance of a text of any length. The reader takes in a few sentences, so a longer text is read where it fits."""

from veracity.corpus.errors import VeracityError
from veracity.scoring.reader import SURE_ALONE, Reading, read, shipped_reader
from veracity.scoring.verify.passages import LONGEST_PASSAGE, best_passages
from veracity.scoring.verify.statements import understand
from veracity.scoring.verify.terms import in_its_words, terms_of

LONGEST_TEXT = 1_000_000


def stance_of(statement: str, text: str) -> Reading:
    """As `verify` reads: a plain negation is taken off the statement, and the sides are swapped."""
    if len(text) > LONGEST_TEXT:
        raise VeracityError(f"a text may have {LONGEST_TEXT:,} characters at most, and this has {len(text):,}")
    if not text.strip():
        raise VeracityError("the text is empty")
    understood = understand(statement)
    core, passages = understood.core, [text]
    terms = terms_of(core, shipped_reader().outline(core).needs, lambda _: {})
    if len(text) > LONGEST_PASSAGE:
        passages = [passage.text for passage in best_passages(text, terms)] or passages
    readings = read([(in_its_words(core, terms, passage), passage) for passage in passages])
    # A text that denies something often states it first.
    best = max(readings, key=lambda one: (one.refutes >= SURE_ALONE, max(one.supports, one.refutes) + one.open / 2))
    return best._replace(supports=best.refutes, refutes=best.supports) if understood.negated else best
