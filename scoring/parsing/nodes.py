"""Finding many elements, and reading their text, at a bounded cost."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from veracity.scoring.parsing.limits import MAX_TEXT_CHARACTERS

Elements = Mapping[str, list[LexborNode]]

_FEW_ELEMENTS = 20


@cache
def tag_id(tag: str) -> int:
    """The parser's number for a standard tag, which is cheaper to read from a node than its name."""
    return LexborHTMLParser("").create_node(tag).tag_id


_SVG = tag_id("svg")


def elements_by_tag(tree: LexborHTMLParser, tags: Iterable[str]) -> Elements:
    """The elements of each standard tag, in the page's order, but for those inside a drawing.

    `tree.tags` would walk the whole tree for each.
    """
    elements: dict[str, list[LexborNode]] = {tag: [] for tag in tags}
    by_id = dict(zip(map(tag_id, elements), elements.values(), strict=True))
    by_id.setdefault(_SVG, [])
    nodes = tree.root.traverse() if tree.root else iter(())
    for node in nodes:
        if (number := node.tag_id) in by_id:
            by_id[number].append(node)
            if number == _SVG:
                for _ in islice(node.traverse(), 1, None):
                    next(nodes)
    return elements


def short_text(node: LexborNode) -> str:
    """The text of a small element, such as a button, and nothing for a large one: these can nest in each other."""
    if (child := node.first_child) is not None and child.next is None and (text := child.text_content) is not None:
        return text
    return "" if next(islice(node.traverse(), _FEW_ELEMENTS, None), None) else node.text_lexbor()


def texts_of(nodes: Iterable[LexborNode]) -> list[str]:
    """Each element's text, until the limit on text is reached: nested elements would repeat the same text."""
    texts = []
    left = MAX_TEXT_CHARACTERS
    for node in nodes:
        texts.append(text := node.text_lexbor())
        if (left := left - len(text)) < 0:
            break
    return texts
