"""DeBERTa-v3 (He, Gao and Chen, 2021) with the reader's heads.

Inputs are so short that every relative position has a bucket of its own. The position scores are then a sliding view of
one small product, which is much cheaper than the general look-up, in training and in use.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from veracity.scoring.reader import LONGEST_INPUT, Kind, Stance

WIDTH, HEADS, LAYERS = 384, 6, 12
DROPOUT = 0.1

_EPSILON = 1e-7
_SCALE = (3 * WIDTH // HEADS) ** -0.5
_BASE_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}
_BASE_CLASSES = {Stance.SUPPORTS: 1, Stance.REFUTES: 0, Stance.OPEN: 2, Stance.UNRELATED: 2}
"""The base model's entailment, contradiction and neutral, from which each stance starts."""


def _by_head(rows: Tensor) -> Tensor:
    return rows.reshape(rows.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)


def _by_distance(rows: Tensor, positions: Tensor) -> Tensor:
    """At [a, b], row a's product with the position that stands for the distance b - a."""
    length = rows.shape[2]
    near = positions[:, :, LONGEST_INPUT - length : LONGEST_INPUT + length]
    flat = (rows @ near.transpose(2, 3)).reshape(-1, HEADS, 2 * length * length)
    return flat[:, :, length:].reshape(-1, HEADS, length, 2 * length - 1)[..., :length]


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.norm = nn.LayerNorm(WIDTH, _EPSILON), nn.LayerNorm(WIDTH, _EPSILON)

    def forward(
        self, states: Tensor, position_queries: Tensor, position_keys: Tensor, padding: Tensor | None
    ) -> Tensor:
        query, key = _by_head(self.query(states)), _by_head(self.key(states))
        scores = query @ key.transpose(2, 3) + _by_distance(query, _by_head(position_keys))
        scores = (scores + _by_distance(key, _by_head(position_queries)).transpose(2, 3)) * _SCALE
        attention = (scores if padding is None else scores + padding).softmax(-1)
        heard = (attention @ _by_head(self.value(states))).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self._dropped(self.mix(heard)))
        return self.norm(states + self._dropped(self.narrow(functional.gelu(self.widen(states)))))

    def _dropped(self, states: Tensor) -> Tensor:
        return functional.dropout(states, DROPOUT, self.training)


class Network(nn.Module):
    def __init__(self, base: dict[str, Tensor], pieces: list[int]) -> None:
        """`pieces` are the rows of the base model's vocabulary that are kept."""
        super().__init__()

        def started(module: nn.Module, name: str, rows: list[int] | slice = slice(None)) -> nn.Module:
            module.load_state_dict({part: base[f"{name}.{part}"][rows] for part in ("weight", "bias")})
            return module

        words = base["deberta.embeddings.word_embeddings.weight"][pieces]
        # A row is normalised as soon as it is looked up, so its scale need not be kept.
        self.words = nn.Buffer((127 * words / words.abs().amax(1, keepdim=True)).round().to(torch.int8))
        self.word_norm = started(nn.LayerNorm(WIDTH, _EPSILON), "deberta.embeddings.LayerNorm")
        position_norm = started(nn.LayerNorm(WIDTH, _EPSILON), "deberta.encoder.LayerNorm")
        positions = position_norm(base["deberta.encoder.rel_embeddings.weight"]).detach()
        distances = torch.arange(-LONGEST_INPUT, LONGEST_INPUT)
        self.ahead, self.behind = (nn.Buffer(positions[None, len(positions) // 2 + d]) for d in (distances, -distances))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        for number, layer in enumerate(self.layers):
            for ours, theirs in _BASE_NAMES.items():
                started(getattr(layer, ours), f"deberta.encoder.layer.{number}.{theirs}")
        self.pool = started(nn.Linear(WIDTH, WIDTH), "pooler.dense")
        self.stance = started(nn.Linear(WIDTH, len(Stance)), "classifier", [_BASE_CLASSES[one] for one in Stance])
        self.kind, self.need = nn.Linear(WIDTH, len(Kind)), nn.Linear(WIDTH, 1)
        self.fixed_positions: list[tuple[Tensor, Tensor]] = []

    def positions(self) -> list[tuple[Tensor, Tensor]]:
        """Each layer's queries and keys of the distances."""
        return [(layer.query(self.ahead), layer.key(self.behind)) for layer in self.layers]

    def forward(self, pieces: Tensor, padding: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: a pair's stance, a lone statement's kind, and whether a passage on it would have each piece."""
        states = self.word_norm(self.words[pieces].float())
        for layer, (queries, keys) in zip(self.layers, self.fixed_positions or self.positions(), strict=True):
            states = layer(states, queries, keys, padding)
        first = states[:, 0]
        return self.stance(functional.gelu(self.pool(first))), self.kind(first), self.need(states)[..., 0]
