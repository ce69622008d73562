"""Checks, before any long work, that a picture can be drawn."""

from importlib.util import find_spec
from pathlib import Path

from veracity.corpus.errors import VeracityError

_FORMATS = (".png", ".svg", ".pdf")


def check_picture(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise VeracityError(f"{path}: a picture's name must end in {', '.join(_FORMATS)}")
    if not find_spec("matplotlib"):
        raise VeracityError("drawing needs matplotlib, which is in the `plots` extra: pip install '.[plots]'")
