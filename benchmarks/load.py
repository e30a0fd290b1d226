"""How many calls `probe --load` holds on time, and whether it finds a known capacity.

    python -m benchmarks.load [crowd] [CALLS] [paced]   # 500 Twilio calls at once; about 1 minute
    python -m benchmarks.load capacity [BOTS]           # on the virtual clock; about 2 minutes

The crowd's bot is in another process on the same cores, so it is made as cheap as can be. It sends
each reply at once or, if `paced`, a frame every 20 ms. An error is a latency's distance from the
bot's setting, so it includes the bot's own lateness.
"""

import asyncio
import json
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from random import Random

import numpy as np
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from benchmarks.bots import Switchboard, sentence
from benchmarks.elsewhere import served_elsewhere
from callgauge.api.probe import Limits, Settings, probe
from callgauge.audio.pcm import encode
from callgauge.live import clock
from callgauge.live.transport import FRAME_S
from callgauge.live.transports._websocket import OPTIONS, post
from callgauge.live.transports.twilio import to_payload

LATENCY_S, FRAME_BYTES = 0.907, 320
FAULTS = ("hangs_up", "mute", "slow", "stalls", "choppy")
LEVELS = (1, 4, 8, 12)


def serve_bot(paced, capacity, addresses):
    """Twilio's stream, with no decoding: any frame but the silent one is the caller's speech."""
    silence = to_payload(bytes(FRAME_BYTES))
    greeting, reply = (encode(sentence(seconds)) for seconds in (1.0, 5.0))
    size = FRAME_BYTES if paced else len(reply)
    greeting, reply = (
        [to_payload(pcm[at : at + size]) for at in range(0, len(pcm), size)]
        for pcm in (greeting, reply)
    )
    calls = set()

    async def answer(socket):
        loop = asyncio.get_running_loop()
        await socket.recv()
        stream = json.loads(await socket.recv())["streamSid"]

        def say(payloads, due, at=0):
            nonlocal timer
            media = f'"media":{{"payload":"{payloads[at]}"}}'
            post(socket, f'{{"event":"media","streamSid":"{stream}",{media}}}')
            if at + 1 < len(payloads):
                timer = loop.call_at(due + FRAME_S, say, payloads, due + FRAME_S, at + 1)

        timer = loop.call_soon(say, greeting, loop.time())
        try:
            async for message in socket:
                if silence not in message:
                    timer.cancel()
                    timer = loop.call_at(due := loop.time() + LATENCY_S, say, reply, due)
        finally:
            timer.cancel()

    async def take(socket):
        if len(calls) < capacity:
            calls.add(socket)
            with suppress(ConnectionClosed):
                await answer(socket)
            calls.remove(socket)

    async def main():
        async with serve(take, "127.0.0.1", 0, **OPTIONS) as server:
            addresses.put(f"twilio+ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws")
            await server.serve_forever()

    clock.run(main())


def served_bot(paced=False, capacity=sys.maxsize):
    """The address of a bot that hangs up on calls beyond its capacity."""
    return served_elsewhere(serve_bot, paced, capacity)


def cpu_s():
    """Of this process, and of those of its children that have ended."""
    return sum(os.times()[:4])


def crowd(calls=500, paced=False):
    with served_bot(paced) as address, tempfile.TemporaryDirectory() as folder:
        began, cpu = time.perf_counter(), cpu_s()
        settings, limits = Settings(load=[calls], hold_s=20), Limits(calls=calls, minutes=calls)
        run = probe(address, settings, limits=limits, out=folder, report=False)
        wall_s, cpu, bot = time.perf_counter() - began, cpu_s() - cpu, cpu_s()
        latencies = [ms for m in run.metrics() for ms in m.samples.get("response_latency_ms", ())]
    lateness = run.summary["own_lateness_ms"]
    talk_s = lateness["n"] * FRAME_S  # A line that fell behind sent less than the calls' length.
    print(
        f"{calls} calls in {run.details['processes']} processes, {wall_s:.0f} s: "
        f"{run.summary['calls']} measured, {run.summary['failure_rate']['count']} failed\n"
        f"own lateness: p95 {lateness['p95']:g} ms, p99 {lateness['p99']:g} ms\n"
        f"CPU for a second of call: {cpu / talk_s * 1000:.2f} ms, measuring included; "
        f"the bot's {(cpu_s() - bot) / talk_s * 1000:.2f} ms"
    )
    if latencies:
        error = np.percentile(np.abs(np.subtract(latencies, LATENCY_S * 1000)), 95)
        print(f"latency error over {len(latencies)} replies: p95 {error:.0f} ms")
    for failure in run.failed:
        print(f"not measured: {failure.error}")


def capacity(bots=30):
    """Bots whose latency varies from reply to reply, each with a random capacity and fault."""
    found = Counter()
    for seed in range(bots):
        chance = Random(seed)
        most, beyond = chance.randint(1, LEVELS[-1] - 1), FAULTS[seed % len(FAULTS)]
        timing = {"think_s": chance.uniform(0.1, 0.7), "reply_s": chance.uniform(3, 8)}
        for name, limit in ((beyond, most), ("sound", LEVELS[-1])):
            bot = Switchboard(limit, beyond, spread=0.2, seed=seed, **timing)
            with tempfile.TemporaryDirectory() as folder:
                settings = Settings(load=LEVELS, clock="virtual", seed=seed)
                run = probe(bot, settings, out=folder, report=False)
            truth = next((level for level in LEVELS if level > limit), None)
            found[name, "tried"] += 1
            found[name, "right"] += run.summary["load"]["gives_way_at"] == truth
    for name in (*FAULTS, "sound"):
        print(f"{name:9} {found[name, 'right']} of {found[name, 'tried']} given the right point")


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[1:] if word.isdigit()]
    if "capacity" in sys.argv:
        capacity(*numbers)
    else:
        crowd(*numbers, paced="paced" in sys.argv)
