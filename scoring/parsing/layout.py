"""The lines of an HTML page, from one walk over its tree that passes over furniture."""

from collections.abc import Container
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from veracity.scoring.parsing.characters import subscript, superscript, without_invisibles
from veracity.scoring.parsing.furniture import (
    DIALOG,
    FURNITURE,
    HIDDEN,
    NOTE,
    PANEL,
    RAISED,
    can_be_opened,
    flags_of,
    is_caption,
    targets_of,
)
from veracity.scoring.parsing.nodes import tag_id

_TEXT, _UNSEEN, _INLINE, _LINK, _SUP, _SUB, _CELL, _CONTROL, _BLOCK, _HEADLINE, _HEADER, _FURNITURE, _DIALOG = range(13)
_SAMPLE = LexborHTMLParser("text<!-- -->")
_ROLES = {
    node.tag_id: role for node, role in zip(_SAMPLE.tags("body")[0].iter(True), (_TEXT, _UNSEEN), strict=True)
} | {
    tag_id(tag): role
    for role, tags in {
        _LINK: "a",
        _SUP: "sup",
        _SUB: "sub",
        _CELL: "td th",
        _CONTROL: "button label",
        _HEADLINE: "h1",
        _BLOCK: "address article blockquote br caption center dd details div dl dt fieldset h2 h3 h4 h5 h6 hr "
        "legend li main ol p pre section summary table tbody tfoot thead tr ul",
        _HEADER: "header",
        _FURNITURE: "aside figcaption footer form menu nav noscript",
        _DIALOG: "dialog",
        _UNSEEN: "audio canvas embed iframe img input link map meta object picture script select style svg template "
        "textarea title video",
    }.items()
    for tag in tags.split()
}
_LONGEST_MARK = 24


@dataclass(frozen=True, slots=True)
class Layout:
    lines: list[str] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)
    """How many characters of each line are in links."""
    spans: list[tuple[int, int]] = field(default_factory=list)
    """The range of lines in each block element of several lines, inner ones first."""
    headlines: list[int] = field(default_factory=list)


def lay_out(  # noqa: C901 - calls would double its cost
    body: LexborNode, holders: Container[int] = (), passed_over: int = FURNITURE | HIDDEN | DIALOG
) -> Layout:
    """Elements with a flag in `passed_over` are left out, unless their `mem_id` is in `holders`."""
    layout = Layout()
    lines = layout.lines
    pieces: list[str] = []
    linked = links_open = 0
    open_elements: list[tuple[LexborNode, int, int]] = []
    targets: set[str] = set()
    role_of = _ROLES.get

    def end_line() -> None:
        nonlocal linked
        line = "".join(pieces).strip()
        if "  " in line or not line.isprintable():
            line = " ".join((line if line.isascii() else without_invisibles(line)).split())
        if line:
            lines.append(line)
            layout.linked.append(linked)
        pieces.clear()
        linked = 0

    node = body.first_child
    while node is not None or open_elements:
        if node is None:
            node, role, start = open_elements.pop()
            if role == _LINK:
                links_open -= 1
            elif role == _CELL and len(lines) == start:
                if pieces:
                    pieces.append(" ")
            elif role >= _CELL:
                if pieces:
                    end_line()
                if role == _HEADLINE:
                    layout.headlines.append(len(lines) - 1)
                elif len(lines) > start + 1:
                    layout.spans.append((start, len(lines)))
        elif (role := role_of(node.tag_id, _INLINE)) == _TEXT:
            if (text := node.text_content) and (pieces or not text.isspace()):
                pieces.append(text)
                if links_open:
                    linked += len(text.strip())
        elif role != _UNSEEN:
            if pieces and role >= _BLOCK:
                end_line()
            if (child := node.first_child) is not None:
                attributes = node.attributes
                flags = flags_of(node, attributes) if attributes else 0
                if role >= _HEADER:
                    if role == _DIALOG:
                        flags |= DIALOG
                    elif role == _FURNITURE or not (flags & PANEL or _heads_section(node)):
                        flags |= FURNITURE
                elif role == _CONTROL:
                    targets.update(targets_of(attributes))
                    if not is_caption(node, attributes):
                        node = node.next
                        continue
                elif role == _LINK:
                    if (address := attributes.get("href")) is None:
                        role = _INLINE
                    elif address[:1] == "#":
                        targets.update(targets_of(attributes))
                        if "aria-expanded" in attributes or flags & PANEL or "collapse" in attributes.values():
                            role = _INLINE
                        elif pieces and node.text_lexbor().isdigit():
                            flags |= NOTE | RAISED
                if (
                    flags & passed_over
                    and node.mem_id not in holders
                    and (flags & (FURNITURE | DIALOG) or not can_be_opened(node, attributes, flags, targets))
                ):
                    node = node.next
                    continue
                may_be_mark = (flags >= RAISED or role >= _SUP) and role < _CELL and pieces
                if may_be_mark and (mark := _mark(node, role, flags, "".join(pieces[-3:]), links_open > 0)):
                    pieces.append(mark)
                    node = node.next
                    continue
                if role == _LINK:
                    links_open += 1
                open_elements.append((node, role, len(lines)))
                node = child
                continue
        node = node.next
    if pieces:
        end_line()
    return layout


def _heads_section(header: LexborNode) -> bool:
    """A header with nothing but a subheading or a button is part of the text."""
    children = list(header.iter())
    return len(children) == 1 and children[0].tag in ("h2", "h3", "h4", "h5", "button")


def _mark(node: LexborNode, role: int, flags: int, before: str, in_link: bool) -> str | None:
    """A raised or lowered mark as it is written on one line, or None if the element is ordinary text."""
    text = node.text_lexbor()
    if len(text.strip()) > _LONGEST_MARK:
        return None
    if role == _SUB:
        return subscript(before, text)
    if role != _SUP and not flags & RAISED and not (text.isdigit() and before[-1:].strip()):
        return None
    following = node.next
    after = (following.text_content or "") if following is not None else ""
    is_note = in_link or bool(flags & NOTE) or any(child.tag == "a" for child in node.iter())
    return superscript(before, text, after, is_note)
