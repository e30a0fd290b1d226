"""The evidence for speech in each frame of a channel, from the VAD network and from the energy.

The network recognises speech but blurs its edges; the energy has sharp edges but takes any sound.
So the energy proposes a frame, and the network can reject it. The weights below were chosen on
`built-calls`, `harper-valley` and calls from `benchmarks/building.py` (seeds 800 and up).
"""

from dataclasses import dataclass

import numpy as np

from callgauge.speech.bystanders import Bystander
from callgauge.speech.channel import BLOCK
from callgauge.speech.first_pass import FirstPass, against
from callgauge.speech.frames import Mask, decibels, quantile, runs, smooth, spread, to_mask
from callgauge.speech.gain_control import hangovers
from callgauge.speech.spectrum import BANDS, Floats, frames

# Speech ends where it has fallen 40 dB under its usual level, however silent the line.
_TRAIL = 10**-4.0
# A sound before speech that is 22 dB under it is a breath, unless the network says otherwise.
_BREATH = 10**-2.2
# Nor is a sound taken for a consonant if clatter or typing is as loud 2% of the time.
_CLUTTER_QUANTILE = 0.98
# A frame is above the background from 1 dB over what the background reaches 86% of the time,
# within these limits (dB), and from a little higher in babble.
_LIMIT_QUANTILE = 0.86
_LIMIT_DB = (2.5, 8.5)
# The evidence that it takes to start or end speech, on a plain line and in babble.
_EDGE_COST = (2.1, 5.1)
# With a bystander, a sound must be clearly the speaker's own, and its edges then get the benefit
# of the doubt: this much of the log-odds.
_DOUBT = 1.0


@dataclass(frozen=True)
class Evidence:
    """What one channel shows, frame by frame.

    Attributes:
        speech: Above 0 for speech and below it against; a clear frame is worth about 2.
        edge_cost: How much evidence it takes to believe in an edge.
        odds: The network's log-odds of speech.
        margin_db: How far the frame stands above the background and echo.
        excess: Its power beyond them.
        background: The background's power in each block.
    """

    speech: Floats
    edge_cost: float
    odds: Floats
    margin_db: Floats
    excess: Floats
    background: Floats


def weigh(first_pass: FirstPass, bystander: Bystander | None) -> Evidence:
    """Weigh each frame of a channel, given the second voice on it, if it has one."""
    channel, chance, barred, rough = (
        first_pass.channel,
        first_pass.chance,
        first_pass.barred,
        first_pass.rough,
    )
    odds = np.log((chance + 1e-4) / (1.0001 - chance))
    sure = first_pass.sure & (bystander.own_odds > 0) if bystander else first_pass.sure

    # Now that speech is roughly known, the background can be measured on all the rest.
    speech = runs(sure)
    idle = ~to_mask(speech, len(sure), frames(0.1), frames(0.15)) & ~barred & ~first_pass.lost
    idle_blocks = idle.reshape(-1, BLOCK).all(axis=1) | first_pass.quiet
    noise = channel.background(idle_blocks, ceiling=10 * rough)
    at_rest = np.repeat(idle_blocks, BLOCK)
    gated = None if bystander else hangovers(channel, first_pass.loud, sure, rough)
    if gated is not None:
        noise = np.maximum(noise, channel.bands[:, gated].mean(axis=1, keepdims=True))
        at_rest = gated
    voice = channel.bands @ sure.astype(np.float32) / np.float32(max(sure.sum(), 1))
    floor = noise + voice.sum() * np.float32(_TRAIL / BANDS)
    if bystander:
        floor += channel.bands[:, bystander.alone].mean(axis=1, keepdims=True)
    ratio, excess = against(channel, floor, first_pass.echo)
    score = _score(ratio, voice, noise)
    limit = quantile(score[at_rest], _LIMIT_QUANTILE) + 1
    babble = _babble(chance[idle])
    margin = score - np.float32(np.clip(limit, *_LIMIT_DB) + 0.7 * babble)

    background = noise.sum(axis=0)
    snr_db = float(decibels(voice.sum()) - decibels(background.mean()))
    near = to_mask(speech, len(sure), before=frames(0.25))
    near &= smooth(excess, 5) > voice.sum() * _BREATH
    near |= to_mask(speech, len(sure), after=frames(0.33))
    near &= margin > quantile(margin[at_rest], _CLUTTER_QUANTILE)
    if bystander:
        combined = np.clip(bystander.own_odds + _DOUBT, -1, 2)
        odds = np.minimum(odds, bystander.own_odds - _DOUBT)
    else:
        combined = _combine(margin, odds, near, snr_db)
    combined[barred] = -1
    cost = float(np.interp(babble, (0, 1), _EDGE_COST))
    return Evidence(combined, cost, odds, margin, excess, background)


def _score(ratio: Floats, voice: Floats, noise: Floats) -> Floats:
    """Each frame's height over the background, in dB.

    Bands count where this voice outweighs the noise, and all count a little, for a last "s".
    """
    weights = voice / (voice + 3 * noise.mean(axis=1)) + 0.1
    return decibels(smooth(weights / weights.sum() @ ratio, 3))


def _babble(idle_chance: Floats) -> float:
    """How like speech the background's louder moments sound: 0 for traffic, 1 for a café."""
    mean = idle_chance.sum() / (np.count_nonzero(idle_chance) + frames(1.6))
    return float(np.interp(mean, (0.22, 0.37), (0, 1)))


def _combine(margin_db: Floats, odds: Floats, near_speech: Mask, snr_db: float) -> Floats:
    # On a silent line all speech shows in the signal. The noisier it is, the more of it is
    # masked, and the more the network's opinion counts.
    masked = float(np.interp(snr_db, (30, 45), (1, 0)))
    opinion = np.clip(-spread(-odds, 2, 0) - 3.7, -1, 1)
    signal = np.clip(margin_db * 2, -1, 2) + 1.35 * masked * opinion
    veto = np.maximum(0.6 * spread(odds, frames(0.04), frames(0.11)), -1)
    # The network often drops a word's last consonant. A clear sound beside speech is let in.
    beyond = margin_db - 6
    pardon = np.where(near_speech & (beyond > 0), 0.25 + 0.17 * masked * beyond, -1)
    return np.asarray(np.minimum(signal, np.maximum(veto, pardon)), np.float32)
