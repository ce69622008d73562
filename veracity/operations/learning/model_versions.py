"""Lists, pins and rolls back the corpus's models."""

from pathlib import Path
from typing import Any

from veracity.corpus import model_store
from veracity.corpus.home import Corpus
from veracity.scoring.models import load_model
from veracity.settings import Settings
from veracity.workers.assessing.model_choice import SHIPPED, choose_assessor, load_assessor


def list_models(corpus: Corpus) -> list[dict[str, Any]]:
    """The shipped model, then the corpus's own from the oldest. `pages` counts the verdicts that are that model's."""
    shipped = load_model().id
    with corpus.database.read() as connection:
        rows = [{"id": shipped, "algorithm": SHIPPED}, *model_store.list_models(connection)]
        choice, judged = model_store.last_choice(connection), model_store.pages_by_model(connection)
    state = {choice.model_id or shipped: "pinned" if choice.pinned else "active"}
    return [row | {"state": state.get(row["id"]), "pages": judged.get(row["id"], 0)} for row in rows]


def pin(settings: Settings, corpus: Corpus, name: str) -> None:
    """Make a model the active one, which training then leaves in place. A file is copied into the database."""
    model_id, file = load_assessor(choose_assessor(settings, name)).model.id, Path(name).expanduser()
    is_shipped = model_id == load_model().id
    with corpus.database.write() as connection:
        if not is_shipped and file.is_file():
            model_store.add_model(connection, model_id, file.read_bytes(), {"algorithm": f"from {file.name}"})
        model_store.choose(connection, None if is_shipped else model_id, pinned=True)


def unpin(corpus: Corpus) -> None:
    with corpus.database.write() as connection:
        model_store.choose(connection, model_store.lock_choice(connection).model_id, pinned=False)


def roll_back(corpus: Corpus) -> None:
    corpus.database.apply(model_store.roll_back)
