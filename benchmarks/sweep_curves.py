"""Real curves: Whisper on two corpora, and the reference agent on the built-in cases.

Each sweep goes to a folder of its own under `--out`, and resumes there. Open its `report.html` for
the curves. The audio in it may not be shared where the corpus forbids that, as Pansori does.
"""

import argparse
import time
from pathlib import Path

from benchmarks import DATA
from callgauge.api.sweep import Limits, Settings, sweep
from callgauge.speech.recognition import RecognizerSpec
from callgauge.suites.sweep.terminal import level, print_sweep

WHISPER = RecognizerSpec("openai/whisper-base", threads=1)
AXES = ["babble", "reverb", "packet_loss", "presets"]
SWEEPS = {
    "pansori-tedxkr": (
        DATA / "pansori-tedxkr/clips.csv",
        None,
        Settings(AXES, sample=60, recognizer=WHISPER),
    ),
    "speechocean762": (
        DATA / "speechocean762/clips.csv",
        None,
        Settings(["babble", "presets"], sample=120, by=["age"], recognizer=WHISPER),
    ),
    "reference": ("builtin", "reference", Settings(AXES)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SWEEP", help=", ".join(SWEEPS))
    parser.add_argument("--out", type=Path, default=Path("callgauge-runs/curves"))
    options = parser.parse_args()
    for name in options.names or SWEEPS:
        began = time.process_time()
        run = sweep(*SWEEPS[name], limits=Limits(concurrency=1), out=options.out / name)
        print(f"\n== {name}: {time.process_time() - began:.0f} s of CPU")
        print_sweep(run)
        for curve in run.details["curves"]:
            points = (
                f"{level(curve['axis'], point['level'])}: "
                f"{rate['count']}/{rate['of']} ({point['error_rate']:.0%})"
                for point in curve["levels"]
                if (rate := point["pass_rate"])["of"]
            )
            print(curve["axis"], ", ".join(points), flush=True)


if __name__ == "__main__":
    main()
