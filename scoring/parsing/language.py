"""The language of a text: English by its function words, and any other by letter statistics."""

import re

from resiliparse.parse.lang import detect_fast

from veracity.scoring.text.tokens import fold

LEAST_LETTERS = 20

_SAMPLE = 1500
_GLANCE = 400
_PIECES = 5
_SEVERAL = 6
_CHARACTERS_PER_ENGLISH_WORD = 60
"""At most, in a text that is plainly English. Ordinary prose has one of these words in every 20 characters."""
_CLOSE_RANK = 1.15
_ALL_PROFILES = 200

_ENGLISH = frozenset(
    fold(
        "the and of to is are that with for this these from have has it be by you your not or which can were been they "
        "their what when how should would about there but who our more may if she his at"
    ).split()
)
_FOREIGN = frozenset(
    fold(
        "der die das und ist nicht ein eine mit von zu den auf sich für auch bei im ich sie "
        "le la les des du et est une que qui dans pour pas sur au "
        "de el los las del en es una por para con se su como em um uma não com da dos "
        "il di che della per sono gli è het een van niet voor zijn "
        "och att det som på og ikke nie na jest jak ze yang dan untuk ini dengan ve bir bu"
    ).split()
)
_ENOUGH_LETTERS = re.compile(rf"(?:[\W\d_]*+[^\W\d_]){{{LEAST_LETTERS}}}")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1fff\u3040-\ud7ff]{2}")


def language_of(text: str) -> str | None:
    """An ISO 639-1 code, or None if the text is too short to tell."""
    if len(text) > _SAMPLE and _is_plainly_english(_spread_sample(text, _GLANCE), _CHARACTERS_PER_ENGLISH_WORD // 2):
        return "en"
    sample = _spread_sample(text, _SAMPLE)
    if _is_plainly_english(sample, _CHARACTERS_PER_ENGLISH_WORD):
        return "en"
    if not _ENOUGH_LETTERS.match(sample):
        return None
    ranks: dict[str, int] = dict(detect_fast(sample, cutoff=5000, n_results=_ALL_PROFILES))  # type: ignore[arg-type]
    english_rank = ranks.pop("en")
    best = min(ranks, key=ranks.__getitem__)
    # Letter statistics take lists of names and medical terms for French or Spanish, so English wins a close result.
    return "en" if english_rank <= _CLOSE_RANK * ranks[best] and not _looks_foreign(sample) else best


def _spread_sample(text: str, size: int) -> str:
    """Pieces from all through the text, so that one quotation cannot decide."""
    if len(text) <= size:
        return text
    step = len(text) // _PIECES
    return " ".join([text[start : start + size // _PIECES] for start in range(0, _PIECES * step, step)])


def _is_plainly_english(sample: str, characters_per_word: int) -> bool:
    """A few English function words belong to other languages too, so several different ones must occur."""
    words = fold(sample).split()
    english = list(filter(_ENGLISH.__contains__, words))
    return (
        len(english) * characters_per_word >= len(sample)
        and len(set(english)) >= min(_SEVERAL, 2 + len(words) // 25)
        and len(_FOREIGN.intersection(words)) < len(set(english))
    )


def _looks_foreign(sample: str) -> bool:
    words = set(fold(sample).split())
    foreign = len(words & _FOREIGN) + len(_OTHER_SCRIPT.findall(sample))
    return foreign > max(1, len(words & _ENGLISH), len(words) / 25)
