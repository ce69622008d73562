"""Rebuild the learned word lists. Train the finder again afterwards.

python -m benchmarks.claims.words DATA
"""

import argparse
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from benchmarks.claims.vocabulary import unlabelled_texts
from benchmarks.reference import read_jsonl
from veracity.scoring.claims.prose.lexicon import LEARNED_FILE, guess_tag, written_lexicon
from veracity.scoring.claims.prose.sentences import LONGEST_SENTENCE, tag_phrases
from veracity.scoring.text.sentences import sentence_bounds

# Where an unknown word is probably a treatment or a condition, as patterns over tags.
CONTEXTS = {
    "treatment": re.compile(
        r"(?<=[Th][,&])w(?=[,&)]|$)|(?<=[,&l])w(?=[,&]T)|(?<=[Th],&)w(?=[,)x]|$)|(?<=u)w(?=f)|(?<=Vy)w(?![whTCqk])"
        r"|^w(?=xg?V[dgq]*C)|(?<=Ap)w(?=f[dgq]?C)"
    ),
    "condition": re.compile(r"(?<=[Ck][,&])w(?=[,&)]|$)|(?<=[,&l])w(?=[,&]q?C)|(?<=[Ck],&)w(?=[,)]|$)"),
}
BEFORE_VERBS = frozenset(
    {"to", "can", "may", "will", "not", "you", "we", "they", "is", "are", "be", "been", "was", "were", "which", "it"}
    | {"also", "has", "have", "should", "very"}
)
# For each list: the fewest texts with the word in that context, and their least share of the texts with the word.
BARS = {"treatment": (2, 0.17), "condition": (3, 0.17), "verb": (5, 0.2), "ordinary": (10, 0.0)}


def learn_words(data: Path) -> None:
    """Sort the unknown words of the unlabelled text by the company that they keep."""
    # The passages dwell on a few remedies, whose names would pass for ordinary words.
    general = [
        row["main_text"] for name in ("articles", "mixed") for row in read_jsonl(data / "html" / f"{name}.jsonl.gz")
    ]
    elsewhere = Counter(word for text in general for word in set(re.findall(r"[a-z]+", text.lower())))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in ("passages", "medquad"):
        for text in unlabelled_texts(data, name):
            for kind, word in set(word_contexts(text)):
                counts[kind][word] += 1
                counts["reference"][word] += name == "medquad" and kind == "ordinary"
    taken: set[str] = set()
    parts = ["# Made by `python -m benchmarks.claims.words DATA`.\n"]
    for kind, (fewest, share) in BARS.items():
        words = {w for w, n in counts[kind].items() if n >= fewest and n >= share * (counts["ordinary"][w] + 4)} - taken
        if kind == "ordinary":
            words = {word for word in words if elsewhere[word] >= 2 or counts["reference"][word] >= fewest}
            words |= {word for word, n in elsewhere.items() if n >= fewest and word in counts[kind]} - taken
        taken |= words
        listing = textwrap.fill(" ".join(sorted(words)), 120)
        parts.append(f'{kind} = """\n{listing}\n"""\n')
    LEARNED_FILE.write_text("\n".join(parts), encoding="utf-8")


def word_contexts(text: str) -> Iterable[tuple[str, str]]:
    known = written_lexicon()
    for start, end in pairwise(sentence_bounds(text)):
        if end - start > LONGEST_SENTENCE:
            continue
        phrases = tag_phrases(text[start:end]).phrases
        tags = "".join(known.get(phrase) or known.get(phrase.split()[0]) or guess_tag(phrase) for phrase in phrases)
        tags = tags.replace("n", "w")
        for at, word in enumerate(phrases):
            if tags[at] == "w" and word.isascii() and word.isalpha():
                yield "ordinary", word
                if at and phrases[at - 1] in BEFORE_VERBS:
                    yield "verb", word
        for kind, pattern in CONTEXTS.items():
            words = (phrases[found.start()] for found in pattern.finditer(tags))
            yield from ((kind, word) for word in words if word.isascii() and len(word) > 3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    learn_words(parser.parse_args().data)
