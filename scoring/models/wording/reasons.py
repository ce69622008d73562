"""The largest contributions to a verdict, in plain words.

Every sentence counts towards exactly one contribution. Sentences that share a theme and pull the way that it does
are added together under its name, and any other sentence stands alone.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import Reason
from veracity.scoring.models.reasons import MOST_FOR_VERDICT, largest
from veracity.scoring.models.wording.text_terms import Reading
from veracity.scoring.models.wording.themes import Themes

LONGEST_QUOTE = 220

_UNNAMED = {1: "Worded like reliable pages", -1: "Worded like unreliable pages"}
_FOR_WANT_OF_EVIDENCE = {1: "Little here speaks against it", -1: "Little here speaks for it"}


@dataclass(frozen=True, slots=True)
class Contribution:
    text: str
    weight: float
    sentence: int
    """The one that weighs most."""


def explain(
    reading: Reading, themes: Themes, offset: float, weights: NDArray[np.float64], side: int
) -> tuple[Reason, ...]:
    """`weights` are the sentences' log odds, and `side` is 1 for a reliable verdict and -1 for an unreliable one."""
    main, against = largest(((part, part.weight) for part in contributions(reading, themes, weights)), side)
    reasons = [Reason(part.text, _rounded(weight), _quote(reading, part.sentence)) for part, weight in main + against]
    if not main:
        reasons.insert(0, Reason(_FOR_WANT_OF_EVIDENCE[side], side * abs(_rounded(offset))))
    return tuple(reasons)


def contributions(reading: Reading, themes: Themes, weights: NDArray[np.float64]) -> list[Contribution]:
    """Every theme's contribution, and those of the lone sentences that weigh most each way."""
    weight_of: list[float] = weights.tolist()
    sides = themes.sides
    votes = Counter(
        (sentence, theme) for theme, sentence, _, _ in reading.mentions if sides[theme] * weight_of[sentence] > 0
    )
    theme_of = {sentence: theme for (sentence, theme), _ in reversed(votes.most_common())}
    groups = defaultdict(list)
    for sentence, theme in theme_of.items():
        groups[theme].append(sentence)
    parts = [
        Contribution(
            themes.reasons[theme],
            sum(weight_of[sentence] for sentence in sentences),
            max(sentences, key=lambda sentence: abs(weight_of[sentence])),
        )
        for theme, sentences in groups.items()
    ]
    alone = [sentence for sentence in weights.argsort().tolist() if sentence not in theme_of]
    del alone[MOST_FOR_VERDICT:-MOST_FOR_VERDICT]
    return parts + [Contribution(_UNNAMED[1 if weight_of[n] > 0 else -1], weight_of[n], n) for n in alone]


def _rounded(weight: float) -> float:
    return float(f"{weight:.3g}")


def _quote(reading: Reading, sentence: int) -> str:
    text = reading.text[reading.bounds[sentence] : reading.bounds[sentence + 1]].strip()
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"
