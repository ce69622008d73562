"""Measure claims from health prose, and rebuild the word lists and weights that find them.

python -m benchmarks.claims.treatments DATA [--words] [--weights]
"""

import argparse
import json
import re
import textwrap
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.claims.markup import parsed
from benchmarks.reference import read_jsonl
from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.claims.prose.lexicon import LEARNED_FILE, guess_tag, written_lexicon
from veracity.scoring.claims.prose.page_text import Reading, is_about_health
from veracity.scoring.claims.prose.sentences import LONGEST_SENTENCE, tag_phrases
from veracity.scoring.claims.prose.treatments import WEIGHTS_FILE, Candidate, candidates, choose
from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import Tokens

FOLDS = 10
REGULARISATION = 0.05
SHIFTS = {"bias": -0.6, "plain": 1.0, "no": 1.5, "unclear": 0.6}
"""Added to the fitted weights. A wrong claim costs more than a missed one, but plain claims and denials are kept."""

# Where an unknown word is probably a treatment or a condition, as patterns over tags.
CONTEXTS = {
    "treatment": re.compile(
        r"(?<=[Th][,&])w(?=[,&)]|$)|(?<=[,&l])w(?=[,&]T)|(?<=[Th],&)w(?=[,)x]|$)|(?<=u)w(?=f)|(?<=Vy)w(?![whTCqk])"
        r"|^w(?=xg?V[dgq]*C)|(?<=Ap)w(?=f[dgq]?C)"
    ),
    "condition": re.compile(r"(?<=[Ck][,&])w(?=[,&)]|$)|(?<=[,&l])w(?=[,&]q?C)|(?<=[Ck],&)w(?=[,)]|$)"),
}
ENDINGS = re.compile(r"(?<=\w{2})(?:i?es|[sye])\b")
BEFORE_VERBS = frozenset(
    {"to", "can", "may", "will", "not", "you", "we", "they", "is", "are", "be", "been", "was", "were", "which", "it"}
    | {"also", "has", "have", "should", "very"}
)
# For each list: the fewest texts with the word in that context, and their least share of the texts with the word.
BARS = {"treatment": (2, 0.17), "condition": (3, 0.17), "verb": (5, 0.2), "ordinary": (10, 0.0)}


@dataclass(frozen=True)
class Passage:
    found: list[Candidate]
    wanted: list[list[str]]
    held_out: bool
    """No rule was written with this passage in sight."""
    fold: int


def learn_words(data: Path) -> None:
    """Sort the unknown words of the unlabelled text by the company that they keep."""
    measured = {
        row["text"] for name in ("treatments", "question_passages") for row in read_jsonl(claims_file(data, name))
    }
    # The passages dwell on a few remedies, whose names would pass for ordinary words.
    general = [
        row["main_text"] for name in ("articles", "mixed") for row in read_jsonl(data / "html" / f"{name}.jsonl.gz")
    ]
    elsewhere = Counter(word for text in general for word in set(re.findall(r"[a-z]+", text.lower())))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in ("passages", "medquad"):
        for text in {row["text"] for row in read_jsonl(data / "text" / f"{name}.jsonl.gz")} - measured:
            for kind, word in set(word_contexts(text[:2500])):
                counts[kind][word] += 1
                counts["reference"][word] += name == "medquad" and kind == "ordinary"
    taken: set[str] = set()
    parts = ["# Made by `python -m benchmarks.claims.treatments DATA --words`.\n"]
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


def claims_file(data: Path, name: str) -> Path:
    return data / "claims" / f"{name}.jsonl.gz"


def read_passages(data: Path) -> list[Passage]:
    passages = []
    for row in read_jsonl(claims_file(data, "treatments")):
        tokens, digest = Tokens(row["text"]), crc32(row["text"].encode())
        found = list(candidates(Reading(tokens))) if is_about_health(tokens) else []
        passages.append(Passage(found, row["model_claims"], digest % 2 == 1, digest // 2 % FOLDS))
    return passages


def matches(given: Sequence[str], wanted: Sequence[str]) -> bool:
    """The same stance, and names that share half their words and differ in no letter or number of their own."""
    for names in zip(given[:2], wanted[:2], strict=True):
        x, y = (set(re.findall(r"\w+", ENDINGS.sub("", name.lower()))) for name in names)
        if 2 * len(x & y) < len(x | y) or any(len(word) == 1 or not word.isalpha() for word in x ^ y):
            return False
    return given[2] == wanted[2]


def fit(passages: Iterable[Passage]) -> dict[str, float]:
    rows, labels = [], []
    for passage in passages:
        for one in passage.found:
            rows.append(dict.fromkeys(one.features, 1))
            labels.append(any(matches((one.treatment, one.condition, one.stance), w) for w in passage.wanted))
    columns = DictVectorizer(sparse=False)
    model = LogisticRegression(C=REGULARISATION, fit_intercept=False).fit(columns.fit_transform(rows), labels)
    weights = zip(columns.feature_names_, model.coef_[0], strict=True)
    return {name: round(float(weight) + SHIFTS.get(name, 0), 3) for name, weight in weights}


def figures(passages: Iterable[Passage], weights: Sequence[dict[str, float]]) -> str:
    """`weights` has an entry for each fold, fitted without it."""
    given, wanted, right = 0, Counter[str](), Counter[str]()
    for passage in passages:
        left = sorted((c.object, c.attribute, c.value) for c in choose(passage.found, weights[passage.fold]))
        given += len(left)
        for claim in passage.wanted:
            wanted[claim[2]] += 1
            if match := next((one for one in left if matches(one, claim)), None):
                left.remove(match)
                right[claim[2]] += 1
    return (
        f"precision {right.total() / given:.3f}  recall {right.total() / wanted.total():.3f}  "
        f"recall of denials {right['no'] / wanted['no']:.3f} ({right['no']} of {wanted['no']})"
    )


def show_cost(path: Path) -> None:
    pages = [parsed(row) for row in read_jsonl(path)]
    for page in pages:
        _ = page.tokens.starts, page.tokens.words  # Other stages need these anyway.
    prose_claims(pages[0])
    start = time.process_time()
    found = [prose_claims(page) for page in pages]
    each = (time.process_time() - start) / len(pages)
    kinds = Counter(claim.kind for claims in found for claim in claims)
    print(f"{path.name}: {each * 1000:.2f} ms a page; claims on {sum(map(bool, found))} of {len(pages)}: {dict(kinds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--words", action="store_true", help="rebuild the learned word lists, and stop")
    parser.add_argument("--weights", action="store_true", help="refit the shipped weights on every passage")
    args = parser.parse_args()
    if args.words:
        learn_words(args.data)
        return
    passages = read_passages(args.data)
    if args.weights:
        WEIGHTS_FILE.write_text(json.dumps(fit(passages), indent=0) + "\n", encoding="utf-8")
    weights = [fit(p for p in passages if p.fold != fold) for fold in range(FOLDS)]
    print("cross-validated, all:     ", figures(passages, weights))
    print("cross-validated, held out:", figures((p for p in passages if p.held_out), weights))
    show_cost(args.data / "html" / "articles.jsonl.gz")
    show_cost(args.data / "reliability" / "pages.jsonl.gz")


if __name__ == "__main__":
    main()
