"""Practice servers on loopback, and a small scenario and a quick judge for them."""

import contextlib
import queue
import re
import subprocess
import sys
import threading

from callgauge.api.practice import Address, Settings, practice
from callgauge.grading import JudgeSpec
from callgauge.models.endpoint import Endpoint
from tests.customer.fakes import fake_listener
from tests.endpoint import serve
from tests.grading.judges import literal_judge as literal_judge

PATIENCE_S = 90
SCENARIO = """\
id: shop
language: en
title: A late parcel
briefing: You work for a shop.
customer: {closing: Thank you and goodbye.}
compliance: {never_say: [calm down]}
questions:
  - id: when
    ask: When will it come?
    hints: Name the day.
    checkpoints:
      - {id: day, label: The day, content: It comes on Friday, required: true,
         follow_up: "Which day?"}
      - {id: text, label: A text, content: We will text you, required: false}
  - id: cost
    ask: What does it cost?
    hints: Name the price.
    checkpoints:
      - {id: free, label: The price, content: Delivery is free}
"""
GUIDE = "## when\n\nBe **exact**.\n"


@contextlib.contextmanager
def held(reply):
    """Yields a mock endpoint that keeps its reply back, and a function that lets it go."""
    released = threading.Event()

    def late(request):
        released.wait(2 * PATIENCE_S)
        return reply(request) if callable(reply) else reply

    with serve(late) as server:
        try:
            yield server, released.set
        finally:
            released.set()


@contextlib.contextmanager
def running(*scenarios, judge, address=None, **settings):
    """A server in this process, judged by the mock endpoint `judge`. Yields its URL."""
    settings.setdefault("listener", fake_listener)
    ready = queue.Queue()
    options = {
        "settings": Settings(judge=JudgeSpec(Endpoint(judge.url)), **settings),
        "address": address or Address(port=0),
        "on_ready": ready.put,
    }
    thread = threading.Thread(target=practice, args=scenarios, kwargs=options, daemon=True)
    thread.start()
    server = ready.get(timeout=PATIENCE_S)
    try:
        yield server.url
    finally:
        server.should_exit = True
        thread.join()


@contextlib.contextmanager
def launched(*arguments, **options):
    """`callgauge practice` as a process, which has `url`. `options` are for `Popen`."""
    command = [sys.executable, "-m", "callgauge", "practice", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            process.url = re.search(rb"https?://\S+", process.stdout.readline())[0].decode()
            yield process
        finally:
            process.terminate()
