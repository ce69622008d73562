"""Runs the reader's network. It is loaded when it is first asked, once in each process."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.reader.stances import Kind, Outline, Reading

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

SHIPPED = Path(__file__).with_name("weights")
NETWORK_FILE, VOCABULARY_FILE, VERSION_FILE = "network.onnx", "vocabulary.json", "version.txt"
LONGEST_INPUT = 128
"""In word pieces, for a passage and a statement together. The longer of the two is cut to fit."""

_START, _SEPARATOR = 1, 2
_MOST_CHARACTERS = 16 * LONGEST_INPUT
_WORD = re.compile(r"\w+")


class Reader:
    def __init__(self, folder: Path = SHIPPED) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # Work is shared out by process, and a pool of threads would not survive a fork.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / NETWORK_FILE, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(folder / VOCABULARY_FILE).compile()

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        """Each pair runs alone: in a batch, 8-bit arithmetic would make its reading depend on the others."""
        return [self._read(statement, passage) for statement, passage in pairs]

    def outline(self, statement: str) -> Outline:
        pieces, spans = pieces_by_word(self._tokenizer, statement)
        _, kinds, logits = self._run(joined(pieces))
        needs = [0.0] * len(statement)
        for (start, end), logit in zip(spans, logits[1:-1], strict=False):
            needs[start:end] = [max(needs[start], float(1 / (1 + np.exp(-logit))))] * (end - start)
        return Outline(list(Kind)[kinds.argmax()], needs)

    def words(self) -> list[str]:
        """Those that its vocabulary holds whole."""
        return [piece[1:] for piece in self._tokenizer.get_vocab() if piece.startswith("▁")]

    def _read(self, statement: str, passage: str) -> Reading:
        logits, _, _ = self._run(paired(self._tokenizer, statement, passage))
        odds = np.exp(logits - logits.max())
        return Reading(*(round(float(chance), 4) for chance in odds / odds.sum()))

    def _run(self, pieces: list[int]) -> list[NDArray[np.float32]]:
        return [output[0] for output in self._session.run(None, {"pieces": np.array([pieces], np.int64)})]


def paired(tokenizer: "CompiledTokenizer", statement: str, passage: str) -> list[int]:
    """The network's input for a pair. It cannot tell that "hiv" is "HIV", so words take the passage's capitals."""
    theirs = _WORD.findall(passage[:_MOST_CHARACTERS])
    spellings = {word.lower(): word for word in sorted(theirs)} | {word: word for word in theirs}
    statement = _WORD.sub(lambda word: spellings.get(word[0]) or spellings.get(word[0].lower(), word[0]), statement)
    return joined(pieces_of(tokenizer, passage), pieces_of(tokenizer, statement))


def pieces_of(tokenizer: "CompiledTokenizer", text: str) -> list[int]:
    """Of no more than can be read. A lone surrogate, which the tokenizer would refuse, becomes a question mark."""
    return tokenizer.encode(" ".join(text[:_MOST_CHARACTERS].encode(errors="replace").decode().split())).ids


def pieces_by_word(tokenizer: "CompiledTokenizer", text: str) -> tuple[list[int], list[tuple[int, int]]]:
    """The pieces, and for each the span of the word that it is part of."""
    found = [(piece, word.span()) for word in re.finditer(r"\S+", text) for piece in pieces_of(tokenizer, word[0])]
    return [piece for piece, _ in found], [span for _, span in found]


def joined(*parts: list[int]) -> list[int]:
    """The network's input: a statement's pieces, or a passage's and then a statement's."""
    room = LONGEST_INPUT - len(parts) - 1
    most = max(room - sum(sorted(map(len, parts))[:-1]), room // len(parts))
    return [_START, *(piece for part in parts for piece in (*part[:most], _SEPARATOR))]


@cache
def shipped_reader() -> Reader:
    return Reader()


@cache
def reader_version() -> str:
    """A digest of the shipped weights. Kept readings are known by it."""
    return (SHIPPED / VERSION_FILE).read_text(encoding="ascii").strip()


def read(pairs: Sequence[tuple[str, str]]) -> list[Reading]:
    return shipped_reader().read(pairs) if pairs else []
