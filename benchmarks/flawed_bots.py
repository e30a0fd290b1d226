"""Whether `probe` names each fault of a bot, and finds none in a sound one.

    python -m benchmarks.flawed_bots [SEEDS]

Each seed gives the bots another voice, level and set of timings.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from functools import cache, partial
from random import Random

import numpy as np

from callgauge.api.probe import Settings, probe
from callgauge.live.reference.agent import READY_MADE
from callgauge.live.reference.brain import script
from callgauge.speech.synthesis import VoiceSpec, open_voice

RATE = 8000
# Each flaw, the probe that must fail for it, and the finding that must name it.
FLAWS = {
    "late_greeting": ("greeting", "late_greeting"),
    "clipped_greeting": ("greeting", "clipped_greeting"),
    "no_greeting": ("greeting", "no_greeting"),
    "choppy": ("speech", "choppy"),
    "stall": ("speech", "stall"),
    "twice": ("speech", "agent_repeat"),
    "two_replies": ("speech", "double_reply"),
    "last_word": ("speech", "cut_short"),
    "markdown": ("speech", "markup"),
    "language": ("speech", "language_change"),
    "deaf": ("barge_in", "went_silent"),
    "cough_cancels": ("thinking", "dropped_reply"),
    "short_hangs": ("short_answer", "slow"),
    "short_missed": ("short_answer", "missed"),
}
VOICES = (VoiceSpec(READY_MADE), VoiceSpec(), VoiceSpec(name="cori"))
REPLIES = ("menu", "address", "billing", "lost_card", "delivery", "hours", "cancel")
LINES = script("en")["lines"]


@cache
def spoken(voice, name):
    return open_voice(voice, "en", LINES).say(LINES[name], RATE)


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def in_a_word(sound, near_s):
    """The loudest place within a fifth of a second."""
    first = round((near_s - 0.2) * RATE) % len(sound)
    power = np.convolve(np.square(sound[first : first + round(0.4 * RATE)]), np.ones(160), "same")
    return first + int(power.argmax())


class Flawed:
    """It hears by loudness. Any sound sets back its prompt, and it prompts in two wordings."""

    rate = RATE

    def __init__(self, flaw="", seed=0, voice=VOICES[0]):
        self.flaw, self.voice, self.chance = flaw, voice, Random(seed)
        draw = self.chance.uniform
        self.endpoint_s, self.think_s = draw(0.75, 1.0), draw(0.05, 1.6)
        self.prompt_s, self.gain = draw(6, 10), 10 ** (draw(-10, 0) / 20)
        self.greet_s = draw(3.5, 9) if flaw == "late_greeting" else draw(0, 2)
        self.hang_s = self.endpoint_s + self.think_s + draw(1.8, 4)
        self.replies = iter(self.chance.sample(REPLIES, len(REPLIES)) * 9)
        self.prompts = iter(("nudge", "hello") * 9)
        self.timer = None

    def later(self, seconds, action=None):
        if self.timer:
            self.timer.cancel()
        self.timer = action and asyncio.get_running_loop().call_later(seconds, action)

    def say(self, sound, text, ahead_s=0.0):
        self.phone.play(sound * np.float32(self.gain), text=text)
        self.later(ahead_s + len(sound) / RATE + self.prompt_s, self.prompt)

    def prompt(self):
        self.say(spoken(self.voice, name := next(self.prompts)), LINES[name])

    def greet(self):
        sound = spoken(self.voice, "greeting")
        if self.flaw == "clipped_greeting":
            sound = sound[in_a_word(sound, self.chance.uniform(0.8, 1.6)) :]
        self.say(sound, LINES["greeting"])

    def reply(self):
        name, draw = next(self.replies), self.chance.uniform
        sound, text = spoken(self.voice, name), LINES[name]
        ahead_s = 0.0
        match self.flaw:
            case "choppy":
                size, gap = round(draw(0.25, 0.6) * RATE), silence(draw(0.1, 0.3))
                parts = np.split(sound, range(size, len(sound), size))
                sound = np.concatenate([piece for part in parts for piece in (part, gap)])
            case "stall":
                at = in_a_word(sound, draw(2, 5))
                sound = np.concatenate([sound[:at], silence(draw(1.8, 3.5)), sound[at:]])
            case "twice":
                sound, text = (
                    np.concatenate([sound, silence(draw(0.3, 1)), sound]),
                    f"{text} {text}",
                )
            case "two_replies":
                self.say(sound := np.concatenate([sound, silence(draw(1.6, 2.8))]), text)
                ahead_s = len(sound) / RATE
                name = self.chance.choice(("other", "unclear", "yes", "no", "number"))
                sound, text = spoken(self.voice, name), LINES[name]
            case "last_word":
                sound = sound[: in_a_word(sound, -draw(0.5, 1))]
            case "markdown":
                text = f"## Answer\n- **{text}**"
            case "language":
                text = "Sie können Ihre Adresse jederzeit in der App unter Ihrem Profil ändern."
        self.say(sound, text, ahead_s)

    async def answer(self, phone):
        self.phone = phone
        self.later(self.greet_s, self.flaw != "no_greeting" and self.greet)
        try:
            await self.listen(phone)
        finally:
            self.later(0)

    async def listen(self, phone):
        began = last = due = -np.inf
        thinking = False
        async for frame in phone:
            now, speaking = phone.now, phone.speaking
            if 10 * np.log10(frame @ frame / len(frame) + 1e-12) <= (-30 if speaking else -60):
                continue
            if now - last > (0.45 if speaking else self.endpoint_s):
                began, thinking = now, now < due
            last = now
            if speaking and now - began >= 0.9:
                phone.clear()
                if self.flaw == "deaf":
                    self.later(0)
                    await asyncio.Event().wait()
            if phone.speaking:
                continue
            wait_s, action = self.endpoint_s + self.think_s, self.reply
            if now - began < 0.7 and self.flaw == "short_hangs":
                wait_s = self.hang_s
            if now - began < 0.7 and self.flaw == ("cough_cancels" if thinking else "short_missed"):
                wait_s, action = self.prompt_s, self.prompt
            self.later(wait_s, action)
            due = now + wait_s if action == self.reply else due


def faults(agent, **settings):
    """Each probe that does not pass, with what it found; and each call that went wrong."""
    with tempfile.TemporaryDirectory() as folder:
        run = probe(agent, Settings(clock="virtual", **settings), out=folder, report=False)
    return set(run.failed) | {
        (name, call["finding"])
        for name, result in run.details["probes"].items()
        for call in result["calls"]
        if call["verdict"] != "pass" and not call["search_step"]
    }


def main(seeds):
    right = Counter()
    for seed in seeds:
        bot = partial(Flawed, seed=seed, voice=VOICES[seed % len(VOICES)])
        for name in LINES:
            spoken(bot.keywords["voice"], name)
        for flaw, named in {"": None, **FLAWS}.items():
            found = faults(partial(bot, flaw), only=named[:1] if named else (), seed=seed)
            right[flaw or "sound"] += (is_right := named in found if named else not found)
            if not is_right:
                print(f"seed {seed}, {flaw or 'sound'}: {found or 'passed'}", flush=True)
    for flaw, count in right.items():
        print(f"{flaw}: {count} of {len(seeds)}")


if __name__ == "__main__":
    main(range(*map(int, sys.argv[1:] or [12])))
