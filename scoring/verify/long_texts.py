"""The stance of a text of any length. The reader takes in a few sentences, so a longer text is read where it fits."""

from veracity.corpus.errors import VeracityError
from veracity.scoring.reader import SURE_ALONE, Reading, read
from veracity.scoring.verify.passages import LONGEST_PASSAGE, best_passages
from veracity.scoring.verify.statements import understand
from veracity.scoring.verify.terms import in_its_words, stems_in, terms_without_corpus

LONGEST_TEXT = 1_000_000
RIGHT_IF_UNNAMED = 1 / 3
"""How often the reader is right to take a side on a text that does not name the statement's subject."""


def stance_of(statement: str, text: str) -> Reading:
    """As `verify` reads: a plain negation is taken off the statement, and the sides are swapped."""
    if len(text) > LONGEST_TEXT:
        raise VeracityError(f"a text may have {LONGEST_TEXT:,} characters at most, and this has {len(text):,}")
    if not text.strip():
        raise VeracityError("the text is empty")
    understood = understand(statement)
    core, passages = understood.core, [text]
    terms = terms_without_corpus(core)
    if len(text) > LONGEST_PASSAGE:
        passages = [passage.text for passage in best_passages(text, terms)] or passages
    readings = read([(in_its_words(core, terms, passage), passage) for passage in passages])
    # A text that denies something often states it first.
    best = max(readings, key=lambda one: (one.refutes >= SURE_ALONE, max(one.supports, one.refutes) + one.open / 2))
    # Every passage that was picked names the subject, so one tells as much as the whole text.
    subject = next((term for term in terms if term.is_required), None)
    if subject and not subject.is_among(stems_in(passages[0])):
        best = _doubted(best)
    return best._replace(supports=best.refutes, refutes=best.supports) if understood.negated else best


def _doubted(reading: Reading) -> Reading:
    supports, refutes, undecided = (round(chance * RIGHT_IF_UNNAMED, 4) for chance in reading[:3])
    return Reading(supports, refutes, undecided, round(1 - supports - refutes - undecided, 4))
