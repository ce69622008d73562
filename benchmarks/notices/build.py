"""Rebuild the shipped weights: python -m benchmarks.notices.build DATA"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import sqrt
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.notices.examples import CONTENT, KINDS, Mixer, Written, read_written, real_texts
from benchmarks.notices.meanings import DIMENSIONS, stem_vectors
from veracity.scoring.models.notices import LINE_PARTS, PAGE_PARTS, WEIGHTS, Terms, line_terms, page_terms
from veracity.scoring.parsing import ParsedPage

STRENGTH = 2
LEAST_PAGES = 8
LEAST_WEIGHT = 0.05
_LINES = ("plain_headings", "headings", "sentences")

Arrays = dict[str, Any]


def fit(matrix: Any, labels: list[Any], **options: Any) -> Any:
    """A page's term for its length serves as the intercept."""
    return LogisticRegression(fit_intercept=False, max_iter=500, **options).fit(matrix, labels).coef_.T


def scorer_weights(names: Sequence[str], rows: list[Terms], labels: list[bool], vectors: dict[bytes, Any]) -> Arrays:
    """Each part has a weight for each term and for each dimension of meaning. Their sum is one weight for a term."""
    blocks, tables = [], []
    for parts in zip(*rows, strict=True):
        pages = Counter(term for part in parts for term in part)
        columns = DictVectorizer().fit([{t: 1 for t in pages if pages[t] >= LEAST_PAGES}, dict.fromkeys(vectors, 1)])
        matrix = columns.transform({term: 1 / sqrt(len(part)) for term in part} for part in parts)
        meanings = np.array([vectors.get(term, np.zeros(DIMENSIONS)) for term in columns.feature_names_])
        blocks += [matrix, csr_matrix(matrix @ meanings)]
        tables.append((np.array(columns.feature_names_), meanings))
    weights = fit(hstack(blocks, "csr"), labels, C=STRENGTH)[:, 0]
    by_block = np.split(weights, np.cumsum([block.shape[1] for block in blocks])[:-1])
    arrays: Arrays = {}
    for part, (terms, meanings), own, shared in zip(names, tables, by_block[::2], by_block[1::2], strict=True):
        summed = own + meanings @ shared
        kept = abs(summed) >= LEAST_WEIGHT
        arrays |= {f"{part}_terms": terms[kept], part: summed[kept].astype(np.float16)}
    return arrays


def kind_weights(written: Written) -> Arrays:
    """From the written lines alone: what surrounds a notice says nothing of its kind."""
    lines = [(line, kind) for kind in KINDS for line in chain.from_iterable(written[kind][key] for key in _LINES)]
    columns = DictVectorizer()
    rows = (dict.fromkeys(set().union(*page_terms(ParsedPage(None, "", line))[:-1]), 1) for line, _ in lines)
    weights = fit(columns.fit_transform(rows), [kind for _, kind in lines], C=10, class_weight="balanced")
    return {"kind_terms": columns.feature_names_, "kind": weights.astype(np.float16), "kinds": sorted(KINDS)}


def main(data: Path) -> None:
    written = read_written("training")
    mixer = Mixer(written, real_texts(data))
    pages, lines = list(mixer.examples()), list(mixer.headings())
    vectors = stem_vectors(page.text for page, _ in pages)
    arrays = kind_weights(written)
    for names, terms_of, examples in ((PAGE_PARTS, page_terms, pages), (LINE_PARTS, line_terms, lines)):
        rows = [terms_of(example) for example, _ in examples]
        arrays |= scorer_weights(names, rows, [kind != CONTENT for _, kind in examples], vectors)
    np.savez_compressed(WEIGHTS, **arrays)
    print(f"Wrote {WEIGHTS} ({WEIGHTS.stat().st_size // 1000} kB)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
