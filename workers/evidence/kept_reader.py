"""The reader, with a corpus as its memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import blake2b

from veracity.corpus.database import Database, DatabaseUnavailable
from veracity.corpus.facts.claims import ReadClaims
from veracity.corpus.facts.readings import keep_readings, kept_readings
from veracity.scoring.claims.stances import read_claims
from veracity.scoring.options import ScoringOptions
from veracity.scoring.reader import Read, Reading, read, reader_version

_UNSAVED = 200


@contextmanager
def kept_reader(database: Database) -> Iterator[Read]:
    """Reads no pair that has been read before."""
    fresh: dict[int, Reading] = {}

    def save() -> None:
        # A reading that cannot be kept is only made again.
        with suppress(DatabaseUnavailable), database.write() as connection:
            keep_readings(connection, fresh)
        fresh.clear()

    def read_once(pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        if not pairs:
            return []
        ids = list(map(_id_of, pairs))
        with database.read() as connection:
            known = {key: Reading(*chances) for key, chances in kept_readings(connection, ids).items()}
        unread = {key: pair for key, pair in zip(ids, pairs, strict=True) if key not in known and key not in fresh}
        fresh.update(zip(unread, read(list(unread.values())), strict=True))
        readings = [known.get(key) or fresh[key] for key in ids]
        if len(fresh) >= _UNSAVED:
            save()
        return readings

    yield read_once
    if fresh:
        save()


@contextmanager
def claim_reader(database: Database, options: ScoringOptions) -> Iterator[ReadClaims | None]:
    """For showing stored pages, whose treatment claims are read when someone first asks for them."""
    with kept_reader(database) as read_once:
        yield partial(read_claims, read=read_once) if options.treatments else None


def _id_of(pair: tuple[str, str]) -> int:
    return int.from_bytes(blake2b(ascii((reader_version(), *pair)).encode(), digest_size=8).digest()) >> 1
