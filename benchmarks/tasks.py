"""The reference agent on the built-in English tasks, whole and with one fault at a time.

    python -m benchmarks.tasks table FOLDER     # text against voice, clean against each preset
    python -m benchmarks.tasks table FOLDER tiny
    python -m benchmarks.tasks faults FOLDER    # does the matching part of the score fall?
    python -m benchmarks.tasks speed FOLDER

Runs are kept in FOLDER, so an interrupted benchmark goes on where it stopped.
"""

import asyncio
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from callgauge.api.run import Settings, run
from callgauge.live import reference
from callgauge.report.wording import Wording
from callgauge.speech.recognition.whisper import Whisper
from callgauge.speech.synthesis.synthesized import Synthesized
from callgauge.suites.tasks.quality import PARTS
from callgauge.suites.tasks.terminal import findings, print_tasks

AGENT = "python:benchmarks.tasks:Unhurried"
# One verifies the caller and changes a record, one only verifies, and one only changes.
THREE_TASKS = ("lost-card", "bill", "cancel-order")
FAULTS = {
    "none": "",
    "hasty endpointing": "endpointing_ms=250",
    "deaf to barge-in": "barge_in=ignore",
    "stops for backchannels": "barge_in=any",
    "a weaker recogniser": "recognizer=tiny",
    "skips verification": "flaw=no_verification",
    "claims success without acting": "flaw=no_action",
}


class _AtOnce(ThreadPoolExecutor):
    def submit(self, work, /, *arguments):
        done = Future()
        done.set_result(work(*arguments))
        return done


class Unhurried(reference.ReferenceAgent):
    """Its models take no time on the virtual clock, so the figures hold on any machine."""

    def __init__(self, **options):
        super().__init__(reference.Settings.parse("&".join(map("=".join, options.items()))))

    async def answer(self, phone):
        asyncio.get_running_loop().set_default_executor(_AtOnce())
        await super().answer(phone)


def table(folder, recognizer="base"):
    agent, settings = f"{AGENT}?recognizer={recognizer}", Settings(trials=1, clock="virtual")
    print_tasks(run((), agent, settings, out=folder / recognizer))


def faults(folder, *names):
    t = Wording("tasks", "en")
    settings = Settings(only=THREE_TASKS, trials=1, clock="virtual")
    print("| Fault | Task success | Robustness | Turn-taking | Quality | The report leads with |")
    for name, query in FAULTS.items():
        if names and name.split()[0] not in names:
            continue
        result = run((), f"{AGENT}?{query}", settings, out=folder / name.replace(" ", "-"))
        quality = result.summary["quality"]
        scores = [t.number(figure["score"], 2) for figure in (*map(quality.get, PARTS), quality)]
        found = [finding.text(t) for finding in findings(result, list(result.calls()))]
        print(f"| {name} | {' | '.join(scores)} | {'; '.join(found)} |", flush=True)


def speed(folder):
    began = time.process_time()
    result = run((), "reference", Settings(modality="text"), out=folder / "text")
    print(f"text: {result.summary['calls']} trials, {time.process_time() - began:.2f} s of CPU")

    spent = []
    Synthesized.say = _timed(Synthesized.say, spent)
    Whisper.recognize = _timed(Whisper.recognize, spent, list)
    Unhurried().prepare(tasks=True)
    settings = Settings(only="lost-card", modality="voice", trials=1, clock="virtual")
    began, spent[:] = time.process_time(), []
    result = run((), AGENT, settings, out=folder / "voice")
    rest_s, calls_s = time.process_time() - began - sum(spent), result.details["duration_s"]
    print(f"voice: {calls_s:.0f} s of calls, {rest_s:.1f} s of CPU ({rest_s / calls_s:.1%})")


def _timed(function, spent, finish=lambda result: result):
    def timed(*arguments):
        began = time.process_time()
        result = finish(function(*arguments))
        spent.append(time.process_time() - began)
        return result

    return timed


if __name__ == "__main__":
    {"table": table, "faults": faults, "speed": speed}[sys.argv[1]](
        Path(sys.argv[2]), *sys.argv[3:]
    )
