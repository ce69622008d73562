"""Rebuild the vectors by which sentences are matched with findings: python -m benchmarks.findings.vectors DATA

A sentence's sum of stem vectors is fitted to what all-MiniLM-L6-v2 (Reimers and Gurevych; Apache-2.0) makes of it.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from benchmarks.findings.data import real_pages
from veracity.scoring.features.lsa import Space
from veracity.scoring.findings.findings import shipped_findings
from veracity.scoring.findings.meaning import VECTORS, stems_of, unit
from veracity.scoring.models.wording.regression import ridge
from veracity.scoring.text.sentences import sentence_bounds

TEACHER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS, SENTENCES, USES_A_STEM, FEWEST_USES, PENALTY = 128, 70_000, 10, 3, 0.1


def varied_sentences(texts: list[str]) -> list[str]:
    """Those that bring a stem which has not yet been seen often."""
    generator = random.Random(0)
    generator.shuffle(texts)
    spread = Counter(one for text in texts for one in set(stems_of(text)))
    seen: Counter[bytes] = Counter()
    chosen = []
    for text in texts:
        for start, end in pairwise(sentence_bounds(text)[:61]):
            stems = {one for one in stems_of(text[start:end]) if spread[one] >= 5}
            if 30 < end - start < 200 and any(seen[one] < USES_A_STEM for one in stems):
                chosen.append(text[start:end].strip())
                seen.update(stems)
    return generator.sample(chosen, min(SENTENCES, len(chosen)))


def phrases_of_findings() -> list[str]:
    parts = {
        part
        for finding in shipped_findings()
        for part in (finding.belief, *finding.correction.split(". "), *finding.terms.replace(";", "|").split("|"))
    }
    return sorted(part for part in parts if "@" not in part and "{" not in part)


def taught(texts: Iterable[str]) -> NDArray[np.float32]:
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    session = InferenceSession(hf_hub_download(TEACHER, "onnx/model_quantized.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json")).compile()
    vectors = []
    for text in texts:
        pieces = np.array([[piece for piece in tokenizer.encode(text).ids if piece]])  # zero is padding
        inputs = {"input_ids": pieces, "attention_mask": np.ones_like(pieces), "token_type_ids": np.zeros_like(pieces)}
        vectors.append(session.run(None, inputs)[0][0].mean(0))
    return unit(np.array(vectors, np.float32))


def fit(texts: Sequence[str], aims: NDArray[Any], needed: Iterable[str]) -> Space:
    aims = aims - aims.mean(0)
    aims = unit(aims @ np.linalg.eigh(aims.T @ aims)[1][:, -DIMENSIONS:])
    bags = [Counter(map(crc32, stems_of(text))) for text in texts]
    uses = Counter(term for bag in bags for term in bag)
    terms = {term for term in uses if uses[term] >= FEWEST_USES} | set(map(crc32, stems_of(" ".join(needed))))
    columns = {term: column for column, term in enumerate(sorted(terms))}
    cells = [(row, columns[t], np.log1p(bag[t])) for row, bag in enumerate(bags) for t in bag if t in columns]
    rows, places, values = zip(*cells, strict=True)
    matrix = sparse.csr_array((values, (rows, places)), (len(bags), len(columns)), np.float32)
    # Only a sum's direction is used, so each round scales the rows by the lengths that the last one gave them.
    lengths = np.sqrt(matrix.sum(1))
    for _ in range(2):
        scaled = sparse.csr_array(matrix / lengths.clip(0.3)[:, None])
        vectors = ridge(scaled, aims, np.ones(len(bags), np.float32), PENALTY)
        lengths = np.linalg.norm(matrix @ vectors, axis=1)
    return Space.of(np.array(list(columns), np.uint32), vectors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    phrases = phrases_of_findings()
    texts = varied_sentences([page.text for page in real_pages(parser.parse_args().data)]) + phrases
    fit(texts, taught(texts), phrases).save(VECTORS)


if __name__ == "__main__":
    main()
