"""Finds the active model, without opening the corpus."""

from veracity.corpus.options import CorpusSettings
from veracity.corpus.peeking import peek


def active_model_id(settings: CorpusSettings) -> str | None:
    """None is the shipped model."""
    found: str | None = peek(settings, "model_choices", "SELECT model_id FROM model_choices ORDER BY step DESC LIMIT 1")
    return found


def model_content(settings: CorpusSettings, model_id: str) -> bytes | None:
    found: bytes | None = peek(settings, "models", "SELECT content FROM models WHERE id = :id", id=model_id)
    return found


def model_changes(settings: CorpusSettings) -> int | None:
    """Rises whenever a kept model may have changed."""
    found: int | None = peek(settings, "counters", "SELECT value FROM counters WHERE name = 'model_changes'")
    return found
