"""Dialogues, turned into what each network is trained on."""

from collections.abc import Iterator, Sequence

import numpy as np

from callgauge.language.phrases import Phrases
from callgauge.timing.judge.descent import Examples
from callgauge.timing.judge.dialogue import Dialogue
from callgauge.timing.judge.features import Features, Timeline
from callgauge.timing.judge.labels import CLASSES, Floats, Ints, label_frames, word_by_word
from callgauge.timing.judge.model import FRAME_UNREAD_MS, FRAMES_KEPT, SILENCE_UNREAD_MS

# Beside whether the turn has ended, the network learns how much each side says in these windows.
# That can be asked at the end of every word, which gives it many more examples of syntax.
_AHEAD_MS = np.array([0, 200, 600, 1200, 2000, 4000])
ENDING_OUTPUTS = 1 + 2 * (len(_AHEAD_MS) - 1)
_AUXILIARY_WEIGHT = 0.2
_WORD_ENDS_KEPT = 0.4


def ending_examples(
    dialogue: Dialogue, vocabulary: Ints, phrases: Phrases, rng: np.random.Generator
) -> Iterator[Examples]:
    """The dialogue's silences, as it is and as other sources would give it, and its word ends."""
    dialogue = dialogue.with_answers(phrases).joined()
    other = _augmented(dialogue, rng)
    other = other.by_utterance() if rng.random() < 0.4 else other
    for view in (dialogue, other, _augmented(dialogue, rng).wordless()):
        timeline = Timeline(view.call)
        both = [np.column_stack(view.truth(as_heard)) for as_heard in (False, True)]
        at, speakers, ended = np.unique(np.concatenate(both), axis=0).T
        yield _endings(timeline, at, speakers, ended, vocabulary)
        for side, voice in enumerate(timeline.voices if view is dialogue else ()):
            at = voice.tokens.end_ms[rng.random(len(voice.tokens.end_ms)) < _WORD_ENDS_KEPT]
            yield _endings(timeline, at, np.full(len(at), side), None, vocabulary)


def _augmented(dialogue: Dialogue, rng: np.random.Generator) -> Dialogue:
    """At random: drop backchannels and delay replies as a bot does, and lengthen speech ends."""
    if rng.random() < 0.4:
        dialogue = dialogue.unacknowledged()
    if rng.random() < 0.5:
        dialogue = dialogue.slowed(rng.uniform(0.3, 2.5), rng)
    return dialogue.lagging(rng.uniform(0, 0.12)) if rng.random() < 0.5 else dialogue


def _endings(
    timeline: Timeline, at: Ints, speakers: Ints, ended: Ints | None, vocabulary: Ints
) -> Examples:
    spoken = np.array([voice.spoken(at[:, None] + _AHEAD_MS) for voice in timeline.voices])
    shares, rows = np.diff(spoken) / np.diff(_AHEAD_MS), np.arange(len(at))
    first = np.zeros(len(at)) if ended is None else ended
    targets = np.column_stack([first, shares[speakers, rows], shares[1 - speakers, rows]])
    weights = np.full(targets.shape, _AUXILIARY_WEIGHT, np.float32)
    weights[:, 0] = ended is not None
    if ended is not None:
        # These moments were picked because silence follows, so that is not trained on.
        weights[:, [1, len(_AHEAD_MS)]] = 0
    seen = timeline.features(at, speakers, vocabulary, SILENCE_UNREAD_MS)
    return Examples(seen, targets.astype(np.float32), weights)


def frame_examples(
    dialogue: Dialogue, vocabulary: Ints, rng: np.random.Generator
) -> Iterator[Examples]:
    """A sample of the dialogue's frames, with its words and without."""
    heard = _augmented(dialogue, rng).joined(rng.uniform(0, 0.2))
    timed = Dialogue(word_by_word(dialogue.call), dialogue.backchannels)
    for view in (timed, heard.wordless() if rng.random() < 0.7 else heard):
        frames, timeline = label_frames(*view), Timeline(view.call)
        share = np.append(FRAMES_KEPT, [0, 0])[frames.labels] / (1 if view is timed else 2)
        kept = rng.random(len(share)) < share
        at = frames.start_ms[kept]
        seen = timeline.features(at, timeline.last_speaker(at), vocabulary, FRAME_UNREAD_MS)
        targets: Floats = np.eye(CLASSES, dtype=np.float32)[frames.labels[kept]]
        yield Examples(seen, targets, np.ones_like(targets))


def words_only(examples: Examples) -> Examples:
    """Those examples that have words, with nothing else."""
    worded = examples.take(np.flatnonzero(examples.features.worded))
    return worded._replace(features=worded.features.words_only())


def pooled(parts: Sequence[Examples]) -> Examples:
    """Many examples as one."""
    features, targets, weights = zip(*parts, strict=True)
    seen = Features(*map(np.concatenate, zip(*features, strict=True)))
    return Examples(seen, np.concatenate(targets), np.concatenate(weights))
