"""Building one side's `Track`: its speech and other sounds, gathered window by window."""

from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

import numpy as np

from callgauge.call import Sound, SoundKind, Span, Track, spans
from callgauge.speech import tones
from callgauge.speech.bystanders import Bystander
from callgauge.speech.channel import BLOCK, SECTION
from callgauge.speech.edges import best_runs, sharpen, without_smear
from callgauge.speech.evidence import Evidence, weigh
from callgauge.speech.first_pass import FirstPass
from callgauge.speech.frames import (
    Runs,
    decibels,
    join,
    pool,
    quantile,
    runs,
    smooth,
    spread,
    to_mask,
)
from callgauge.speech.spectrum import FRAME_S, HOP, RATE, Floats, frames

# Speech is one span across any silence up to this long, such as the closure of a "t".
_JOIN_S = 0.2
# An echo is one sound for a whole turn, through pauses this long: a bot that talked on through the
# echo of its first sentence did not stop for that of its last.
_TURN_PAUSE_S = 1.4
# A doubtful sound this close to speech is part of it.
_ATTACH_S = 0.3
# The network's log-odds (95%) from which a sound is a voice.
_SURE_ODDS = 3.0
# Levels are those of the loudest 100 ms.
_HELD = frames(0.1)
# That is about this much above the mean level of speech.
_CREST_DB = 6.0
# The level that a side is taken to speak at when it never does, in dBFS.
_USUAL_DB = -20.0
# A noise is one that could set off an agent: 10 dB above the background for 80 ms, and no more
# than 12 dB under the speaker.
_NOISE_MARGIN_DB, _NOISE_FRAMES, _NOISE_UNDER_DB = 10, frames(0.08), 12
# A din is measured in pieces of 128 ms.
_DIN_PIECE = 16
# Hold music is within 20 dB of the speaker, and 15 dB above the line at its quietest. Music
# that plays under the whole call is not.
_MUSIC_UNDER_DB, _MUSIC_OVER_DB = 20, 15


class _Segment(NamedTuple):
    """A stretch of sound, with its level in dBFS and the peaks of its `Evidence`."""

    span: Span
    level_db: float
    margin_db: float
    odds: float


