"""Subjects: what to extract about a kind of thing. A TOML file holds one table for each kind."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from veracity.corpus.errors import VeracityError
from veracity.scoring.text import phrases

SHIPPED = Path(__file__).with_name("schemas")
MAX_LABEL = 40
_OPENING = 3
RESERVED_KINDS = ("treatment", "alias")

ValueType = Literal["text", "name", "people", "date", "quantity", "price", "isbn", "gtin", "code"]
Phrases = Annotated[
    tuple[Annotated[str, StringConstraints(pattern=r"\S")], ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]

_NOT_WORDS = re.compile(r"\(s\)|[\W_]+")


@lru_cache(maxsize=20_000)
def label_key(text: str) -> str:
    return " ".join(_NOT_WORDS.sub(" ", text.lower()).split())


def label_of(text: str) -> str:
    """What a text would be as a label: the part before its colon, or all of it."""
    head = text.partition(":")[0]
    if len(head) > MAX_LABEL and "  " in head:
        head = " ".join(head[: 10 * MAX_LABEL].split())
    return label_key(head) if len(head) <= MAX_LABEL else ""


class Attribute(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    type: ValueType = "text"
    labels: Phrases = ()
    weak_labels: Phrases = ()
    properties: Phrases = ()
    meta: Phrases = ()
    identifies: bool = False
    required: bool = False
    near_heading: bool = False


class Subject(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str
    schema_types: Phrases = ()
    meta_types: Phrases = ()
    name_labels: Phrases = ()
    name_ends: Phrases = ()
    max_name_words: int = Field(default=50, ge=1)
    cues: Phrases = ()
    min_signs: int = Field(default=2, ge=1)
    treatments: Phrases = ()
    attributes: dict[str, Attribute] = Field(min_length=1)

    @model_validator(mode="after")
    def _kind_is_free(self) -> Self:
        if self.kind in RESERVED_KINDS:
            raise ValueError("this kind is reserved for claims from prose")
        return self

    @cached_property
    def labels(self) -> Mapping[str, tuple[str, ...]]:
        """Each attribute's labels, best first. An attribute that lists none is labelled by its own name."""
        return {name: tuple(map(label_key, a.labels or (name,))) for name, a in self.attributes.items()}

    @cached_property
    def spellings(self) -> Mapping[str, tuple[bytes, ...]]:
        """The labels as a text's tokens spell them. One in another script than Latin is empty."""
        return {name: tuple(map(phrases.spelling, labels)) for name, labels in self.labels.items()}

    @cached_property
    def meta_keys(self) -> frozenset[str]:
        return frozenset(key for attribute in self.attributes.values() for key in attribute.meta)

    @cached_property
    def cue_keys(self) -> frozenset[str]:
        return frozenset(map(label_key, self.cues))


@dataclass(frozen=True)
class Subjects:
    all: tuple[Subject, ...]
    """Where two subjects fit a page, the earlier wins."""

    @cached_property
    def label_finder(self) -> phrases.Phrases:
        spellings = (label for subject in self.all for labels in subject.spellings.values() for label in labels)
        return phrases.Phrases(spellings, whole_words=True)

    @cached_property
    def phrases(self) -> frozenset[str]:
        """Every label and cue."""
        attributes = [attribute for subject in self.all for attribute in subject.attributes.values()]
        groups = [attribute.weak_labels for attribute in attributes]
        groups += [group for s in self.all for group in (*s.labels.values(), s.cues, s.name_labels)]
        return frozenset(label_key(phrase) for group in groups for phrase in group) - {""}

    def may_be_label(self, text: str) -> bool:
        """Its first letters rule most text out, at a fraction of the cost of `label_of`."""
        opening = text[:_OPENING].casefold()
        return opening in self._openings or not opening.isalpha()

    @cached_property
    def _openings(self) -> frozenset[str]:
        return frozenset(phrase[:_OPENING].casefold() for phrase in self.phrases)

    @cached_property
    def schema_types(self) -> frozenset[str]:
        return frozenset(name.lower() for subject in self.all for name in subject.schema_types)


def load_subjects(folder: Path | None = None) -> Subjects:
    """The subjects in `folder`, then the shipped ones that they do not replace."""
    by_kind: dict[str, Subject] = {}
    for path in [*(_files(folder.expanduser()) if folder else ()), *_files(SHIPPED)]:
        for subject in _read(path):
            if subject.kind in by_kind and path.parent != SHIPPED:
                raise VeracityError(f"{path}: another file in its folder also defines {subject.kind!r}")
            by_kind.setdefault(subject.kind, subject)
    return Subjects(tuple(by_kind.values()))


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise VeracityError(f"{folder} is not a folder of subject schemas")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".toml" and path.name[0] != ".")
    if not paths:
        raise VeracityError(f"{folder} holds no .toml subject schema")
    return paths


def _read(path: Path) -> list[Subject]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise VeracityError(f"{path} cannot be read as UTF-8 TOML: {error}") from None
    if not tables or not all(isinstance(table, dict) for table in tables.values()):
        raise VeracityError(f"{path} must start with a table named for the kind of thing, such as [car]")
    subjects = []
    for kind, table in tables.items():
        try:
            subjects.append(Subject.model_validate({**table, "kind": kind}))
        except ValidationError as error:
            problem = error.errors()[0]
            cause = "there is no such key" if problem["type"] == "extra_forbidden" else problem["msg"]
            raise VeracityError(f"{path}: {'.'.join(map(str, (kind, *problem['loc'])))}: {cause}") from None
    return subjects
