"""The names of a corpus's Redis keys. The frontier's own are in lua/common.lua, under `frontier`."""


class Keys:
    def __init__(self, corpus: str) -> None:
        self.corpus = corpus
        self.frontier = f"veracity:{corpus}:frontier:"
        self.processes = f"veracity:{corpus}:processes"
        self.leader = f"veracity:{corpus}:leader"
        self.sign = f"veracity:{corpus}:sign"

    def heartbeat(self, process: str) -> str:
        return f"veracity:{self.corpus}:heartbeat:{process}"

    def queue(self, name: str) -> str:
        """RQ reads its key prefix once, at import, so the corpus goes in the queue's name."""
        return f"veracity-{self.corpus}-{name}"
