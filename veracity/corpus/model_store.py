"""Keeps models, and the record of which one was chosen."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, func, select

from veracity.corpus.database import add_rows, advance
from veracity.corpus.errors import VeracityError
from veracity.corpus.ledgers.removals import remove_rows
from veracity.corpus.page_fields import moment
from veracity.corpus.schema.models import model_choices, models
from veracity.corpus.schema.pages import pages

_LAST_CHOICE = select(model_choices).order_by(model_choices.c.step.desc()).limit(1)


@dataclass(frozen=True, slots=True)
class Choice:
    step: int = 0
    model_id: str | None = None
    """None is the shipped model."""
    pinned: bool = False


def add_model(connection: Connection, model_id: str, content: bytes, about: Mapping[str, Any]) -> None:
    add_rows(connection, models, [{"id": model_id, "created_at": time.time(), "about": about, "content": content}])


def list_models(connection: Connection) -> list[dict[str, Any]]:
    rows = connection.execute(select(models.c.id, models.c.created_at, models.c.about).order_by(models.c.created_at))
    return [{"id": row.id, "created_at": moment(row.created_at), **row.about} for row in rows]


def pages_by_model(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(pages.c.model, func.count()).group_by(pages.c.model)).all())


def last_choice(connection: Connection) -> Choice:
    row = connection.execute(_LAST_CHOICE).first()
    return Choice(*row) if row else Choice()


def lock_choice(connection: Connection) -> Choice:
    """The last choice, which no one else can change until the transaction ends."""
    advance(connection, "model_changes")
    return last_choice(connection)


def choose(connection: Connection, model_id: str | None, *, pinned: bool) -> None:
    """Pinning or freeing the active model is no step of its own to roll back."""
    last = lock_choice(connection)
    step = last.step + (model_id != last.model_id)
    connection.execute(delete(model_choices).where(model_choices.c.step == step))
    connection.execute(model_choices.insert(), {"step": step, "model_id": model_id, "pinned": pinned})


def roll_back(connection: Connection) -> None:
    if not (step := lock_choice(connection).step):
        raise VeracityError("the shipped model is active, and there is no earlier one")
    remove_rows(connection, model_choices, model_choices.c.step == step)
