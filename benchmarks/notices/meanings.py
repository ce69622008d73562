"""Vectors for the meanings of stems, through which a weight spreads from a word to others like it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from veracity.scoring.models.notices import STEM
from veracity.scoring.text.tokens import fold

ENCODER = "Xenova/all-MiniLM-L6-v2"
MOST_STEMS, DIMENSIONS = 12_000, 128


def stem_vectors(texts: Iterable[str]) -> dict[bytes, NDArray[np.float32]]:
    """A stem means what its commonest word does."""
    words: dict[bytes, str] = {}
    for word, _ in Counter(word for text in texts for word in fold(text).split()).most_common():
        if word.isalpha() and len(words) < MOST_STEMS:
            words.setdefault(word[:STEM], word.decode())
    vectors = _encode(list(words.values()))
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:DIMENSIONS].T
    return dict(zip(words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True))


def _encode(words: list[str]) -> NDArray[np.float32]:
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.padding = None
    encode = tokenizer.compile().encode
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    network = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"), options)
    vectors = []
    for word in words:
        ids = np.array([encode(word).ids])
        [states] = network.run(None, {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids})
        vectors.append(states[0].mean(axis=0))
    return np.array(vectors)
