"""The names of a corpus's Redis keys. The frontier's own are in lua/common.lua, under `frontier`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Keys:
    corpus: str

    @property
    def frontier(self) -> str:
        return f"veracity:{self.corpus}:frontier:"

    @property
    def processes(self) -> str:
        return f"veracity:{self.corpus}:processes"

    @property
    def leader(self) -> str:
        return f"veracity:{self.corpus}:leader"

    @property
    def sign(self) -> str:
        return f"veracity:{self.corpus}:sign"

    def heartbeat(self, process: str) -> str:
        return f"veracity:{self.corpus}:heartbeat:{process}"

    def queue(self, name: str) -> str:
        """RQ reads its key prefix once, at import, so the corpus goes in the queue's name."""
        return f"veracity-{self.corpus}-{name}"
