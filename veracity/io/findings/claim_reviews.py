"""Fact-checkers' ratings: schema.org's ClaimReview, and the replies of Google's Fact Check API."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from veracity.io.findings.table import LONGEST, clipped, one_line
from veracity.io.rows.records import cell_text
from veracity.scoring.findings.own import Change, key_of

_TOPIC = "fact checks"
# The whole rating, or its first sentence, must be one of these. "Mostly false" and "False, but..." are not.
_FALSE = re.compile(
    r"(?:(?:this|that|the claim) is )?(?:(?:completely|totally|entirely) )?"
    r"(?:false|untrue|not true|incorrect|inaccurate|wrong|fake|hoax|myth|fabricated|pants on fire|four pinocchios)"
    r"(?:[.!]+ ?|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Review:
    place: str
    claim: str
    rating: str
    explanation: str
    title: str
    source: str
    language: str


def reviews_in(node: Any, place: str) -> Iterator[Review]:
    """At any depth, since lists, graphs and feeds each wrap them in their own way."""
    if isinstance(node, dict) and "claimReviewed" in node:
        yield _from_schema(node, place)
    elif isinstance(node, dict) and "claimReview" in node and "text" in node:
        claim = _claim(node["text"])
        yield from (_from_google(claim, review, place) for review in _objects(node["claimReview"]) or [{}])
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from reviews_in(child, place)


def is_wrapper(node: Mapping[str, Any]) -> bool:
    """A search's reply or a feed, which may have no review in it today."""
    return any(isinstance(node.get(name), list) for name in ("claims", "@graph", "dataFeedElement"))


def false_claims(reviews: Iterable[Review]) -> tuple[list[Change], Counter[str]]:
    """The claims that every review rates false, and how many others there are, by cause."""
    by_claim = defaultdict(list)
    for review in reviews:
        by_claim[key_of(review.claim)].append(review)
    changes, passed_over = [], Counter[str]()
    for key, (first, *others) in by_claim.items():
        if not key:
            passed_over["empty"] += 1 + len(others)
        elif cause := _objection(first, others):
            passed_over[cause] += 1
        else:
            belief, source = first.claim.removesuffix("."), first.source[: LONGEST["source"]]
            correction = shorten(_correction(first), LONGEST["correction"], placeholder="…")
            changes.append(Change(place=first.place, topic=_TOPIC, belief=belief, correction=correction, source=source))
    return changes, passed_over


def _objection(first: Review, others: Iterable[Review]) -> str | None:
    if first.language and not re.match(r"en(g|glish)?(\b|_)", first.language, re.IGNORECASE):
        return "not in English"
    if not all(_FALSE.match(review.rating) for review in (first, *others)):
        return "not clearly rated false"
    if first.claim.endswith("?"):
        return "put as a question"
    return "too long" if len(first.claim) > LONGEST["belief"] else None


def _correction(review: Review) -> str:
    """A title is only quoted, since it may repeat the claim."""
    rated = f"Rated false in the fact check “{review.title}”." if review.title else "Rated false by a fact-checker."
    return review.explanation or _FALSE.sub("", review.rating, count=1) or rated


def _from_schema(review: Mapping[str, Any], place: str) -> Review:
    ratings = _objects(review.get("reviewRating"))
    rating = ratings[0] if len(ratings) == 1 else {}
    return Review(
        place,
        _claim(review["claimReviewed"]),
        _text(rating.get("alternateName")) or _text(rating.get("name")) or _from_scale(rating),
        _text(rating.get("ratingExplanation")),
        _text(review.get("headline")) or _text(review.get("name")),
        _source(review.get("author") or review.get("publisher"), review.get("url")),
        _text(review.get("inLanguage")),
    )


def _from_google(claim: str, review: Mapping[str, Any], place: str) -> Review:
    rating, title, language = (_text(review.get(name)) for name in ("textualRating", "title", "languageCode"))
    return Review(place, claim, rating, "", title, _source(review.get("publisher"), review.get("url")), language)


def _from_scale(rating: Mapping[str, Any]) -> str:
    """Publishers' scales differ, so a number means false only at the worst end of a scale that is stated."""
    value, worst, best = (_text(rating.get(name)) for name in ("ratingValue", "worstRating", "bestRating"))
    try:
        return "False" if 0 <= float(value) == float(worst) < float(best) else value
    except ValueError:
        return value


def _claim(value: Any) -> str:
    return re.sub(r'^["“]([^"“”]*)["”]\.?$', r"\1", _text(value))


def _source(author: Any, url: Any) -> str:
    return ", ".join(filter(None, (_text(author), _text(url))))


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _text(value: Any) -> str:
    """JSON-LD may give a value as it is, in a list, or as an object that names it."""
    if isinstance(value, list):
        return "; ".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        return _text(value.get("@value") or value.get("name") or value.get("text"))
    return one_line(html.unescape(clipped(cell_text(value))))
