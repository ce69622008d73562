"""Claims about the thing that a page describes. Declared data comes first, and the visible page fills its gaps."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from selectolax.lexbor import LexborHTMLParser

from corpus.records import Claim
from scoring.claims import structured
from scoring.claims.fields import Field, Thing, read_field
from scoring.claims.labels import Labels, could_fit, label_of
from scoring.claims.nearby import near_heading, shown_price
from scoring.claims.outline import Outline
from scoring.claims.structured import Item
from scoring.claims.subjects import Subject, Subjects, label_key
from scoring.parsing.page import ParsedPage


def markup_claims(page: ParsedPage, subjects: Subjects) -> list[Claim]:
    items = structured.declared_items(page, subjects)
    declared = {subject.kind: structured.main_items(page, subject, items) for subject in subjects.all}
    is_declared = any(declared.values()) or any(_in_meta(page, subject) for subject in subjects.all)
    if not is_declared and not _is_worth_reading(page, subjects):
        return []
    labels = Labels(Outline(page, page.tree or _as_tree(page.text)), subjects)
    fitting = [subject for subject in subjects.all if could_fit(subject, labels.seen)]
    claims = [claim for subject in fitting for row in labels.rows(subject) for claim in _claims(subject, row)]
    for subject in subjects.all:
        own_items = declared[subject.kind]
        is_sure = bool(own_items) or _in_meta(page, subject)
        if not is_sure and (subject not in fitting or structured.is_collection(page)):
            continue
        shown = _labelled(labels, subject)
        if is_sure or _is_about(labels, subject, shown):
            # Shops declare books and cars as plain products, so what any item says may serve a narrower subject.
            thing = _combined(labels, subject, own_items or next(filter(None, declared.values()), []), shown)
            return [*_claims(subject, thing), *_treatments(subject, thing.name, own_items), *claims]
    return claims


def _in_meta(page: ParsedPage, subject: Subject) -> bool:
    """Some shops call every page a product, so the type counts only beside a value."""
    return page.meta.get("og:type", "").lower() in subject.meta_types and bool(structured.from_meta(page, subject))


def _is_worth_reading(page: ParsedPage, subjects: Subjects) -> bool:
    """Most pages are articles, and an article's tree is read only if its main text holds labels."""
    if page.tree is not None and not structured.is_article(page):
        return True
    cells = page.text.replace("\t", "\n").split("\n")
    seen = subjects.phrases.intersection([label_of(cell) for cell in cells if len(cell) < 200])
    return bool(seen) and any(could_fit(subject, seen) for subject in subjects.all)


def _as_tree(text: str) -> LexborHTMLParser:
    return LexborHTMLParser("".join(f"<p>{escape(line)}</p>" for line in text.splitlines()))


def _labelled(labels: Labels, subject: Subject) -> dict[str, Field]:
    fields = {}
    for name, attribute in subject.attributes.items():
        if attribute.type == "price" and attribute.near_heading and labels.outline.heading:
            continue
        if field := labels.field(subject.labels[name], attribute.type):
            fields[name] = field
    return fields


def _is_about(labels: Labels, subject: Subject, shown: dict[str, Field]) -> bool:
    """Whether a page that declares nothing shows enough signs of being about one thing of this kind."""
    outline = labels.outline
    signs = len(shown) + (not labels.seen.isdisjoint(subject.cue_keys))
    for name, attribute in subject.attributes.items():
        if name in shown and attribute.type != "price" and labels.is_ambiguous(subject, name, attribute):
            if attribute.required or not any(other.required for other in subject.attributes.values()):
                return False
        elif name in shown and attribute.identifies:
            signs += shown[name].value in re.sub("[- ]", "", f"{outline.page.url}/{outline.page.title}")
        elif name not in shown and attribute.required:
            if not (attribute.near_heading and _unlabelled(labels, subject, name)):
                return False
            signs += 1
    return signs >= subject.min_signs


def _unlabelled(labels: Labels, subject: Subject, name: str) -> Field | None:
    attribute = subject.attributes[name]
    if attribute.type == "price":
        return shown_price(labels.outline)
    return near_heading(labels.outline, attribute, subject.labels[name])


def _combined(labels: Labels, subject: Subject, items: Sequence[Item], shown: dict[str, Field]) -> Thing:
    page = labels.outline.page
    declared = structured.from_items(page, subject, items)
    fields = shown | structured.from_meta(page, subject) | declared.fields
    for name, attribute in subject.attributes.items():
        if name not in fields and attribute.near_heading and (field := _unlabelled(labels, subject, name)):
            fields[name] = field
    return Thing(declared.name or _shown_name(labels, subject), fields)


def _shown_name(labels: Labels, subject: Subject) -> str:
    outline = labels.outline
    labelled = labels.field(map(label_key, subject.name_labels), "text")
    name = labelled.value if labelled and not outline.heading else outline.name
    for end in subject.name_ends:
        name = name.partition(end)[0]
    return read_field("text", name[:160]) or ""


def _claims(subject: Subject, thing: Thing) -> list[Claim]:
    fields = {name: thing.fields[name] for name in subject.attributes if name in thing.fields}
    keys = (f"{name}:{field.value}" for name, field in fields.items() if subject.attributes[name].identifies)
    identifier = next(keys, None)
    name = thing.name or (identifier or "").partition(":")[2]
    return [Claim(subject.kind, name, key, f.value, f.evidence, identifier) for key, f in fields.items() if name]


def _treatments(subject: Subject, condition: str, items: Sequence[Item]) -> Iterator[Claim]:
    for item in items:
        for path in subject.treatments:
            for value, _ in structured.values_at(item, path, {}):
                if condition and (treatment := read_field("name", structured.name_of(value))):
                    yield Claim("treatment", treatment, condition, "helps", f"{condition}, {path}: {treatment}")
