"""A fine-tuned sentence encoder. Too slow to ship, it labels many sentences for the fast model to learn from."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

BASE = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, BATCH = 4, 32
ENCODER_RATE, HEAD_RATE = 1e-4, 5e-3
MOST_TOKENS = 56


class Teacher(nn.Module):
    def __init__(self, kinds: int) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.encoder = AutoModel.from_pretrained(BASE)
        self.encoder.embeddings.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, kinds)
        nn.init.constant_(self.head.bias, -2.5)

    def forward(self, sentences: list[str]) -> Tensor:
        inputs = self.tokenizer(sentences, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**inputs).last_hidden_state
        mask = inputs["attention_mask"].unsqueeze(2)
        scores: Tensor = self.head((states.float() * mask).sum(1) / mask.sum(1))
        return scores

    def learn(self, sentences: Sequence[str], truth: NDArray[np.bool_], considered: NDArray[np.bool_]) -> None:
        """Both arrays have a row for each sentence and a column for each kind."""
        groups = [{"params": self.encoder.parameters()}, {"params": self.head.parameters()}]
        optimiser = torch.optim.AdamW(groups, fused=True)
        random = np.random.default_rng(0)
        batches = []
        for _ in range(EPOCHS):
            epoch = list(_batches(np.array(list(map(len, sentences))) + random.uniform(0, 40, len(sentences))))
            batches += [epoch[number] for number in random.permutation(len(epoch))]
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, [ENCODER_RATE, HEAD_RATE], len(batches), pct_start=0.1, anneal_strategy="linear"
        )
        self.train()
        for batch in batches:
            loss = nn.functional.binary_cross_entropy_with_logits(
                self([sentences[number] for number in batch]),
                torch.tensor(truth[batch]).float(),
                torch.tensor(considered[batch]).float(),
            )
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    def log_odds(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        self.eval()
        scores = np.zeros((len(sentences), self.head.out_features), np.float32)
        with torch.inference_mode():
            for batch in _batches(np.array(list(map(len, sentences)), np.float64)):
                scores[batch] = self([sentences[number] for number in batch]).numpy()
        return scores


def _batches(lengths: NDArray[np.float64]) -> Iterator[list[int]]:
    """Sentences of like length need little padding."""
    order = lengths.argsort().tolist()
    return (order[start : start + BATCH] for start in range(0, len(order), BATCH))
