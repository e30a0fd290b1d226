"""What one call shows of which side is the agent: its words, who opens it, and who talks most.

An opening is kept as a fingerprint, which is enough to know the same greeting again. It is one bit
for each band of each frame, and nothing can be heard or read from it.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from callgauge.audio import clips
from callgauge.call import SIDES, Call, Samples, Side, spans
from callgauge.language.phrases import Phrases
from callgauge.suites.analysis.sides import BANDS, FRAMES

RATE = 8000
HOP = 320
WINDOW = 512
SAMPLES = (FRAMES - 1) * HOP + WINDOW
OPENING_S = SAMPLES / RATE
# Words this close together are one sentence.
SENTENCE_GAP_S = 0.4
# A side that has said no sentence by now has no greeting.
LATEST_START_S = 60.0
# The telephone band, in bins of the spectrum, split evenly in pitch.
_EDGES = np.geomspace(250 * WINDOW / RATE, 3400 * WINDOW / RATE, BANDS + 1).astype(int)
# What lies this far under the loudest part is line noise, and would differ from call to call.
_FLOOR = 10 ** (-40 / 10)
# The speaker changes at least this often in a whole call. A clip may begin with either side.
_WHOLE_CALL_CHANGES = 4


def words_agree(call: Call, phrases: Phrases) -> bool | None:
    """Whether the words bear out the sides as they were taken; None where they do not tell."""
    if not (call.customer.words or call.agent.words):
        return None
    customer, agent = (" ".join(word.text for word in call.track(side).words) for side in SIDES)
    if phrases.sounds_like_agent(agent):
        return True
    swapped = phrases.sounds_like_agent(customer) and phrases.agent_evidence(agent) <= 0
    return False if swapped else None


def side_signs(call: Call) -> dict[str, Any]:
    """How each side opens the call, and the customer's time of speech over the agent's."""
    if not (call.customer.speech and call.agent.speech):
        return {}
    order = sorted((span, side) for side in SIDES for span in call.track(side).speech)
    whole = sum(a[1] != b[1] for a, b in pairwise(order)) >= _WHOLE_CALL_CHANGES
    talk = spans.total(call.customer.speech) / spans.total(call.agent.speech)
    openings = _openings(call)
    signs = {"openings": openings, "talk": round(max(talk, 0.001), 3) if whole else None}
    last = order[-1][1]
    if whole and openings and openings["first"] != last:
        opener = call.agent if last == "customer" else call.customer
        signs["opener_s"] = round(spans.total(opener.speech), 3)
    return signs


def _openings(call: Call) -> dict[str, str] | None:
    """Under `first`, who was first to say a sentence; and each side's fingerprint."""
    sentences = {side: at for side in SIDES if (at := _first_sentence(call, side)) is not None}
    if not sentences:
        return None
    first = min(sentences, key=sentences.__getitem__)
    if not call.audio:
        return {"first": first}
    starts = {side: call.track(side).speech[0].start for side in SIDES} | sentences
    order = sorted(starts, key=starts.__getitem__)
    heard = clips(call.audio, None, [(starts[s], starts[s] + OPENING_S) for s in order], RATE)
    prints: dict[str, str] = {
        side: _fingerprint(clip[SIDES.index(side)]) for side, clip in zip(order, heard, strict=True)
    }
    return {"first": first, **prints}


def _first_sentence(call: Call, side: Side) -> float | None:
    early = spans.touching(call.track(side).speech, 0, LATEST_START_S)
    sentences = spans.merge(early, SENTENCE_GAP_S)
    return next((span.start for span in sentences if span.length > OPENING_S), None)


def _fingerprint(samples: Samples) -> str:
    whole = np.pad(samples[:SAMPLES], (0, max(0, SAMPLES - len(samples))))
    frames = sliding_window_view(whole, WINDOW)[::HOP] * np.hanning(WINDOW)
    power = np.add.reduceat(np.abs(np.fft.rfft(frames)) ** 2, _EDGES, axis=1)[:, :BANDS]
    level = np.log(power + _FLOOR * power.max() + 1e-12)
    # What is left does not depend on the volume, or on the colour of the line.
    level -= level.mean(axis=0)
    level -= level.mean(axis=1, keepdims=True)
    return np.packbits(level > 0).tobytes().hex()
