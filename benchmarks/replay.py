"""Whether a replay fails on the agent that had the fault, and passes on the mended one.

    python -m benchmarks.replay [CALLS]          the reference agent
    python -m benchmarks.replay speech [CALLS]   an agent whose own speech is faulty

Each fault is recorded CALLS times, with other lines, moments, levels and noise. Each recording is
replayed to both agents, as it is and as a saved test.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from unittest import mock

import numpy as np

from benchmarks.flawed_bots import Flawed
from callgauge.api.replay import Settings, replay, save_tests
from callgauge.degrade import Degradation
from callgauge.live import clock
from callgauge.live.caller import Caller
from callgauge.live.line import Line
from callgauge.live.transport import Dial
from callgauge.runs.machine import available_cores
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.probe.lines import Speaker, line_texts
from callgauge.suites.replay.trial import with_whole_texts

# What the customer does, the reference agent's fault, and what `analyze` calls it.
REFERENCE = {
    "pause": ("endpointing_ms=200", ("early_endpoint", "talk_over")),
    "interruption": ("barge_in=ignore", ("ignored_barge_in",)),
    "backchannel": ("barge_in=any", ("false_barge_in",)),
    "long backchannel": ("barge_in=length", ("false_barge_in",)),
    "cough": ("barge_in=any", ("false_barge_in",)),
    "echo": ("barge_in=any", ("false_barge_in", "choppy", "agent_repeat")),
}
# The same for `flawed_bots`.
SPEECH = {
    "stall": ("stall", ("stall",)),
    "choppy": ("choppy", ("choppy",)),
    "twice": ("twice", ("agent_repeat",)),
    "two replies": ("two_replies", ("double_reply",)),
    "last word": ("last_word", ("cut_short",)),
    "short answer": ("short_missed", ("no_response", "slow_response")),
}
# What each use of its recogniser or its voice costs the reference agent: about as on an idle core.
MODEL_S = 0.15
COLUMNS = ("faulty", "mended", "faulty, saved", "mended, saved")
SETTINGS = Settings(customer="left", clock="virtual", recognizer=None)


@cache
def clips(rate=8000):
    return Speaker(line_texts("en"), VoiceSpec(), "en", rate).clips(Degradation.parse(()))


async def customer(move, seed, line):
    """Asks something, makes `move`, and asks something else."""
    chance, caller, noise = Random(seed), Caller(line), np.random.default_rng(seed)
    gain, hiss = (np.float32(10 ** (chance.uniform(*db) / 20)) for db in ((-3, 3), (-75, -64)))
    line.effects.append(lambda frame: frame + hiss * noise.standard_normal(len(frame), np.float32))

    def say(name, after_s=0.0):
        clip = clips(line.rate)[name]
        return caller.say(replace(clip, samples=clip.samples * gain), after_s)

    first, last = chance.sample(("question_1", "question_2", "question_3"), 2)
    await caller.open()
    if move == "pause":
        kind = chance.choice(("number", "sentence"))
        await say(f"{kind}_start")
        said = await say(f"{kind}_rest", chance.uniform(0.5, 0.66))
    else:
        said = await say("short_answer" if move == "short answer" else first)
    over = {
        "interruption": chance.choice(("interruption_1", "interruption_2")),
        "backchannel": "backchannel_1",
        "long backchannel": "backchannel_2",
        "cough": "cough",
    }.get(move)
    with line.speakerphone() if move == "echo" else nullcontext():
        if over and await caller.hear_talking(said.end, chance.uniform(1.0, 2.5), 1.0):
            await say(over)
        await caller.hear_start(line.now, 5.0)
        await caller.wait(caller.is_settled, line.now + 12.0)
    await caller.hear_end()
    await caller.hear_turn(line.now, 3.2)
    await caller.hear_turn((await say(last)).end)


def record(agent, move, seed, path):
    """Write a call as a contact centre would have it: a stereo file, and a transcript."""

    async def call():
        return await Line(Dial(agent)).run(partial(customer, move, seed))

    Line(Dial(agent))  # Loads the agent's models before the clock starts.
    recording = clock.run(call(), "virtual")
    recording.save(path)
    heard = with_whole_texts(recording.to_call(""))
    cues = [(*word, side) for side in ("customer", "agent") for word in heard.track(side).words]
    blocks = [
        f"{stamp(start)} --> {stamp(end)}\n<v {side}>{text}"
        for start, end, text, side in sorted(cues)
    ]
    path.with_suffix(".vtt").write_text("\n\n".join(["WEBVTT", *blocks]), "utf-8")
    return path


def stamp(seconds):
    return f"{int(seconds // 60):02}:{seconds % 60:06.3f}"


def result(call, agent, folder):
    run = replay(call, agent, SETTINGS, out=tempfile.mkdtemp(dir=folder), report=False)
    return (
        run.details["replays"][0]
        if run.details["replays"]
        else {"verdict": run.failed, "changes": []}
    )


async def in_fixed_time(work, *arguments):
    """Takes the place of `asyncio.to_thread`, so that a busy machine makes no reply slow."""
    await asyncio.sleep(MODEL_S)
    return work(*arguments)


@mock.patch("asyncio.to_thread", in_fixed_time)
def trial(move, seed):
    """For each column, whether the verdict was right; None if the fault did not show at first."""
    if move in REFERENCE:
        flaw, kinds = REFERENCE[move]
        agents = f"reference?{flaw}", "reference"
    else:
        flaw, kinds = SPEECH[move]
        agents = partial(quick, flaw, seed), partial(quick, "", seed + 1)
    with tempfile.TemporaryDirectory() as folder:
        call = record(agents[0], move, seed, Path(folder, "call.wav"))
        results = [result(call, agents[0], folder)]
        if not any(each["original"] and each["kind"] in kinds for each in results[0]["changes"]):
            print(f"{move}, seed {seed}: no such fault was found in the recording", flush=True)
            return None
        (test,) = save_tests(call, Path(folder, "tests"), SETTINGS).tests
        pairs = (call, agents[1]), (test, agents[0]), (test, agents[1])
        results += [result(*pair, folder) for pair in pairs]
    right = []
    for column, found in zip(COLUMNS, results, strict=True):
        is_back = any(c["state"] == "back" and c["kind"] in kinds for c in found["changes"])
        right.append(is_back if column.startswith("faulty") else found["verdict"] == "pass")
        if not right[-1]:
            print(f"{move}, seed {seed}, {column}: {found}", flush=True)
    return right


def quick(flaw, seed):
    """An agent whose replies are never slow enough to be a fault of their own."""
    agent = Flawed(flaw, seed)
    agent.think_s = min(agent.think_s, 0.7)
    return agent


def main(moves, calls):
    jobs = [(move, seed) for seed in range(calls) for move in moves]
    right, shown = Counter(), Counter()
    with ProcessPoolExecutor(available_cores(), get_context("spawn")) as pool:
        for (move, _), found in zip(jobs, pool.map(trial, *zip(*jobs, strict=True)), strict=True):
            shown[move] += found is not None
            right.update({(move, c): n for c, n in zip(COLUMNS, found or (), strict=False)})
    print("", *COLUMNS, sep=" | ")
    for move in moves:
        print(move, *(f"{right[move, c]:d} of {shown[move]}" for c in COLUMNS), sep=" | ")


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[1:] if word.isdigit()]
    main(SPEECH if "speech" in sys.argv else REFERENCE, *numbers or [2])
