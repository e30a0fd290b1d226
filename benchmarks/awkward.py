"""Calls on a good line that look odd, and so must not be taken for bad recordings."""

import numpy as np

from benchmarks.bad_lines import RATE, gain, rms

KINDS = ("monologue", "rude_bot", "barge_ins", "both_rude", "nodding", "turns_slow", "one_sided")


class Layout:
    """Lays each side's clips on its track, at a level that wanders as a real speaker's does."""

    def __init__(self, rng, voices, seconds):
        self.rng, self.voices = rng, voices
        self.tracks = rng.normal(0, gain(-70), (2, (seconds + 60) * RATE))
        self.ends = [0.0, 0.0]

    def say(self, side, start, seconds, db=0.0):
        """Speak for `seconds`, or from the end of this side's last speech if that is later."""
        start = max(start, self.ends[side] + 0.1)
        at, end = round(start * RATE), round((start + seconds) * RATE)
        while at < end:
            clip = self.voices[side][self.rng.integers(len(self.voices[side]))]
            level = gain(-23 + db + self.rng.normal(0, (2.5, 1.0)[side])) / rms(clip)
            self.tracks[side, at:][: min(len(clip), end - at)] += clip[: end - at] * level
            at += len(clip) + round(self.rng.uniform(0.1, 0.5) * RATE)
        self.ends[side] = start + seconds
        return self.ends[side]


def build(kind, voices, rng, seconds=80):
    """A call's two tracks. `voices` holds the customer's clips and the agent's."""
    call, between = Layout(rng, voices, seconds), rng.uniform
    # Half of the calls open with a recorded notice, louder than the bot.
    now = call.say(1, 0.3, 4, db=rng.choice([0, 8]))
    if kind == "monologue":
        call.say(1, now, seconds - now)
    while now < seconds:
        cuts_in = kind in ("rude_bot", "both_rude")
        start = (
            now - between(0.4, 1.2)
            if kind in ("barge_ins", "both_rude")
            else now + between(0.4, 1.2)
        )
        asked = start if kind == "one_sided" else call.say(0, start, between(2, 4))
        if kind == "monologue":
            now = asked + between(2, 6)
            continue
        slow = 2 * (kind == "turns_slow" and now > seconds / 2)
        reply = start + between(0.6, 1.5) if cuts_in else asked + between(0.6, 1.4) + slow
        now = call.say(1, reply, between(3, 9))
        while kind == "nodding" and reply < now - 2:
            reply = call.say(0, reply + between(0.6, 1.4), between(0.3, 0.6), db=-10)
    return call.tracks[:, : round((max(call.ends) + 1) * RATE)].astype(np.float32)
