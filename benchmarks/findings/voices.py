"""Fits the model that knows an honest story, and a page that takes issue with claims."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.findings.data import Page
from veracity.scoring.findings.voice import VOICES, Voice, terms_of, voice_of
from veracity.scoring.models.model_file import ModelFile, pack_model
from veracity.scoring.models.wording.regression import Counts
from veracity.scoring.models.wording.terms import Floats, TermWeights
from veracity.scoring.text.tokens import Tokens

STRENGTH, WRITTEN_IMPORTANCE, FOLDS = 20, 3, 5
STORY, CRITICAL, OTHER = range(len(Voice._fields))

VoiceModel = tuple[TermWeights, Floats]


def label_of(page: Page) -> int | None:
    """Other reliable pages are left out, as nothing needs excusing there."""
    if page.is_written:
        return {"story": STORY, "debunk": CRITICAL, "sound": CRITICAL}.get(page.source.split(",")[0], OTHER)
    if page.model_reliability in ("PoU", "PrU"):
        return OTHER
    return STORY if page.model_type == "testimonial" and page.model_reliability else None


def fit(pages: Sequence[Page]) -> VoiceModel:
    pages = [page for page in pages if not page.held_out and label_of(page) is not None]
    vectors = Counts.of([terms_of(page.title, Tokens(page.text)) for page in pages]).vectors(np.arange(len(pages)))
    importance = [WRITTEN_IMPORTANCE if page.is_written else 1 for page in pages]
    model = LogisticRegression(C=STRENGTH, max_iter=300).fit(vectors.matrix, list(map(label_of, pages)), importance)
    return vectors.weighted(model.coef_.T), model.intercept_.astype(np.float32)


def write(model: VoiceModel) -> None:
    terms, offsets = model
    arrays = {**terms.to_arrays(), "weights": terms.weights.astype(np.float16), "offsets": offsets}
    VOICES.write_bytes(pack_model(ModelFile("voices", {}, arrays)))


class UnseenVoices:
    """A page's voice by a model that has not learned from it, as in use."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._models = [fit([page for page in pages if _fold(page) != fold]) for fold in range(FOLDS)]

    def of(self, page: Page) -> Voice:
        return voice_of(page.title, Tokens(page.text), self._models[_fold(page)])


def _fold(page: Page) -> int:
    return crc32(page.digest.encode()) % FOLDS
