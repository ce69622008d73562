"""The finder's vocabulary: the words of unlabelled health text."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.reference import read_jsonl
from veracity.scoring.claims.prose.treatments import unknown_word
from veracity.scoring.text.tokens import fold

FEWEST_TEXTS = 10


def unlabelled_texts(data: Path, *names: str) -> list[str]:
    measured = {
        row["text"]
        for name in ("treatments", "question_passages")
        for row in read_jsonl(data / f"claims/{name}.jsonl.gz")
    }
    texts = {row["text"] for name in names for row in read_jsonl(data / f"text/{name}.jsonl.gz")}
    return [text[:2500] for text in sorted(texts - measured)]


def vocabulary_of(texts: Sequence[str]) -> list[bytes]:
    """The words, commonest first. Rare ones of one kind share an entry."""
    split = [fold(text).split() for text in texts]
    spread = Counter(word for words in split for word in dict.fromkeys(words))
    standing = {word: word if count >= FEWEST_TEXTS else unknown_word(word) for word, count in spread.items()}
    return [word for word, _ in Counter(standing[word] for words in split for word in words).most_common()]
