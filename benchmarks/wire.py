"""How truly each wire measures a bot of known delays, and how many calls one core holds.

    python -m benchmarks.wire                        # 100 calls on each wire, then the most held
    python -m benchmarks.wire CALLS [WIRE...] [streaming]    # `sips` is SIP with TLS and SRTP
    python -m benchmarks.wire 12 webrtc livekit      # of these, 4 calls at once

`benchmarks.bots.Bot` is served by another process, on another core where the system allows, and
called with the `barge_in` probe. An error is the distance of a figure from the bot's setting, so
the bot's own lateness counts against the line. No call is made twice. A streaming bot sends a
frame every 20 ms, silence too; the other sends each reply as fast as its wire allows.
"""

import asyncio
import math
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import rtc_ends
from benchmarks.bots import Bot
from benchmarks.elsewhere import served_elsewhere
from benchmarks.sip_tls import behind_tls, certify
from callgauge.api.agent import serve_agent
from callgauge.api.probe import Limits, Settings, probe
from callgauge.live import clock
from callgauge.live import serve as served
from callgauge.live.transport import Dial

WIRES = (*served.WIRES, "sips")
# These cost far more CPU, in threads. They are measured only when named, on every core, and so
# many at once.
RTC, RTC_LANES = ("webrtc", "livekit"), 4
# Opus looks 6.5 ms ahead, on the way there and on the way back.
OPUS_MS = 13
# Neither is a whole number of frames, which would hide an error of rounding.
LATENCY_MS, STOP_MS, FRAME_MS = 907, 257, 20
BOT = {
    "endpoint_s": 0.8,
    "think_s": LATENCY_MS / 1000 - 0.8,
    "barge_in_s": 0.02,
    "stop_s": STOP_MS / 1000 - 0.02,
    "echo_db": -60,
    "greeting_s": 0.8,
}
WIDEBAND = ("pipecat", "elevenlabs", "gemini", "vapi")
UNBUFFERED = ("audiosocket", "sip", "sips")
CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
# Calls start 23 ms apart and last 11 s, so no more than the last of these are ever up at once.
CROWDS = (200, 300, 450)
# A crowd is held if this share of its calls is measured, to within the limit.
HELD_SHARE, CROWD_LIMIT_MS = 0.95, 20


def truths(wire, streaming):
    """What the caller must hear, given that a bot that sends frames moves only between them."""

    def next_frame(ms, since=0):
        return since + FRAME_MS * math.ceil((ms - since) / FRAME_MS)

    if wire in RTC:
        return {name: ms + OPUS_MS for name, ms in truths("sip", streaming=True).items()}
    latency = next_frame(LATENCY_MS) if streaming else LATENCY_MS
    stop = next_frame(STOP_MS, since=latency) if wire in UNBUFFERED else STOP_MS
    return {"response_latency_ms": latency, "barge_in_stop_ms": stop}


def pin(cores):
    if cores:
        os.sched_setaffinity(0, cores)


def serve(wire, streaming, cores, addresses):
    pin(CORES if wire in RTC else cores)
    bot = partial(Bot, **BOT, paced=streaming, rate=16000 if wire in WIDEBAND else 8000)
    if wire in RTC:
        clock.run(serve_rtc(wire, addresses))
    elif wire == "sips":
        asyncio.run(serve_behind_tls(bot, addresses))
    else:
        serve_agent(bot, wire=wire, on_ready=addresses.put)


async def serve_rtc(wire, addresses):
    async with getattr(rtc_ends, wire)(partial(Bot, **BOT, rate=48000)) as address:
        addresses.put(address)
        await asyncio.Future()


async def serve_behind_tls(bot, addresses):
    certificates = Path(os.environ["SSL_CERT_FILE"]).parent
    async with served.serving(Dial(bot), "sip") as plain, behind_tls(plain, certificates) as secure:
        addresses.put(secure)
        await asyncio.Future()


def bot_on(wire, streaming):
    return served_elsewhere(serve, wire, streaming, CORES[-1:])


def held(wire, calls, streaming=False):
    """Make that many calls at once, print a row, and say whether they were held."""
    pin(CORES if wire in RTC else CORES[:1])
    with bot_on(wire, streaming) as address, tempfile.TemporaryDirectory() as folder:
        settings = Settings(only=["barge_in"], trials=calls)
        limits = Limits(RTC_LANES if wire in RTC else calls, calls, calls)
        began, cpu = time.perf_counter(), time.process_time()
        run = probe(address, settings, limits=limits, out=folder, report=False)
        wall_s, cpu_s = time.perf_counter() - began, time.process_time() - cpu
        metrics = list(run.metrics())
    errors = [
        [abs(value - truth) for call in metrics for value in call.samples[name]]
        for name, truth in truths(wire, streaming).items()
    ]
    latency, stop = (np.percentile(each, 95) if each else math.nan for each in errors)
    measured, name = len(errors[1]), wire + ", streaming" * streaming
    print(
        f"{name:22} {calls:5} {measured:8} {latency:8.1f} {stop:6.1f} {cpu_s:6.1f} {wall_s:7.1f}",
        flush=True,
    )
    return measured >= HELD_SHARE * calls and max(latency, stop) <= CROWD_LIMIT_MS


def most_held(wire):
    fewer, middle, more = CROWDS
    if held(wire, middle):
        return more if held(wire, more) else middle
    return fewer if held(wire, fewer) else f"under {fewer}"


def main(arguments):
    print("Errors are at p95, in ms. CPU and wall time include measuring the recordings.")
    print(f"{'wire':22} calls measured  latency   stop  CPU s  wall s")
    for wire in [wire for wire in (*WIRES, *RTC) if wire in arguments] or WIRES:
        held(wire, int(arguments[0]) if arguments else 100, "streaming" in arguments)
    if not arguments:
        held("twilio", 100, streaming=True)
        print(f"One core holds {most_held('twilio')} Twilio calls at once.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as certificates:
        certify(Path(certificates))
        os.environ["SSL_CERT_FILE"] = f"{certificates}/ca.pem"
        os.environ.update(rtc_ends.KEYS)
        main(sys.argv[1:])
