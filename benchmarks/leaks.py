"""What Whisper can still hear of a card number in a run folder, under each kind of transcript.

The call is built with two Piper voices, and each side echoes into the other's channel. Arguments
name the cases to run.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from callgauge import audio
from callgauge.api.analyze import Settings, analyze
from callgauge.language.numerals import numerals
from callgauge.speech.recognition import RecognizerSpec, recognize
from callgauge.speech.synthesis import VoiceSpec, open_voice

RATE = 8000
ECHO_S, ECHO_GAIN = 0.25, 0.12
GROUPS = ("4539", "1488", "0343", "6467")
CARD = " ".join(GROUPS)
TALK = (
    ("agent", "Good morning. How can I help you?"),
    ("customer", "I would like to pay my electricity bill."),
    ("agent", "Certainly. Go ahead when you are ready."),
    ("customer", f"Okay, here it is. {CARD}. That is all."),
    ("agent", "Thank you. The payment has gone through."),
)
# What each transcript has in the number's place.
WRITTEN = {
    "whole": CARD,
    "[PII]": "[PII]",
    "[CREDIT_CARD_1]": "[CREDIT_CARD_1]",
    "****": "**** **** **** ****",
    "four digits dropped": " ".join(GROUPS[:3]),
    "all digits dropped": "",
}


def build(path):
    """Write the call, and return its turns with their times."""
    voices = {
        side: open_voice(VoiceSpec(name=name), "en", cache=False)
        for side, name in (("customer", "john"), ("agent", "ljspeech"))
    }
    sound, turns, at = np.zeros((2, 60 * RATE), np.float32), [], RATE // 2
    for side, text in TALK:
        said = voices[side].say(text, RATE)
        sound[int(side == "agent"), at : at + len(said)] = said
        turns.append((side, at / RATE, (at + len(said)) / RATE, text))
        at += len(said) + RATE
    sound = sound[:, :at]
    sound += ECHO_GAIN * np.roll(sound[::-1], round(ECHO_S * RATE), axis=1)
    audio.write(path, sound + np.random.default_rng(0).normal(0, 3e-4, sound.shape), RATE)
    return turns


def subtitles(turns, number, sides=("agent", "customer")):
    cues = [
        f"00:{start:06.3f} --> 00:{end:06.3f}\n<v {side}>{text.replace(CARD, number)}"
        for side, start, end, text in turns
        if side in sides
    ]
    return "\n\n".join(["WEBVTT", *cues]) + "\n"


def listen(folder, whisper):
    """All that is heard in a run folder, with each channel of each file turned up on its own."""
    rows = (row for path in sorted(folder.rglob("*.flac")) for row in audio.read(path)[0])
    loud = (row / max(np.abs(row).max(), 1e-4) / 2 for row in rows)
    heard = (recognize(row, RATE, whisper, "en").words for row in loud)
    return " | ".join(" ".join(word.text for word in words) for words in heard)


def main():
    spec = RecognizerSpec()
    with tempfile.TemporaryDirectory() as scratch:
        call, beside = Path(scratch, "call.wav"), Path(scratch, "call.vtt")
        turns = build(call)
        cases = {
            "masking off": (None, Settings(mask=False)),
            "no transcript": (None, Settings()),
            "--transcribe": (None, Settings(recognizer=spec)),
            "--transcribe-overlaps": (None, Settings(recognizer=spec, overlaps_only=True)),
            "the agent's words only": (subtitles(turns, CARD, ["agent"]), Settings()),
        } | {name: (subtitles(turns, number), Settings()) for name, number in WRITTEN.items()}
        for n, (name, (transcript, settings)) in enumerate(cases.items()):
            if sys.argv[1:] and name not in sys.argv[1:]:
                continue
            if transcript:
                beside.write_text(transcript, "utf-8")
            run = analyze(call, settings, out=Path(scratch, f"run-{n}"), audio="all")
            heard = listen(run.folder, spec.load())
            digits = "".join(numeral.digits for numeral in numerals(heard.lower()))
            found = sum(group[:3] in digits or group[1:] in digits for group in GROUPS)
            print(f"{name}: {found} of {len(GROUPS)} groups heard\n    {heard}", flush=True)


if __name__ == "__main__":
    main()
