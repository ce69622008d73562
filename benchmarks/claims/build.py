"""Train the finder of treatment claims. This needs PyTorch.

python -m benchmarks.claims.build DATA
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.torch import load_file
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer
from torch.nn import functional

from benchmarks.claims.labels import Label, Passage, labelled_passages, names_match, reference_passages
from benchmarks.claims.plain import plain_passages
from benchmarks.claims.vocabulary import unlabelled_texts, vocabulary_of
from benchmarks.reader.build import BASE
from veracity.scoring.claims.prose.excerpt import LISTS, LONGEST_NAME, MARK_VALUES, Excerpt
from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.claims.prose.network import PAIR_MARK_VALUES, REACHES, Array, Network, Pairs, pairs_in
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.topics import name_words
from veracity.scoring.claims.prose.treatments import WEIGHTS_FILE, Finder, offsets, unknown_word

DIMENSIONS, WIDTH, CUES, HIDDEN, ROLES = 192, 48, 32, 64, 4
OWN_VECTORS = 500
"""So many of the commonest words learn a vector of their own, beside the pretrained one."""
EPOCHS, BATCH, RATE, DECAY = 18, 32, 1e-2, 0.3
DROPOUT = 0.2
FORGETTING = 0.08
"""The share of words that are shown as unknown and unlisted, so that the network learns to read a context."""
GRAMMAR_TAGS = "dxepyfl&NU"


@dataclass(frozen=True)
class Example:
    excerpt: Excerpt
    names: list[str]
    """The text of each run."""
    is_name: NDArray[np.float32]
    """For each run, whether it is a labelled treatment, and whether a labelled condition."""
    has_claim: NDArray[np.float32]
    """For each sentence, whether it is among the closest mentions of a labelled pair."""
    labels: list[Label]


def example_of(passage: Passage, finder: Finder) -> Example:
    page = Reading(passage.page.tokens)
    excerpt = finder.excerpt(page, finder.rows(page), np.arange(len(page.tokens)))
    names = [page.tokens.text[slice(*offsets(page, *run))] for run in zip(excerpt.firsts, excerpt.lasts, strict=True)]
    wanted = [(name_words(label.treatment), name_words(label.condition)) for label in passage.labels]
    keys = list(map(name_words, names))
    is_name = np.array([[any(key == pair[kind] for pair in wanted) for kind in (0, 1)] for key in keys], np.float32)
    firsts, lasts = excerpt.firsts, excerpt.lasts
    for run in is_name.any(1).nonzero()[0]:
        is_name[(firsts >= firsts[run]) & (lasts <= lasts[run]) & (lasts - firsts < lasts[run] - firsts[run])] = 0
    has_claim = np.zeros(len(page), np.float32)
    sentences = excerpt.sentences[firsts]
    for pair in wanted:
        ours, theirs = ({n for n, key in zip(sentences, keys, strict=True) if key == name} for name in pair)
        near = {n for one in ours for other in theirs if abs(one - other) == 1 for n in (one, other)}
        has_claim[list(ours & theirs or near)] = 1
    return Example(excerpt, names, is_name.reshape(-1, 2), has_claim, passage.labels)


def joined(examples: Sequence[Example]) -> Excerpt:
    """One excerpt, in which sentences of different passages are not adjacent."""
    parts = [example.excerpt for example in examples]
    words = np.cumsum([0, *(len(part.rows) for part in parts)])
    sentences = np.cumsum([0, *(len(example.has_claim) + 1 for example in examples)])
    return Excerpt(
        words=np.arange(words[-1]),
        rows=np.concatenate([part.rows for part in parts]),
        marks=np.hstack([part.marks for part in parts]),
        sentences=np.concatenate([part.sentences + n for part, n in zip(parts, sentences, strict=False)]),
        firsts=np.concatenate([part.firsts + n for part, n in zip(parts, words, strict=False)]),
        lasts=np.concatenate([part.lasts + n for part, n in zip(parts, words, strict=False)]),
        listed=np.concatenate([part.listed for part in parts]),
    )


def word_vectors(vocabulary: list[bytes]) -> Array:
    """The mean of each word's pieces in the model that the reader starts from, in fewer dimensions."""
    pieces = load_file(hf_hub_download(BASE, "model.safetensors"))["deberta.embeddings.word_embeddings.weight"].numpy()
    tokenizer = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json")).compile()
    means = [pieces[tokenizer.encode(word.decode("latin-1")).ids[1:-1]].mean(0) for word in vocabulary]
    vectors = PCA(DIMENSIONS, random_state=0).fit_transform(normalize(means))
    return vectors / vectors.std()


