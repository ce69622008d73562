"""Subjects: what to extract about a kind of thing, each read from one TOML file."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from corpus.errors import VeracityError

SHIPPED = Path(__file__).with_name("schemas")

ValueType = Literal["text", "name", "people", "date", "number", "price", "isbn", "gtin", "code"]


class Attribute(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    type: ValueType = "text"
    properties: tuple[str, ...] = ()


class Subject(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    schema_types: tuple[str, ...] = ()
    attributes: dict[str, Attribute] = Field(min_length=1)


@dataclass(frozen=True)
class Subjects:
    all: tuple[Subject, ...]


def load_subjects(folder: Path | None = None) -> Subjects:
    """The shipped subjects and those in `folder`, which replace shipped ones of the same kind."""
    paths = sorted(SHIPPED.glob("*.toml")) + (sorted(folder.glob("*.toml")) if folder else [])
    return Subjects(tuple({subject.kind: subject for subject in map(_read, paths)}.values()))


def _read(path: Path) -> Subject:
    try:
        return Subject.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (ValidationError, ValueError) as error:
        raise VeracityError(f"{path}: {error}") from None
