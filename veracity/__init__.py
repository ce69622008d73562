"""Veracity says how far a web page can be trusted and why, and settles what sites disagree about."""

from importlib import import_module
from typing import TYPE_CHECKING

from veracity.corpus.errors import VeracityError

if TYPE_CHECKING:
    from veracity.library.corpus_reader import CorpusReader, open_corpus
    from veracity.library.scoring import score, score_html, score_many, score_text
    from veracity.operations.stance import stance
    from veracity.operations.truth import find_truth

__all__ = [
    "CorpusReader",
    "VeracityError",
    "find_truth",
    "open_corpus",
    "score",
    "score_html",
    "score_many",
    "score_text",
    "stance",
]

# Every command imports this package, so each name is loaded when it is first used.
_MODULES = {
    **dict.fromkeys(("CorpusReader", "open_corpus"), "library.corpus_reader"),
    **dict.fromkeys(("score", "score_html", "score_many", "score_text"), "library.scoring"),
    "stance": "operations.stance",
    "find_truth": "operations.truth",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
