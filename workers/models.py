"""Which model judges pages."""

from functools import lru_cache
from pathlib import Path

from scoring.assess import Assessor
from scoring.model import load_model
from scoring.options import ScoringOptions
from workers.options import ServiceSettings


def current_assessor(settings: ServiceSettings) -> Assessor:
    """Cheap enough to call for every job or request, so that a change of model takes effect at once."""
    return _assessor(settings.scoring.model, settings.scoring)


@lru_cache(maxsize=2)
def _assessor(model: str | None, options: ScoringOptions) -> Assessor:
    return Assessor.load(load_model(Path(model) if model else None), options)
