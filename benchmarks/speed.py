"""`analyze` beside hotato, as whole processes: `python -m benchmarks.speed [HOTATO]` (Linux).

HOTATO is the folder that hotato is installed in, if that is not this environment. It takes under
three minutes, and needs two idle cores.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import DATA
from callgauge import audio

# hotato reads only PCM. It uses NumPy where it finds it, and is quicker where it does not.
HOTATO = """
import pathlib, sys
calls, numpy, *installed = sys.argv[1:]
sys.path += installed
if numpy == "no":
    sys.modules["numpy"] = None
from hotato.scan import scan_recording
for path in sorted(pathlib.Path(calls).glob("*.wav")):
    scan_recording(str(path))
"""
FORMATS = {"WAV": ".wav", "MP3": ".mp3", "Opus": ".opus"}
# A long run holds this many copies of each call.
COPIES = 10


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float


def run(arguments, cores, scratch):
    """What a Python process and its workers cost on some cores."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    # Both tools get compiled bytecode, as after `pip install`.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch)}
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime)


def write_calls(scratch):
    """Make a folder of calls for each format, one for a long run, and one for a first run.

    Returns:
        The seconds of sound in each format's folder.
    """
    for name in (*FORMATS, "long", "first"):
        (scratch / name).mkdir()
    seconds = 0
    for path in sorted((DATA / "built-calls").glob("*.wav")):
        samples, rate = audio.read(path)
        seconds += samples.shape[1] / rate
        for name, suffix in FORMATS.items():
            audio.write(scratch / name / f"{path.stem}{suffix}", samples, rate)
        for copy in range(COPIES):
            (scratch / "long" / f"{path.stem}-{copy}.wav").hardlink_to(scratch / "WAV" / path.name)
    for name in FORMATS:
        shutil.copy(min((scratch / name).iterdir()), scratch / "first")
    return seconds


def measure(scratch, installed, rounds):
    """What each case cost in each round, by its name."""

    def hotato(calls, numpy):
        return run(["-c", HOTATO, scratch / calls, numpy, *installed], 1, scratch)

    def analyze(calls, cores):
        out = tempfile.mkdtemp(dir=scratch)
        command = ["-m", "callgauge", "analyze", scratch / calls, "--no-report", "-o", out]
        return run(command, cores, scratch)

    hotato("first", "yes")
    analyze("first", 1)
    cases = {
        "hotato": (hotato, "WAV", "no"),
        "hotato with NumPy": (hotato, "WAV", "yes"),
        **{f"{name}, {n}": (analyze, name, n) for name in (*FORMATS, "long") for n in (1, 2)},
    }
    costs = [{name: case(*given) for name, (case, *given) in cases.items()} for _ in range(rounds)]
    return {name: [each[name] for each in costs] for name in cases}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("hotato", nargs="*")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--cpu", action="store_true", help="CPU time of all cores, not wall time")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seconds = write_calls(Path(scratch))
        costs = measure(Path(scratch), given.hotato, given.rounds)
    times = {n: min(c.cpu_s if given.cpu else c.wall_s for c in some) for n, some in costs.items()}
    speeds = {n: seconds * (COPIES if "long" in n else 1) / s for n, s in times.items()}
    print("Input, cores | seconds | x real time | x hotato | x with NumPy | x 1 core")
    for name, speed in speeds.items():
        others = (speeds[n] for n in ("hotato", "hotato with NumPy", name.replace(", 2", ", 1")))
        ratios = (f"{speed / other:4.2f}" for other in others)
        print(f"{name:17}", f"{times[name]:5.2f}", f"{speed:4.0f}", *ratios, sep=" | ")


if __name__ == "__main__":
    main()
