"""Which search services to ask."""

from corpus.options import Options


class SearchOptions(Options):
    pass
