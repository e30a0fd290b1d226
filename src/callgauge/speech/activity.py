"""When each side of a call speaks, and what else its channel carries.

Echo and crosstalk are removed, and packet loss, gain control, gates and DTX are allowed for. Silero
VAD then says which sounds are speech, and the signal's power sets each edge to the millisecond.
Last, background voices are taken out, and the line's other sounds are labelled.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from callgauge.call import CallAudio, Samples, Span, Track
from callgauge.errors import CallgaugeError
from callgauge.messages import msg
from callgauge.speech.bystanders import find_bystanders
from callgauge.speech.channel import Channel, filled_out
from callgauge.speech.echo import remove_echoes
from callgauge.speech.first_pass import first_passes
from callgauge.speech.spectrum import RATE
from callgauge.speech.tracks import TrackBuilder
from callgauge.speech.trust import TrustCheck
from callgauge.speech.voice import VoiceReader

# A call is judged two minutes at a time, with some context on either side. That bounds memory,
# and follows an echo path or a background that changes.
_WINDOW = 120 * RATE
_CONTEXT = 8 * RATE
# A customer may drop to a whisper, 30 dB under their usual level. An agent does not, and a faint
# voice on its channel is the office behind it.
_CUSTOMER_RANGE_DB = 30.0
_AGENT_RANGE_DB = 22.0
# The chance from which a short, high sound is a word. Behind a customer it may be a child or a pet.
_CUSTOMER_HIGH, _AGENT_HIGH = 0.98, 0.8
# Channels this alike (squared correlation) are one signal, allowing for gain and a lossy codec.
_SAME = 0.95


class SameChannelsError(CallgaugeError):
    """Both sides carry one signal, so who spoke cannot be told."""


class Detection(NamedTuple):
    """What a recording holds. `untrusted` says why it cannot be measured, if it cannot."""

    customer: Track
    agent: Track
    duration_s: float
    untrusted: str | None = None


def detect(audio: CallAudio, smear_s: float = 0.0) -> Detection:
    """Find each side's speech and other sounds, with the other side's echo discounted.

    Args:
        audio: The call.
        smear_s: How far its codec spreads a sound in time, as MP3 does.

    Raises:
        SameChannelsError: Both channels are the same mix.
    """
    customer, agent = (
        TrackBuilder(_CUSTOMER_RANGE_DB, smear_s),
        TrackBuilder(_AGENT_RANGE_DB, smear_s),
    )
    reader, trust = VoiceReader(), TrustCheck()
    products = np.zeros(3)
    end_s = 0.0
    for start_s, samples, own in _windows(audio):
        left, right = Channel.of(samples[0]), Channel.of(samples[1])
        echoes, recorded = remove_echoes(left, right), (left.samples, right.samples)
        left = echoes.left.cleaned if echoes.left else left
        right = echoes.right.cleaned if echoes.right else right
        # A mix of a loud side and a quiet one is much like the loud one, until that is taken out.
        a, b = recorded if echoes.blended else (left.samples, right.samples)
        products += a @ a, b @ b, a @ b
        passes = first_passes(
            [(left, echoes.left, _CUSTOMER_HIGH), (right, echoes.right, _AGENT_HIGH)]
        )
        behind = find_bystanders(*passes)
        for side, first_pass, bystander in zip((customer, agent), passes, behind, strict=True):
            side.add(first_pass, bystander, start_s, own)
        trust.add(passes, behind, echoes.blended, own)
        reader.add(right, start_s, own)
        end_s = own.end
    if products[2] ** 2 > _SAME * products[0] * products[1] > 0:
        raise SameChannelsError(msg("both channels carry the same sound"))
    asked, replied = customer.speech(), agent.speech()
    spoken = replace(agent.track(replied, asked), voice=reader.voice(replied))
    tracks = customer.track(asked, replied), spoken
    return Detection(*tracks, round(end_s, 3), trust.cause((customer, agent), tracks, end_s))


def _windows(audio: CallAudio) -> Iterator[tuple[float, Samples, Span]]:
    """Overlapping windows: when each starts, its samples, and the part that it answers for."""
    held: list[Samples] = []
    size = start = own = 0
    for block in audio.blocks(RATE):
        held.append(block)
        size += block.shape[1]
        # The last window may be a third longer, so that it is never too short to judge.
        while size > _WINDOW + _WINDOW // 3:
            samples = held[0] if len(held) == 1 else np.concatenate(held, axis=1)
            cut = start + _WINDOW - _CONTEXT
            yield start / RATE, samples[:, :_WINDOW], Span(own / RATE, cut / RATE)
            held = [samples[:, _WINDOW - 2 * _CONTEXT :]]
            size, start, own = held[0].shape[1], cut - _CONTEXT, cut
    if size:
        yield start / RATE, filled_out(held), Span(own / RATE, (start + size) / RATE)
