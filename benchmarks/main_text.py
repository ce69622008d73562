"""Trains the model that chooses a page's lines, on the tuning sites alone, and reports F1 folded by site.

python -m benchmarks.main_text DATA
"""

import argparse
import re
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from selectolax.lexbor import LexborHTMLParser
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.extraction import SETS, Record, is_held_out, shingles, text_f1
from benchmarks.reference import read_jsonl
from veracity.corpus.urls import site_of
from veracity.scoring.parsing.layout import Layout
from veracity.scoring.parsing.line_model import WEIGHTS, Floats, LineModel, line_features
from veracity.scoring.parsing.main_text import content_of, is_forum, main_text
from veracity.scoring.parsing.nodes import elements_by_tag
from veracity.scoring.parsing.prose import Prose

FOLDS = 5
SAMPLES = 60_000
UNITS = 16
PENALTY = 4.0
EPOCHS = 6
RUN = 4


@dataclass(frozen=True)
class Example:
    record: Record
    layout: Layout
    prose: Prose
    wanted: Floats
    """How far each line is main text, from 0 to 1."""

    @property
    def fold(self) -> int:
        return crc32(site_of(self.record["url"]).encode()) % FOLDS


def example_of(record: Record) -> Example:
    tree = LexborHTMLParser(record["html"])
    data_scripts = [node.text() for node in tree.css('script[type*="ld+json"]')]
    tree.strip_tags(["script", "style", "svg"])
    elements = elements_by_tag(tree, ("main", "h1"))
    assert tree.body
    layout, prose = content_of(tree.body, elements, is_forum(record["url"], data_scripts))
    return Example(record, layout, prose, wanted_shares(layout.lines, record["main_text"]))


def wanted_shares(lines: Sequence[str], reference: str) -> Floats:
    """The part of each line's words that is in runs of the reference. A run counts less once it is used up."""
    by_line = [re.findall(r"\w+", line) for line in lines]
    words = [word for line in by_line for word in line]
    left = shingles(reference)
    covered = np.zeros(len(words))
    for start in range(len(words) - RUN + 1):
        if (run := tuple(words[start : start + RUN])) in left:
            covered[start : start + RUN] = np.maximum(covered[start : start + RUN], 1 if left[run] > 0 else 0.3)
            left[run] -= 1
    whole_lines = {tuple(re.findall(r"\w+", line)) for line in reference.split("\n")}
    parts = np.split(covered, np.cumsum(list(map(len, by_line))))
    shares = [
        max(part.mean(), 0.7 * (tuple(line) in whole_lines)) if line else 0
        for line, part in zip(by_line, parts, strict=False)
    ]
    return np.array(shares, np.float32)


def train(examples: Sequence[Example], seed: int = 0) -> LineModel:
    """Lines are drawn by how much each can move its page's F1, so that a long page counts no more than a short one."""
    examples = [example for example in examples if example.layout.lines]
    rows, sizes = zip(*(line_features(example.layout, example.prose) for example in examples), strict=True)
    weights = np.concatenate(
        [size / (size @ (0.5 * e.wanted + 0.25) + 200) for size, e in zip(sizes, examples, strict=True)], dtype=float
    )
    random = np.random.default_rng(seed)
    drawn = random.choice(len(weights), SAMPLES, p=weights / weights.sum())
    features = np.concatenate(rows)[drawn]
    labels = np.concatenate([example.wanted for example in examples])[drawn] > random.random(SAMPLES)
    centre, spread = features.mean(0), np.maximum(features.std(0), 0.4)
    network = MLPClassifier((UNITS,), alpha=PENALTY, max_iter=EPOCHS, learning_rate_init=0.002, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((features - centre) / spread, labels)
    hidden = network.coefs_[0] / spread[:, None]
    arrays = hidden, network.intercepts_[0] - centre @ hidden, network.coefs_[1][:, 0], network.intercepts_[1]
    # The penalty leaves weights so small that the processor would slow down on them.
    return LineModel(*(np.round(array, 6).astype(np.float32) for array in arrays))


def main(data: Path) -> None:
    sets = {
        name: [example_of(record) for record in read_jsonl(data / f"{name}.jsonl.gz") if not is_held_out(record)]
        for name in SETS
    }
    everything = [example for examples in sets.values() for example in examples]
    models = [train([example for example in everything if example.fold != fold]) for fold in range(FOLDS)]
    for name, examples in sets.items():
        texts = (main_text(example.layout, example.prose, models[example.fold]) for example in examples)
        print(f"{name}, tuning sites, folded: F1 {text_f1([example.record for example in examples], texts):.3f}")
    np.savez_compressed(WEIGHTS, **asdict(train(everything)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
