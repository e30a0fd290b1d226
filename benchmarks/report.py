"""How long the report of `analyze` takes, and how large it is. `python -m benchmarks.report`"""

import json
import tempfile
import time
from pathlib import Path

from benchmarks import DATA
from callgauge import audio
from callgauge.api.analyze import Settings, analyze
from callgauge.runs.lines import encode
from callgauge.runs.run import CALLS_FILE
from callgauge.sample import RECORDING
from callgauge.suites.analysis.page import write

MANY = 100_000


def timed(work, *arguments, **options):
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


def codecs(folder):
    samples, rate = audio.read(RECORDING)
    length_s = samples.shape[1] / rate
    for suffix in (".flac", ".mp3", ".opus"):
        path = folder / f"call{suffix}"
        seconds = min(timed(audio.write, path, samples, rate) for _ in range(3))
        size = path.stat().st_size / 1e6 / length_s * 60
        print(f"{suffix}: {length_s / seconds:,.0f}x real time, {size:.2f} MB a minute")


def report(name, run, choice):
    seconds = timed(write, run.folder, audio=choice)
    page = run.report.stat().st_size / 1e3
    sound = sum(path.stat().st_size for path in run.folder.glob("audio/*")) / 1e6
    print(f"{name}, --audio {choice}: {seconds:.2f} s, page {page:.0f} kB, audio {sound:.1f} MB")


def multiply(run):
    """Repeat the run's records under new ids, and scale up the chances in its summary."""
    records = list(run.calls())
    with (run.folder / CALLS_FILE).open("wb") as lines:
        for number in range(MANY):
            lines.write(encode(records[number % len(records)] | {"id": f"c{number}"}))
    stored = run.to_json()
    for figure in stored["summary"].values():
        if isinstance(figure, dict) and "of" in figure:
            figure["of"] *= MANY // len(records) + 1
    (run.folder / "run.json").write_text(json.dumps(stored), encoding="ascii")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        codecs(Path(scratch))
        calls = sorted((DATA / "built-calls").glob("*.wav"))
        run = analyze(calls, Settings(customer="left"), out=Path(scratch, "run"), workers=1)
        for choice in ("none", "worst", "all"):
            report(f"{len(calls)} calls", run, choice)
        multiply(run)
        report(f"{MANY:,} calls", run, "worst")


if __name__ == "__main__":
    main()
