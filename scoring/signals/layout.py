"""Where on a page its words stand: by the headline, or in a part that belongs to someone else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from veracity.scoring.parsing.page import PIECE_BREAK, ParsedPage
from veracity.scoring.signals.markup import is_site_name
from veracity.scoring.signals.names import LABEL, looks_like_person
from veracity.scoring.text.tokens import fold
from veracity.scoring.values.dates import DATE

MOST_TRIES = 12
"""How many places of one kind are looked at, which bounds the cost of any page."""
_AFTER_HEADLINE, _BEFORE_HEADLINE = 450, 120
_PROSE_LINE = 120
_QUOTE_MARGIN = 90
_TITLE_BONUS = 20
"""Characters. An `h1` that opens the title is the headline, unless another part is much longer."""
_LONGEST_TEASER, _TEASER_DEPTH, _DEEPEST = 1500, 8, 40
_TEASER_LINKS = 4
_NEXT_PIECE = 8
"""Characters: too few for the title of another story to stand in between."""
_TITLE_PARTS = re.compile(r"\s[-–—:·»›]+\s|\s?\|\s?")
_PLAIN_RUN = re.compile(r"""[^\s"\\\0]++(?: [^\s"\\\0]++){0,8}""")
_BY_READERS = (
    r"comment(?!ary)(?<!date-comment)(?<!meta-comment)|repl(?:y|ies)|disqus|guestbook|testimonial"
    r"|(?:customer|user|product).?review|reviews\b"
)
_READERS_PART = re.compile(_BY_READERS)
_OTHERS_PART = re.compile(rf"{_BY_READERS}|quot|related|trending|popular|recommend|teaser|most.?(?:read|viewed)|promo")
_NOT_A_STORY = re.compile(r"author|profile|user|member|people|staff|categor|/tags?/|topic|^#|mailto:", re.IGNORECASE)
_CLAUSE = re.compile(r"(?:[^\W\d]+[:,]? ){3}[^\W\d]+, $")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(frozen=True)
class Layout:
    """A piece is the text between two tags, or a line where there is no markup. Offsets are those of `whole_text`."""

    page: ParsedPage

    @cached_property
    def text(self) -> str:
        return self.page.pieces or self.page.whole_tokens.text.replace("\n", PIECE_BREAK)

    def before(self, offset: int, reach: int = 80) -> str:
        """The text up to a place, with single spaces and with breaks between its pieces."""
        return squeeze(PIECE_BREAK * (offset <= reach) + self.text[max(0, offset - reach) : offset] + ".")[:-1]

    def after(self, offset: int, reach: int = 300) -> str:
        ends = PIECE_BREAK * (offset + reach >= len(self.text))
        return squeeze("." + self.text[offset : offset + reach] + ends)[1:]

    def piece(self, offset: int) -> tuple[int, int]:
        end = self.text.find(PIECE_BREAK, offset)
        return self.text.rfind(PIECE_BREAK, 0, offset) + 1, len(self.text) if end < 0 else end

    def quote(self, start: int, end: int) -> str:
        """A phrase among the words around it. Its piece bounds them, unless that is a mere fragment."""
        first, last = self.piece(start)[0], self.piece(end - 1)[1]
        if not self.text[first].isupper():
            first = self.piece(max(0, first - 2))[0]
        before, after = max(first, start - _QUOTE_MARGIN), end + _QUOTE_MARGIN
        if last - first > _QUOTE_MARGIN // 2:
            after = min(after, last)
        words = self.text[before:after].split()
        return " ".join(words[before > first : -1 if last != after < len(self.text) else None] or words)

    @cached_property
    def prose_start(self) -> int | None:
        lines = (line for line in self.page.text[:5000].split("\n") if len(line) >= _PROSE_LINE)
        places = (self.page.whole_text.find(line[:24]) for line in islice(lines, 4))
        return next((place for place in places if place >= 0), None)

    @cached_property
    def headline(self) -> tuple[int, int] | None:
        """An `h1` may be the site's name, and old pages have none, so the parts of the title are tried too."""
        page, prose = self.page, self.prose_start or 0
        names = sorted(
            {page.headline, page.title.partition("|")[0], *_TITLE_PARTS.split(page.title)[:4]},
            key=self._rank,
            reverse=True,
        )
        fallback = None
        for name in names:
            if is_site_name(page, name) or not (places := list(self._standing_alone(name))):
                continue
            # Breadcrumbs and menus repeat the headline before it.
            place = max((place for place in places if place[0] <= prose), default=places[0])
            if abs(place[1] - prose) <= _AFTER_HEADLINE or self.prose_start is None:
                return place
            if place[0] < prose or name.lower() in page.title.lower():
                fallback = fallback or place
        return fallback

    def _rank(self, name: str) -> tuple[int, str]:
        return len(name) + _TITLE_BONUS * (name == self.page.headline and self.page.title.startswith(name)), name

    def _standing_alone(self, name: str) -> Iterator[tuple[int, int]]:
        folded, letters, start = self.page.whole_tokens.folded, fold(name).strip(), -1
        for _ in range(MOST_TRIES if letters else 0):
            if (start := folded.find(letters, start + 1)) < 0:
                return
            end = start + len(letters)
            first, last = self.piece(start)[0], self.piece(end - 1)[1]
            if not (folded[first:start] + folded[end:last]).strip():
                yield first, last

    @cached_property
    def opening(self) -> int:
        """Where the page's own content begins."""
        return self.headline[0] if self.headline else self.prose_start or 0

    @cached_property
    def byline_spans(self) -> list[tuple[int, int]]:
        """The stretches just after the headline and just before it, where bylines and dates stand."""
        start = self.opening
        if self.headline:
            end = self.headline[1]
            return [(end, end + _AFTER_HEADLINE), (max(0, start - _BEFORE_HEADLINE), start)]
        return [(max(0, start - _AFTER_HEADLINE), start + (_BEFORE_HEADLINE if start else _AFTER_HEADLINE))]

    @property
    def before_prose(self) -> tuple[int, int]:
        end = self.prose_start or 0
        return max(0, end - _BEFORE_HEADLINE // 2), end

    def node_at(self, offset: int) -> LexborNode | None:
        """The element whose own text is at this place."""
        start, end = self.piece(offset)
        runs = _PLAIN_RUN.findall(self.text, max(start, offset - 40), min(end, offset + 80))
        if self.page.tree is None or self.page.tree.body is None or not runs:
            return None
        words = max(runs, key=len)
        nodes = self.page.tree.body.css(f':lexbor-contains("{words}")')
        return nodes[min(self.text.count(words, 0, start), len(nodes) - 1)] if nodes else None

    @cached_property
    def _around_content(self) -> set[int]:
        places = {self.opening, self.prose_start or self.opening}
        return {node.mem_id for place in places for node in _lineage(self.node_at(place))}

    @cached_property
    def _opening_words(self) -> str:
        return self.page.whole_text[self.opening : self.piece(self.opening)[1]][:_PROSE_LINE]

    def holds_opening(self, text: str) -> bool:
        return bool(self._opening_words) and self._opening_words in text

    def follows_headline(self, offset: int) -> bool:
        return self.headline is not None and 0 <= self.piece(offset)[0] - self.headline[1] <= _NEXT_PIECE

    def continues_sentence(self, offset: int) -> bool:
        """As "written by" and "published" do after the title of a book. Above the prose, that is a byline's style."""
        is_clause = self.text[offset].islower() and _CLAUSE.search(self.before(offset)) is not None
        return is_clause and self.prose_start is not None and offset > self.prose_start

    def is_by_headline(self, offset: int) -> bool:
        return any(first <= offset < last for first, last in self.byline_spans)

    def is_own_at(self, offset: int) -> bool:
        return self.follows_headline(offset) or self.is_own(self.node_at(offset))

    def is_by_readers(self, node: LexborNode | None) -> bool:
        return self._is_within(node, _READERS_PART)

    def is_own(self, node: LexborNode | None) -> bool:
        """False in a comment, a quotation or a teaser for another page."""
        return node is None or not (self._is_within(node, _OTHERS_PART) or self._is_in_teaser(node))

    def _is_within(self, node: LexborNode | None, names: re.Pattern[str]) -> bool:
        for box in _lineage(node):
            attributes = box.attributes
            if names.search(f"{box.tag} {attributes.get('class')} {attributes.get('id')}".lower()):
                # A wrapper such as "has-comments" holds the content too.
                return box.mem_id not in self._around_content
        return False

    def _is_in_teaser(self, node: LexborNode) -> bool:
        """A teaser is a small box, often one of a row, that is headed by a link to another story."""
        own = node.text(deep=False).strip() or _text_of(node)
        for box in islice(_lineage(node), _TEASER_DEPTH):
            if len(text := _text_of(box)) > _LONGEST_TEASER or self.holds_opening(text):
                return False
            for link in box.css("a[href]")[:_TEASER_LINKS]:
                title = _text_of(link)
                if " " not in title or title in own or not self._leads_to_story(link, title):
                    continue
                is_heading = (link.parent or link).tag in _HEADINGS or link.css_first(",".join(_HEADINGS)) is not None
                comes_first = text.find(title) <= text.rfind(own[:20])
                if (is_heading or not looks_like_person(title)) and comes_first + is_heading + _is_in_row(box) >= 2:
                    return True
        return False

    def _leads_to_story(self, link: LexborNode, title: str) -> bool:
        href = link.attributes.get("href") or "#"
        is_this_page = " ".join(title.lower().split()) in self.page.title.lower() or (self.page.url or "").endswith(
            href
        )
        is_label = (title[0].isdigit() and title.count(" ") < 3) or DATE.match(title) or LABEL.match(title)
        return not (is_this_page or is_label or _NOT_A_STORY.search(f"{href} {link.attributes.get('rel')}"))


def squeeze(text: str) -> str:
    return PIECE_BREAK.join([" ".join(piece.split()) for piece in text.split(PIECE_BREAK)])


def _text_of(node: LexborNode) -> str:
    return node.text(separator=" ", strip=True, skip_empty=True)


def _lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    for _ in range(_DEEPEST):
        if node is None or node.tag in ("body", "html"):
            return
        yield node
        node = node.parent


def _is_in_row(box: LexborNode) -> bool:
    if box.tag in ("li", "article", "a"):
        return True
    names = box.attributes.get("class")
    siblings = islice((box.parent or box).iter(), 4 * MOST_TRIES)
    return (
        bool(names)
        and box.tag not in ("tr", "td")
        and sum(n.tag == box.tag and n.attributes.get("class") == names for n in siblings) > 1
    )
