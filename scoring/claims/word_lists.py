"""The shipped lists of health words."""

import re
import tomllib
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")

_VITAMINS = (
    "a",
    "b",
    "c",
    "d",
    "d2",
    "d3",
    "e",
    "k",
    "k1",
    "k2",
    *(f"b{gap}{n}" for n in range(1, 18) for gap in ("", " ")),
)


def read_lists(name: str) -> dict[str, str]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_lists() -> dict[str, list[str]]:
    lists = {name: _entries(text) for name, text in (read_lists("cues") | read_lists("names")).items()}
    lists["treatment"] += [f"vitamin {letter}" for letter in _VITAMINS]
    lists["condition"] += [f"hepatitis {letter}" for letter in "abcde"]
    return lists


@cache
def synonym_lists() -> dict[str, list[list[str]]]:
    return {
        name: list(filter(None, map(_entries, re.split(r";|(?<!,)\n", text))))
        for name, text in read_lists("synonyms").items()
    }


def listed_names(kind: str) -> list[str]:
    """A list of `names.toml`, and the synonyms of that kind."""
    return word_lists()[kind] + [name for group in synonym_lists().get(kind, ()) for name in group]


def _entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",") if entry.strip()]
