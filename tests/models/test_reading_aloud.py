"""Every message is checked against the OpenAI SDK's own types."""

import base64
import contextlib
import json
import threading

import pytest
from websockets.sync.server import serve

from callgauge.models.endpoint import Endpoint, EndpointError
from callgauge.speech.synthesis.remote import RemoteEngine
from tests.live.transports.test_realtime import CLIENT, PART, SERVER, checked

MODEL = "gpt-realtime-2.1-mini"
LINE = "Is my balance forty two dollars?"


@contextlib.contextmanager
def reader(*takes, **ending):
    """Gives each take's transcript in turn, with a tenth of a second of sound for each so far."""
    requests = []

    def handle(socket):
        def send(kind, **fields):
            socket.send(json.dumps(checked(SERVER, {"type": kind, "event_id": "e", **fields})))

        requests.append(socket.request)
        send("session.created", session={"type": "realtime"})
        for n, (message, take) in enumerate(zip(socket, takes, strict=False), 1):
            asked = checked(CLIENT, json.loads(message))["response"]
            assert asked["input"][0]["content"][0]["text"] == LINE
            sound = base64.b64encode(b"\0\x10" * 2400 * n).decode()
            send("response.output_audio.delta", item_id="i", delta=sound, **PART)
            send("response.output_audio_transcript.done", item_id="i", transcript=take, **PART)
            if take:
                send("response.done", response=ending or {"status": "completed"})

    with serve(handle, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.socket.getsockname()[1]}/v1", requests


def test_a_take_that_answers_the_line_is_not_kept(monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "for-openai")
    monkeypatch.setenv("CALLGAUGE_API_KEY", "own-key")
    with reader("Yes, it is.", "Is my balance 42 dollars?") as (url, requests):
        samples, rate = RemoteEngine(url, MODEL, None).render(LINE)
    assert len(samples) / rate == 0.2
    assert requests[0].path == f"/v1/realtime?model={MODEL}"
    assert requests[0].headers["Authorization"] == "Bearer own-key"
    assert "for-openai" not in str(requests[0].headers)


def test_a_model_that_will_not_read_the_line():
    with reader(*[f"Sure! {LINE}"] * 3) as (url, _), pytest.raises(EndpointError, match="as it is"):
        Endpoint(url, MODEL).speak(LINE, "alloy")


def test_a_filtered_take_is_named():
    ending = {"status": "incomplete", "status_details": {"reason": "content_filter"}}
    with reader(LINE, **ending) as (url, _), pytest.raises(EndpointError, match="content_filter"):
        Endpoint(url, MODEL).speak(LINE, "alloy")


def test_a_take_that_never_ends_is_cut_off():
    with reader("") as (url, _), pytest.raises(EndpointError, match="connection failed"):
        Endpoint(url, MODEL, timeout_s=0.3).speak(LINE, "alloy")