@dataclass
class TrackBuilder:
    """What has been found on one side so far, on the call's clock.

    Attributes:
        range_db: How far under its usual level this side may still be speaking.
        smear_s: How far the recording's codec spreads a sound.
    """

    range_db: float
    smear_s: float
    _voices: list[_Segment] = field(default_factory=list)
    _bursts: list[_Segment] = field(default_factory=list)
    _tunes: list[_Segment] = field(default_factory=list)
    _tones: list[Sound] = field(default_factory=list)
    _echoes: list[tuple[Span, float]] = field(default_factory=list)
    _backgrounds: list[tuple[Span, float]] = field(default_factory=list)
    _levels: list[tuple[float, Floats]] = field(default_factory=list)
    _quietest_db: float = 0.0

    def add(
        self, first_pass: FirstPass, bystander: Bystander | None, start_s: float, own: Span
    ) -> None:
        """Take in a window that begins at `start_s`, keeping what lies in its `own` part."""
        channel, echo, barred = first_pass.channel, first_pass.echo, first_pass.barred

        def timed(edges: Runs) -> list[Span]:
            times = np.clip(start_s + edges / RATE, *own).round(3)
            return [Span(*pair) for pair in times.tolist()]

        def described(found: Runs) -> list[_Segment]:
            if not len(found):
                return []
            edges = timed(
                without_smear(channel.samples, sharpen(channel.samples, found), self.smear_s)
            )
            highest = np.maximum.reduceat(held, found.ravel(), axis=1)[:, ::2]
            heard = zip(edges, highest.T.tolist(), strict=True)
            return [_Segment(span, *peaks) for span, peaks in heard if span.length > 0]

        if echo:
            paths = np.array(echo.paths)
            self._echoes += zip(
                timed(paths[:, :2] * HOP), (paths[:, 2] * FRAME_S).tolist(), strict=True
            )
        count = channel.bands.shape[1]
        evidence = weigh(first_pass, bystander)
        held = _held(evidence)
        # Lost packets say nothing either way, so speech is judged as if they were cut out.
        kept = np.flatnonzero(~first_pass.lost | (evidence.speech > 0))
        voices = join(best_runs(evidence.speech[kept], evidence.edge_cost), frames(_JOIN_S))
        voices = kept[voices - np.array([0, 1])] + np.array([0, 1])
        bursts = runs((evidence.margin_db > _NOISE_MARGIN_DB) & ~barred, _HELD)
        self._voices += described(voices)
        self._bursts += described(bursts[bursts[:, 1] - bursts[:, 0] >= _NOISE_FRAMES])
        self._quietest_db = min(self._quietest_db, float(decibels(evidence.background.min())))
        talk = to_mask(runs(evidence.odds > _SURE_ODDS, frames(_ATTACH_S)), count, _HELD, _HELD)
        for run in tones.music(channel, ~talk & ~barred, self._quietest_db + _MUSIC_OVER_DB):
            level_db = quantile(decibels(channel.total[run[0] : run[1]]), 0.5)
            self._tunes.append(_Segment(timed(run[None] * HOP)[0], level_db, 0, 0))
        for kind, found in first_pass.signals.items():
            edges = (
                found * HOP if kind == "ring" or not len(found) else sharpen(channel.samples, found)
            )
            self._tones += [Sound(*span, kind) for span in timed(edges)]
        self._levels.append((start_s, decibels(pool(first_pass.excess, _DIN_PIECE))))
        # The background changes from section to section, every 2 s.
        firsts = np.arange(0, len(evidence.background), SECTION)
        sections = timed((firsts[:, None] + np.array([0, SECTION])) * BLOCK * HOP)
        self._backgrounds += zip(
            sections, decibels(evidence.background[firsts]).tolist(), strict=True
        )

    def voices(self) -> tuple[Span, ...]:
        """Every voice that was not put down to a bystander, and is not far under the speaker's."""
        least_db = (self._level_db() or 0) - 15
        return spans.merge(v.span for v in self._voices if v.level_db > least_db)

    def speech(self) -> tuple[Span, ...]:
        """The voices that are this side's own."""
        level_db = self._level_db()
        if level_db is None:
            return ()
        audible = [v for v in self._voices if v.level_db > level_db - self.range_db]
        # The further a voice is under the speaker's, the clearer it must be: a whisper on a
        # silent line is theirs, and a faint voice in a crowd is someone else's.
        own = spans.merge(
            v.span
            for v in audible
            if _is_voice(v) and v.margin_db > 2 + 0.3 * max(level_db - v.level_db - 8, 0)
        )
        attached = [
            v.span
            for v in audible
            if v.odds > -1
            and v.margin_db > 0
            and spans.touching(own, v.span.start - _ATTACH_S, v.span.end + _ATTACH_S)
        ]
        return spans.subtract(spans.merge([*own, *attached], _JOIN_S), self._music(level_db))

    def track(self, speech: tuple[Span, ...], far_speech: tuple[Span, ...]) -> Track:
        """The side's track, given its own `speech` and the other side's."""
        level_db = self._level_db() if speech else None
        usual_db = _USUAL_DB if level_db is None else level_db
        music = self._music(usual_db)
        taken = spans.merge([*speech, *music])
        found: dict[SoundKind, list[Span]] = {
            "music": list(music),
            "noise": [
                b.span
                for b in self._bursts
                if b.level_db > usual_db - _NOISE_UNDER_DB
                and not spans.touching(taken, b.span.start - _JOIN_S, b.span.end + _JOIN_S)
            ],
            "echo": [
                Span(round(said.start + delay_s, 3), round(min(said.end + delay_s, own.end), 3))
                for own, delay_s in self._echoes
                for said in spans.intersect([own], spans.merge(far_speech, _TURN_PAUSE_S))
            ],
        }
        sounds = [Sound(*span, kind) for kind, many in found.items() for span in many]
        backgrounds = [db for span, db in self._backgrounds if span.length]
        return Track(
            speech,
            sounds=tuple(sorted(s for s in sounds + self._tones if s.end > s.start)),
            speech_db=None if level_db is None else round(level_db - _CREST_DB, 1),
            noise_db=round(median(backgrounds), 1) if backgrounds else None,
        )

    def background_over(self, level_db: float) -> tuple[Span, ...]:
        """When the background is louder than `level_db`."""
        return spans.merge(span for span, db in self._backgrounds if db > level_db)

    def din(self, track: Track, least_db: float) -> tuple[Span, ...]:
        """The sounds over `least_db` that are nothing on this side's `track`."""
        known = [*track.speech, *(s[:2] for s in track.sounds if s.kind not in ("noise", "echo"))]
        loud = [
            (start, end)
            for start_s, levels_db in self._levels
            for start, end in (start_s + runs(levels_db > least_db) * _DIN_PIECE * FRAME_S).tolist()
        ]
        wide = spans.merge((start - _JOIN_S, end + _JOIN_S) for start, end in known)
        return spans.subtract(spans.merge(loud), wide)

    def _level_db(self) -> float | None:
        """The level of the median voice, long and clear ones weighing most."""
        voices = sorted(filter(_is_voice, self._voices), key=lambda v: v.level_db)
        weights = np.cumsum([v.span.length * max(v.margin_db, 0.1) for v in voices])
        return voices[int(np.searchsorted(weights, weights[-1] / 2))].level_db if voices else None

    def _music(self, level_db: float) -> tuple[Span, ...]:
        least_db = level_db - _MUSIC_UNDER_DB
        return spans.merge(tune.span for tune in self._tunes if tune.level_db > least_db)


def _is_voice(heard: _Segment) -> bool:
    """Whether the network is sure enough. It may be less so of a sound that stands well clear."""
    return heard.odds > _SURE_ODDS - 0.16 * min(max(heard.margin_db - 4, 0), 10)


def _held(evidence: Evidence) -> Floats:
    """The level, margin and odds that hold for 100 ms, a row for each, and a spare last column."""
    rows = [
        smooth(values, _HELD) for values in (evidence.excess, evidence.margin_db, evidence.odds)
    ]
    held = np.empty((3, len(rows[0]) + 1), np.float32)
    # The network's verdict lags by some 50 ms.
    held[:, :-1], held[:, -1] = (decibels(rows[0]), rows[1], spread(rows[2], 6, 0)), 0
    return held
