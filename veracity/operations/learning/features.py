"""Pages as rows of features, for other tools to learn from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.pages.labels import labels_by_page
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.pages.model_inputs import StoredFeatures, stream_features
from veracity.corpus.records import PageType, Verdict
from veracity.io.output import printable
from veracity.scoring.features import FEATURE_NAMES, NOMINAL_FEATURES, join_context
from veracity.scoring.models.raters import agreed_type, agreed_verdict

_TEXT = ("url", "site")
_CLASSES: dict[str, Sequence[str]] = {
    "type": tuple(PageType),
    "verdict": tuple(Verdict),
    "label_type": tuple(PageType),
    "label_verdict": tuple(Verdict),
}
_NOMINAL = {**NOMINAL_FEATURES, **_CLASSES}

FEATURE_COLUMNS = (*_TEXT, *FEATURE_NAMES, *_CLASSES)


def feature_rows(corpus: Corpus, where: PageFilter) -> Iterator[dict[str, Any]]:
    """A row of `FEATURE_COLUMNS` for each page, with inlinks and search rank joined in. None means unknown.

    `verdict` and `type` are the model's. `label_verdict` and `label_type` are what the page's raters come to.
    """
    labels = corpus.database.ask(labels_by_page)
    for batch in stream_features(corpus.database, where):
        for page, values in zip(batch, matrix_of(batch).tolist(), strict=True):
            row: dict[str, Any] = {"url": page.url, "site": page.site}
            row.update(zip(FEATURE_NAMES, map(_number, values), strict=True))
            row |= {name: names[row[name]] for name, names in NOMINAL_FEATURES.items() if row[name] is not None}
            given = labels.get(page.url, ())
            yield row | {
                "type": page.type,
                "verdict": page.verdict,
                "label_type": agreed_type(label.type for label in given),
                "label_verdict": agreed_verdict(label.verdict for label in given),
            }


def matrix_of(pages: Sequence[StoredFeatures]) -> NDArray[np.float32]:
    if any(len(page.features) != 4 * len(FEATURE_NAMES) for page in pages):
        raise VeracityError("some pages have the features of another release; run `veracity rescore` first")
    matrix = np.array([np.frombuffer(page.features, np.float32) for page in pages])
    return join_context(matrix, [page.url for page in pages], [page.context for page in pages])


def write_arff(rows: Iterable[Mapping[str, Any]], out: TextIO) -> None:
    """The rows of `feature_rows` in Weka's format, which takes the last attribute for the class."""
    out.write("@relation veracity\n\n")
    for name in FEATURE_COLUMNS:
        kind = "string" if name in _TEXT else f"{{{','.join(_NOMINAL[name])}}}" if name in _NOMINAL else "numeric"
        out.write(f"@attribute {name} {kind}\n")
    out.write("\n@data\n")
    for row in rows:
        values = ("?" if row[name] is None else str(row[name]) for name in FEATURE_COLUMNS[len(_TEXT) :])
        out.write(",".join([*(_quoted(row[name]) for name in _TEXT), *values]) + "\n")


def _number(value: float) -> float | None:
    """Without the digits that widening a 32-bit number adds."""
    if not isfinite(value):
        return None
    return int(value) if value.is_integer() else float(f"{value:.7g}")


def _quoted(text: str) -> str:
    return "'" + printable(text).replace("\\", "\\\\").replace("'", "\\'") + "'"
