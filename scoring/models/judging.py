"""From a learner's estimate to a verdict. Every kind of model goes through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import RELIABILITY_DIGITS, Judgement, PageType, Reason, Verdict, is_reliable
from veracity.scoring.models.model_file import ModelFile
from veracity.scoring.models.undetermined import NO_CONTENT, cause_of
from veracity.scoring.parsing.page import ParsedPage

PROBABLE = 0.85
"""A side of the scale is "probably" from this probability up, and "possibly" below it."""
SUREST = 0.99
"""No labels support more confidence than this, on either side."""


@dataclass(frozen=True, slots=True)
class Estimate:
    reliability: float
    """The probability that the page is on the reliable side of the scale."""
    type: PageType
    reasons: tuple[Reason, ...]
    on_subject: bool = True
    """False if the learner knows that the page is outside what it was trained on."""
    familiar: bool = True
    """False if the page is unlike those that a user's model learned from."""


class Learner(Protocol):
    """One kind of trained model."""

    def estimate(self, pages: Sequence[ParsedPage], features: NDArray[np.float32]) -> list[Estimate]: ...

    def to_file(self) -> ModelFile: ...


@dataclass(frozen=True, slots=True)
class Model:
    id: str
    """A digest of the model file's content."""
    learner: Learner

    def judge(self, pages: Sequence[ParsedPage], features: NDArray[np.float32]) -> list[Judgement]:
        """`features` has a row for each page. No page's result depends on the rest of its batch."""
        estimates = self.learner.estimate(pages, features)
        return [judgement_of(page, estimate) for page, estimate in zip(pages, estimates, strict=True)]


def judgement_of(page: ParsedPage, estimate: Estimate) -> Judgement:
    cause = cause_of(page, estimate.on_subject, estimate.familiar)
    if cause is not None:
        page_type = PageType.OTHER if cause in NO_CONTENT else estimate.type
        return Judgement(None, Verdict.UNDETERMINED, page_type, (Reason(cause.value),))
    reliability = round(estimate.reliability, RELIABILITY_DIGITS)
    return Judgement(reliability, verdict_of(reliability), estimate.type, estimate.reasons)


def verdict_of(reliability: float) -> Verdict:
    if is_reliable(reliability):
        return Verdict.PROBABLY_RELIABLE if reliability >= PROBABLE else Verdict.POSSIBLY_RELIABLE
    return Verdict.PROBABLY_UNRELIABLE if reliability <= 1 - PROBABLE else Verdict.POSSIBLY_UNRELIABLE
