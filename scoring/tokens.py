"""Words, found once per text and shared by every stage. Trained weights depend on these rules."""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

_SPACE = ord(" ")
_FOLD = bytes(ord(chr(code).lower()) if chr(code).isalnum() else _SPACE for code in range(256))


def fold(text: str) -> bytes:
    """Lower-case letters and digits, and a space for all else. One byte a character, so offsets hold in both."""
    return text.encode("latin-1", "replace").translate(_FOLD)


def word_hash(word: str) -> int:
    return crc32(fold(word))


@dataclass(frozen=True)
class Tokens:
    text: str

    @cached_property
    def folded(self) -> bytes:
        return fold(self.text)

    @cached_property
    def words(self) -> list[bytes]:
        return self.folded.split()

    @cached_property
    def hashes(self) -> NDArray[np.uint32]:
        return np.fromiter(map(crc32, self.words), np.uint32, len(self.words))

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """Each word's offset in the text."""
        in_word = np.frombuffer(b" " + self.folded, np.uint8) != _SPACE
        return np.flatnonzero(in_word[1:] & ~in_word[:-1])

    def __len__(self) -> int:
        return len(self.words)
