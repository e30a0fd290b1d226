"""A measured call, with what Talking Turns and the judge add to it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from callgauge.call import Call, Count, Metrics, Silence, Span
from callgauge.language.phrases import Phrases
from callgauge.timing.judge.features import Timeline
from callgauge.timing.judge.labels import (
    LABELS,
    Flags,
    Frames,
    find_backchannels,
    label_frames,
    measures,
    word_by_word,
)
from callgauge.timing.judge.metrics import REPLIES, TURN_METRICS, WAITS, SilenceVerdict
from callgauge.timing.judge.model import TurnJudge
from callgauge.timing.judge.tokens import is_digit
from callgauge.timing.measure import Measurement
from callgauge.timing.stretches import said_in, units
from callgauge.timing.thresholds import Thresholds


class Review(NamedTuple):
    """What `review` found.

    Attributes:
        measurement: The one given, with each silence's `p_turn_ended` and the added metrics.
        labels: Where frames were judged, the start of each run of one label, and that label.
    """

    measurement: Measurement
    verdicts: Sequence[SilenceVerdict]
    labels: Sequence[tuple[float, str]]


def review(
    call: Call,
    measured: Measurement,
    judge: TurnJudge,
    limits: Thresholds,
    phrases: Phrases,
    every_frame: bool = False,
) -> Review:
    """Judge a call's silences and count measures (a) to (e); `every_frame` judges those too."""
    judged = judge.silences(call, measured.silences)
    worded = [(s, p) for s, p in judged if p is not None and s.after == "customer"]
    verdicts = list(_verdicts(call, measured, worded, judge, limits, phrases)) if worded else []
    counts = _verdict_counts(verdicts) if verdicts else {}
    labels: list[tuple[float, str]] = []
    if call.separate_sides:
        timed = word_by_word(call)
        end_s = min(call.duration_s, inf if measured.transfer_s is None else measured.transfer_s)
        frames = label_frames(timed, find_backchannels(call, phrases.is_backchannel), end_s)
        listening = frames.start_ms >= 1000 * (measured.opening_end_s or 0)
        counts |= _frame_counts(timed, frames, listening, judge if every_frame else None)
        labels = _runs(frames) if every_frame else []
    silences = tuple(silence for silence, _ in judged)
    metrics = measured.metrics | Metrics(counts=counts)
    return Review(replace(measured, silences=silences, metrics=metrics), verdicts, labels)


def _verdicts(
    call: Call,
    measured: Measurement,
    silences: Sequence[tuple[Silence, float]],
    judge: TurnJudge,
    limits: Thresholds,
    phrases: Phrases,
) -> Iterator[SilenceVerdict]:
    replies = {e.end_s for e in measured.events if e.kind in ("response", "early_endpoint")}
    said = units(call.customer, limits, call.duration_s)
    end_s = call.duration_s if measured.transfer_s is None else measured.transfer_s
    for silence, chance in silences:
        start, end = silence.start_s, silence.end_s
        waited = end - start >= limits.late_s
        in_play = (measured.opening_end_s or 0) <= start and end < end_s
        if not in_play or not (waited or end in replies):
            continue
        unit = said[bisect_left(said, (start,)) - 1]
        text = said_in(call.customer, Span(unit.start, start))
        # A lone "okay" cannot be cut off, and a goodbye needs no reply.
        if phrases.is_backchannel(text) or (waited and phrases.is_goodbye(text)):
            continue
        unfinished, finished, unclear = WAITS if waited else REPLIES
        kind = unfinished if chance < judge.cuts["unfinished"] else unclear
        # Only the bot's script knows how many digits a number has.
        if chance > judge.cuts["finished"] and not is_digit(text.rpartition(" ")[2]):
            kind = finished
        yield SilenceVerdict(kind, start, end, chance)


def _verdict_counts(verdicts: Sequence[SilenceVerdict]) -> dict[str, Count]:
    found = Counter(verdict.kind for verdict in verdicts)
    return {
        f"{kind}_rate": Count(found[kind], sum(found[each] for each in kinds))
        for kinds in (REPLIES, WAITS)
        for kind in kinds[:2]
    }


def _frame_counts(
    call: Call, frames: Frames, listening: Flags, judge: TurnJudge | None
) -> dict[str, Count]:
    predicted = judge.next_frame(Timeline(call), frames.start_ms) if judge else None
    counts = {}
    for name, anywhere in measures(frames).items():
        measure = anywhere._replace(chances=anywhere.chances & listening)
        did = measure.happened(frames)
        groups = [did]
        if judge and predicted is not None:
            agrees = (measure.odds(predicted) > judge.cuts[name]) == did
            groups += [agrees[did], agrees[~did]]
        for metric, flags in zip(TURN_METRICS[name], groups, strict=False):
            counts[metric] = Count(int(np.count_nonzero(flags)), len(flags))
    return counts


def _runs(frames: Frames) -> list[tuple[float, str]]:
    changes = np.diff(frames.labels, prepend=-1) != 0
    starts, labels = frames.start_ms[changes].tolist(), frames.labels[changes].tolist()
    return [(start / 1000, LABELS[label]) for start, label in zip(starts, labels, strict=True)]
