"""The sound of a script: cut from the recording, or made by a synthetic voice."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from callgauge.audio import clips, resample
from callgauge.call import Call, CallAudio, Samples, Span, spans
from callgauge.degrade.axes.speaker import at_speed
from callgauge.language.text import normalize
from callgauge.live.clip import Clip
from callgauge.live.transport import FRAME_S
from callgauge.speech import spectrum
from callgauge.speech.channel import Channel
from callgauge.speech.echo import remove_echoes
from callgauge.speech.synthesis.finishing import LEVEL_DB
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.probe.lines import READY_MADE, cough, line_texts
from callgauge.suites.replay.script import Line, Script

# An echo's path is learnt from about this much of a call at a time.
_WINDOW_S = 120.0
# The background is taken this far from any speech, whose echo rings on.
_CLEAR_S = 0.5
_BACKGROUND_S = (0.2, 30.0)  # The least that is worth looping, and the most that is kept.
# A voice that is sped up or slowed down by more than this is no longer understood.
_MOST_STRETCH = 1.8
# "Okay" is shorter than this, and "yeah, right" longer.
_SHORT_S = 0.7
# A key whose digit is not known.
_ANY_KEY = "1"


class Sounds(NamedTuple):
    """At the line's rate: a clip, or the keys to press, for each line; and what lies between."""

    clips: Sequence[Clip | str]
    background: Samples


def recorded_sounds(script: Script, call: Call, audio: CallAudio, rate: int) -> Sounds:
    """The customer's own channel, less the old agent's echo."""
    channel = np.concatenate(list(_without_echo(audio, script.duration_s, rate)))
    frame = round(FRAME_S * rate)

    def clip(line: Line) -> Clip:
        first, size = round(line.start * rate), _frames(line) * frame
        samples = channel[first : first + size]
        samples = np.pad(samples, (0, size - len(samples)))
        return Clip(samples, line.text, line.kind, private=line.kind == "dtmf")

    busy = (*call.customer.speech, *call.agent.speech, *(s[:2] for s in call.customer.sounds))
    around = spans.merge((start - _CLEAR_S / 2, end + _CLEAR_S) for start, end in busy)
    quiet = spans.subtract([Span(0.0, script.duration_s)], around)
    parts = (channel[round(start * rate) : round(end * rate)] for start, end in quiet)
    background = np.concatenate([channel[:0], *parts])[: round(_BACKGROUND_S[1] * rate)]
    if len(background) < _BACKGROUND_S[0] * rate:
        background = _hiss(script.noise_db, rate)
    return Sounds(list(map(clip, script.customer)), background)


def _without_echo(audio: CallAudio, end_s: float, rate: int) -> Iterator[Samples]:
    """The canceller works at the telephone's rate, so a stretch with no echo is left as it is."""
    windows = list(pairwise(np.linspace(0, end_s, ceil(end_s / _WINDOW_S) + 1).tolist()))
    narrow, own = (
        clips(audio, None, windows, spectrum.RATE),
        clips(audio, "customer", windows, rate),
    )
    for both, samples in zip(narrow, own, strict=True):
        if echo := remove_echoes(Channel.of(both[0]), Channel.of(both[1])).left:
            cleaned = resample(echo.cleaned.samples, spectrum.RATE, rate)[: len(samples)]
            samples[: len(cleaned)] = cleaned
        yield samples


def wording(line: Line, script: Script) -> str | None:
    """What a synthetic voice is to say for a line; None where its sound comes ready-made."""
    if line.kind != "speech" or (_is_murmur(line) and script.language == "en"):
        return None
    return line_texts(script.language)[_murmur(line)] if _is_murmur(line) else line.text


def _is_murmur(line: Line) -> bool:
    """A voice makes other words of "mhm", and an agent would rightly stop for those."""
    return line.aside or not normalize(line.text)


def _murmur(line: Line) -> str:
    """The name of the probes' backchannel that is nearest to a line in length."""
    return "backchannel_1" if line.end - line.start < _SHORT_S else "backchannel_2"


def synthetic_sounds(script: Script, say: Callable[[str, int], Samples], rate: int) -> Sounds:
    """Each line at its original length and level, over noise as loud as the original's."""
    background = _hiss(script.noise_db, rate)
    gain = 1.0 if script.speech_db is None else 10 ** ((script.speech_db - LEVEL_DB) / 20)

    def clip(line: Line) -> Clip | str:
        if line.kind == "dtmf":
            return line.text or _ANY_KEY
        frame = round(FRAME_S * rate)
        size = _frames(line) * frame
        if line.kind == "noise":
            samples = np.resize(cough(rate), size)
        else:
            text = wording(line, script)
            said = say(text, rate) if text else recorded(READY_MADE / f"{_murmur(line)}.opus", rate)
            samples = Clip.of(said, rate, fluent=True).samples
            speed = min(max(len(samples) / size, 1 / _MOST_STRETCH), _MOST_STRETCH)
            samples = at_speed(samples, rate, speed)
        samples = np.pad(samples, (0, -len(samples) % frame)) * np.float32(gain)
        if len(background):
            samples = samples + np.resize(background, len(samples))
        return Clip(samples, line.text, line.kind)

    return Sounds(list(map(clip, script.customer)), background)


def _frames(line: Line) -> int:
    return max(1, round((line.end - line.start) / FRAME_S))


def _hiss(level_db: float | None, rate: int) -> Samples:
    if level_db is None:
        return np.zeros(0, np.float32)
    noise = np.random.default_rng(0).standard_normal(round(_BACKGROUND_S[1] * rate), np.float32)
    return noise * np.float32(10 ** (level_db / 20))
