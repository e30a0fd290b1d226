"""A finished call of a probe, and what its sound shows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from callgauge.call import Call, Event, Metrics, Samples, Span
from callgauge.call.spans import merge
from callgauge.language.phrases import load_phrases
from callgauge.live.agent_speech import cleared
from callgauge.live.recording import Recording
from callgauge.live.transport import FRAME_S
from callgauge.suites.probe.scripts import TrialState
from callgauge.suites.probe.stops import BREAK_S, LIMITS, AgentSpeech
from callgauge.timing.metrics import call_metrics
from callgauge.timing.stretches import said_in

# Speech that is still within this of its usual level in its last frame was cut, not finished.
_CUT_DB = 15.0
# The loudness of one recording played twice differs, frame by frame, by less than this share.
_SAME_SHARE = 0.15
# Two sentences that begin alike differ in their last frames, so those are compared apart.
_ENDING_FRAMES = 4


@dataclass(frozen=True)
class Evidence:
    """A finished call, with the events that `timing` inferred from it.

    Attributes:
        events: Those of turn-taking, from when the probe began.
        faults: Those of the agent's own speech, in the whole call.
        metrics: The metrics of the whole call, as `analyze` would give them.
    """

    call: Call
    recording: Recording
    state: TrialState
    events: Sequence[Event]
    faults: Sequence[Event]
    metrics: Metrics

    def counted(self, faults: Sequence[Event], names: Collection[str]) -> Metrics:
        """Some of the call's metrics, had it only these faults of speech."""
        events = sorted([*self.events, *faults], key=lambda event: event.start_s)
        found = call_metrics(self.call, events)
        return Metrics(
            {name: each for name, each in found.samples.items() if name in names},
            {name: each for name, each in found.counts.items() if name in names},
        )

    @cached_property
    def speech(self) -> tuple[Span, ...]:
        return merge(self.call.agent.speech, BREAK_S)

    @property
    def heard(self) -> AgentSpeech:
        return AgentSpeech(
            self.speech, self.call.duration_s, self.recording.clears, self.state.sent_ahead
        )

    def first_speech(self, since_s: float) -> Span | None:
        return next((span for span in self.speech if span.start >= since_s), None)

    def was_cut(self, end_s: float) -> bool:
        """Whether the agent's speech that ended at `end_s` was broken off."""
        return cleared(self.recording.clears, end_s) or self._is_loud(end_s - FRAME_S)

    def cuts(self, disturbed: Sequence[Span]) -> list[Span]:
        """The silences that begin in mid-word while the agent is disturbed.

        There are none if it also breaks off when left alone, or was never heard to finish.
        """
        cuts, own = [], []
        for gap in self.heard.breaks(Span(0.0, self.call.duration_s)):
            if not any(start <= gap.start <= end for start, end in disturbed):
                own.append(self.was_cut(gap.start))
            elif self.was_cut(gap.start) and gap in self.heard.suspects(gap):
                cuts.append(gap)
        return cuts if own and not any(own) else []

    def sounds_alike(self, span: Span, again_s: float) -> bool:
        """Whether the agent's sound in `span` is the same as that from `again_s` on."""
        frames = max(int(span.length / FRAME_S), 1)
        first, second = (self._loudness(start, frames) for start in (span.start, again_s))
        return all(
            np.abs(first - second)[part].sum() <= _SAME_SHARE * first[part].sum()
            for part in (slice(None), slice(-_ENDING_FRAMES, None))
        )

    def speaks_through(self, at_s: float) -> bool:
        """Whether the agent goes straight on at `at_s`, without even a short pause."""
        return any(self._is_loud(at_s + frame * FRAME_S) for frame in range(1, _ENDING_FRAMES + 1))

    def is_acknowledgement(self, span: Span) -> bool | None:
        """Whether the agent's words in `span` only acknowledge; None where there are none."""
        text = said_in(self.call.agent, span)
        if not text:
            return None
        return span.length <= LIMITS.worded_backchannel_s and load_phrases().is_backchannel(text)

    def _is_loud(self, at_s: float) -> bool:
        (level,) = self._loudness(at_s, 1)
        return bool(level > 10 ** (((self.call.agent.speech_db or 0.0) - _CUT_DB) / 20))

    def _loudness(self, start_s: float, frames: int) -> Samples:
        audio = self.recording.audio
        size = round(FRAME_S * audio.rate)
        samples = audio.agent[max(round(start_s * audio.rate), 0) :][: frames * size]
        samples = np.pad(samples, (0, frames * size - len(samples)))
        return np.asarray(np.sqrt(np.square(samples).reshape(frames, size).mean(axis=1)))
