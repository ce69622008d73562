"""The language of a text."""

import re

from resiliparse.parse.lang import detect_fast

from scoring.tokens import fold

LEAST_LETTERS = 20
_SAMPLE = 1500
_ENGLISH_SHARE = 0.1
_ENGLISH_MARGIN = 1.15
"""Letter statistics take names and medical terms for Romance languages, so English wins a close result."""
_ENGLISH = frozenset(
    b"the and of to is are that with for this these from have has it be by you your not or which can were been they "
    b"their what when how should would about there but who our more may if she his at".split()
)
_LETTER = re.compile(r"[^\W\d_]")


def language_of(text: str) -> str | None:
    """An ISO 639-1 code, or None if the text is too short to tell."""
    middle = max(_SAMPLE // 2, len(text) // 2)
    sample = text[: _SAMPLE // 2] + text[middle : middle + _SAMPLE // 2]
    words = fold(sample).split()
    english = [word for word in words if word in _ENGLISH]
    # A few of these words belong to other languages too, so several different ones must occur.
    if len(english) >= _ENGLISH_SHARE * len(sample.split()) and len(set(english)) >= min(6, 2 + len(words) // 25):
        return "en"
    if len(_LETTER.findall(sample)) < LEAST_LETTERS:
        return None
    ranks = dict(detect_fast(sample, cutoff=5000, n_results=101))  # type: ignore[arg-type]
    best = min(ranks, key=ranks.__getitem__)
    return "en" if ranks["en"] <= _ENGLISH_MARGIN * ranks[best] else str(best)
