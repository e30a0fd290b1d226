"""Training a network with AdamW, in NumPy so that refitting needs nothing more installed.

On 30 Switchboard calls, scikit-learn's `MLPClassifier` took seven times as long for a ROC-AUC of
0.862 against 0.871, and needs 190 MB with SciPy. `autograd` took six times as long per gradient.
"""

from typing import NamedTuple

import numpy as np

from callgauge.timing.judge.features import BAG, SLOTS, VALUES, Features
from callgauge.timing.judge.labels import Floats, Ints
from callgauge.timing.judge.network import Network, sigmoid

BATCH = 512
# All chosen on Switchboard's validation split.
_WORD_DROPOUT = 0.15
_WEIGHT_DECAY = 0.1
_AVERAGED_STEPS = 500


class Examples(NamedTuple):
    """Moments, with what each output should be and how much that counts."""

    features: Features
    targets: Floats
    weights: Floats

    def take(self, rows: slice | Ints) -> "Examples":
        values, words, worded = self.features
        seen = Features(values[rows], words[rows], worded[rows])
        return Examples(seen, self.targets[rows], self.weights[rows])


def random_network(
    words: int, shape: tuple[int, int, int, int], rng: np.random.Generator
) -> Network:
    """A network to start from. `shape` is the width of a word, each hidden layer and the output."""
    width, *layers = shape
    parts = [rng.normal(0, 0.05, (words + 1, width)) * (np.arange(words + 1) > 0)[:, None]]
    for rows, columns in zip([VALUES + (SLOTS + 1) * width, *layers], layers, strict=False):
        parts += [rng.normal(0, rows**-0.5, (rows, columns)), np.zeros(columns)]
    return Network(*(part.astype(np.float32) for part in parts))


def loss(network: Network, examples: Examples) -> float:
    """The mean weighted cross-entropy."""
    total, count = 0.0, len(examples.targets)
    for start in range(0, count, BATCH):
        batch = examples.take(slice(start, start + BATCH))
        logits = network.layers(network.inputs(batch.features))[-1]
        total += float(((np.logaddexp(0, logits) - logits * batch.targets) * batch.weights).sum())
    return total / max(count, 1)


def gradient(network: Network, batch: Examples) -> Network:
    """The gradient of `loss`."""
    inputs = network.inputs(batch.features)
    first, second, logits = network.layers(inputs)
    at_last: Floats = (sigmoid(logits) - batch.targets) * batch.weights
    at_last /= len(inputs)
    at_second: Floats = at_last @ network.last.T * (second > 0)
    at_first: Floats = at_second @ network.second.T * (first > 0)
    at_slots = (at_first @ network.first[VALUES:].T).reshape(-1, network.embedding.shape[1])
    return Network(
        _embedding_gradient(network.embedding, batch.features, at_slots),
        *(inputs.T @ at_first, at_first.sum(axis=0)),
        *(first.T @ at_second, at_second.sum(axis=0)),
        *(second.T @ at_last, at_last.sum(axis=0)),
    )


def _embedding_gradient(embedding: Floats, features: Features, at_slots: Floats) -> Floats:
    """For each word, the sum of the gradients at its slots. The bag's words share the last slot."""
    used = np.flatnonzero(features.words > 0)
    rows, columns = np.divmod(used, SLOTS + BAG)
    at_words = at_slots.take(rows * (SLOTS + 1) + np.minimum(columns, SLOTS), axis=0)
    keys, total = features.words.take(used).astype(np.intp), np.zeros_like(embedding)
    # `add.at` is fast only in one dimension.
    for column, values in zip(total.T, at_words.T, strict=True):
        np.add.at(column, keys, values)
    return total


def train(
    start: Network,
    examples: Examples,
    validation: Examples,
    *,
    epochs: int,
    rate: float,
    rng: np.random.Generator,
) -> Network:
    """Run AdamW, and return the moving average of the weights that did best on `validation`.

    That is `start` itself if no epoch improves on it.
    """
    network, average = (Network(*(part.copy() for part in start)) for _ in range(2))
    means, squares = ([np.zeros_like(part) for part in start] for _ in range(2))
    best, best_loss, step = start, loss(start, validation), 0
    for _ in range(epochs):
        order = rng.permutation(len(examples.targets))
        for rows in np.array_split(order, max(1, len(order) // BATCH)):
            step += 1
            batch = examples.take(rows)
            batch.features.words[rng.random(batch.features.words.shape) < _WORD_DROPOUT] = 0
            gradients = gradient(network, batch)
            step_size = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for part, grad, mean, square in zip(network, gradients, means, squares, strict=True):
                # Adam's factors 0.1 and 0.01 cancel in the step, so both are left out. The small
                # terms keep unused words' moments from decaying into slow denormals.
                mean *= 0.9
                mean += grad
                mean += 1e-20
                square *= 0.99
                square += np.square(grad, out=grad)
                square += 1e-12
                part *= 1 - rate * _WEIGHT_DECAY
                part -= step_size * np.divide(mean, np.sqrt(square, out=grad), out=grad)
            network.embedding[0] = 0
            if step % 4 == 1:
                for averaged, part in zip(average, network, strict=True):
                    averaged += (part - averaged) * max(4 / _AVERAGED_STEPS, 8 / (step + 7))
        if (reached := loss(average, validation)) < best_loss:
            best, best_loss = Network(*(part.copy() for part in average)), reached
    return best
