"""Train the entailment model's low-rank adapter (LoRA). It needs PyTorch, and CALLGAUGE_DATA.

    python -m training.adapter [--epochs 3] [--start FILE] [--steps N]

It computes in bfloat16 where the processor has instructions for that, which is four times as fast.
It takes hours on one core. Rows that people labelled keep it from fitting our own style alone.

The shipped adapter was trained in rounds as rows were added, and the heads were fitted before the
last, of 350 steps. So training again gives different weights.
"""

import argparse
import random
import time
from itertools import chain
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn import functional

from callgauge.grading.local import ADAPTER, ENTAILMENT
from callgauge.grading.local.graph import Graph
from callgauge.grading.local.networks import distance_buckets
from callgauge.grading.local.prompts import premise
from training import examples

RANK, SCALE, RATE, BATCH = 16, 2.0, 5e-4, 16
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
# How often an epoch meets each row of the sets that are small for what rests on them.
REPEATS = {"refusals": 12, "conduct": 4, "asks": 3, "pairs": 2}
HEADS, LAYERS, FROZEN_LAYERS, MOST_TOKENS = 12, 12, 2, 224
# The model's classes are entailment, neutral and contradiction. Each label allows some of them.
ALLOWED = {"+": (1, 0, 0), "-": (0, 1, 0), "x": (0, 0, 1), "0": (0, 1, 1)}


class Deberta:
    def __init__(self, weights: Path):
        self.stored, self.fixed, self.learnt = Graph(weights), {}, {}

    def tensor(self, name):
        if name not in self.fixed:
            self.fixed[name] = torch.from_numpy(self.stored.tensor(name)).to(PRECISION)
        return self.fixed[name]

    def learn(self, name, make):
        if name not in self.learnt:
            self.learnt[name] = make().float().requires_grad_()
        return self.learnt[name].to(PRECISION)

    def norm(self, x, name):
        gain, shift = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return functional.layer_norm(x, gain.shape, gain, shift, 1e-7)

    def dense(self, x, name, adapted):
        y = functional.linear(x, self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))
        if not adapted:
            return y
        size = x.shape[-1]
        down = self.learn(f"{name}.down", lambda: torch.randn(RANK, size) / (3 * size) ** 0.5)
        up = self.learn(f"{name}.up", lambda: torch.zeros(y.shape[-1], RANK))
        return y + (x @ down.T * SCALE) @ up.T

    def layer(self, x, distances, buckets, mask, number):
        name, adapted = f"deberta.encoder.layer.{number}", number >= FROZEN_LAYERS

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
        x = x + self.dense(mixed, f"{name}.attention.output.dense", adapted)
        x = self.norm(x, f"{name}.attention.output.LayerNorm")
        inner = functional.gelu(self.dense(x, f"{name}.intermediate.dense", adapted))
        x = x + self.dense(inner, f"{name}.output.dense", adapted)
        return self.norm(x, f"{name}.output.LayerNorm")

    def __call__(self, batch):
        ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, batch)), batch_first=True)
        mask = (ids == 0)[:, None, None] * torch.tensor(-1e4).to(PRECISION)
        buckets = torch.from_numpy(distance_buckets(ids.shape[1]))
        reached = slice(buckets.min(), buckets.max() + 1)
        distances = self.tensor("deberta.encoder.rel_embeddings.weight")[reached]
        distances = self.norm(distances, "deberta.encoder.LayerNorm")
        x = self.tensor("deberta.embeddings.word_embeddings.weight")[ids]
        x = self.norm(x, "deberta.embeddings.LayerNorm")
        for number in range(LAYERS):
            x = self.layer(x, distances, buckets - buckets.min(), mask, number)
        pooler = self.tensor("pooler.dense.weight"), self.tensor("pooler.dense.bias")
        names = "classifier.weight", "classifier.bias"
        classifier = (self.learn(name, self.tensor(name).clone) for name in names)
        return functional.linear(functional.gelu(functional.linear(x[:, 0], *pooler)), *classifier)

    def load(self, path):
        for name, value in load_file(path).items():
            self.learn(name, (value / SCALE if name.endswith(".up") else value).clone)

    def save(self, path):
        scaled = {
            name: (value * SCALE if name.endswith(".up") else value).detach().half()
            for name, value in self.learnt.items()
        }
        save_file(scaled, path)


def pairs(chosen, tokenizer):
    """The token ids and label of each statement. A call gives those that one line proves."""
    for example in chosen:
        if example.is_call:
            yield from pairs(lines_of(example), tokenizer)
            continue
        text = premise(**example.turn())
        for statement, label in zip(example.statements, example.labels, strict=True):
            if len(ids := tokenizer.encode(text, statement).ids) <= MOST_TOKENS:
                yield ids, label


def lines_of(call):
    """Each line that proves an answer, with that question and one to which the answer is no."""
    noes = [s for s, label in zip(call.statements[:6], call.labels, strict=False) if label == "-"]
    proved = [(s, n) for s, n in zip(call.statements[:6], call.proofs, strict=False) if n]
    for (question, line), no in zip(proved, noes, strict=False):
        lines = call.lines[line - 1 : line + 1]
        yield examples.Example("line", call.topic, lines, (question, no), "+0")


def batches(rows, chance):
    """Batches of one length and little padding, in a seeded order."""
    rows = sorted(rows, key=lambda row: len(row[0]) + chance.uniform(0, 4))
    found = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    return chance.sample(found, len(found))


def loss_of(logits, labels):
    allowed = torch.tensor([ALLOWED[label] for label in labels], dtype=torch.bool)
    logs = logits.float().log_softmax(-1)
    # Absent and denied shade into each other, so telling them apart counts for less.
    same_side = allowed[:, :1] == torch.tensor([True, False, False])
    exact, coarse = (logs.masked_fill(~these, -1e4).logsumexp(-1) for these in (allowed, same_side))
    return -(0.4 * exact + 0.6 * coarse).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ADAPTER)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--steps", type=int, help="stop after so many")
    parser.add_argument("--rate", type=float, default=RATE)
    options = parser.parse_args()
    torch.manual_seed(0)
    weights, tokens = ENTAILMENT.paths()
    model, tokenizer = Deberta(weights), Tokenizer.from_file(str(tokens))
    tokenizer.no_padding()
    tokenizer.no_truncation()

    if options.start:
        model.load(options.start)

    ours = (one for one in examples.written() for _ in range(REPEATS.get(one.source[3:], 1)))
    every = chain(ours, *map(examples.public, examples.PUBLIC))
    rows = list(pairs((one for one in every if one.part == "train"), tokenizer))
    chance = random.Random(0)
    plan = [batch for _ in range(options.epochs) for batch in batches(rows, chance)][
        : options.steps
    ]
    print(len(plan), "steps,", sum(len(ids) for batch in plan for ids, _ in batch), "tokens")

    model([rows[0][0]])
    optimizer = torch.optim.AdamW(model.learnt.values(), options.rate, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 30, 1 - step / len(plan))
    )
    losses = []
    for step, batch in enumerate(plan, 1):
        ids, labels = zip(*batch, strict=True)
        loss = loss_of(model(ids), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.learnt.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 25 == 0 or step == len(plan):
            mean = sum(losses[-25:]) / 25
            print(f"step {step}: loss {mean:.3f}, {time.process_time():.0f} CPU s", flush=True)
            model.save(options.out)


if __name__ == "__main__":
    main()