class Trainer:
    def __init__(self, vocabulary: list[bytes]) -> None:
        torch.manual_seed(0)
        self.random = np.random.default_rng(0)
        tags = [
            word[1:].decode() if word[:1] == b"?" else lexicon().guesses[word.decode("latin-1")] for word in vocabulary
        ]
        self.fixed = {
            "vocabulary": np.frombuffer(b" ".join(vocabulary), np.uint8),
            "is_grammar": np.array([tag in GRAMMAR_TAGS for tag in tags]),
        }
        rows = {word: row for row, word in enumerate(vocabulary)}
        self.unknown = np.array([rows[word if word[:1] == b"?" else unknown_word(word)] for word in vocabulary])
        kinds = 3 * (np.array(tags)[:, None] == np.unique(tags))
        self.inputs = torch.tensor(np.hstack([word_vectors(vocabulary), kinds])).float()
        matrices = {
            "inputs": (self.inputs.shape[1], 2 * WIDTH),
            "projection": (2 * WIDTH, WIDTH),
            "roles": (WIDTH, ROLES),
            "layers": (len(REACHES), 3, WIDTH, WIDTH),
            "edges": (3, WIDTH, 2),
            "cues": (WIDTH, CUES),
            "first": (2, WIDTH, HIDDEN),
            "last": (2, WIDTH, HIDDEN),
            "before": (2, CUES, HIDDEN),
            "after": (2, CUES, HIDDEN),
            "between": (CUES, HIDDEN),
            "verdict": (HIDDEN, 1),
        }
        tables = {
            "own": (OWN_VECTORS + 1, WIDTH),
            "marks": (5 * MARK_VALUES, WIDTH),
            "biases": (len(REACHES), WIDTH),
            "forms": ((len(LISTS) + 1) * LONGEST_NAME, 2),
            "cue_biases": (CUES,),
            "sureness": (2, 2, HIDDEN),
            "pair_marks": (4 * PAIR_MARK_VALUES, HIDDEN),
            "verdict_bias": (1,),
        }
        self.weights = {name: torch.randn(shape) * 0.5 / shape[-2] ** 0.5 for name, shape in matrices.items()}
        self.weights |= {name: torch.zeros(shape) for name, shape in tables.items()}
        self.weights["forms"] -= 3
        self.weights["cue_biases"] -= 0.5

    def train(self, passages: Sequence[Passage]) -> dict[str, Array]:
        untrained = Finder(self.fixed)
        examples = [example_of(passage, untrained) for passage in passages]
        optimiser = torch.optim.AdamW(
            [w.requires_grad_() for w in self.weights.values()], weight_decay=DECAY, fused=True
        )
        steps = len(examples) // BATCH
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, RATE, EPOCHS * steps, pct_start=0.1, anneal_strategy="linear"
        )
        for _ in range(EPOCHS):
            for batch in np.array_split(self.random.permutation(len(examples)), steps):
                optimiser.zero_grad()
                self._loss([examples[at] for at in batch]).backward()
                torch.nn.utils.clip_grad_norm_(self.weights.values(), 5)
                optimiser.step()
                schedule.step()
        words = self._vectors(np.arange(len(self.inputs)))
        shipped = {name: w for name, w in self.weights.items() if name not in ("inputs", "projection", "own")}
        shipped |= {"words": words, "roles": (words @ self.weights["roles"]).T.contiguous()}
        return self.fixed | {name: w.detach().half().numpy() for name, w in shipped.items()}

    def _vectors(self, rows: Array) -> Array:
        w = self.weights
        return (self.inputs[rows] @ w["inputs"]).relu() @ w["projection"] + w["own"][rows.clip(max=OWN_VECTORS)]

    def _dropout(self, values: Array) -> Array:
        kept = self.random.integers(256, size=values.shape, dtype=np.uint8) >= 256 * DROPOUT
        return values * torch.from_numpy(kept * np.float32(1 / (1 - DROPOUT)))

    def _forgetful(self, excerpt: Excerpt) -> Excerpt:
        lost = (self.random.random(len(excerpt.rows)) < FORGETTING) & ~self.fixed["is_grammar"][excerpt.rows]
        marks = excerpt.marks.copy()
        marks[-1, lost] -= marks[-1, lost] % MARK_VALUES
        rows = np.where(lost, self.unknown[excerpt.rows], excerpt.rows)
        return replace(excerpt, rows=rows, marks=marks, listed=excerpt.listed * ~lost[excerpt.firsts])

    def _loss(self, examples: Sequence[Example]) -> Array:
        excerpt = self._forgetful(joined(examples))
        used, rows = np.unique(excerpt.rows, return_inverse=True)
        excerpt, words = replace(excerpt, rows=rows), self._vectors(used)
        network = Network(self.weights | {"words": words}, self._dropout)
        states = network.states(excerpt)
        name_scores = network.name_scores(excerpt, states)
        loss = _surprise(name_scores, np.vstack([example.is_name for example in examples]))

        numbers, places = np.unique(excerpt.sentences, return_inverse=True)
        roles = (words @ self.weights["roles"])[rows]
        best = torch.zeros(len(numbers), ROLES).scatter_reduce(
            0, torch.tensor(places)[:, None].expand_as(roles), roles, "amax", include_self=False
        )
        loss += _surprise(best.sum(1), np.concatenate([[*example.has_claim, 0] for example in examples])[numbers])

        pairs = pairs_in(excerpt, name_scores.detach().numpy())
        if len(pairs.treatments):
            loss += _pair_loss(examples, pairs, network.pair_scores(excerpt, states, name_scores.detach(), pairs))
        return loss / len(examples)


