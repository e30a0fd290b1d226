"""Whether a recording can be measured, and if not, why."""

from collections import Counter
from dataclasses import dataclass, field

from callgauge.call import SIDE_NAMES, SIDES, Side, Span, Track, spans
from callgauge.messages import N_, msg
from callgauge.speech.bystanders import Bystander, is_distant
from callgauge.speech.dropouts import chop_rate
from callgauge.speech.first_pass import FirstPass
from callgauge.speech.spectrum import frames
from callgauge.speech.tracks import TrackBuilder
from callgauge.speech.turn_signs import Ignoring, find_slip, takes_no_turns

# Events go wrong once a second voice is this close (dB) to the speaker's. That is a television
# some 13 dB under a customer, whose level wanders more than an agent's.
_CLOSEST_DB: dict[Side, float] = {"customer": 11.0, "agent": 8.0}
# And once the background is this close. A side that never speaks may be buried, if its background
# is this close to the other side's speech.
_LEAST_SNR_DB = 7.5
# A fault that lasts for less of the call than this leaves its metrics nearly right.
_MUCH = 0.25
# Sounds within 5 dB of speech are speech that could not be made out, or hide it, if they come to
# this share of it, for this long, and at this many times. Hold music comes once or twice.
_DIN_SHARE, _DIN_S, _DIN_TIMES = {"customer": 0.25, "agent": 0.6}, 5.0, 4
_DIN_UNDER_DB = 5
# The level of speech, in dBFS, where nobody is heard to speak.
_USUAL_DB = -26.0
_MOST_LOST = 0.55
# A bot's monologue takes no turns either, but is close to the microphone. So a close second voice
# is believed only on the customer's channel, and on far more evidence than a distant one.
_DISTANT = Ignoring(seconds=20, turns=2, turn_s=1.0, share=0.33)
_CLOSE = Ignoring(seconds=45, turns=6, turn_s=2.0, share=0.55)

_SECOND_VOICE = N_("a second voice on {side}'s channel is nearly as loud as theirs")
_NOISE = N_("{side}'s channel has much loud sound that is not speech")
_BLENDED = msg("both channels carry both voices at nearly the same level")
_CHOPPED = msg("the recording is chopped: its sound keeps dropping out")
_SLIP = N_("the two tracks slip about {by_s} s out of step near {at_s} s")


@dataclass
class TrustCheck:
    """The signs so far, window by window, that a recording cannot be trusted.

    Attributes:
        _seconds: For how long each cause has held.
        _distant: The sides on which a distant voice has talked over the other side.
    """

    _seconds: Counter[str] = field(default_factory=Counter)
    _distant: set[Side] = field(default_factory=set)

    def add(
        self,
        passes: list[FirstPass],
        behind: tuple[Bystander | None, ...],
        blended: bool,
        own: Span,
    ) -> None:
        """Take in a window: the customer's channel and the agent's, and any voice behind each."""
        customer = passes[0]
        # Holes in the agent's speech alone are the bot's own fault, and so a finding.
        chopped = chop_rate(customer.channel) or customer.lost.mean() > _MOST_LOST
        causes = [_BLENDED] * blended + [_CHOPPED] * bool(chopped)
        for row, (side, bystander) in enumerate(zip(SIDES, behind, strict=True)):
            if bystander and bystander.under_db < _CLOSEST_DB[side]:
                causes.append(msg(_SECOND_VOICE, side=SIDE_NAMES[side]))
            if not bystander and _talks_over_from_afar(passes[row], passes[1 - row]):
                self._distant.add(side)
        self._seconds.update(dict.fromkeys(causes, round(own.length)))

    def cause(
        self,
        found: tuple[TrackBuilder, TrackBuilder],
        tracks: tuple[Track, Track],
        duration_s: float,
    ) -> str | None:
        """Why the call's metrics would be wrong, in plain words; None where they can be trusted."""
        for cause, seconds in self._seconds.most_common(1):
            if seconds > _MUCH * duration_s:
                return cause
        for row, side in enumerate(SIDES):
            if _is_buried(side, found[row], tracks[row], tracks[1 - row], duration_s):
                return msg(_NOISE, side=SIDE_NAMES[side])
        for row, side in enumerate(SIDES):
            least = _DISTANT if side in self._distant else _CLOSE if side == "customer" else None
            if least and takes_no_turns(found[row].voices(), tracks[1 - row].speech, least):
                return msg(_SECOND_VOICE, side=SIDE_NAMES[side])
        slip = find_slip(tracks[0].speech, tracks[1].speech)
        return msg(_SLIP, by_s=round(slip.by_s, 1), at_s=round(slip.at_s)) if slip else None


def _talks_over_from_afar(near: FirstPass, far: FirstPass) -> bool:
    """Whether much is said over the far side, by a voice that rings in a room."""
    over = near.voiced & far.voiced
    much = over.sum() > max(frames(1.5), 0.33 * far.voiced.sum())
    return bool(much) and is_distant(near.channel.total, over)


def _is_buried(
    side: Side, found: TrackBuilder, track: Track, far: Track, duration_s: float
) -> bool:
    spoken_s = spans.total(track.speech)
    # The few words heard on a side that hardly speaks may be someone's in the distance.
    levels = [track.speech_db, far.speech_db if spoken_s < 3 else None]
    speech_db = max((level for level in levels if level is not None), default=_USUAL_DB)
    music = spans.merge(sound[:2] for sound in track.sounds if sound.kind in ("music", "ring"))
    din = found.din(track, speech_db - _DIN_UNDER_DB)
    if spans.total(din) > max(_DIN_S, _DIN_SHARE[side] * spoken_s):
        sounding = spans.merge([*din, *track.speech, *music], 1.5)
        if sum(bool(spans.touching(din, *span)) for span in sounding) >= _DIN_TIMES:
            return True
    noisy = spans.subtract(found.background_over(speech_db - _LEAST_SNR_DB), music)
    if side == "agent":
        # Between its turns an agent's channel may play anything.
        return spans.total(spans.intersect(noisy, track.speech)) > 0.6 * spoken_s + 2
    return spans.total(noisy) > max(_MUCH * duration_s, _DIN_S)
