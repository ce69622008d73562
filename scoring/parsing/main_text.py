"""The main text of an HTML page.

Where the page is plainly prose, that is the smallest element that holds nearly all of it. On other pages, such as
forums, listings and shops, a model chooses the lines.
"""

import re
from collections.abc import Sequence
from itertools import compress

from selectolax.lexbor import LexborNode

from veracity.scoring.parsing.furniture import ASIDE, COMMENT, DIALOG, HIDDEN, HINTS, PANEL, flags_of, is_one_comment
from veracity.scoring.parsing.layout import NOT_CONTENT, Layout, lay_out
from veracity.scoring.parsing.line_model import LineModel, shipped_model
from veracity.scoring.parsing.nodes import Elements, tag_id, texts_of
from veracity.scoring.parsing.prose import LONG_PROSE, PROSE_LINE, Prose, find_prose

LEAST_MAIN_TEXT = 200
"""Characters. With less than this left, cleaning is taken to have failed."""

_LEAST_WRAPPED = 500
_WRAPPER_DEPTH = 16
_NEVER_WRAPPERS = ASIDE | DIALOG | HIDDEN
_BODY = tag_id("body")
_TAG_FLAGS = {tag_id("dialog"): DIALOG, tag_id("footer"): ASIDE}
_FRAMING = frozenset(map(tag_id, ("nav", "header", "footer")))
_FRAMING_OR_LIST = _FRAMING | {tag_id("ul")}
_LISTED = HINTS["item"] | HINTS["cell"]
_WRITTEN = _LISTED | HINTS["paragraph"] | HINTS["heading"] | HINTS["code"]
_FORUM_ADDRESS = re.compile(
    r"//(?:forums?|boards?)\.|/(?:forums?|threads?|boards?|discussions?|comments)/.|/(?:t|topic|questions)/.*\d{3}"
    r"|(?:showthread|viewtopic)\.|[?&]topic=\d"
)


def is_forum(url: str | None, data_scripts: Sequence[str]) -> bool:
    return bool(_FORUM_ADDRESS.search(url or "")) or any(
        '"DiscussionForumPosting"' in script or '"QAPage"' in script for script in data_scripts
    )


def content_of(body: LexborNode, elements: Elements, in_forum: bool) -> tuple[Layout, Prose]:
    """The lines that can be main text, and the prose among them."""
    passed_over = NOT_CONTENT & ~COMMENT if in_forum else NOT_CONTENT
    holders = _content_holders(elements["main"][:1] + elements["h1"][:2])
    # While a dialog is open, the content behind it is marked as out of reach.
    covered = [node for node in elements["main"] if node.attrs.get("aria-hidden") == "true" or "inert" in node.attrs]
    root = covered[0] if len(covered) == len(elements["main"]) == 1 else body
    layout = lay_out(root, holders, passed_over)
    prose = find_prose(layout)
    if prose.size < LONG_PROSE and (wrappers := _misnamed_wrappers(layout, prose)):
        layout = lay_out(root, holders | wrappers, passed_over)
        prose = find_prose(layout)
    return layout, prose


def main_text(layout: Layout, prose: Prose, model: LineModel | None = None) -> str:
    kept = prose.kept if prose.is_plain else _filled((model or shipped_model()).choose(layout, prose), layout, prose)
    text = "\n".join(compress(layout.lines, kept))
    return text if len(text) >= LEAST_MAIN_TEXT else "\n".join(layout.lines)


def uncleaned_text(body: LexborNode) -> str:
    """For a page on which cleaning left almost nothing. Some pages are hidden whole until a script has run."""
    text = "\n".join(lay_out(body, passed_over=HIDDEN | DIALOG | ASIDE).lines)
    return text if len(text) >= PROSE_LINE else "\n".join(lay_out(body, passed_over=DIALOG).lines)


def _filled(chosen: list[bool], layout: Layout, prose: Prose) -> list[bool]:
    """The model judges each line alone, and may not leave holes in a text, or drop its panels or its last list."""
    first, last = chosen.index(True), len(chosen) - chosen[::-1].index(True)
    for line in compress(range(len(chosen)), prose.kept):
        around, own, _ = layout.places[line]
        if line == last and around & _LISTED:
            last += 1
        if around & PANEL or (first <= line < last and own & _WRITTEN):
            chosen[line] = True
    return chosen


def _misnamed_wrappers(layout: Layout, prose: Prose) -> set[int]:
    """What was taken for furniture, as `with-sidebar` is, but holds more text or more prose than all the rest."""
    all_text, all_prose = max(_LEAST_WRAPPED, sum(map(len, layout.lines))), max(LEAST_MAIN_TEXT, prose.size)

    def is_large(node: LexborNode) -> bool:
        size = len(node.text(strip=True, skip_empty=True))
        return size > all_text or (size > all_prose and sum(map(len, texts_of(node.css("p")))) > all_prose)

    def may_wrap(node: LexborNode) -> bool:
        """On a page with no prose of its own, what is called a comment is the answer to its question."""
        attributes = node.attributes
        is_answer = prose.size < LEAST_MAIN_TEXT and is_one_comment(attributes)
        return not flags_of(node, attributes) & (DIALOG | HIDDEN if is_answer else _NEVER_WRAPPERS)

    wrappers = set()
    level = [node for node in layout.passed + layout.comments if node.tag_id not in _FRAMING]
    for _ in range(_WRAPPER_DEPTH):
        # Text with its spaces is the cheaper measure, and rules out nearly all.
        large = [node for node in level if len(node.text_lexbor()) > all_prose and may_wrap(node) and is_large(node)]
        if not large:
            break
        wrappers |= {node.mem_id for node in large}
        level = [child for node in large for child in node.iter() if child.tag_id not in _FRAMING_OR_LIST]
    return wrappers


def _content_holders(landmarks: Sequence[LexborNode]) -> set[int]:
    """The elements that are kept whatever they are called, since the content is inside them."""
    holders: set[int] = set()
    for landmark in landmarks:
        lineage = _lineage(landmark, holders)
        # A consent notice can have a headline too.
        barred = DIALOG | (ASIDE | HIDDEN if holders else 0)
        if landmark.tag == "main" or not any(_flags_with_tag(node) & barred for node in lineage):
            holders.update([node.mem_id for node in lineage])
    return holders


def _lineage(node: LexborNode | None, known: set[int]) -> list[LexborNode]:
    """An element and those around it, as far as one that is known."""
    lineage = []
    while node is not None and node.mem_id not in known and node.tag_id != _BODY:
        lineage.append(node)
        node = node.parent
    return lineage


def _flags_with_tag(node: LexborNode) -> int:
    return _TAG_FLAGS.get(node.tag_id, 0) | flags_of(node, node.attributes)
