"""A first pass over each channel: which frames stand above the noise, and which hold a voice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from callgauge.call import SoundKind
from callgauge.speech import tones
from callgauge.speech.channel import BLOCK, Channel
from callgauge.speech.dropouts import lost_frames
from callgauge.speech.echo import Echo
from callgauge.speech.frames import Mask, Runs, decibels, quantile, smooth, to_mask
from callgauge.speech.gain_control import levelling
from callgauge.speech.high_voices import high_words
from callgauge.speech.spectrum import Floats
from callgauge.speech.vad_input import cut_clips, speech_chances

# A sound is put to the network once it is 2 to 4.5 dB above the background, and above -75 dBFS.
_LOUD_DB = (2.0, 4.5)
_FAINTEST = 10**-7.5
# The network's chances from which a frame holds a voice, and shows what that sounds like.
_LIKELY, _SURE = 0.7, 0.95
# Echo residue counts double, since its bound is itself an estimate.
_RESIDUE_MARGIN = 2.0


@dataclass
class FirstPass:
    """One channel, frame by frame.

    Attributes:
        channel: The sound, less any `echo`.
        signals: Its key presses, ring tone and beeps.
        barred: The frames that hold those.
        lost: The frames in which packets were lost.
        quiet: Its quietest blocks.
        rough: Each band's power in those, near each block.
        loud: The frames that stand above that.
        excess: By how much power they do.
        chance: The VAD's probability of speech; 0 where it was not run.
    """

    channel: Channel
    echo: Echo | None
    signals: dict[SoundKind, Runs]
    barred: Mask
    lost: Mask
    quiet: Mask
    rough: Floats
    loud: Mask
    excess: Floats
    chance: Floats

    @cached_property
    def voiced(self) -> Mask:
        """The frames that are likely to hold a voice, even a distant one."""
        return np.asarray((self.chance > _LIKELY) & self.loud)

    @property
    def sure(self) -> Mask:
        """The frames that surely hold a voice."""
        return np.asarray((self.chance > _SURE) & self.loud)


def first_passes(sides: Sequence[tuple[Channel, Echo | None, float]]) -> list[FirstPass]:
    """Analyse channels, each given with its echo and the VAD's threshold for a high voice."""
    passes = [_before_vad(channel, echo) for channel, echo, _ in sides]
    _run_vad(passes)
    for index, (channel, echo, least) in enumerate(sides):
        first_pass = passes[index]
        gains = levelling(channel, first_pass.sure)
        if gains is not None:
            left = replace(echo, residue=echo.residue * gains**2) if echo else None
            first_pass = passes[index] = _before_vad(channel.turned(gains), left)
            _run_vad([first_pass])
        first_pass.chance[
            high_words(first_pass.channel, first_pass.loud, first_pass.chance, least)
        ] = 0.99
    return passes


def against(channel: Channel, noise: Floats, echo: Echo | None) -> tuple[Floats, Floats]:
    """Each band's power over what noise and echo explain, and each frame's power beyond it."""
    expected = np.repeat(noise, BLOCK, axis=1)
    if echo:
        expected += _RESIDUE_MARGIN * echo.residue
    beyond = np.maximum(channel.bands, expected)
    beyond -= expected
    return np.divide(channel.bands, expected, out=expected), beyond.sum(axis=0)


def _before_vad(channel: Channel, echo: Echo | None) -> FirstPass:
    signals = tones.signals(channel)
    barred = to_mask(np.concatenate(list(signals.values())), len(channel.total), 2, 2)
    lost = lost_frames(channel)
    quiet = channel.quiet_blocks(lost)
    rough = channel.background(quiet)
    ratio, excess = against(channel, rough, echo)
    loud = _stands_out(ratio, lost) & (excess > _FAINTEST) & ~barred
    return FirstPass(
        channel, echo, signals, barred, lost, quiet, rough, loud, excess, np.zeros_like(excess)
    )


def _run_vad(passes: Sequence[FirstPass]) -> None:
    clips = [
        cut_clips(h.channel, h.loud, h.lost, h.excess, float(h.rough.sum(axis=0).mean()), h.echo)
        for h in passes
    ]
    for first_pass, cut, chance in zip(passes, clips, speech_chances(clips), strict=True):
        first_pass.chance[cut.frames] = chance


def _stands_out(ratio: Floats, lost: Mask) -> Mask:
    """The frames above the background. The steadier that is, the less it takes."""
    level = decibels(smooth(ratio.mean(axis=0), 5))
    low, usual = (quantile(level[~lost], share) for share in (0.05, 0.25))
    return np.asarray(level > np.clip(usual + 4 * (usual - low), *_LOUD_DB))
