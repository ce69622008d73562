"""The finder's vocabulary, with a vector for each word from the company that it keeps in unlabelled health text."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, hstack
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from benchmarks.reference import read_jsonl
from veracity.scoring.claims.prose.treatments import unknown_word
from veracity.scoring.text.tokens import fold

FEWEST_TEXTS = 10
CONTEXT_WORDS = 4000
DIMENSIONS = 96
OFFSETS = ((-1,), (1,), (-2, -3), (2, 3))
"""Each group of neighbours has its own columns, so that a vector tells of grammar as well as subject."""
SMOOTHING = 0.75


def unlabelled_texts(data: Path, *names: str) -> list[str]:
    measured = {
        row["text"]
        for name in ("treatments", "question_passages")
        for row in read_jsonl(data / f"claims/{name}.jsonl.gz")
    }
    texts = {row["text"] for name in names for row in read_jsonl(data / f"text/{name}.jsonl.gz")}
    return [text[:2500] for text in sorted(texts - measured)]


def word_vectors(texts: Sequence[str]) -> tuple[list[bytes], NDArray[np.float32]]:
    """The words, commonest first, and a factorisation of their positive mutual information with their neighbours."""
    split = [fold(text).split() for text in texts]
    spread = Counter(word for words in split for word in dict.fromkeys(words))
    standing = {word: word if count >= FEWEST_TEXTS else unknown_word(word) for word, count in spread.items()}
    counts = Counter(standing[word] for words in split for word in words)
    rows = {word: row for row, (word, _) in enumerate(counts.most_common())}
    stream = np.array([rows[standing[word]] for words in split for word in words], np.int32)
    blocks = []
    for offsets in OFFSETS:
        words, others = np.tile(stream, len(offsets)), np.concatenate([np.roll(stream, -by) for by in offsets])
        known = others < CONTEXT_WORDS
        block = coo_array((np.ones(known.sum(), np.float32), (words[known], others[known])), (len(rows), CONTEXT_WORDS))
        block = block.tocsr().tocoo()
        contexts = block.sum(0) ** SMOOTHING
        block.data = np.log(block.data * contexts.sum() / (block.sum(1)[block.row] * contexts[block.col])).clip(min=0)
        blocks.append(block)
    vectors, strengths, _ = randomized_svd(normalize(hstack(blocks).tocsr()), DIMENSIONS, n_iter=3, random_state=0)
    vectors = normalize(vectors * strengths**0.5)
    return list(rows), ((vectors - vectors.mean(0)) / vectors.std()).astype(np.float32)
