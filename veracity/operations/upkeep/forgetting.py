"""A model that judges by its closest labelled pages names them in its reasons. A deleted one is named no longer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection, Text, cast, select, update

from veracity.corpus.ledgers.blocks import Blocklist
from veracity.corpus.model_store import lock_choice
from veracity.corpus.schema.models import models
from veracity.corpus.schema.pages import contents
from veracity.corpus.schema.submissions import items
from veracity.scoring.models.martin.algorithms.closest import CLOSE_TO
from veracity.scoring.models.model_file import pack_model, read_model_file

_NAMELESS = "(deleted)"


def forget_in_models(connection: Connection, targets: Blocklist) -> None:
    """A model keeps its id, since it judges as it did."""
    for model_id in connection.scalars(select(models.c.id)).all():
        data = connection.execute(select(models.c.content).where(models.c.id == model_id)).scalar_one()
        _, file = read_model_file(Path(model_id), data)
        named = {name: urls.tolist() for name, urls in file.arrays.items() if name.endswith("closest/urls")}
        if any(targets.covers(url) for urls in named.values() for url in urls):
            lock_choice(connection)
            arrays = {name: np.array([_named(url, targets) for url in urls]) for name, urls in named.items()}
            content = pack_model(replace(file, arrays={**file.arrays, **arrays}))
            connection.execute(update(models).where(models.c.id == model_id).values(content=content))


def forget_in_reasons(connection: Connection, targets: Blocklist) -> None:
    judged = select(contents.c.page_id, contents.c.reasons).where(cast(contents.c.reasons, Text).contains(CLOSE_TO))
    rows = connection.execute(judged.execution_options(yield_per=1000))
    for page_id, reasons in [(row[0], new) for row in rows if (new := _without(row[1], targets)) != row[1]]:
        connection.execute(update(contents).where(contents.c.page_id == page_id).values(reasons=reasons))
    answered = select(items.c.crawl_id, items.c.position, items.c.page)
    for crawl_id, position, page in connection.execute(
        answered.where(cast(items.c.page, Text).contains(CLOSE_TO))
    ).all():
        if (reasons := _without(page["reasons"], targets)) != page["reasons"]:
            item = update(items).filter_by(crawl_id=crawl_id, position=position)
            connection.execute(item.values(page=page | {"reasons": reasons}))


def _without(reasons: Sequence[Mapping[str, Any]], targets: Blocklist) -> list[Mapping[str, Any]]:
    def reworded(text: str) -> str:
        start, colon, url = text.partition(": ")
        return start + colon + _named(url, targets) if start.startswith(CLOSE_TO) else text

    return [{**reason, "text": reworded(reason["text"])} for reason in reasons]


def _named(url: str, targets: Blocklist) -> str:
    return _NAMELESS if targets.covers(url) else url
