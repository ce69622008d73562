"""Builds the word list by which a PDF's broken words are mended, and measures it on passages that it leaves out.

python -m benchmarks.hyphens DATA
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.reference import read_jsonl
from veracity.scoring.parsing import pdf
from veracity.scoring.parsing.pdf.paragraphs import WORD, keeps_hyphen

LEAST_TEXTS = 5
LEAST_COMPOUNDS = 12
HELD_OUT = 10
"""One text in this many."""


def word_list(texts: Iterable[str]) -> set[str]:
    counts = Counter(word for text in texts for word in set(WORD.findall(text.lower())) if word.isascii())
    pairs: Counter[tuple[str, str]] = Counter()
    for word, count in counts.items():
        for pair in pairwise(word.split("-")):
            pairs[pair] += count
    compounds = [pair for pair, count in pairs.items() if count > max(1, counts["".join(pair)])]
    words = {word for word, count in counts.items() if count >= LEAST_TEXTS and "-" not in word and len(word) > 1}
    words -= {"".join(pair) for pair in compounds}
    # A part counts as a compound's if it is in more of those than of closed words.
    parts = Counter(part for first, second in compounds for part in (f"{first}-", f"-{second}"))
    closed = Counter(
        part
        for word in counts
        if word.isalpha()
        for cut in range(1, len(word))
        for part in (f"{word[:cut]}-", f"-{word[cut:]}")
    )
    return words | {part for part, count in parts.items() if count >= max(LEAST_COMPOUNDS, closed[part])}


def report(texts: Sequence[str], words: set[str]) -> None:
    """Breaks each compound at its hyphen and each long word at random, with no help from the rest of its text."""
    random = Random(0)
    kept, closed = [], []
    for word in (word for text in texts for word in WORD.findall(text)):
        first, _, second = word.partition("-")
        if second:
            kept.append(keeps_hyphen(first, second.partition("-")[0], Counter(), words))
        elif len(word) > 6:
            cut = random.randint(2, len(word) - 3)
            closed.append(not keeps_hyphen(word[:cut], word[cut:], Counter(), words))
    print(f"real hyphens kept: {mean(kept):.1%} of {len(kept):,}; words closed: {mean(closed):.1%} of {len(closed):,}")


def main(data: Path) -> None:
    texts = [record["text"] for record in read_jsonl(data / "text/passages.jsonl.gz")]
    words = word_list(text for number, text in enumerate(texts) if number % HELD_OUT)
    Path(pdf.__file__).with_name("words.txt").write_text("\n".join(sorted(words)) + "\n", encoding="utf-8")
    report(texts[::HELD_OUT], words)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
