"""A scripted OpenAI-compatible server on loopback, for any test that needs an endpoint.

    with serve("first reply", {"a": "JSON reply"}, Raw(503)) as server:
        Endpoint(server.url).chat(...)
        server.requests[0].json["messages"]

Each POST takes the next reply, and the last one repeats. A reply is:

- a str: the chat's content (streamed if that was asked for), or the transcription's text;
- a dict: the chat's content as JSON, or the whole transcription;
- bytes: the audio of a speech request;
- `completion(...)`, for tool calls, refusals and finish reasons, or `streamed(...)`;
- any `Raw` response;
- a function of the `Request` that returns one of these.
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from callgauge.models.endpoint.link import link_to


@dataclass
class Raw:
    """A response as it goes on the wire. A body that is a list is sent piece by piece."""

    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)
    delay_s: float = 0.0  # before each piece


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def prompt(self):
        """The text of all of a chat's messages."""
        return "\n".join(message.get("content") or "" for message in self.json["messages"])


def completion(content=None, *, finish_reason="stop", refusal=None, tools=()):
    """A chat reply; `tools` are pairs of a name and its arguments."""
    message = {"role": "assistant", "content": content, "refusal": refusal}
    if tools:
        finish_reason = "tool_calls"
        message["tool_calls"] = [
            {
                "id": f"call_{n}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for n, (name, arguments) in enumerate(tools)
        ]
    return Raw(body={"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]})


def streamed(text, finish_reason="stop"):
    choices = [{"delta": {"content": text[i : i + 4]}} for i in range(0, len(text), 4)]
    choices.append({"delta": {}, "finish_reason": finish_reason})
    events = [json.dumps({"choices": [{"index": 0, **choice}]}) for choice in choices] + ["[DONE]"]
    pieces = [f"data: {event}\n\n".encode() for event in events]
    return Raw(body=pieces, headers={"Content-Type": "text/event-stream"})


def _response(reply, request):
    if callable(reply):
        reply = reply(request)
    if isinstance(reply, Raw):
        return reply
    if isinstance(reply, bytes):
        return Raw(body=reply, headers={"Content-Type": "audio/wav"})
    if request.path.endswith("/transcriptions"):
        return Raw(body={"text": reply} if isinstance(reply, str) else reply)
    text = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
    return streamed(text) if request.json.get("stream") else completion(text)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        models = self.server.models
        self._send(Raw(404) if models is None else Raw(body={"data": [{"id": m} for m in models]}))

    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        with server.lock:
            reply = server.replies[min(len(server.requests), len(server.replies) - 1)]
            server.requests.append(request)
        self._send(_response(reply, request))

    def _send(self, raw):
        body = json.dumps(raw.body).encode() if isinstance(raw.body, dict) else raw.body
        with contextlib.suppress(ConnectionError):
            self.send_response(raw.status)
            # Without a hint the client backs off for half a second, which tests need not wait for.
            headers = {"Content-Type": "application/json", "retry-after-ms": "1"} | raw.headers
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in body if isinstance(body, list) else [body]:
                if self.server.closing.wait(raw.delay_s):
                    break
                self.wfile.write(piece)

    def log_message(self, *args):
        pass


@contextlib.contextmanager
def serve(*replies, models=("mock",)):
    """Run a server that has `url` and `requests` (POSTs only). `models=None` has no model list."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.replies, server.models, server.requests = replies, models, []
    server.lock, server.closing = threading.Lock(), threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
        link_to.cache_clear()  # The next server may be given the same port.
