"""Word lists: text files with one entry to a line. A user's file replaces the shipped one of the same name."""

from functools import cache
from pathlib import Path

from w3lib.encoding import html_to_unicode

from veracity.corpus.errors import VeracityError
from veracity.scoring.text.phrases import spelling

SHIPPED = Path(__file__).parent
MAX_ENTRY_CHARACTERS = 100


def read_word_lists(folder: Path | None = None) -> dict[str, list[bytes]]:
    """The spellings in each list, by the list's name."""
    paths = {path.stem: path for path in SHIPPED.glob("*.txt")}
    try:
        if folder is not None:
            paths |= _replacements(folder, sorted(paths))
        return {name: _entries(path) for name, path in paths.items()}
    except OSError as error:
        raise VeracityError(f"cannot read word lists from {error.filename}: {error.strerror}") from error


@cache
def stop_words() -> frozenset[str]:
    """The shipped function words."""
    return frozenset(word.decode("latin-1") for word in _entries(SHIPPED / "stop_words.txt"))


def _replacements(folder: Path, names: list[str]) -> dict[str, Path]:
    found = {path.stem.lower(): path for path in folder.iterdir() if path.suffix.lower() == ".txt"}
    if not found or not found.keys() <= set(names):
        problem = (
            f"{found[min(found.keys() - set(names))]} is not a word list" if found else f"{folder} has no word list"
        )
        raise VeracityError(f"{problem}: the names are {', '.join(f'{name}.txt' for name in names)}")
    return found


def _entries(path: Path) -> list[bytes]:
    _, text = html_to_unicode(None, path.read_bytes())
    entries = []
    for number, line in enumerate(text.splitlines(), 1):
        entry = line.partition("#")[0].strip().strip(",;")
        if len(entry) > MAX_ENTRY_CHARACTERS or any(separator in entry for separator in ",;\t|\0"):
            raise VeracityError(f"{path}, line {number}: give one word or phrase to a line")
        entries.append(spelling(entry))
    if not any(entries):
        raise VeracityError(f"{path} has no words")
    return list(dict.fromkeys(filter(None, entries)))
