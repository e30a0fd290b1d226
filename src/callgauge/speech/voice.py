"""How the agent's speech sounds, gathered window by window."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from callgauge.call import Span
from callgauge.call.voice import Voice
from callgauge.speech.breaks import find_breaks, sudden_ends
from callgauge.speech.channel import Channel
from callgauge.speech.cuts import Edges, judged
from callgauge.speech.frames import decibels, pool, quantile, to_mask
from callgauge.speech.likeness import SLICE, find_repeats
from callgauge.speech.spectrum import FRAME_S, Floats, frames
from callgauge.speech.steps import find_steps

# A voice's loud syllables are those at this quantile of its level.
_LOUD = 0.95
# Other sound fills its pauses if their level, at this quantile, comes that close to those.
_BEHIND, _CROWDED_DB = 0.7, -33
# Speech that comes this close to the end is still heard, or still loud, within so much of those.
_END_S, _FADING_DB, _LOUD_DB = 0.015, -38, -14


class VoiceReader:
    """Keeps what is needed of each window, 9 MB an hour, until the side's speech is settled."""

    def __init__(self) -> None:
        self._levels: list[Floats] = []
        self._slices: list[Floats] = []
        self._starts: list[Edges] = []
        self._ends: list[Edges] = []
        self._end_s = 0.0

    def add(self, channel: Channel, start_s: float, own: Span) -> None:
        """Take in a window that begins at `start_s`, keeping what lies in its `own` part."""
        starts, ends = find_steps(channel)
        for edges, found in (
            (judged(starts, "start"), self._starts),
            (judged(ends, "end"), self._ends),
        ):
            at_s = np.maximum(edges.at_s, 0) + start_s
            found.append(edges._replace(at_s=at_s).where((at_s >= own.start) & (at_s < own.end)))
        kept = slice(frames(own.start - start_s), frames(own.end - start_s))
        self._levels.append(decibels(channel.total[kept]))
        self._slices.append(pool(channel.bands[:, kept], SLICE))
        self._end_s = own.end

    def voice(self, speech: Sequence[Span]) -> Voice:
        """What the sound shows of `speech`."""
        if not speech:
            return Voice()
        level_db = np.concatenate(self._levels)
        spoken = to_mask(np.round(np.array(speech) / FRAME_S).astype(np.intp), len(level_db))
        if not spoken.any():
            return Voice()
        loud_db = np.float32(quantile(level_db[spoken], _LOUD))
        starts, ends = (
            Edges._make(map(np.concatenate, zip(*found, strict=True)))
            for found in (self._starts, self._ends)
        )
        slices = np.concatenate(self._slices, axis=1)
        repeats = find_repeats(
            decibels(slices.T) - loud_db, decibels(slices.sum(axis=0)) - loud_db, speech
        )
        behind_db = np.append(level_db[~spoken], np.float32(-np.inf)) - loud_db
        crowded = quantile(behind_db, _BEHIND) > _CROWDED_DB
        breaks = find_breaks(starts, ends, speech, crowded)
        voice = Voice(*breaks, tuple(repeats), sudden_ends=sudden_ends(ends))
        last_db = level_db[-2:].max() - loud_db
        if self._end_s - speech[-1].end > _END_S or last_db < _FADING_DB:
            return voice
        return replace(voice, at_end="loud" if last_db > _LOUD_DB else "fading")
