"""Training a judge, from nothing or from another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from callgauge.language.phrases import Phrases
from callgauge.timing.judge.descent import BATCH, Examples, random_network, train
from callgauge.timing.judge.dialogue import Dialogue
from callgauge.timing.judge.examples import (
    ENDING_OUTPUTS,
    ending_examples,
    frame_examples,
    pooled,
    words_only,
)
from callgauge.timing.judge.features import Timeline
from callgauge.timing.judge.labels import CLASSES, Ints
from callgauge.timing.judge.metrics import MEASURES
from callgauge.timing.judge.model import TurnJudge
from callgauge.timing.judge.network import Network
from callgauge.timing.judge.scoring import Outcomes, frame_outcomes, sentence_outcomes

# For each network, the width of a word, of each hidden layer, and of the output.
_SHAPES = (16, 192, 64, ENDING_OUTPUTS), (12, 128, 32, ENDING_OUTPUTS), (12, 192, 64, CLASSES)
# A word is learnt if it is said in one call in 64, and in at least three; the commonest first.
_CALLS_PER_USE, _FEWEST_USES, _MOST_WORDS = 64, 3, 20_000
# A small training set gets more epochs, up to about this many steps.
_STEPS, _MIN_EPOCHS, _MAX_EPOCHS = 2000, 2, 12
_LEARNING_RATE = 0.002
# One in five turns that did end is called unfinished, and one in five that went on, finished:
# people do trail off in mid-sentence, and do go on after a whole one.
_UNFINISHED_QUANTILE, _FINISHED_QUANTILE = 0.2, 0.8


def fit(
    training: Sequence[Dialogue],
    validation: Sequence[Dialogue],
    phrases: Phrases,
    *,
    start: TurnJudge | None = None,
    seed: int = 0,
) -> TurnJudge:
    """Learn from `training`; `validation` decides when to stop, and sets the cuts."""
    rng = np.random.default_rng(seed)
    vocabulary = _vocabulary(training)
    if start:
        vocabulary = np.union1d(vocabulary, start.vocabulary)
        endings, sentences, frames = (
            _with_vocabulary(network, start.vocabulary, vocabulary)
            for network in (start.endings, start.sentences, start.frames)
        )
    else:
        endings, sentences, frames = (
            random_network(len(vocabulary), shape, rng) for shape in _SHAPES
        )

    def gathered(make: Callable[[Dialogue], Iterator[Examples]]) -> list[Examples]:
        return [
            pooled([e for dialogue in part for e in make(dialogue)])
            for part in (training, validation)
        ]

    examples = gathered(lambda dialogue: ending_examples(dialogue, vocabulary, phrases, rng))
    endings = _trained(endings, examples, rng)
    sentences = _trained(sentences, [words_only(part) for part in examples], rng)
    examples = gathered(lambda dialogue: frame_examples(dialogue, vocabulary, rng))
    frames = _trained(frames, examples, rng)
    judge = TurnJudge(vocabulary, endings, sentences, frames, start.cuts if start else {})
    return replace(judge, cuts={**judge.cuts, **_cuts(judge, validation)})


def _trained(start: Network, parts: Sequence[Examples], rng: np.random.Generator) -> Network:
    examples, validation = parts
    if not len(examples.targets):
        return start
    epochs = int(np.clip(_STEPS * BATCH // len(examples.targets), _MIN_EPOCHS, _MAX_EPOCHS))
    best = train(start, examples, validation, epochs=epochs, rate=_LEARNING_RATE, rng=rng)
    # The file holds half precision, and what is scored must be what is saved.
    return Network(*(part.astype(np.float16).astype(np.float32) for part in best))


def _vocabulary(dialogues: Sequence[Dialogue]) -> Ints:
    said = [
        np.unique(np.concatenate([voice.tokens.keys for voice in Timeline(dialogue.call).voices]))
        for dialogue in dialogues
    ]
    keys, uses = np.unique(np.concatenate(said), return_counts=True)
    common = np.argsort(-uses, kind="stable")[:_MOST_WORDS]
    return np.sort(keys[common[uses[common] >= max(_FEWEST_USES, len(said) // _CALLS_PER_USE)]])


def _with_vocabulary(network: Network, known: Ints, vocabulary: Ints) -> Network:
    embedding = np.zeros((len(vocabulary) + 1, network.embedding.shape[1]), np.float32)
    embedding[np.searchsorted(vocabulary, known) + 1] = network.embedding[1:]
    return network._replace(embedding=embedding)


def _cuts(judge: TurnJudge, validation: Sequence[Dialogue]) -> dict[str, float]:
    """The cuts for which `validation` has both outcomes."""
    found = frame_outcomes(judge, validation)
    cuts = {name: _youden_cut(found[name]) for name in MEASURES if found[name].auc() is not None}
    ended, chances = endings = sentence_outcomes(
        judge, [dialogue.joined() for dialogue in validation]
    )
    if endings.auc() is not None:
        cuts["unfinished"], cuts["finished"] = sorted(
            float(np.quantile(chances[outcome], quantile))
            for outcome, quantile in ((ended, _UNFINISHED_QUANTILE), (~ended, _FINISHED_QUANTILE))
        )
    return cuts


def _youden_cut(found: Outcomes) -> float:
    """The threshold with the best balanced accuracy (Youden's J)."""
    order = np.argsort(found.scores)
    did = found.happened[order]
    gain = np.cumsum(~did) / (~did).sum() - np.cumsum(did) / did.sum()
    return float(found.scores[order[gain.argmax()]])
