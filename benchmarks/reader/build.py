"""Fine-tune the reader, calibrate it, and write its 8-bit weights.

pip install '.[reader]' && python -m benchmarks.reader.build DATA [--output FOLDER] [--epochs N]
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from Stemmer import Stemmer
from tokenizers import CompiledTokenizer, Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from benchmarks.reader import examples
from benchmarks.reader.examples import Pair
from benchmarks.reader.network import Network
from veracity.scoring.reader import Kind, Stance
from veracity.scoring.reader.network import (
    NETWORK_FILE,
    SHIPPED,
    VERSION_FILE,
    VOCABULARY_FILE,
    joined,
    paired,
    pieces_by_word,
)

BASE = "cross-encoder/nli-deberta-v3-xsmall"
PIECES = 32_000
RATE, WARM_UP, BATCH = 9e-5, 0.04, 32
FROZEN_LAYERS = 2
EASY, EASY_KEPT = 0.9, 0.35
"""A pair that was read with this much confidence is in the next epoch only this often. It has little to teach."""
KEPT_BACK = 12
"""One in so many of the statements whose passages were found is kept back, for calibration."""

_UNKNOWN = -100
_WORD = re.compile(r"[^\W_]+")


class Example(NamedTuple):
    """A pair with its stance, or a lone statement with its kind and with what passages on it have of each piece."""

    pieces: list[int]
    label: int
    needs: list[float] | None = None


def pruned_vocabulary(texts: Iterable[str]) -> tuple[str, list[int]]:
    """A tokenizer for the pieces that health text uses, and the rows of the base vocabulary that they are."""
    whole = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_text(encoding="utf-8"))
    tokenizer, entries = Tokenizer.from_str(json.dumps(whole)).compile(), whole["model"]["vocab"]
    uses = Counter(piece for text in texts for piece in set(tokenizer.encode(text).ids))
    # Single letters let it spell any other word.
    needed = {row for row, (piece, _) in enumerate(entries) if row < 4 or (len(piece) == 1 and piece < "\u0400")}
    rows = sorted(needed.union(row for row, _ in uses.most_common(PIECES - len(needed))))
    # With no added tokens and no names for them, "[SEP]" on a page stays text.
    whole |= {"added_tokens": [], "post_processor": None}
    whole["model"]["vocab"] = [["▁" * (row + 2) if row < 4 else entries[row][0], entries[row][1]] for row in rows]
    return json.dumps(whole, ensure_ascii=False, separators=(",", ":")), rows


def pair_examples(tokenizer: CompiledTokenizer, pairs: Iterable[Pair]) -> list[Example]:
    return [Example(paired(tokenizer, p.statement, p.passage), list(Stance).index(p.stance)) for p in pairs]


def statement_examples(tokenizer: CompiledTokenizer, pairs: Sequence[Pair]) -> list[Example]:
    """A word is needed as often as the passages that speak to its statement have it."""
    stemmer = Stemmer("english")
    spoken = defaultdict(list)
    for pair in pairs:
        if pair.stance is not Stance.UNRELATED:
            spoken[pair.statement].append(set(stemmer.stemWords(_WORD.findall(pair.passage.lower()))))
    kinds = examples.kinds({pair.statement for pair in pairs})
    made = []
    for statement in sorted({*spoken, *kinds}):
        (pieces, spans), passages = pieces_by_word(tokenizer, statement), spoken[statement]
        words = (stemmer.stemWords(_WORD.findall(statement[start:end].lower()))[:1] for start, end in spans)
        shares = [fmean(word[0] in stems for stems in passages) if word and passages else _UNKNOWN for word in words]
        needs = [_UNKNOWN, *shares, _UNKNOWN]
        kind = list(Kind).index(kinds[statement]) if statement in kinds else _UNKNOWN
        made.append(Example(joined(pieces), kind, needs))
    return made


def batches(some: Sequence[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Of nearly equal lengths, so that little is padding."""
    ordered = sorted(some, key=lambda example: len(example.pieces) + 4 * rng.random())
    return [ordered[first : first + size] for first in range(0, len(ordered), size)]


def outputs(network: Network, batch: Sequence[Example]) -> list[Tensor]:
    pieces = pad_sequence([torch.tensor(example.pieces) for example in batch], batch_first=True)
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(pieces, (pieces == 0)[:, None, None].bfloat16() * -1e4)
    return [part.float() for part in logits]


