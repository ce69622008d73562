"""Passages with model-labelled treatment claims, and the rule by which a found claim is one of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from benchmarks.claims.markup import parsed
from benchmarks.reference import read_jsonl
from veracity.corpus.records import HELPS, NO, UNCLEAR, Aim, Document
from veracity.scoring.parsing import ParsedPage, parse
from veracity.scoring.text.sentences import sentence_bounds

LABELS_FILE = Path(__file__).with_name("labels.tsv")
"""A line for each passage: the start of its SHA-256, then `treatment|condition|code` for each claim."""

_CODES = {
    "h": (HELPS, Aim.HELP),
    "p": (HELPS, Aim.PREVENT),
    "c": (HELPS, Aim.CURE),
    "n": (NO, Aim.HELP),
    "np": (NO, Aim.PREVENT),
    "nc": (NO, Aim.CURE),
    "u": (UNCLEAR, None),
}
_ENDINGS = re.compile(r"(?<=\w\w)(?:ies|es|s|y|e)\b")


@dataclass(frozen=True)
class Label:
    treatment: str
    condition: str
    stance: str
    aim: Aim | None = None


@dataclass(frozen=True)
class Passage:
    page: ParsedPage
    labels: list[Label]


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def reference_passages(data: Path) -> tuple[list[Passage], list[Passage]]:
    """The even rows, which are trained on, and the odd rows, which are held out."""
    rows = read_jsonl(data / "claims/treatments.jsonl.gz")
    passages = [passage_of(row["text"], [Label(*claim) for claim in row["model_claims"]]) for row in rows]
    return passages[0::2], passages[1::2]


def labelled_passages(data: Path) -> list[Passage]:
    """A passage that a later parser cuts differently is left out."""
    lines = (line.split("\t") for line in LABELS_FILE.read_text(encoding="utf-8").splitlines())
    labelled = {key: [claim.split("|") for claim in claims] for key, *claims in lines}
    texts = {key: text for text in _texts(data) if (key := digest(text)) in labelled}
    return [
        passage_of(text, [Label(name, condition, *_CODES[code]) for name, condition, code in labelled[key]])
        for key, text in sorted(texts.items())
    ]


def _texts(data: Path) -> Iterator[str]:
    """Each passage and page, and each one or two of its sentences."""
    names = ("text/passages", "reliability/passages", "text/medquad")
    texts = [row["text"] for name in names for row in read_jsonl(data / f"{name}.jsonl.gz")]
    for text in texts + [parsed(row).text for row in read_jsonl(data / "reliability/pages.jsonl.gz")]:
        yield text
        bounds = sentence_bounds(text)
        for length in (1, 2):
            yield from (text[start:end].strip() for start, end in zip(bounds, bounds[length:], strict=False))


def passage_of(text: str, labels: list[Label]) -> Passage:
    return Passage(parse(Document(None, text.encode(), "text/plain; charset=utf-8")), labels)


@cache
def names_match(one: str, other: str) -> bool:
    """They share half their words, and differ in no letter or number of their own."""
    x, y = (set(re.findall(r"\w+", _ENDINGS.sub("", name.lower()))) for name in (one, other))
    return 2 * len(x & y) >= len(x | y) and all(len(word) > 1 and word.isalpha() for word in x ^ y)
