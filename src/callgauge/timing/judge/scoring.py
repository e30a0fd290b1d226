"""How well a judge predicts what people did."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from callgauge.call import SIDES
from callgauge.timing.judge.dialogue import Dialogue
from callgauge.timing.judge.features import Timeline
from callgauge.timing.judge.labels import (
    CLASSES,
    LABELS,
    Flags,
    Floats,
    label_frames,
    measures,
    word_by_word,
)
from callgauge.timing.judge.metrics import MEASURES
from callgauge.timing.judge.model import TurnJudge


class Outcomes(NamedTuple):
    """What happened, beside a judge's score for it."""

    happened: Flags
    scores: Floats

    def auc(self) -> float | None:
        """The area under the ROC curve; None unless both outcomes occur."""
        yes = int(self.happened.sum())
        no = len(self.happened) - yes
        if not yes or not no:
            return None
        hits, others = np.sort(self.scores[self.happened]), np.sort(self.scores[~self.happened])
        # The pairs that are in the right order, with a tie counting as half.
        twice = others.searchsorted(hits, "left").sum() + others.searchsorted(hits, "right").sum()
        return round(float(twice / (2 * yes * no)), 4)

    def summary(self) -> dict[str, Any]:
        return {"auc": self.auc(), "count": int(self.happened.sum()), "of": len(self.happened)}


def outcomes(pairs: Iterable[tuple[ArrayLike, ArrayLike]]) -> Outcomes:
    """Pool what happened in each call, and its scores."""
    happened, scores = zip(*pairs, strict=True)
    return Outcomes(np.hstack(happened).astype(np.bool_), np.hstack(scores).astype(np.float32))


def ending_outcomes(
    judge: TurnJudge, dialogues: Iterable[Dialogue], as_heard: bool = False
) -> Outcomes:
    """Whether the turn had ended at each silence; `Dialogue.truth` says which those are."""
    pairs = []
    for dialogue in dialogues:
        at_ms, speakers, ended = dialogue.truth(as_heard)
        pairs.append((ended, judge.turn_ended(Timeline(dialogue.call), at_ms, speakers).chances))
    return outcomes(pairs)


def sentence_outcomes(judge: TurnJudge, dialogues: Iterable[Dialogue]) -> Outcomes:
    """The same by the words alone, at the silences where they can be read."""
    pairs = []
    for dialogue in dialogues:
        at_ms, speakers, ended = dialogue.truth()
        judged = judge.turn_ended(Timeline(dialogue.call), at_ms, speakers)
        chances = np.array(judged.by_words, np.float32)
        pairs.append((ended[~np.isnan(chances)], chances[~np.isnan(chances)]))
    return outcomes(pairs)


def frame_outcomes(judge: TurnJudge, dialogues: Iterable[Dialogue]) -> dict[str, Outcomes]:
    """Each of the five classes against the rest, and each measure with either side as agent."""
    pairs: dict[str, list[tuple[Flags, Floats]]] = {n: [] for n in (*LABELS[:CLASSES], *MEASURES)}
    for dialogue in dialogues:
        call = word_by_word(dialogue.call)
        frames = label_frames(call, dialogue.backchannels)
        predicted = judge.next_frame(Timeline(call), frames.start_ms)
        usual = frames.labels < CLASSES
        for index, label in enumerate(LABELS[:CLASSES]):
            pairs[label].append((frames.labels[usual] == index, predicted[usual, index]))
        for side in SIDES:
            for name, measure in measures(frames, side).items():
                pairs[name].append((measure.happened(frames), measure.odds(predicted)))
    return {name: outcomes(found) for name, found in pairs.items()}


def score(judge: TurnJudge, dialogues: Sequence[Dialogue]) -> dict[str, Any]:
    """A judge's metrics on calls between people, each with its count."""
    found = frame_outcomes(judge, dialogues)
    classes = {label: found[label].summary() for label in LABELS[:CLASSES]}
    aucs = [each["auc"] for each in classes.values()]
    return {
        "turn_ended": ending_outcomes(judge, dialogues).summary(),
        "by_words": sentence_outcomes(judge, dialogues).summary(),
        "classes": classes,
        "mean_auc": None if None in aucs else round(sum(aucs) / CLASSES, 4),
        "measures": {name: _measure(found[name], judge.cuts[name]) for name in MEASURES},
    }


def _measure(found: Outcomes, cut: float) -> dict[str, Any]:
    agrees = (found.scores > cut) == found.happened
    parts = {"did": agrees[found.happened], "did_not": agrees[~found.happened]}
    shares = {name: round(float(a.mean()), 4) if len(a) else None for name, a in parts.items()}
    return found.summary() | {"agreement": shares}
