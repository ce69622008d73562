"""The abbreviations and other names that a page defines. A wrong one merges two things, so the rules are strict."""

import re
from collections.abc import Iterator
from itertools import islice

from veracity.corpus.records import Claim
from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.prose.lexicon import is_drug
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.sentences import read_sentence
from veracity.scoring.claims.prose.topics import is_vague

MOST_DEFINITIONS = 20
CUE_WORDS = (b"also called", b"commonly called", b"aka ", b"a k a ", b"known as")

_BRACKETED = re.compile(r"\((?<=[\w ]\()([A-Z][a-z]{3,15}|[A-Z][A-Za-z0-9]{1,7})\)")
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_SMALL_WORDS = frozenset({"of", "and", "the", "in", "for", "to", "with", "a", "an", "or"})
_ALSO_CALLED = re.compile(
    r"(?:,| \(| is|, which is) ?(?:(?:also|otherwise|commonly|better) (?:known as|called)|aka|a\.k\.a\.) "
    r"[\"“]?(?P<other>[^,.;()\"”]{2,40})[\"”]?(?=\)|\.|, (?:is|are|was|can|may|has|occurs|affects)\b)"
)
_NAME_TAGS = re.compile(r"[TCn]|[wn]{1,2}[TCn]|n[wn]{1,2}")


def alias_claims(reading: Reading) -> Iterator[Claim]:
    yield from _abbreviations(reading)
    for number in islice(reading.holding(CUE_WORDS), MOST_DEFINITIONS):
        text = reading.text(number)
        if (found := _ALSO_CALLED.search(text)) and (names := _synonyms(text[: found.start()], found["other"])):
            yield _alias(*sorted(names, key=len), evidence=text)


def _abbreviations(reading: Reading) -> Iterator[Claim]:
    text = reading.tokens.text
    for found in islice(_BRACKETED.finditer(text), MOST_DEFINITIONS):
        short, before = found[1], text[max(0, found.start() - 100) : found.start()].rpartition("\n")[2].rstrip()
        long = _spelt_out(short, before) if short[1].isupper() or short[-1].isupper() else _generic_name(before)
        if long and (evidence := reading.text(reading.number_at(found.start()))):
            yield _alias(short, long, evidence=evidence)


def _spelt_out(short: str, before: str) -> str | None:
    """The longest run of words before the bracket that has the abbreviation's letters in order.

    Every word but a small one must give its initial.
    """
    letters = short.removesuffix("s").lower()
    words = list(_WORD.finditer(before))
    for count in range(min(len(words), len(letters) + 2), 0, -1):
        run = [word[0].lower() for word in words[-count:]]
        if run[0][0] == letters[0] and run[0] not in _SMALL_WORDS and _abbreviates(letters, run):
            long = before[words[-count].start() : words[-1].end()]
            return long if len(long) > len(short) + 3 and not re.search(r"[,.;:()]", long) else None
    return None


def _abbreviates(letters: str, words: list[str]) -> bool:
    if not words or not letters:
        return not letters and not words
    word, rest = words[0], words[1:]
    if word in _SMALL_WORDS and _abbreviates(letters, rest):
        return True
    if word[0] != letters[0]:
        return False
    at = 0
    for used, letter in enumerate(letters[:4], 1):
        if not (at := word.find(letter, at) + 1):
            break
        if _abbreviates(letters[used:], rest):
            return True
    return False


def _generic_name(before: str) -> str | None:
    """The drug in "ibuprofen (Advil)". In "statins (Lipitor)" the brand is only an example."""
    *_, article, name = ["", "", *before.split()]
    return name if is_drug(name) and article.lower() not in ("a", "an", "the", "and", "with", "plus") else None


def _synonyms(before: str, other: str) -> tuple[str, str] | None:
    """Both must be whole names, and the first must be the sentence's subject or a name that the lexicon knows."""
    first, second = read_sentence(before), read_sentence(re.sub(r"^(?:the|an?) ", "", other))
    if not _NAME_TAGS.fullmatch(second.tags) or not first.tags:
        return None
    if _NAME_TAGS.fullmatch(first.tags):
        name = first.written(0, len(first.tags) - 1)
    elif re.search(r"(?:[^wnqTCp]|Vp)[TC]$", first.tags) and first.tags[-1] in second.tags:
        name = first.written(len(first.tags) - 1)
    else:
        return None
    return None if is_vague(name) or is_vague(second.text) or _is_narrower(name, second.text) else (name, second.text)


def _is_narrower(one: str, other: str) -> bool:
    ours, theirs = (set(name_key(name).split()) for name in (one, other))
    return ours <= theirs or theirs <= ours


def _alias(short: str, long: str, *, evidence: str) -> Claim:
    return Claim("alias", short, "alias", long, " ".join(evidence.split()))
