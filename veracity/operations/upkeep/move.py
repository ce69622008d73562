"""Moves a single-machine corpus to shared stores."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import make_url

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus, require_corpus
from veracity.corpus.options import ArchiveOptions, CorpusSettings, DatabaseOptions
from veracity.corpus.upkeep import moving
from veracity.corpus.upkeep.moving import Moved
from veracity.operations.session import Reporter
from veracity.workers.services import locks
from veracity.workers.services.machines import OWN_COUNTERS, tie_archive


def move(settings: CorpusSettings, database: str, archive: str, reporter: Reporter) -> Moved | None:
    """The source is only read. Returns None if it has been moved there already."""
    if not database.startswith(("postgresql:", "postgres:", "postgresql+psycopg:")):
        raise VeracityError("--database takes a postgresql:// URL")
    require_corpus(settings)
    shared = CorpusSettings(
        home=settings.home, database=DatabaseOptions(url=SecretStr(database)), archive=ArchiveOptions(url=archive)
    )
    with _alone(settings.home), Corpus.open(settings) as source:
        if not source.database.is_sqlite:
            raise VeracityError(
                "this home's settings name PostgreSQL already; unset database.url to move its own corpus"
            )
        with Corpus.open(shared) as target:
            done = moving.was_moved(source, target, OWN_COUNTERS)
            tie_archive(target)
            reporter.stage("Moving")
            return None if done else moving.move(source, target, OWN_COUNTERS, reporter.progress)


def settings_for(database: str, archive: str) -> dict[str, str]:
    """The variables that point a machine at the moved corpus, with no password in them."""
    url = make_url(database)._replace(password=None).difference_update_query(["password", "sslpassword"])
    place = archive if "://" in archive else str(Path(archive).expanduser().absolute())
    return {"VERACITY_DATABASE_URL": url.render_as_string(), "VERACITY_ARCHIVE_URL": place}


@contextmanager
def _alone(home: Path) -> Iterator[None]:
    """A command that would start the services meanwhile waits."""
    with ExitStack() as held:
        for name in (locks.USERS, locks.SUPERVISOR):
            if (lock := locks.try_lock(home, name)) is None:
                raise VeracityError("this home's services are running; stop them first")
            held.enter_context(lock)
        yield
