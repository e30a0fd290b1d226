"""Runs made from the sample call, and a server for them on loopback."""

import contextlib
import json
import queue
import threading
import time

import httpx2

from callgauge.api.view import Address, view
from callgauge.runs.folder import open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.summary import Pool

PATIENCE_S = 60
CHECK = {"id": "sorry", "kind": "check", "ask": "Did the agent apologise?", "expect": True}


def store(folder, records, require=(), finish=True, details=None):
    """A run of `analyze` that holds these records."""
    pool = Pool()
    with open_run(folder, "analyze", {"mask": True}) as writer:
        writer.resume({})
        for record in records:
            writer.append(record)
            pool.add(record["metrics"])
        if finish:
            gates = parse_gates(require, pool.summary())
            writer.finish(pool.summary(), gates=gates, details=details)


def varied(record, name, said=None, waits_ms=None, **fields):
    """A copy of a record under another name, with other words for the customer or other waits."""
    record = json.loads(json.dumps(record)) | {"id": name} | fields
    if said:
        record["words"]["customer"] = [[4.1, 7.8, said]]
    if waits_ms is not None:
        record["metrics"]["samples"]["response_latency_ms"] = waits_ms
        record["events"] = [
            {"kind": "response", "start_s": 5.0 * n, "end_s": 5.0 * n + ms / 1000}
            for n, ms in enumerate(waits_ms, 1)
        ]
    return record


def checked(answer, sure=True):
    verdict = {"id": "sorry", "answer": answer, "passed": answer, "sure": sure, "applies": True}
    return {"checks": [verdict | {"evidence": "", "start_s": None, "end_s": None}]}


class Client(httpx2.Client):
    def ask(self, route, **query):
        return self.get(f"/api/{route}", params=query).raise_for_status().json()

    def names(self, **query):
        return [call["name"] for call in self.ask("calls", **query)["calls"]]

    def label(self, run, call, mark, finding=(), **fields):
        keys = ("facet", "value", "start_s", "turn", "repeat")
        about = {key: finding[key] for key in keys if finding}
        body = {"run": run, "call": call, "mark": mark, **about, **fields}
        return self.post("/api/label", json=body)


def until(holds):
    deadline = time.monotonic() + PATIENCE_S
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextlib.contextmanager
def running(*paths, address=None, **options):
    """Yields a client of a server that has read its runs. Its `url` is the one printed."""
    ready = queue.Queue()
    options |= {"address": address or Address(port=0), "on_ready": ready.put}
    thread = threading.Thread(target=view, args=paths, kwargs=options, daemon=True)
    thread.start()
    server = ready.get(timeout=PATIENCE_S)
    port = server.servers[0].sockets[0].getsockname()[1]
    try:
        with Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_S) as client:
            client.url = server.url
            until(lambda: client.get("/api/runs").status_code != 503)
            yield client
    finally:
        server.should_exit = True
        thread.join()
