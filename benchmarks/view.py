"""How `view` does with 100,000 calls, and with a call of an hour. `python -m benchmarks.view [DIR]`

The calls are the records of Harper Valley's, repeated. The real command serves them to Chromium.
What is built in DIR is used again, index and all. Memory and CPU time are read from Linux's /proc.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from statistics import median

import httpx2
from playwright.sync_api import sync_playwright

import callgauge
from benchmarks import DATA
from callgauge.audio import read, write_blocks
from callgauge.runs.folder import open_run
from callgauge.sources import CallSource
from tests.browser import launch

CALLS, HOUR_S, RATE = 100_000, 3600, 8000
FORMATS = (".wav", ".flac", ".mp3")
ASKED = {
    "filter by fault": "calls?fault=talk_over",
    "three filters, sorted": "calls?fault=slow_response&meta.bot=v2&from=2026-02-01&sort=-slowest",
    "sort by a column": "calls?sort=meta.bot&page=900",
    "search, rare word": "calls?q=checkbook",
    "search, in every call": "calls?q=you",
    "search, phrase": 'calls?q="help you today"',
    "search, Korean": "calls?q=카드",
    "trend by day and version": "trend?by=day&split=meta.bot",
    "review queue": "queue?queue=sample",
}
KOREAN = [[0.1, 0.5, "카드를 잃어버려서 정지하고 싶은데요"]]
# These run inside the page, so that the browser's remote control is not part of the time.
SHOWN = """(selector) => new Promise((resolve) => {
  const look = () => requestAnimationFrame(document.querySelector(selector)
    ? () => resolve(performance.now()) : look);
  look();
})"""
GO = "(hash) => { location.hash = hash; return performance.now(); }"
PLAYING = """async (seconds) => {
  const audio = document.querySelector("audio"), began = performance.now();
  audio.currentTime = seconds;
  await audio.play();
  while (audio.seeking || audio.currentTime <= seconds) await new Promise((go) => setTimeout(go));
  audio.pause();
  return performance.now() - began;
}"""


def build(folder: Path) -> None:
    real = callgauge.analyze(DATA / "harper-valley/calls", out=folder / "real", report=False)
    records = list(real.calls())
    with open_run(folder / "runs/many", "analyze", real.settings) as writer:
        for number, record in zip(range(CALLS), cycle(records), strict=False):
            start = datetime(2026, 1, 1) + timedelta(seconds=77 * number)
            cells = {"bot": f"v{number % 5}", "start": str(start), "ticket": f"t{number:x}"}
            words = record["words"]
            if number % 3 == 0:
                words = words | {"customer": KOREAN + words["customer"]}
            writer.append(record | {"id": f"call-{number}", "metadata": cells, "words": words})
        writer.finish(real.summary)
    with open_run(folder / "runs/hour", "analyze", real.settings) as writer:
        sound = read(records[0]["source"], RATE)[0]
        times = round(HOUR_S / records[0]["duration_s"])
        for suffix in FORMATS:
            write_blocks(path := folder / f"hour{suffix}", [sound] * times, RATE)
            origin = CallSource("", (path,)).to_json()
            writer.append(repeated(records[0], times) | {"id": suffix[1:], "origin": origin})
        writer.finish(real.summary)


def repeated(record: dict, times: int) -> dict:
    """The record of a call that is played so many times, end to end."""
    shifts = [turn * record["duration_s"] for turn in range(times)]

    def rows(spans):
        return [[start + by, end + by, *rest] for by in shifts for start, end, *rest in spans]

    events = [
        each | {"start_s": each["start_s"] + by, "end_s": each["end_s"] + by}
        for by in shifts
        for each in record["events"]
    ]
    sided = {
        name: {side: rows(spans) for side, spans in record[name].items()}
        for name in ("speech", "words", "sounds")
    }
    whole = {"duration_s": times * record["duration_s"], "masked": rows(record["masked"])}
    return record | sided | whole | {"events": events}


@contextmanager
def served(folder: Path):
    command = [sys.executable, "-m", "callgauge", "view", folder / "runs", "--port", "0"]
    variables = os.environ | {"CALLGAUGE_CACHE": str(folder / "cache")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=variables) as process:
        try:
            yield process, re.search(rb"http://\S+", process.stdout.readline())[0].decode()
        finally:
            process.terminate()


def cpu_s(process) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text("ascii").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def page_cpu_s(tools) -> float:
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return next(each["value"] for each in metrics if each["name"] == "TaskDuration")


def peak_mb(process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text("ascii")
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024


def measure(folder: Path, browser) -> None:
    began = time.monotonic()
    with served(folder) as (process, url):
        while httpx2.get(f"{url}api/runs", timeout=60).status_code == 503:
            pass
        size_mb = sum(path.stat().st_size for path in folder.glob("cache/view/*/index*")) >> 20
        print(
            f"indexing: {time.monotonic() - began:.0f} s ({cpu_s(process):.0f} s of CPU),", end=""
        )
        print(f" {peak_mb(process)} MB of memory, {size_mb} MB on disk")

    page, began = browser.new_page(), time.monotonic()
    with served(folder) as (process, url), httpx2.Client(timeout=60) as client:
        page.goto(url, wait_until="commit")
        page.evaluate(SHOWN, "a.name")
        print(f"command to first page: {time.monotonic() - began:.2f} s ({cpu_s(process):.2f} CPU)")
        page.reload(wait_until="commit")
        print(f"first page, server running: {page.evaluate(SHOWN, 'a.name'):.0f} ms")
        for name, path in ASKED.items():
            replies = [client.get(f"{url}api/{path}").raise_for_status() for _ in range(5)]
            ms = [1000 * reply.elapsed.total_seconds() for reply in replies]
            total = json.loads(replies[0].content).get("total", "")
            print(f"{name}: {median(ms):.0f} ms (worst {max(ms):.0f}) {total}")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        for suffix in FORMATS:
            page.goto(f"{url}#/runs")
            page.wait_for_selector("section.card")
            busy_s = cpu_s(process) + page_cpu_s(tools)
            began = page.evaluate(GO, f"#/call?run=hour&call={suffix[1:]}")
            opened = page.evaluate(SHOWN, ".clock:not(:empty)") - began
            busy_s = cpu_s(process) + page_cpu_s(tools) - busy_s
            seeks = [round(page.evaluate(PLAYING, at)) for at in (3400, 1700, 2600)]
            peaks = page.evaluate(SHOWN, "[data-peaks]") - began
            print(f"an hour of {suffix}: opens in {opened:.0f} ms ({1000 * busy_s:.0f} of CPU);")
            print(f"  seeks and plays in {seeks} ms; its waveforms are there by {peaks:.0f} ms")
        print(f"the server's peak memory: {peak_mb(process)} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        if not (folder / "runs/hour").exists():
            build(folder)
        policy = "--autoplay-policy=no-user-gesture-required"
        with sync_playwright() as playwright, launch(playwright, policy) as browser:
            measure(folder, browser)


if __name__ == "__main__":
    main()
