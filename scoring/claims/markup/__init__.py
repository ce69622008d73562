"""Claims about the thing that a page describes. Declared data comes first, and the visible page fills its gaps."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from html import escape

from selectolax.lexbor import LexborHTMLParser

from veracity.corpus.records import Claim
from veracity.scoring.claims.markup import structured
from veracity.scoring.claims.markup.fields import Field, Thing, read_field
from veracity.scoring.claims.markup.items import Item, name_of, values_at
from veracity.scoring.claims.markup.labels import Labels
from veracity.scoring.claims.markup.nearby import near_heading
from veracity.scoring.claims.markup.outline import Outline
from veracity.scoring.claims.markup.prices import ShownPrice, may_show_reduction, shown_price
from veracity.scoring.claims.subjects import Subject, Subjects, label_key, label_of
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.values.money import has_price


def markup_claims(page: ParsedPage, subjects: Subjects) -> list[Claim]:
    items = structured.declared_items(page, subjects)
    declared = {subject.kind: structured.main_items(page, subject, items) for subject in subjects.all}
    certain = {subject.kind for subject in subjects.all if declared[subject.kind] or _in_meta(page, subject)}
    is_article = structured.is_article(page)
    is_prose = is_article or page.tree is None
    if not certain and not (_has_labels(page.text, subjects) if is_prose else _has_words(page, subjects)):
        return []
    labels = Labels(Outline(page, page.tree or _as_tree(page.text)), subjects, is_article)
    may_sell = not (is_prose or certain) and may_show_reduction(labels.outline)
    fitting = {subject.kind for subject in subjects.all if _could_fit(subject, labels.seen, may_sell)}
    listed = [claim for subject in subjects.all for row in labels.rows(subject) for claim in _claims(subject, row)]
    on_show = cache(lambda: shown_price(labels.outline, sells=True) if labels.outline.heading else None)
    for subject in subjects.all:
        if subject.kind not in certain and (subject.kind not in fitting or structured.is_collection(page)):
            continue
        own_items, is_certain = declared[subject.kind], subject.kind in certain
        # Shops declare books and cars as plain products, so any main item may serve a narrower subject.
        thing = structured.declared(page, subject, own_items or next(filter(None, declared.values()), []), on_show)
        shown = _shown(labels, subject, thing.fields if is_certain else (), is_certain)
        if is_certain or _is_about(labels, subject, shown):
            fields = shown | thing.fields
            thing = Thing(thing.name or _shown_name(labels, subject, fields), fields)
            return [*_claims(subject, thing), *_treatments(subject, thing.name, own_items), *listed]
    return listed


def _in_meta(page: ParsedPage, subject: Subject) -> bool:
    """Some shops call every page a product, so the type counts only beside a value. Others give values and no type."""
    if subject.meta_keys.isdisjoint(page.meta) or not (given := structured.from_meta(page, subject)):
        return False
    if page.meta.get("og:type", "").lower() in subject.meta_types:
        return True
    is_one_thing = not structured.is_article(page) and not structured.is_collection(page)
    return is_one_thing and any(subject.attributes[name].required for name in given)


def _has_labels(text: str, subjects: Subjects) -> bool:
    """Most pages are articles, and an article's tree is read only if its main text holds labels."""
    cells = filter(subjects.may_be_label, text.replace("\t", "\n").split("\n"))
    seen = subjects.phrases.intersection(map(label_of, cells))
    return bool(seen) and any(_could_fit(subject, seen) for subject in subjects.all)


def _has_words(page: ParsedPage, subjects: Subjects) -> bool:
    """Whether any subject's labels occur at all, which is much cheaper to learn than where."""
    found = b"|".join({label for label, _, _ in subjects.label_finder.places(page.whole_tokens)})

    def occurs(subject: Subject, name: str) -> bool:
        attribute = subject.attributes[name]
        if attribute.type == "price":
            return has_price(page.whole_tokens)
        return attribute.near_heading or any(label in found for label in subject.spellings[name])

    for subject in subjects.all:
        if required := [name for name, attribute in subject.attributes.items() if attribute.required]:
            if all(occurs(subject, name) for name in required):
                return True
        elif any(occurs(subject, name) for name in subject.attributes):
            return True
    return False


