"""Words, found once per text and shared by every stage. Trained weights depend on these rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

_SPACE = ord(" ")
_FOLD = bytes(ord(chr(code).lower()) if chr(code).isalnum() else _SPACE for code in range(256))


def fold(text: str) -> bytes:
    """Lower-case letters and digits, and a space for all else. One byte a character, so offsets hold in both."""
    return text.encode("latin-1", "replace").translate(_FOLD)


def matches_at(pattern: re.Pattern[str], text: str, offsets: NDArray[np.intp]) -> Iterator[re.Match[str]]:
    """Several times faster than a search, unless the pattern begins with one fixed character."""
    return filter(None, map(pattern.match, repeat(text), offsets.tolist()))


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
        starts: NDArray[np.intp] = (in_word[1:] > in_word[:-1]).nonzero()[0]
        return starts

    @cached_property
    def heads(self) -> NDArray[np.uint64]:
        """The eight folded bytes from the start of each word, as one number."""
        at_every_byte: NDArray[np.uint64] = np.ndarray(len(self.folded), "<u8", self.folded + b" " * 8, strides=(1,))
        return at_every_byte[self.starts]

    @cached_property
    def codes(self) -> NDArray[np.uint32]:
        """Each character's code point."""
        return np.frombuffer(self.text.encode("utf-32-le", "replace"), "<u4")

    def offsets_of(self, characters: str) -> NDArray[np.intp]:
        found: NDArray[np.bool_] = self.codes == ord(characters[0])
        for character in characters[1:]:
            found |= self.codes == ord(character)
        return found.nonzero()[0]

    def __len__(self) -> int:
        return len(self.starts)