def _surprise(log_odds: Array, truth: Array) -> Array:
    return functional.binary_cross_entropy_with_logits(log_odds, torch.tensor(truth).float(), reduction="sum")


def _pair_loss(examples: Sequence[Example], pairs: Pairs, scores: Array) -> Array:
    """A label does not say which mention makes the claim, so the odds of a pair's mentions are summed."""
    owners = np.repeat(np.arange(len(examples)), [len(example.names) for example in examples])[pairs.runs].tolist()
    texts = [name for example in examples for name in example.names]
    names = [texts[run] for run in pairs.runs]
    groups: dict[tuple[int, frozenset[str], frozenset[str]], int] = {}
    places: list[int] = []
    is_claim: list[bool] = []
    for t, c in zip(pairs.treatments.tolist(), pairs.conditions.tolist(), strict=True):
        places.append(groups.setdefault((owners[t], name_words(names[t]), name_words(names[c])), len(groups)))
        if len(groups) > len(is_claim):
            labels = examples[owners[t]].labels
            is_claim.append(
                any(names_match(x.treatment, names[t]) and names_match(x.condition, names[c]) for x in labels)
            )
    odds = torch.zeros(len(groups)).index_add(0, torch.tensor(places), scores.clip(-20, 20).exp())
    return _surprise(odds.log(), is_claim)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    trained_on, _ = reference_passages(data)
    arrays = Trainer(vocabulary_of(unlabelled_texts(data, "passages", "medquad"))).train(
        labelled_passages(data) + trained_on + plain_passages()
    )
    np.savez_compressed(WEIGHTS_FILE, **arrays)


if __name__ == "__main__":
    main()
