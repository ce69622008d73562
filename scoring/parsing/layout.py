"""The lines of an HTML page, from one walk over its tree that passes over furniture."""

from collections.abc import Container
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from veracity.scoring.parsing.characters import runs_together, subscript, superscript, without_invisibles
from veracity.scoring.parsing.furniture import (
    ASIDE,
    COMMENT,
    DIALOG,
    FURNITURE,
    HEADINGS,
    HIDDEN,
    HINTS,
    NOTE,
    PANEL,
    RAISED,
    Attributes,
    can_be_opened,
    flags_of,
    flags_of_names,
    is_caption,
    targets_of,
)
from veracity.scoring.parsing.nodes import short_text, tag_id

_UNSEEN, _INLINE, _LINK, _SUP, _SUB, _CELL, _CONTROL, _BLOCK, _HEADLINE, _HEADER, _FURNITURE, _DIALOG = range(12)
_ROLES = {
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
_TAG_HINTS = {
    tag_id(tag): HINTS[hint]
    for hint, tags in {
        "main": "main",
        "article": "article",
        "paragraph": "p",
        "heading": "h1 h2 h3 h4 h5 h6 summary dt button",
        "item": "li dd",
        "cell": "td th",
        "code": "pre",
        "quote": "blockquote",
        "form": "form",
    }.items()
    for tag in tags.split()
}
_STANDARD_TAGS = max(_ROLES) + 1
_CUSTOM = (_INLINE, 0)
_KINDS = [(_ROLES.get(tag, _INLINE), _TAG_HINTS.get(tag, 0)) for tag in range(_STANDARD_TAGS)]
_TELLING = frozenset(("id", "role", "style", "hidden", "aria-modal"))
"""The attributes, other than `class`, that give an element flags."""
_NEVER_OPENED = FURNITURE | COMMENT | DIALOG
_IN_CONTENT = HINTS["main"] | HINTS["article"]
_MARKED = RAISED | NOTE
_LONGEST_MARK = 24
_RULE = 3
"""Characters. A line no longer than this, with no letter or digit, only parts others."""
_DEEPEST = 512
"""Browsers, too, flatten what is nested deeper."""
NOT_CONTENT = FURNITURE | COMMENT | HIDDEN | DIALOG


Place = tuple[int, int, int]
"""The flags of all the elements around a text, those of its own block, and its depth."""


@dataclass(frozen=True, slots=True)
class Layout:
    lines: list[str] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)
    """How many characters of each line are in links."""
    spans: list[tuple[int, int]] = field(default_factory=list)
    """The range of lines in each block element of several lines, inner ones first."""
    headlines: list[int] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    """Where each line begins."""
    passed: list[LexborNode] = field(default_factory=list)
    """The elements that were left out only for their names or tags, which can mislead."""
    comments: list[LexborNode] = field(default_factory=list)
    """Those that were left out as readers' comments."""


