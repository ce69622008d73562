"""Reading many elements' text at a bounded cost."""

from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from scoring.parsing.limits import MAX_TEXT_CHARACTERS


def texts_of(nodes: Iterable[LexborNode]) -> list[str]:
    """Each element's text, until the limit on text is reached: nested elements would repeat the same text."""
    texts = []
    left = MAX_TEXT_CHARACTERS
    for node in nodes:
        texts.append(text := node.text_lexbor())
        if (left := left - len(text)) < 0:
            break
    return texts
