"""Reliability and page type. Judging needs NumPy alone; `veracity.scoring.models.wording.training` makes models."""

from pathlib import Path
from pkgutil import resolve_name

from veracity.corpus.errors import VeracityError
from veracity.scoring.models.familiarity import PART, CautiousLearner, Familiarity
from veracity.scoring.models.judging import Model
from veracity.scoring.models.model_file import damaged, part, read_model_file

SHIPPED_MODEL = Path(__file__).with_name("default.npz")

_READERS = {
    "wording": "veracity.scoring.models.wording.learner:WordingLearner.from_file",
    "features": "veracity.scoring.models.martin.learner:FeatureLearner.from_file",
}
"""For each kind, what turns a `ModelFile` into a `Learner`. A reader is imported only when a file needs it."""


def load_model(path: Path | None = None, data: bytes = b"") -> Model:
    """The shipped model, if no path is given. `data` is the file's content, if that is at hand."""
    path = path or SHIPPED_MODEL
    model_id, content = read_model_file(path, data)
    if content.kind not in _READERS:
        raise VeracityError(f"The model {path} is of a kind that this version does not know: {content.kind[:40]!r}.")
    reader = resolve_name(_READERS[content.kind])
    try:
        learner, known = reader(content), part(PART, content.arrays)
        return Model(model_id, CautiousLearner(learner, Familiarity.from_arrays(known)) if known else learner)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise damaged(path, "its parts do not fit together") from error
