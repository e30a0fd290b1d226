"""Finding the agent's speech in a live call's recording."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from callgauge.audio import ArrayAudio
from callgauge.call import Samples, Span, Track
from callgauge.call.spans import merge, subtract, total, touching
from callgauge.call.voice import Voice
from callgauge.live.faults import doubted
from callgauge.live.slow_speech import is_slowed
from callgauge.live.transport import FRAME_S, LineFault
from callgauge.messages import msg
from callgauge.speech.activity import SameChannelsError, detect

TONES_NOTE = msg("the agent sent tones, not speech, so its turns were timed by loudness")
_LINE_SOUNDS = ("ring", "music")
# Speech that ends this close to a `clear` was ended by it.
_CLEAR_REACH_S = 0.15
# An agent has a voice if the detector takes this much of any one of its sounds for speech.
_VOICED_SHARE = 0.7
# A sound is a tone if this share of its spectrum holds this share of its power.
_TONE_BINS, _TONE_POWER = 0.03, 0.95
# The beep that most stubs choose lies among the ring-back tones, but those of Korea, North America
# and Britain have two notes.
_CONCERT_A_HZ, _NEAR_HZ = 440, 8
# Ring-back lies within this of that note.
_RING_HZ = 60
# A tone begins and ends where it reaches this share of its peak.
_EDGE_SHARE = 0.05


def cleared(clears: Sequence[float], end_s: float) -> bool:
    """Whether speech that ended at `end_s` was cut off by the agent's own `clear`."""
    return any(abs(at - end_s) <= _CLEAR_REACH_S for at in clears)


def agent_track(
    audio: ArrayAudio,
    sounds: Sequence[Span],
    clears: Sequence[float],
    hung_up: bool = False,
    doubt: str | None = None,
) -> tuple[Track, tuple[str, ...]]:
    """The agent's side, and notes on it.

    It is what `analyze` would find, but for two things that only a live call has: a syllable
    too short to know for speech that the agent itself cut off, and a stub that beeps for a voice.

    Args:
        sounds: What the caller's VAD took for the agent's speech.
        clears: When the agent dropped audio that was playing.
        hung_up: Whether the agent ended the call. If not, the end did not cut it short.
        doubt: What to check if it never spoke.

    Raises:
        LineFault: The agent never spoke, or its sound was not speech at the right rate.
    """
    try:
        track = detect(audio).agent
    except SameChannelsError:
        raise LineFault(msg("the agent only sent the caller's own audio back")) from None

    def found(sound: Span) -> float:
        return total(touching(track.speech, *sound)) / sound.length

    if all(found(sound) < _VOICED_SHARE for sound in sounds):
        parts = [_samples(audio, sound) for sound in sounds]
        if parts and _is_beep(max(parts, key=len), audio.rate, track):
            level_db = float(10 * np.log10(np.square(np.concatenate(parts)).mean()))
            speech = merge(_exact(audio, sound) for sound in sounds)
            return Track(speech, speech_db=round(level_db, 1)), (TONES_NOTE,)
    voiced = subtract(sounds, merge(s[:2] for s in track.sounds if s.kind in _LINE_SOUNDS))
    if voiced and is_slowed(np.concatenate([_samples(audio, s) for s in voiced]), audio.rate):
        raise LineFault(
            msg(
                "the agent's speech plays at half speed or slower: check that its sample rate is "
                "that of the protocol"
            )
        )
    if not track.speech:
        sent = msg("the agent sent sound but no speech: check its sample rate and codec")
        raise LineFault(sent if sounds else doubted(msg("the agent never spoke"), doubt))
    blips = [_exact(audio, s) for s in sounds if not found(s) and cleared(clears, s.end)]
    voice = track.voice or Voice()
    voice = replace(voice, from_pickup=True, at_end=voice.at_end if hung_up else "over")
    return replace(track, speech=merge([*track.speech, *blips]), voice=voice), ()


def _samples(audio: ArrayAudio, span: Span) -> Samples:
    return audio.agent[round(span.start * audio.rate) : round(span.end * audio.rate)]


def is_ringing(samples: Samples, rate: int) -> bool:
    """Whether a sound is ring-back tone, which an agent's greeting is yet to follow."""
    hz, power = _spectrum(samples, rate)
    ring, beep = (power[abs(hz - _CONCERT_A_HZ) < reach].sum() for reach in (_RING_HZ, _NEAR_HZ))
    return bool(beep <= _TONE_POWER * power.sum() < ring)


def _spectrum(samples: Samples, rate: int) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    power = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) ** 2
    return np.fft.rfftfreq(len(samples), 1 / rate), power


def _is_beep(samples: Samples, rate: int, track: Track) -> bool:
    """Whether a sound is a tone, and not the line's own ringing or music."""
    hz, power = _spectrum(samples, rate)
    kinds = {sound.kind for sound in track.sounds}
    if kinds.intersection(_LINE_SOUNDS):
        note_hz = _CONCERT_A_HZ if "ring" in kinds else hz[power.argmax()]
        held = power[np.abs(hz - note_hz) < _NEAR_HZ]
    else:
        held = np.sort(power)[-round(len(power) * _TONE_BINS) :]
    return bool(held.sum() > _TONE_POWER * power.sum())


def _exact(audio: ArrayAudio, sound: Span) -> Span:
    """To the sample, the edges of a sound that is known to the frame."""
    start = max(sound.start - FRAME_S, 0.0)
    size = np.abs(_samples(audio, Span(start, sound.end + FRAME_S)))
    first, last = np.flatnonzero(size >= _EDGE_SHARE * size.max())[[0, -1]].tolist()
    return Span(round(start + first / audio.rate, 3), round(start + (last + 1) / audio.rate, 3))
