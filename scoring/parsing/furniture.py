"""What an element's attributes say of it: whether it is content, furniture such as a menu, or out of sight."""

import re
from collections.abc import Callable, Container

from selectolax.lexbor import LexborNode

from veracity.scoring.parsing.nodes import short_text, tag_id

Attributes = dict[str, str | None]

# Plain integers, since enum flags would double the cost of the walk.
FURNITURE = 1
ASIDE = 2
"""Furniture that can hold more prose than the content does."""
HIDDEN = 4
DIALOG = 8
PANEL = 16
"""What a reader opens, such as a tab or a part of an accordion."""
RAISED = 32
NOTE = 64
COMMENT = 128
"""Furniture, except in a forum."""
HINTS = {
    name: 256 << number
    for number, name in enumerate(
        "main article paragraph heading item cell code quote form content card product price review person filter "
        "cart slider action hero date title promo".split()
    )
}
"""What tags and names suggest without settling it."""

_ASIDES = (
    "disqus dialog cookie cookiebot cookies cookiebanner cookiebar cookieconsent cookienotice consent gdpr onetrust "
    "modal popup footer"
)
_WORDS = {
    FURNITURE: "nav navbar navigation menu submenu megamenu breadcrumb breadcrumbs masthead sidebar toolbar pagination "
    "pager share sharing sharedaddy social related relatedposts recommended trending popular ad ads advert "
    "advertisement sponsored outbrain taboola newsletter subscribe signup login caption credit byline bio tags meta "
    "toc skip copyright tooltip complementary contentinfo search",
    FURNITURE | ASIDE: _ASIDES,
    COMMENT | ASIDE: "comment comments commentlist",
    PANEL: "accordion accordeon tab tabs tabpanel tabcontent pane panel collapse collapsible collapsed expandable "
    "expander disclosure faq faqs question answer toggle spoiler",
    HIDDEN: "hidden hide none sr visuallyhidden reader",  # Each is checked against `_HIDDEN_NAMES`.
    RAISED: "sup superscript",
    NOTE: "footnote fn fnref noteref ref reference cite citation",
    HINTS["main"]: "main",
    HINTS["article"]: "article post entry message story",
    HINTS["quote"]: "quote testimonial testimonials",
    HINTS["content"]: "content body text description prose rte richtext wysiwyg details features specs summary",
    HINTS["card"]: "card cards item tile grid teaser listing result results list",
    HINTS["product"]: "product products",
    HINTS["price"]: "price pricing",
    HINTS["review"]: "review reviews rating ratings stars",
    HINTS["person"]: "author user profile avatar signature member stats",
    HINTS["filter"]: "filter filters facet facets sort option options swatch variant",
    HINTS["cart"]: "cart basket checkout shipping drawer upsell recommendations",
    HINTS["slider"]: "slider slide carousel swiper slick gallery",
    HINTS["action"]: "btn button buttons cta action actions controls",
    HINTS["hero"]: "hero intro",
    HINTS["date"]: "date time",
    HINTS["title"]: "title heading headline name",
    HINTS["promo"]: "promo banner widget alert notice announcement",
}
_WORD_FLAGS = {word: flags for flags, words in _WORDS.items() for word in words.split()}
_HIDDEN_NAMES = frozenset("hidden hide d-none sr-only visually-hidden visuallyhidden screen-reader-text".split())
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_ROLE_FLAGS = {
    "dialog": DIALOG,
    "alertdialog": DIALOG,
    "tabpanel": PANEL,
    "region": PANEL,
    "doc-noteref": NOTE,
} | dict.fromkeys("navigation menu menubar toolbar tooltip complementary contentinfo search".split(), FURNITURE)
_HIDING_STYLE = re.compile(
    r"display:\s*none|visibility:\s*hidden|(?:left|top|indent):\s*-\d{4}|font-size:\s*0(?:px|pt|em)?\s*(?:;|!|$)",
)
_CONSENT = re.compile(r"cookie (?:banner|consent|notice|settings|preferences)|^cookies$", re.I)
_FIXED = re.compile(r"position:\s*fixed")
_LAYOUT_WORDS = frozenset(_WORD_FLAGS) | frozenset(
    "a an and the our this us to of on in for more most main site page post posts article articles story stories news "
    "content links link products section block box area widget wrapper container list form reading".split()
)
_CAMEL_HUMP = re.compile(r"([A-Z](?<=[a-z].)[A-Z]*+[^A-Z]*+)")
_SPACED = bytes.maketrans(b"-_", b"  ")
_WORD = re.compile(r"[^\W\d_]+")
HEADINGS = frozenset(map(tag_id, ("h2", "h3", "h4", "h5", "h6")))
_LABELS = HEADINGS | {tag_id("dt")}
_NOT_ONE_COMMENT = frozenset(f"{_ASIDES} comments commentlist list section area form".split())
_TARGETS = frozenset(("aria-controls", "data-target", "data-bs-target", "data-tab", "href", "for"))
_PANEL_ATTRIBUTES = frozenset(("aria-labelledby", "x-show", "x-collapse", "v-show", "data-state", "data-tab-content"))
_ACTIONS = frozenset(
    "show hide read see view open close expand collapse toggle load more less all menu go share filter filters sort "
    "select choose add search".split()
)
_LONGEST_QUESTION = 300
_LONGEST_NAMES = 2000
_MOST_REMEMBERED = 4096


class _Remembered(dict[str | None, int]):
    """The flags of attribute values. It is quicker than `lru_cache`, and keeps no long value alive."""

    def __init__(self, read: Callable[[str], int]) -> None:
        self._read = read

    def __missing__(self, value: str | None) -> int:
        flags = self._read(value) if value else 0
        if not value or len(value) <= _LONGEST_NAMES:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[value] = flags
        return flags


