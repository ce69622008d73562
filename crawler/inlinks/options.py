"""Which inlink services to ask."""

from corpus.options import Options


class InlinkOptions(Options):
    pass
