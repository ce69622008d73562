"""Which model judges pages."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity.corpus.errors import VeracityError
from veracity.corpus.model_lookup import active_model_id, model_content
from veracity.corpus.options import CorpusSettings
from veracity.scoring.assess import Assessor
from veracity.scoring.models import load_model
from veracity.scoring.models.judging import LoadedModel
from veracity.scoring.options import ScoringOptions
from veracity.workers.options import ServiceSettings

SHIPPED = "shipped"


def current_assessor(settings: ServiceSettings, model: str | None = None) -> Assessor:
    """Cheap enough to call for every job or request, so that a change of model takes effect at once."""
    name = model or settings.scoring.model or active_model_id(settings) or SHIPPED
    file = Path(name).expanduser()
    written_at = file.stat().st_mtime_ns if name != SHIPPED and file.is_file() else None
    where = CorpusSettings(home=settings.home, database=settings.database)
    return _assessor(name, written_at, where, settings.scoring)


def find_model(settings: CorpusSettings, name: str) -> LoadedModel:
    """`name` is `shipped`, an id or a file."""
    if name == SHIPPED:
        return load_model()
    if content := model_content(settings, name):
        with TemporaryDirectory() as folder:
            path = Path(folder, "stored-model")
            path.write_bytes(content)
            return load_model(path)
    if (file := Path(name).expanduser()).exists():
        return load_model(file)
    if (shipped := load_model()).id == name:
        return shipped
    raise VeracityError(f"there is no model file or id {name!r}; `veracity models list` shows the ids")


@lru_cache(maxsize=2)
def _assessor(name: str, written_at: int | None, where: CorpusSettings, options: ScoringOptions) -> Assessor:
    return Assessor.load(find_model(where, name), options)
