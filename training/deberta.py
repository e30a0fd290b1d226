"""The entailment model in PyTorch, with a low-rank adapter (LoRA) on each matrix."""

import torch
from torch.nn import functional

HEADS, LAYERS, SCALE = 12, 12, 2.0
CLASSIFIER = "classifier.weight", "classifier.bias"
# Where a processor has it, it is about four times as fast. Elsewhere it is slower.
CPU_HAS_BFLOAT = torch.cpu._is_avx512_bf16_supported()


class Deberta:
    """It runs on the device that holds `weights`. `buckets` are those of the longest text."""

    def __init__(self, weights, buckets, rank, dropout, frozen_layers):
        self.weights, self.buckets, self.learnt = weights, buckets, {}
        self.rank, self.dropout, self.frozen_layers = rank, dropout, frozen_layers

    def pair(self, name):
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def learn(self, name, make):
        if name not in self.learnt:
            self.learnt[name] = make().to(self.buckets.device).requires_grad_()
        return self.learnt[name]

    def drop(self, x):
        return functional.dropout(x, self.dropout, torch.is_grad_enabled())

    def norm(self, x, name):
        return functional.layer_norm(x, x.shape[-1:], *self.pair(name), 1e-7)

    def dense(self, x, name, adapted):
        y = functional.linear(x, *self.pair(name))
        if not adapted:
            return y
        size = x.shape[-1]
        down = self.learn(f"{name}.down", lambda: torch.randn(self.rank, size) / (3 * size) ** 0.5)
        up = self.learn(f"{name}.up", lambda: torch.zeros(y.shape[-1], self.rank))
        return y + (x @ down.T * SCALE) @ up.T

    def layer(self, x, distances, buckets, mask, number):
        name, adapted = f"deberta.encoder.layer.{number}", number >= self.frozen_layers

        def heads(source, role):
            projected = self.dense(source, f"{name}.attention.self.{role}_proj", adapted)
            return projected.unflatten(-1, (HEADS, -1)).transpose(-2, -3)

        query, key, value = (heads(x, role) for role in ("query", "key", "value"))
        places = buckets.expand(len(x), HEADS, -1, -1)
        scores = query @ key.mT + (query @ heads(distances, "key").mT).gather(3, places)
        scores = scores + (key @ heads(distances, "query").mT).gather(3, places.mT).mT
        shares = (scores * (3 * query.shape[-1]) ** -0.5 + mask).softmax(-1)
        mixed = (shares @ value).transpose(1, 2).flatten(2)
        if number == LAYERS - 1:  # Only the first token is read.
            x, mixed = x[:, :1], mixed[:, :1]
        x = x + self.drop(self.dense(mixed, f"{name}.attention.output.dense", adapted))
        x = self.norm(x, f"{name}.attention.output.LayerNorm")
        inner = functional.gelu(self.dense(x, f"{name}.intermediate.dense", adapted))
        x = x + self.drop(self.dense(inner, f"{name}.output.dense", adapted))
        return self.norm(x, f"{name}.output.LayerNorm")

    def embed(self, batch):
        """The word vectors of some lists of token ids, and the mask that hides their padding."""
        ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, batch)), batch_first=True)
        ids = ids.to(self.buckets.device)
        words = self.weights["deberta.embeddings.word_embeddings.weight"][ids]
        return self.norm(words, "deberta.embeddings.LayerNorm"), (ids == 0)[:, None, None] * -1e4

    def __call__(self, batch):
        x, mask = self.embed(batch)
        with torch.autocast(x.device.type, torch.bfloat16, enabled=x.is_cuda or CPU_HAS_BFLOAT):
            buckets = self.buckets[: x.shape[1], : x.shape[1]]
            first, last = int(buckets.min()), int(buckets.max())
            distances = self.weights["deberta.encoder.rel_embeddings.weight"][first : last + 1]
            distances = self.norm(distances, "deberta.encoder.LayerNorm")
            x = self.drop(x)
            for number in range(LAYERS):
                x = self.layer(x, distances, buckets - first, mask, number)
        pooled = functional.gelu(functional.linear(x[:, 0].float(), *self.pair("pooler.dense")))
        classifier = (self.learn(name, self.weights[name].clone) for name in CLASSIFIER)
        return functional.linear(pooled, *classifier)

    def load(self, adapter):
        for name, value in adapter.items():
            self.learn(name, (value.float() / (SCALE if name.endswith(".up") else 1)).clone)

    def adapter(self):
        """What it has learnt, as the judge reads it."""
        return {
            name: (value * SCALE if name.endswith(".up") else value).detach()
            for name, value in self.learnt.items()
        }
