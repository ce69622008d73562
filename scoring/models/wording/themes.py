"""Kinds of language that a reader can recognise, such as sales talk, and where a text uses them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from veracity.scoring.models.arrays import Indices
from veracity.scoring.models.wording.terms import Keys, phrase_key
from veracity.scoring.text.vocabulary import Vocabulary


class Themes:
    def __init__(self, table: Mapping[str, Mapping[str, Any]]) -> None:
        """`table` is laid out as themes.toml is."""
        self.table = table
        names = sorted(table)
        self.refutes, self.attributes, self.small_print = map(names.index, ("refutes", "attributes", "small_print"))
        self.sides = [int(table[name]["side"]) for name in names]
        self.naming = {theme for theme, name in enumerate(names) if table[name].get("names_treatments")}
        self.keys = np.array([phrase_key(f"theme of {name}") for name in names], np.uint32)
        """Each theme is also a term."""
        phrases = {
            phrase_key(phrase): theme
            for theme, name in enumerate(names)
            for phrase in table[name]["phrases"].split(",")
        }
        self._phrases = Vocabulary(np.array(sorted(phrases), np.uint32))
        self._themes = np.array([phrases[key] for key in sorted(phrases)], np.intp)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, phrases: Keys) -> tuple[Indices, Indices]:
        """Which of the phrases belong to a theme, and to which."""
        found, rows = self._phrases.find(phrases)
        return found, self._themes[rows]


@cache
def default_themes() -> Themes:
    return Themes(tomllib.loads(Path(__file__).with_name("themes.toml").read_text(encoding="utf-8")))