def _could_fit(subject: Subject, seen: Collection[str], may_sell: bool = False) -> bool:
    """Whether these labels and cues are enough to look closer. An unlabelled value may supply one more sign."""
    labelled = {name for name, labels in subject.labels.items() if any(label in seen for label in labels)}
    required = {name: attribute for name, attribute in subject.attributes.items() if attribute.required}
    signs = (
        len(labelled) + (not subject.cue_keys.isdisjoint(seen) or (may_sell and bool(subject.cues))) + bool(required)
    )
    signs += any(label_key(label) in seen for label in subject.name_labels)
    return signs >= subject.min_signs and all(name in labelled or a.near_heading for name, a in required.items())


def _as_tree(text: str) -> LexborHTMLParser:
    return LexborHTMLParser("".join(f"<p>{escape(line)}</p>" for line in text.splitlines()))


def _shown(labels: Labels, subject: Subject, known: Collection[str], is_certain: bool) -> dict[str, Field]:
    """What a reader sees. Pages carry many labelled prices, so under a heading a price is chosen by its place."""
    outline = labels.outline
    wanted = {name: attribute for name, attribute in subject.attributes.items() if name not in known}
    near = {n: a for n, a in wanted.items() if a.near_heading and outline.heading and not labels.is_article}
    sells = is_certain or not subject.cue_keys.isdisjoint(labels.seen)
    prices = [name for name, attribute in near.items() if attribute.type == "price"]
    price = shown_price(outline, sells) if prices else None
    if not (price or is_certain) and any(near[name].required for name in prices):
        return {}
    fields = labels.values(subject, (name for name in wanted if name not in prices))
    for name, attribute in near.items():
        if name in fields:
            continue
        if field := price if name in prices else near_heading(outline, attribute, subject.labels[name]):
            fields[name] = field
    return fields


def _is_about(labels: Labels, subject: Subject, shown: dict[str, Field]) -> bool:
    """Whether a page that declares nothing shows enough signs of being about one thing of this kind."""
    page, attributes = labels.outline.page, subject.attributes
    if not shown or any(attribute.required and name not in shown for name, attribute in attributes.items()):
        return False
    address = re.sub("[- ]", "", f"{page.url}/{page.title}")
    if any(attributes[name].identifies and field.value in address for name, field in shown.items()):
        return True
    # A name or a date may be that of a reviewer or a review, but codes and measures belong to things.
    telling = (name for name in shown if attributes[name].type not in ("name", "people", "date", "price"))
    if any(labels.is_ambiguous(subject.labels[name], attributes[name].type) for name in telling):
        return False
    has_cue = not labels.is_article and not subject.cue_keys.isdisjoint(labels.seen)
    has_cue = has_cue or any(isinstance(field, ShownPrice) and field.is_reduced for field in shown.values())
    return len(shown) + has_cue >= subject.min_signs


def _shown_name(labels: Labels, subject: Subject, fields: dict[str, Field]) -> str:
    makers = [field.value for name, field in fields.items() if subject.attributes[name].type == "people"]
    name = labels.outline.headings.name(labels.outline.heading, makers)
    if labels.is_article or not labels.outline.heading:
        labelled = labels.fields(map(label_key, subject.name_labels), "text")
        name = next((field.value for _, field in labelled), name)
    for end in subject.name_ends:
        name = name.partition(end)[0]
    return name.strip() if len(name.split()) <= subject.max_name_words else ""


def _claims(subject: Subject, thing: Thing) -> list[Claim]:
    fields = {name: thing.fields[name] for name in subject.attributes if name in thing.fields}
    keys = (f"{name}:{field.value}" for name, field in fields.items() if subject.attributes[name].identifies)
    identifier = next(keys, None)
    name = thing.name or (identifier or "").partition(":")[2]
    return [Claim(subject.kind, name, key, f.value, f.evidence, identifier) for key, f in fields.items() if name]


def _treatments(subject: Subject, condition: str, items: Sequence[Item]) -> Iterator[Claim]:
    for item in items:
        for path in subject.treatments:
            for value, _ in values_at(item, path, {}):
                if condition and (treatment := read_field("name", name_of(value))):
                    yield Claim("treatment", treatment, condition, "helps", f"{condition}, {path}: {treatment}")
