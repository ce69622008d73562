"""A classifier's largest contributions, in plain words."""

import re
from math import log

from veracity.corpus.records import Reason
from veracity.scoring.models.martin.classifier import Classifier
from veracity.scoring.models.martin.inputs import COLUMNS, Inputs
from veracity.scoring.models.reasons import largest
from veracity.scoring.parsing import ParsedPage

_LEAST_MAIN_WEIGHT = 0.01
_AROUND_WORD = 80
_WORD = re.compile(r"(in_page|in_anchors|in_addresses|anywhere)_(.+)")
_PLACES = {
    "in_page": "in the page",
    "in_anchors": "in the text of links",
    "in_addresses": "in the addresses of links",
    "anywhere": "in the page and its links",
}
_LINKS = re.compile(r"(in|out)links_(on|off)_site_(.+)")
_LINK_SIDES = {
    ("in", "on"): "from its own site",
    ("in", "off"): "from other sites",
    ("out", "on"): "to its own site",
    ("out", "off"): "to other sites",
}
_LINK_KINDS = {
    "total": "Links",
    "secure": "Secure links",
    "distinct_hosts": "Hosts in links",
    "other": "Other domains' links",
}
_FACTS = {
    "copyright_symbol": ("Has a copyright sign", "Has no copyright sign"),
    "trademark_symbol": ("Has a trademark sign", "Has no trademark sign"),
    "author_in_metadata": ("Its metadata names an author", "Its metadata names no author"),
    "date_in_metadata": ("Its metadata has a date", "Its metadata has no date"),
    "javascript": ("Uses JavaScript", "Uses no JavaScript"),
    "institutional_domain": ("Is on an institution's domain", "Is not on an institution's domain"),
    "domain_is_other": ("Has a less common domain ending", "Has a common domain ending"),
}
_FACT_FAMILIES = {
    "domain_is_": ("Its domain ends in .{}", "Its domain does not end in .{}"),
    "jama_": ("Meets the JAMA benchmark of {}", "Does not meet the JAMA benchmark of {}"),
    "states_": ("Has a “{}” line", "Has no “{}” line"),
}
_MEASURES = {
    "inlinks_total": "Links to the page",
    "inlinks_reported": "Links to the page, by a provider's count",
    "outlinks_total": "Links on the page",
    "lsa_coherence": "Likeness of each paragraph to the next",
    "lsa_focus": "Likeness of the paragraphs to the whole",
    "lsa_vector_length": "Subject matter in a paragraph",
    "lsa_vector_length_per_word": "Subject matter in a word",
    "flesch": "Flesch reading ease",
    "flesch_kincaid": "Flesch-Kincaid grade",
    "smog": "SMOG grade",
    "fog": "Fog index",
}


def explain(classifier: Classifier, inputs: Inputs, page: ParsedPage, side: int) -> tuple[Reason, ...]:
    """`side` is 1 for a reliable verdict and -1 for an unreliable one. Weights are log odds."""
    supporting, against = largest(classifier.contributions(inputs).items(), side, _LEAST_MAIN_WEIGHT)
    reasons = []
    if not supporting:
        low, high = classifier.probabilities(inputs)[0].clip(1e-12)
        rest = log(high / low) - sum(weight for _, weight in against)
        reasons.append(Reason("Little sets it apart from most of the labelled pages", round(rest, 2)))
    for evidence, weight in supporting + against:
        if isinstance(evidence, str):
            reasons.append(Reason(evidence, round(weight, 2)))
        else:
            column = classifier.columns[evidence]
            name, value = COLUMNS[column], inputs.values[0, column]
            text = describe(name, value, classifier.typical[evidence])
            reasons.append(Reason(text, round(weight, 2), _quote(page, name) if value else None))
    return tuple(reasons)


def describe(name: str, value: float, typical: float) -> str:
    if name in _FACTS:
        return _FACTS[name][not value]
    for prefix, wordings in _FACT_FAMILIES.items():
        if name.startswith(prefix):
            return wordings[not value].format(name.removeprefix(prefix))
    return f"{_noun(name)}: {_figure(value)} (typically {_figure(typical)})"


def _noun(name: str) -> str:
    if word := _WORD.fullmatch(name):
        return f"“{word[2].replace('_', ' ')}” {_PLACES[word[1]]}"
    if links := _LINKS.fullmatch(name):
        return f"{_LINK_KINDS.get(links[3], f'.{links[3]} links')} {_LINK_SIDES[links[1], links[2]]}"
    if name.startswith("pronoun_"):
        return f"The pronoun “{name.removeprefix('pronoun_').replace('i', 'I', name == 'pronoun_i')}”"
    return _MEASURES.get(name) or name.replace("anchor", "link").replace("_", " ").capitalize()


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.2g}"


def _quote(page: ParsedPage, name: str) -> str | None:
    """The first use of a counted word."""
    word = _WORD.fullmatch(name)
    if word is None or word[1] == "in_addresses":
        return None
    pattern = re.compile(r"\b" + word[2].replace("_", r"\W{1,3}"), re.IGNORECASE)
    for text in (page.anchor_text,) if word[1] == "in_anchors" else (page.text, page.whole_text):
        if found := pattern.search(text):
            before = text[max(0, found.start() - _AROUND_WORD) : found.start()]
            after = text[found.end() : found.end() + _AROUND_WORD]
            # A line's end bounds the quote; failing that, a word that was cut is dropped.
            if "\n" in before or len(before) == _AROUND_WORD:
                before = before.rpartition("\n")[2] if "\n" in before else before.partition(" ")[2]
            if "\n" in after or len(after) == _AROUND_WORD:
                after = after.partition("\n")[0] if "\n" in after else after.rpartition(" ")[0]
            return (before + found[0] + after).strip()
    return None
