"""Which model and findings judge pages. Choosing imports no model, which only the process that loads it needs."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from veracity.corpus.errors import VeracityError
from veracity.corpus.model_lookup import active_model_id, model_changes, model_content
from veracity.corpus.options import CorpusSettings
from veracity.corpus.records import Document
from veracity.scoring.findings.own import FindingList
from veracity.scoring.options import ScoringOptions
from veracity.workers.options import ServiceSettings

if TYPE_CHECKING:
    from veracity.scoring.assess import Assessor
    from veracity.scoring.models.judging import Model

SHIPPED = "shipped"

_SAMPLE = b"<title>Colds</title><p>Rest helps a cold, and most people get better. <a href='/more'>More</a>"


@dataclass(frozen=True, slots=True)
class AssessorChoice:
    """All that a process needs to load an assessor, without the database."""

    name: str
    version: int | None
    content: bytes | None = field(repr=False)
    findings: FindingList
    options: ScoringOptions


def choose_assessor(settings: ServiceSettings, model: str | None = None) -> AssessorChoice:
    """Cheap enough to call for every job or request, so that a change of model or findings takes effect at once."""
    name = model or settings.scoring.model or active_model_id(settings) or SHIPPED
    version = None
    if name != SHIPPED and (file := Path(name).expanduser()).is_file():
        name, version = str(file.absolute()), file.stat().st_mtime_ns
    elif name != SHIPPED:
        version = model_changes(settings)
    where = CorpusSettings(home=settings.home, database=settings.database)
    return _choice(name, version, where, settings.findings(), settings.scoring)


@lru_cache(maxsize=2)
def load_assessor(choice: AssessorChoice) -> "Assessor":
    from veracity.scoring.assess import Assessor

    assessor = Assessor.load(_load_model(choice.name, choice.content), choice.findings, choice.options)
    # The first page costs as much as many, so it is paid for before any fork and outside a page's limits.
    assessor.assess([Document("http://sample.example/", _SAMPLE)])
    return assessor


@lru_cache(maxsize=2)
def _choice(
    name: str, version: int | None, where: CorpusSettings, findings: FindingList, options: ScoringOptions
) -> AssessorChoice:
    return AssessorChoice(name, version, None if name == SHIPPED else model_content(where, name), findings, options)


def _load_model(name: str, content: bytes | None) -> "Model":
    from veracity.scoring.models import load_model

    if name == SHIPPED:
        return load_model()
    if content:  # a deletion may have rewritten it, which changes its digest
        return replace(load_model(Path(name), content), id=name)
    if (file := Path(name).expanduser()).exists():
        return load_model(file)
    if (shipped := load_model()).id == name:
        return shipped
    raise VeracityError(f"there is no model file or id {name!r}; `veracity models list` shows the ids")
