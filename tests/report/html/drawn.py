"""Runs of drawn calls, stored as `analyze` stores them."""

import numpy as np

from callgauge import audio
from callgauge.call import Call, Span, Track
from callgauge.runs.folder import open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.record import call_record
from callgauge.sources import CallSource
from callgauge.suites.analysis.segments import segment
from callgauge.suites.analysis.settings import Settings
from callgauge.suites.analysis.totals import BLANK, Totals
from callgauge.timing.measure import measure

RATE = 8000


def call(name, *waits_s, start_s=1.0, **fields):
    """The customer speaks for 2 s, and after each wait the agent does for 2 s."""
    customer, agent, now = [], [], start_s
    for wait_s in waits_s:
        customer.append(Span(now, now + 2))
        agent.append(Span(now + 2 + wait_s, now + 4 + wait_s))
        now += 6 + wait_s
    return Call(name, now + 4, Track(tuple(customer)), Track(tuple(agent)), **fields)


def record(call, **fields):
    stored = {"source": call.id, "masked": [], "stages": [], "faults": [], "measured": {}}
    return call_record(call, measure(call)) | stored | fields


def recorded(call, folder, **fields):
    """A record with audio that tells the time: a thousandth of it, negative on the agent's side."""
    path = folder / f"{len(list(folder.glob('*.wav')))}.wav"
    ramp = np.arange(round(call.duration_s * RATE), dtype=np.float32) / RATE / 1000
    audio.write(path, np.stack([ramp, -ramp]), RATE)
    origin = CallSource(call.id, (path,)).to_json()
    return record(call, has_audio=True, origin=origin, **fields)


def store(folder, records, *, mask=True, by=(), require=(), failed=(), **more):
    with open_run(folder, "analyze", Settings(mask=mask).to_json()) as writer:
        writer.resume(None)
        totals = Totals(BLANK)
        for one in records:
            writer.append(one)
        for one in writer.calls():
            totals.add(one)
        summary = totals.pool.summary()
        details = totals.details() | {
            "sides": {"customer": "left", "assumed": True},
            "segments": {column: segment(writer.calls, column, BLANK) for column in by},
        }
        writer.finish(
            summary, failed=failed, gates=parse_gates(require, summary), details=details | more
        )
    return folder
