"""What a passage says of a statement. One trained network reads for `stance`, `verify`, claims and facts."""

from veracity.scoring.reader.network import LONGEST_INPUT, read, reader_version, shipped_reader
from veracity.scoring.reader.stances import SURE_ALONE, SURE_ENOUGH, Kind, Outline, Read, Reading, Stance

__all__ = [
    "LONGEST_INPUT",
    "SURE_ALONE",
    "SURE_ENOUGH",
    "Kind",
    "Outline",
    "Read",
    "Reading",
    "Stance",
    "read",
    "reader_version",
    "shipped_reader",
]