class _Targets:
    """The ids of what the controls so far can open. A row of tabs is a menu, which is read only when asked."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.menus: list[LexborNode] = []

    def __contains__(self, name: object) -> bool:
        while name and self.menus:
            for control in self.menus.pop().css('[href^="#"], [aria-controls]'):
                self.ids.update(targets_of(control.attributes))
        return name in self.ids


def lay_out(  # noqa: C901 - calls would double its cost
    root: LexborNode, holders: Container[int] = (), passed_over: int = NOT_CONTENT
) -> Layout:
    """Elements with a flag in `passed_over` are left out, unless their `mem_id` is in `holders`."""
    layout = Layout()
    lines, spans, links, places = layout.lines, layout.spans, layout.linked, layout.places
    pieces: list[str] = []
    linked = 0
    place = (0, 0, 0)
    targets = _Targets()

    def end_line() -> None:
        nonlocal linked
        line = "".join(pieces).strip()
        if not line.isprintable():
            # Splitting is slow, and most lines need no more than this.
            line = line.replace("\n", " ").replace("\xa0", " ")
            if not line.isprintable():
                line = " ".join((line if line.isascii() else without_invisibles(line)).split())
        if "  " in line:
            line = " ".join(line.split())
        if len(line) > _RULE or any(map(str.isalnum, line)):
            lines.append(line)
            links.append(linked)
            places.append(place)
        pieces.clear()
        linked = 0

    def walk(  # noqa: C901
        following: LexborNode | None, parent: Attributes, around: int, own: int, depth: int, in_link: bool
    ) -> None:
        nonlocal linked, place
        while (node := following) is not None:
            following = node.next
            if (text := node.text_content) is not None:
                if pieces:
                    pieces.append(text)
                elif text.isspace():
                    continue
                else:
                    place = (around, own, depth)
                    pieces.append(text)
                if in_link:
                    linked += len(text.strip())
                continue
            role, hints = _KINDS[tag] if (tag := node.tag_id) < _STANDARD_TAGS else _CUSTOM
            if pieces and role >= _BLOCK:
                end_line()
            if role == _UNSEEN or (child := node.first_child) is None:
                continue
            if not (attributes := node.attributes):
                flags = 0
            elif len(attributes) == 1 and "class" in attributes:
                flags = flags_of_names(attributes["class"])
            elif _TELLING.isdisjoint(attributes):
                flags = flags_of_names(attributes["class"]) if "class" in attributes else 0
            else:
                flags = flags_of(node, attributes)

            if role == _LINK:
                if (address := attributes.get("href")) is None:
                    role = _INLINE
                elif address[:1] == "#":
                    targets.ids.update(targets_of(attributes))
                    if pieces and short_text(node).isdigit():
                        flags |= NOTE | RAISED
                    elif _is_heading_link(node, attributes, flags):
                        role = _INLINE
            elif role > _HEADLINE:
                if role == _DIALOG:
                    flags |= DIALOG
                elif hints & HINTS["form"]:
                    flags |= COMMENT  # Forums wrap their posts in forms.
                elif role == _FURNITURE or not (flags & PANEL or _heads_part(node, own, holders)):
                    flags |= FURNITURE
            elif role == _CONTROL:
                targets.ids.update(targets_of(attributes))
                if not is_caption(node, attributes, parent):
                    continue

            if (
                flags & passed_over
                and node.mem_id not in holders
                and (flags & _NEVER_OPENED or not can_be_opened(node, attributes, parent, flags, targets))
            ):
                if role != _LINK and not flags & (HIDDEN | DIALOG | ASIDE):
                    layout.passed.append(node)
                    if around & _IN_CONTENT or flags & PANEL:
                        targets.menus.append(node)
                elif flags & COMMENT:
                    layout.comments.append(node)
            elif depth > _DEEPEST:
                pieces.append(node.text(separator=" "))
            elif role >= _CELL:
                start = len(lines)
                flags |= hints
                walk(child, attributes, around | flags, flags, depth + 1, in_link)
                if role == _CELL and len(lines) == start:
                    if pieces:
                        pieces.append(" ")
                else:
                    if pieces:
                        end_line()
                    if role == _HEADLINE:
                        layout.headlines.append(len(lines) - 1)
                    elif len(lines) > start + 1:
                        spans.append((start, len(lines)))
            elif pieces and (flags & _MARKED or role >= _SUP) and (mark := _mark(node, role, flags, pieces, in_link)):
                pieces.append(mark)
            else:
                if pieces and pieces[-1][-1:] != " " and runs_together(pieces[-1], child.text_content or ""):
                    pieces.append(" ")
                walk(child, attributes, around | flags, own | flags, depth + 1, in_link or role == _LINK)

    walk(root.first_child, root.attributes, 0, 0, 0, False)
    # It refers to itself, and would keep the tree alive until the next collection.
    walk = None  # type: ignore[assignment]
    if pieces:
        end_line()
    return layout


def _is_heading_link(link: LexborNode, attributes: Attributes, flags: int) -> bool:
    """Whether a link within the page is a heading's own anchor or opens a panel, and so is no navigation."""
    if "aria-expanded" in attributes or flags & PANEL or "collapse" in attributes.values():
        return True
    return link.parent is not None and link.parent.tag_id in HEADINGS


def _heads_part(header: LexborNode, parent_flags: int, holders: Container[int]) -> bool:
    """The header of a post or a card is part of the text, as is one with nothing but a subheading or a button."""
    if (
        parent_flags & (HINTS["article"] | HINTS["item"] | PANEL)
        and header.parent
        and header.parent.mem_id not in holders
    ):
        return True
    children = list(header.iter())
    return len(children) == 1 and (children[0].tag_id in HEADINGS or children[0].tag == "button")


def _mark(node: LexborNode, role: int, flags: int, pieces: list[str], in_link: bool) -> str | None:
    """A raised or lowered mark as it is written on one line, or None if the element is ordinary text."""
    before, text = "".join([piece[-_LONGEST_MARK:] for piece in pieces[-3:]]), short_text(node)
    if not 0 < len(text.strip()) <= _LONGEST_MARK:
        return None
    if role == _SUB:
        return subscript(before, text)
    if role != _SUP and not flags & RAISED and not (text.isdigit() and before[-1:].strip()):
        return None
    following = node.next
    after = (following.text_content or "") if following is not None else ""
    is_note = in_link or bool(flags & NOTE) or any(child.tag == "a" for child in node.iter())
    return superscript(before, text, after, is_note)
