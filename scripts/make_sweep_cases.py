"""Make the sound of the built-in English cases of `callgauge sweep`, from `en.csv`.

The voice is Piper's `ljspeech`, trained on public-domain recordings. It draws its own noise, so a
case is spoken again until Whisper, over a telephone's band, finds it to be what the text says.

    python -m pip install ".[voice]"
    python scripts/make_sweep_cases.py [ID...]
"""

import os
import sys
import tempfile

import numpy as np

from callgauge import audio
from callgauge.speech.recognition import RATE, RecognizerSpec, recognize
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.sweep.plan import BUILT_IN, read_cases
from callgauge.suites.sweep.scoring import score
from callgauge.suites.sweep.settings import Settings
from callgauge.suites.sweep.speaking import READY_MADE, Speakers
from callgauge.suites.targets import Response

# Room for the codec to settle, on either side of a case.
MARGIN = RATE // 20
TAKES = 4


def main(ids):
    recognizer, speakers = RecognizerSpec("small").load(), Speakers([VoiceSpec()], "en")
    READY_MADE.mkdir(exist_ok=True)
    for case in read_cases(BUILT_IN, Settings())[0]:
        for _ in range(TAKES if case.id in ids or not ids else 0):
            with tempfile.TemporaryDirectory() as os.environ["CALLGAUGE_CACHE"]:
                samples = speakers.say(case, case.text)
            audio.write(path := READY_MADE / f"{case.id}.opus", np.pad(samples, MARGIN), RATE)
            heard = recognize(audio.read(path, 8000)[0][0], 8000, recognizer, "en").text
            verdict = score(case, case.text, Response(heard), "heard", "en", 0.1)
            print(case.id, verdict.reason, heard)
            if verdict.passed:
                break


if __name__ == "__main__":
    main(sys.argv[1:])
