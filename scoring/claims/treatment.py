"""A claim about a treatment: what it is of, and how that is written as an attribute and as a statement."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from veracity.scoring.claims.names import name_key


class Aim(StrEnum):
    """What does not cure may still help, so each of these makes a claim of its own."""

    HELP = "helps with"
    PREVENT = "prevents"
    CURE = "cures"


_PLURALS = {Aim.HELP: "help with", Aim.PREVENT: "prevent", Aim.CURE: "cure"}
_SUFFIXES = {Aim.PREVENT: " (prevention)", Aim.CURE: " (cure)"}


@dataclass(frozen=True, slots=True)
class Treatment:
    name: str
    condition: str
    aim: Aim = Aim.HELP

    @classmethod
    def of(cls, name: str, attribute: str) -> Self:
        """From the object and attribute of a claim or a fact."""
        for aim, suffix in _SUFFIXES.items():
            if attribute.endswith(suffix):
                return cls(name, attribute.removesuffix(suffix), aim)
        return cls(name, attribute)

    @property
    def attribute(self) -> str:
        return self.condition + _SUFFIXES.get(self.aim, "")

    @property
    def statement(self) -> str:
        is_plural = self.name.endswith("s") and not name_key(self.name).endswith("s")
        verb = _PLURALS[self.aim] if is_plural else self.aim
        return f"{self.name[:1].upper()}{self.name[1:]} {verb} {self.condition}"