def loss_of(network: Network, batch: Sequence[Example], easy: set[int]) -> Tensor:
    """Notes in `easy` which of the pairs are read well already."""
    stances, kinds, needs = outputs(network, batch)
    labels = torch.tensor([example.label for example in batch])
    if batch[0].needs is None:
        for example, chances in zip(batch, stances.detach().softmax(1), strict=True):
            (easy.add if chances[example.label] >= EASY else easy.discard)(id(example))
        return functional.cross_entropy(stances, labels, label_smoothing=0.02)
    wanted = pad_sequence([torch.tensor(e.needs, dtype=torch.float) for e in batch], True, _UNKNOWN)
    known = wanted != _UNKNOWN
    kind_loss = functional.cross_entropy(kinds, labels, reduction="sum") / max(1, int((labels != _UNKNOWN).sum()))
    return kind_loss / 2 + functional.binary_cross_entropy_with_logits(needs[known], wanted[known])


def train(network: Network, pairs: Sequence[Example], statements: Sequence[Example], epochs: int) -> None:
    for part in (network.word_norm, *network.layers[:FROZEN_LAYERS]):
        part.requires_grad_(False)
    fresh = [*network.kind.parameters(), *network.need.parameters()]
    tuned = [one for one in network.parameters() if one.requires_grad and not any(one is new for new in fresh)]
    optimizer = torch.optim.AdamW([{"params": tuned}, {"params": fresh}], fused=True)
    rng, easy = random.Random(0), set[int]()
    network.train()
    for epoch in range(epochs):
        taught = [pair for pair in pairs if id(pair) not in easy or rng.random() < EASY_KEPT]
        steps = batches(taught, BATCH, rng) + batches(rng.sample(statements, len(statements) // 2), 2 * BATCH, rng)
        losses = []
        for number, batch in enumerate(rng.sample(steps, len(steps)), 1):
            done = (epoch + number / len(steps)) / epochs
            for group, rate in zip(optimizer.param_groups, (RATE, 10 * RATE), strict=True):
                group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            loss = loss_of(network, batch, easy)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
            if number % 100 == 0:
                print(f"epoch {epoch + 1}, step {number} of {len(steps)}: loss {fmean(losses[-100:]):.3f}", flush=True)
    network.eval()


def calibrate(network: Network, kept: Sequence[Example]) -> None:
    """Fits one temperature and a bias for each stance, and folds them into the head."""
    groups = batches(kept, BATCH, random.Random(0))
    with torch.no_grad():
        logits = torch.cat([outputs(network, batch)[0] for batch in groups])
    labels = torch.tensor([example.label for batch in groups for example in batch])
    scale, shift = torch.ones(1, requires_grad=True), torch.zeros(len(Stance), requires_grad=True)
    optimizer = torch.optim.LBFGS([scale, shift], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        (value := functional.cross_entropy(logits * scale + shift, labels)).backward()
        return value

    optimizer.step(loss)
    with torch.no_grad():
        network.stance.weight *= scale
        network.stance.bias.mul_(scale).add_(shift)
    accuracy = ((logits * scale + shift).argmax(1) == labels).float().mean()
    print(f"{len(kept)} pairs kept back: loss {loss().item():.3f}, accuracy {accuracy:.3f}")


def write(network: Network, vocabulary: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with torch.no_grad():
        network.fixed_positions = network.positions()
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch) / NETWORK_FILE
        torch.onnx.export(
            network,
            (torch.ones(1, 9, dtype=torch.long),),
            exact,
            input_names=["pieces"],
            dynamic_axes={"pieces": {1: "length"}},
            dynamo=False,
        )
        # Seven bits, because processors without VNNI overflow on eight.
        quantize_dynamic(exact, folder / NETWORK_FILE, ["MatMul"], per_channel=True, reduce_range=True)
    (folder / VOCABULARY_FILE).write_text(vocabulary, encoding="utf-8")
    (folder / VERSION_FILE).write_text(sha256((folder / NETWORK_FILE).read_bytes()).hexdigest()[:12] + "\n")


def is_kept_back(pair: Pair) -> bool:
    return pair.is_found and crc32(pair.statement.lower().encode()) % KEPT_BACK == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--epochs", type=int, default=3)
    args = parser.parse_args()
    torch.manual_seed(0)
    pairs = examples.pairs(args.data)
    texts = [row["text"] for row in examples.source_rows(args.data)]
    vocabulary, rows = pruned_vocabulary([*texts, *(f"{pair.statement} {pair.passage}" for pair in pairs)])
    tokenizer = Tokenizer.from_str(vocabulary).compile()
    network = Network(load_file(hf_hub_download(BASE, "model.safetensors")), rows)
    taught = [pair for pair in pairs if not is_kept_back(pair)]
    train(network, pair_examples(tokenizer, taught), statement_examples(tokenizer, taught), args.epochs)
    calibrate(network, pair_examples(tokenizer, filter(is_kept_back, pairs)))
    write(network, vocabulary, args.output)


if __name__ == "__main__":
    main()
