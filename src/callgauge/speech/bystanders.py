"""Finding a second voice on a channel: someone else in the room, or a television.

Such a voice takes no turns: it goes on while the other side talks, at a level of its own. A
speaker who drops to a whisper, or who often interrupts, does not do both.
"""

from typing import NamedTuple

import numpy as np

from callgauge.speech.channel import BLOCK
from callgauge.speech.first_pass import FirstPass
from callgauge.speech.foreground import own_odds
from callgauge.speech.frames import Mask, decibels, pool, quantile, runs, smooth, spread, to_mask
from callgauge.speech.spectrum import Floats, frames

# Voices are compared by the loudest 100 ms of each piece (384 ms).
_PIECE = 48
# A bystander's pieces lie within 5 dB of its level, and the speaker's 7 dB or more over it.
_FAINT_DB, _STRONG_DB = 5, 7
# It is heard in at least this share of the other side's talk, for 2 s of it, and for 6 s in all.
_LEAST_SHARE, _LEAST_OVER, _LEAST = 0.2, 5, 16
# That share is not far under its share of all the time, nor far over that of the other times.
_TAKES_NO_TURNS, _AT_OTHER_TIMES = 0.6, 0.4
# A side may have two levels of its own, such as a loud notice and then a rude bot. So the louder
# voice must converse, in three turns of 0.6 s or more, and the fainter be heard in this much of
# the other side's talk. Either will do if they are far apart (dB).
_LEAST_TURNS, _TURN, _OFTEN, _FAR_DB = 3, frames(0.6), 0.35, 12.5
# One voice's loud and soft words are 7 dB apart, and may be 10. A second voice that close must
# also sound further off.
_CLOSEST_DB, _CLOSE_DB = 7, 10
# Close to the microphone, a voice at its quickest falls by more than this in 32 ms (dB). A room
# holds up one that is further off.
_ROOM_FALL_DB = 12


class Bystander(NamedTuple):
    """A second voice on a channel.

    Attributes:
        alone: The frames in which only it is heard.
        own_odds: The log-odds that the channel's own speaker is speaking, in each frame.
        under_db: How far it is under that speaker.
    """

    alone: Mask
    own_odds: Floats
    under_db: float


def find_bystanders(left: FirstPass, right: FirstPass) -> tuple[Bystander | None, Bystander | None]:
    """Each channel's second voice, if it has one."""
    if left.voiced.sum() < right.voiced.sum():
        return find_bystanders(right, left)[::-1]
    # The busier channel goes first, so that its television does not count as its talk.
    first = _find(left, right.voiced)
    return first, _find(right, first.own_odds > 0 if first else left.voiced)


def is_distant(power: Floats, voice: Mask) -> bool:
    """Whether the `voice` in some frames rings in a room."""
    level, at = decibels(smooth(power, 2)), np.flatnonzero(voice[:-4])
    return quantile(level[at] - level[at + 4], 0.96) < _ROOM_FALL_DB


def _find(first_pass: FirstPass, far_talks: Mask) -> Bystander | None:
    bands, power, voiced = first_pass.channel.bands, first_pass.channel.total, first_pass.voiced
    if first_pass.echo:
        # What is left of an echo hides a faint voice, so any sound under it may be one.
        noise = np.repeat(first_pass.rough.sum(axis=0), BLOCK)
        voiced = voiced | (far_talks & (power > 10 * noise))
    guess = _by_level(power, voiced, far_talks)
    if not guess:
        return None
    own, others, share = guess
    # The network's first answer gives it better samples of both voices for its second.
    for _ in range(2):
        odds = own_odds(bands, own, others)
        own, others = odds > 0, voiced & (spread(odds, frames(0.1), frames(0.1)) < 0)
        if min(own.sum(), others.sum()) < frames(0.5):
            return None
    if first_pass.echo:
        # It must then be heard where there is no echo, and well away from the speaker's words.
        lulls = ~to_mask(runs(far_talks | own), len(own), frames(0.2), frames(0.5))
        if np.count_nonzero(others & lulls) < max(frames(1), 0.2 * np.count_nonzero(lulls)):
            return None
    under_db = float(decibels(power[own].mean()) - decibels(power[others].mean()))
    turns = [own[a:b].sum() for a, b in runs(own, frames(1.5)).tolist()]
    turns = [length for length in turns if length > _TURN]
    converses = len(turns) >= _LEAST_TURNS and sum(turns) - max(turns) > 0.08 * voiced.sum()
    if under_db > _FAR_DB:
        plain = converses or share > _OFTEN
    else:
        least_db = _CLOSEST_DB if is_distant(power, others) else _CLOSE_DB
        plain = converses and share > _OFTEN and under_db > least_db
    return Bystander(others, odds, under_db) if plain else None


def _by_level(power: Floats, voiced: Mask, far_talks: Mask) -> tuple[Mask, Mask, float] | None:
    """A first guess: the speaker's frames, the bystander's, and its share of the far talk."""
    count = len(voiced) // _PIECE
    speaking = pool(voiced.astype(np.float32), _PIECE) > 0.3
    listening = pool(far_talks.astype(np.float32), _PIECE) > 0.5
    least = max(_LEAST_OVER, _LEAST_SHARE * listening.sum())
    if np.count_nonzero(speaking & listening) < least:
        return None
    level = smooth(power, frames(0.1))[: count * _PIECE]
    peaks = decibels(level.reshape(count, _PIECE).max(axis=1))
    # Each row tries one level for the bystander.
    above = peaks - np.arange(peaks[speaking].min(), peaks.max() + 1)[:, None]
    strong = speaking & (above > _STRONG_DB)
    free = ~spread(strong, 1, 1)
    faint = speaking & free & (np.abs(above) < _FAINT_DB)
    # A backchannel is faint too, but is over within two pieces.
    lasting = spread(~spread(~(speaking & free), 1, 1), 1, 1)
    heard, over = faint.sum(axis=1), (faint & listening).sum(axis=1)
    fits = (
        (strong.sum(axis=1) >= 3)
        & (heard >= _LEAST)
        & ((faint & lasting & listening).sum(axis=1) >= np.maximum(_LEAST_OVER, over / 2))
    )
    share = over / np.maximum((free & listening).sum(axis=1), 1)
    fits &= share > np.maximum(_LEAST_SHARE, _TAKES_NO_TURNS * heard / (free.sum(axis=1) + 1))
    fits &= heard - over > _AT_OTHER_TIMES * share * (free & ~listening).sum(axis=1)
    if not fits.any():
        return None
    best = np.argmax(fits * (over + heard / 10))
    own, others = (
        np.pad(np.repeat(pieces, _PIECE), (0, len(voiced) % _PIECE)) & voiced
        for pieces in (strong[best], speaking & free[best])
    )
    return own, others, float(share[best])
