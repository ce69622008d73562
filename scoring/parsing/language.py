"""The language of a text."""

import re

from resiliparse.parse.lang import detect_fast

from scoring.tokens import fold

LEAST_LETTERS = 20
_SAMPLE = 1500
_GLANCE = 300
_SEVERAL = 6
_ENGLISH_SHARE = 0.1
_WORD_LENGTH = 6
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
    if _is_plainly_english(text[middle : middle + _GLANCE], _SEVERAL) or _is_plainly_english(
        sample, min(_SEVERAL, 2 + len(sample) // 150)
    ):
        return "en"
    if len(_LETTER.findall(sample)) < LEAST_LETTERS:
        return None
    ranks = dict(detect_fast(sample, cutoff=5000, n_results=101))  # type: ignore[arg-type]
    best = min(ranks, key=ranks.__getitem__)
    return "en" if ranks["en"] <= _ENGLISH_MARGIN * ranks[best] else str(best)


def _is_plainly_english(sample: str, different: int) -> bool:
    """A few English function words belong to other languages too, so several different ones must occur."""
    english = list(filter(_ENGLISH.__contains__, fold(sample).split()))
    return len(english) >= _ENGLISH_SHARE * len(sample) / _WORD_LENGTH and len(set(english)) >= different
