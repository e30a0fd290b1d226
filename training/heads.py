"""Fit the head that reads the language model's states, and the weights that join the two models.

    python -m training.heads

Run it after `training.adapter`. The weights are fitted on topics that the adapter never saw, with
the head's scores from folds that left each topic out.
"""

import zlib
from collections import defaultdict

import numpy as np
from safetensors.numpy import save_file

from callgauge.grading.local import HEADS
from callgauge.grading.local.readings import CallReading, TurnReading
from callgauge.language.text import detect_language
from training import examples
from training.states import states_of

FOLDS, RIDGE = 5, 1.0
# What a public row counts for, in joining the models. They are essays, and harder than speech:
# at full weight, under half of the verdicts on speech are sure.
PUBLIC_ROW = 1 / 3
# The statements that the language model reads of each set: of the `tune` topics, and of `train`.
ROWS = {
    "en-calls": (300, 780),
    "en-service": (400, 0),
    "en-spoken": (100, 400),
    "en-acts": (200, 0),
    "argkp": (150, 0),
    "scientsbank": (120, 0),
    "realsumm": (150, 0),
    "ko-calls": (150, 250),
    "ko-service": (350, 200),
    "ko-spoken": (150, 0),
    "ko-acts": (150, 0),
    "ko-interview": (150, 250),
}


def chosen():
    ours = sorted(examples.written(), key=lambda one: zlib.crc32(repr(one.lines).encode()))
    for name, counts in ROWS.items():
        pool = examples.public(name) if name in examples.PUBLIC else ours
        for part, count in zip(("tune", "train"), counts, strict=True):
            yield from examples.first(
                [e for e in pool if (e.source, e.part) == (name, part)], count
            )


def small_scores(example):
    each = range(len(example.statements))
    if example.is_call:
        reading = CallReading(example.lines, example.statements)
        return [reading.proof(n).implies for n in each]
    reading = TurnReading(statements=example.statements, **example.turn())
    return [reading.entailment(n).implies for n in each]


def fit_head(states, truth, folds):
    """Ridge regression's weights, and each row's score from the folds that left it out."""
    mean, spread = states.mean(axis=0), states.std(axis=0)
    scaled = (states - mean) / spread
    kernel, wanted = (scaled @ scaled.T).astype(float) / scaled.shape[1], 2.0 * truth - 1

    def shares(rows):
        return np.linalg.solve(kernel[rows][:, rows] + RIDGE * np.eye(rows.sum()), wanted[rows])

    scores = np.zeros(len(truth))
    for fold in range(FOLDS):
        scores[folds == fold] = kernel[folds == fold][:, folds != fold] @ shares(folds != fold)
    weights = scaled.T @ shares(folds >= 0) / scaled.shape[1] / spread
    # The judge leaves the mean in, which the weights that join the models then take out.
    return weights, scores + mean @ weights


def logistic(scores, truth, counts):
    """Logistic regression by Newton's method: a weight for each score, and a constant."""
    x = np.column_stack([scores, np.ones(len(truth))])
    weights, prior = np.zeros(x.shape[1]), np.diag([0.3] * (x.shape[1] - 1) + [0])
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        curve = (x.T * (counts * p * (1 - p))) @ x + prior
        weights += np.linalg.solve(curve, x.T @ (counts * (truth - p)) - prior @ weights)
    return weights


def main():
    read = list(chosen())
    rows = [(one, label == examples.TRUE) for one in read for label in one.labels]
    truth = np.array([is_true for _, is_true in rows])
    folds = np.array([zlib.crc32(one.topic.encode()) // 100 % FOLDS for one, _ in rows])
    head, large = fit_head(np.concatenate(list(map(states_of, read))), truth, folds)

    groups, start = defaultdict(list), 0
    for one in read:
        language = detect_language(" ".join(text for _, text in one.lines))
        for row, small in enumerate(small_scores(one) if one.part == "tune" else (), start):
            groups["call" if one.is_call else "turn", language].append(
                (small, large[row], truth[row], PUBLIC_ROW if one.source in examples.PUBLIC else 1)
            )
        start += len(one.labels)
    heads = {"states": head}
    for (kind, language), found in groups.items():
        table = np.array(found)
        heads[f"{kind}.{language}"] = logistic(table[:, :2], *table[:, 2:].T)
        if kind == "turn":
            heads[f"small.{language}"] = logistic(table[:, 0], *table[:, 2:].T)
    save_file({name: value.astype(np.float32) for name, value in heads.items()}, HEADS)
    print({name: value.round(2).tolist() for name, value in heads.items() if name != "states"})


if __name__ == "__main__":
    main()