def flags_of(node: LexborNode, attributes: Attributes) -> int:
    flags = flags_of_names(attributes["class"]) if "class" in attributes else 0
    if "id" in attributes and (named := flags_of_names(attributes["id"])):
        flags |= 0 if named & (FURNITURE | COMMENT) and _is_named_after_heading(node, attributes["id"] or "") else named
    if "role" in attributes:
        flags |= _ROLE_FLAGS.get((attributes["role"] or "").lower(), 0)
        if _CONSENT.search(attributes.get("aria-label") or ""):
            flags |= DIALOG
    if "style" in attributes:
        flags |= _flags_of_style(attributes["style"])
    if "hidden" in attributes and attributes["hidden"] != "until-found":
        # React streams the parts of a page in hidden elements, and then moves them into place.
        flags |= 0 if (attributes.get("id") or "").startswith("S:") else HIDDEN
    return flags | DIALOG if "aria-modal" in attributes else flags


def _read_names(names: str) -> int:
    names, flags = names[:_LONGEST_NAMES], 0
    for word in words_of(names):
        if word in _WORD_FLAGS:
            flags |= _WORD_FLAGS[word]
    if flags & HIDDEN and (_HIDDEN_NAMES.isdisjoint(names.split()) or _SHOWN_WHEN_WIDE.search(names)):
        return flags & ~HIDDEN
    return flags


def words_of(names: str) -> list[str]:
    if names.lower() != names:
        names = " ".join(_CAMEL_HUMP.split(names)).lower()
    return names.encode().translate(_SPACED).decode().split()


def _read_style(style: str) -> int:
    style = style.lower()
    if _HIDING_STYLE.search(style):
        return HIDDEN
    return FURNITURE | ASIDE if _FIXED.search(style) else RAISED if "super" in style else 0


flags_of_names = _Remembered(_read_names).__getitem__
_flags_of_style = _Remembered(_read_style).__getitem__


def is_one_comment(attributes: Attributes) -> bool:
    """Whether an element is named as a single comment is, and not as the part of a page that holds them all."""
    words = words_of(f"{attributes.get('class')} {attributes.get('id')}"[:_LONGEST_NAMES])
    return "comment" in words and _NOT_ONE_COMMENT.isdisjoint(words)


def _is_named_after_heading(node: LexborNode, name: str) -> bool:
    """`related-conditions` names a subject, where `related-posts` names furniture."""
    if node.tag_id in HEADINGS:
        return not flags_of_names(name) & ASIDE or len(_plain_words(name)) > 2
    heading: LexborNode | None = node
    for _ in range(3):
        heading = next(heading.iter(), None) if heading else None
        if heading and heading.tag_id in HEADINGS:
            words, said = _plain_words(name), set(_WORD.findall(short_text(heading).lower()))
            if subject := words - _LAYOUT_WORDS:
                return not subject.isdisjoint(said) or (node.tag == "section" and not flags_of_names(name) & ASIDE)
            return node.tag == "section" and words == said and len(words) == 1 and not flags_of_names(name) & ASIDE
    return node.tag in ("a", "span") and node.parent is not None and node.parent.tag_id in HEADINGS


def _plain_words(name: str) -> set[str]:
    return set(_WORD.findall(" ".join(words_of(name[:_LONGEST_NAMES]))))


def targets_of(attributes: Attributes) -> list[str]:
    """The ids of the elements that a control opens. What pops up is a menu or a dialog."""
    if (
        _TARGETS.isdisjoint(attributes)
        or attributes.get("aria-haspopup", "false") != "false"
        or "modal" in attributes.values()
    ):
        return []
    return [name.lstrip("#") for key in _TARGETS if key in attributes for name in (attributes[key] or "").split()]


def can_be_opened(
    node: LexborNode, attributes: Attributes, parent: Attributes, flags: int, targets: Container[str]
) -> bool:
    """Whether a hidden element is a panel that the page offers to show."""
    if flags & PANEL or attributes.get("id") in targets or not _PANEL_ATTRIBUTES.isdisjoint(attributes):
        return True
    if flags_of_names(parent.get("class")) & PANEL:
        return True
    if (control := _neighbour(node, "prev")) is None:
        return False
    if control.tag_id in _LABELS:
        # A heading with nothing to be seen under it.
        following = _neighbour(node, "next")
        if following is None or following.tag == control.tag:
            return True
        if (inner := next(control.iter(), None)) is not None:
            control, parent = inner, control.attributes
    marks = control.attributes
    return "aria-haspopup" not in marks and (
        "aria-expanded" in marks
        or bool(flags_of_names(marks.get("class")) & PANEL)
        or (control.tag == "button" and is_caption(control, marks, parent))
    )


def _neighbour(node: LexborNode, side: str) -> LexborNode | None:
    other: LexborNode | None = getattr(node, side)
    while other is not None and not other.is_element_node:
        other = getattr(other, side)
    return other


def is_caption(control: LexborNode, attributes: Attributes, parent: Attributes) -> bool:
    """Whether a button or a label heads a section, as a question does. Most only say what a click will do."""
    text = short_text(control).strip(" \t\r\n+−-")
    if len(text) > _LONGEST_QUESTION or "aria-haspopup" in attributes:
        return False
    if parent.get("role") == "heading" or (control.parent is not None and control.parent.tag_id in _LABELS):
        return True
    if text.endswith("?") and control.tag == "button":
        return True
    opens = "aria-expanded" in attributes or flags_of_names(attributes.get("class")) & PANEL
    words = text.lower().split()
    return bool(opens and words) and ("?" in text or (text[0].isalpha() and words[0] not in _ACTIONS))
