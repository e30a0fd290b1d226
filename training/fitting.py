"""How one adapter is fitted, and how several are averaged into one."""

import random
from typing import NamedTuple

import torch

from training.deberta import Deberta

# The model's classes are entailment, neutral and contradiction. Each label allows some of them.
ALLOWED = {"+": (1, 0, 0), "-": (0, 1, 0), "x": (0, 0, 1), "0": (0, 1, 1)}


class Recipe(NamedTuple):
    epochs: int = 4
    rate: float = 1e-3
    batch: int = 96
    rank: int = 16
    dropout: float = 0.1
    frozen_layers: int = 2


def batches(rows, size, chance):
    """Batches with little padding, in a seeded order."""
    rows = sorted(rows, key=lambda row: len(row[0]) * chance.uniform(0.8, 1.2))
    found = [rows[start : start + size] for start in range(0, len(rows), size)]
    return chance.sample(found, len(found))


def loss_of(logits, labels):
    allowed = torch.tensor([ALLOWED[label] for label in labels], device=logits.device).bool()
    logs = logits.log_softmax(-1)
    # Absent and denied shade into each other, so telling them apart counts for less.
    same_side = allowed[:, :1] == (torch.arange(3, device=logits.device) == 0)
    exact, coarse = (logs.masked_fill(~these, -1e4).logsumexp(-1) for these in (allowed, same_side))
    return -(0.4 * exact + 0.6 * coarse).mean()


def fit(weights, buckets, rows, recipe, seed, start=None):
    """An adapter that has learnt `rows`, which are token ids with a label, beside `start`'s."""
    torch.manual_seed(seed)
    chance = random.Random(seed)
    model = Deberta(weights, buckets, recipe.rank, recipe.dropout, recipe.frozen_layers)
    model.load(start or {})
    model([rows[0][0]])
    plan = [one for _ in range(recipe.epochs) for one in batches(rows, recipe.batch, chance)]
    optimizer = torch.optim.AdamW(model.learnt.values(), recipe.rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 50, 1 - step / len(plan))
    )
    for step, batch in enumerate(plan, 1):
        ids, labels = zip(*batch, strict=True)
        loss = loss_of(model(ids), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.learnt.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 100 == 0:
            print(f"seed {seed}, step {step} of {len(plan)}: loss {loss.item():.3f}", flush=True)
    return model.adapter()


def averaged(adapters, rank):
    """One adapter of this rank, as near as can be to the mean change that `adapters` make."""
    found = {}
    for name in adapters[0]:
        if name.endswith(".up"):
            down = name.removesuffix("up") + "down"
            change = sum(one[name] @ one[down] for one in adapters) / len(adapters)
            left, sizes, right = torch.linalg.svd(change, full_matrices=False)
            found[name], found[down] = left[:, :rank] * sizes[:rank], right[:rank]
        elif not name.endswith(".down"):
            found[name] = sum(one[name] for one in adapters) / len(adapters)
    return {name: value.contiguous() for name, value in found.items()}
