"""A claim about a treatment: what it is of, and how that is written as an attribute and as a statement."""

from dataclasses import dataclass
from typing import Self

from veracity.corpus.records import AIM_SUFFIXES, Aim, condition_and_aim
from veracity.scoring.claims.names import name_key

_PLURALS = {Aim.HELP: "help with", Aim.PREVENT: "prevent", Aim.CURE: "cure"}


@dataclass(frozen=True, slots=True)
class Treatment:
    name: str
    condition: str
    aim: Aim = Aim.HELP

    @classmethod
    def of(cls, name: str, attribute: str) -> Self:
        """From the object and attribute of a claim or a fact."""
        return cls(name, *condition_and_aim(attribute))

    @property
    def attribute(self) -> str:
        return self.condition + AIM_SUFFIXES.get(self.aim, "")

    @property
    def statement(self) -> str:
        is_plural = self.name.endswith("s") and not name_key(self.name).endswith("s")
        verb = _PLURALS[self.aim] if is_plural else self.aim
        return f"{self.name[:1].upper()}{self.name[1:]} {verb} {self.condition}"
