"""The handshake and the framing that Twilio, Pipecat and Realtime share."""

import asyncio
import shutil
import ssl
import subprocess
from contextlib import asynccontextmanager

import pytest

from callgauge.live import line as lines
from callgauge.live.serve import serving
from callgauge.live.transport import Dial, LineFault
from callgauge.live.transports import _websocket, _wire
from tests.live.transports.wires import call, receive, send, tcp, wait_for_the_agent, websocket

SCHEMES = ["twilio", "pipecat", "openai"]


async def hang_up(socket):
    if socket.request.path == "/openai":
        await send(socket, type="session.updated")


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(("status", "advice"), [(401, "check the"), (404, "path"), (503, "503")])
def test_a_refused_handshake(scheme, status, advice):
    refuse = lambda socket, request: socket.respond(status, "no")  # noqa: E731
    fault = call(websocket(scheme, hang_up, process_request=refuse)).fault
    assert f"HTTP {status}" in fault
    assert advice in fault


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_redirect_or_proxy_takes_a_call_elsewhere(scheme, monkeypatch):
    visits = []

    async def elsewhere(reader, writer):
        visits.append(await reader.readline())

    @asynccontextmanager
    async def redirecting():
        async with tcp("{}", elsewhere) as other:
            for name in ("ws_proxy", "http_proxy", "https_proxy", "all_proxy"):
                monkeypatch.setenv(name, f"http://{other}")
            monkeypatch.setenv("no_proxy", "")

            def redirect(socket, request):
                response = socket.respond(307, "")
                response.headers["Location"] = f"ws://{other}/"
                return response

            async with websocket(scheme, hang_up, process_request=redirect) as address:
                yield address

    assert "redirects are not followed" in call(redirecting()).fault
    assert visits == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is needed to make a certificate")
def test_tls_needs_a_trusted_certificate(tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out certificate -subj /CN=bot"
    command = [*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    monkeypatch.setattr(_wire, "tls", _wire.tls.__wrapped__)
    assert "not trusted" in call(websocket("twilio", hang_up, ssl=tls)).fault
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
    recording = call(websocket("twilio", hang_up, ssl=tls))
    assert (recording.ended_by, recording.fault) == ("agent", None)


def test_tls_to_a_plain_server():
    async def plain(reader, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        await reader.read()

    assert "ws:// or wss://" in call(tcp("twilio+wss://{}", plain)).fault


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_close_with_an_error_gives_its_reason_but_no_key(scheme):
    async def agent(socket):
        await socket.close(1008, f"bad \x1b[2J{socket.request.headers['X-Key']}")

    fault = call(websocket(scheme, agent), headers={"X-Key": "hunter22"}).fault
    assert "1008" in fault
    assert fault.endswith("bad [2J***")


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("message", ["hello", "[]", "[" * 10**5, b"\xff\xfe\x00"], ids=range(4))
def test_a_malformed_message(scheme, message):
    async def agent(socket):
        await socket.send(message)
        await socket.wait_closed()

    assert call(websocket(scheme, agent)).fault.startswith("malformed")


@pytest.mark.parametrize("frame", [b"\x8f\x00", b"\x82\x7f" + (1 << 40).to_bytes(8)])
def test_a_malformed_or_endless_frame(frame):
    async def agent(socket):
        socket.transport.write(frame)
        await socket.wait_closed()

    assert "malformed or oversized" in call(websocket("twilio", agent)).fault


def test_a_dropped_connection_is_a_hang_up():
    async def agent(socket):
        await socket.recv()
        socket.transport.abort()

    recording = call(websocket("twilio", agent))
    assert (recording.ended_by, recording.fault) == ("agent", None)


@pytest.mark.parametrize("sent", [False, True])
def test_a_mute_agent_that_sent_nothing_may_speak_another_protocol(sent):
    async def agent(socket):
        await socket.recv()
        if sent:
            await socket.send(b"")
        await asyncio.sleep(0.1)

    with pytest.raises(LineFault, match="never spoke") as raised:
        call(websocket("pipecat", agent)).to_call("a")
    assert ("check that it speaks the Pipecat protocol" in str(raised.value)) != sent


def test_a_server_that_never_opens_a_session_may_speak_another_protocol(monkeypatch):
    async def agent(socket):
        await socket.wait_closed()

    monkeypatch.setattr(lines, "CONNECT_LIMIT_S", 2)
    assert "check that it speaks the Realtime protocol" in call(websocket("openai", agent)).fault


@pytest.mark.parametrize(
    ("opening", "spoken"),
    [('{"event": "media", "streamSid": "a"}', "twilio"), (b'{"setupComplete": {}}', "gemini")],
)
def test_a_first_message_of_another_protocol(opening, spoken):
    async def agent(socket):
        await socket.send(opening)
        await socket.wait_closed()

    assert f"with {spoken}+, not pipecat+" in call(websocket("pipecat", agent)).fault


def test_audiosocket_to_a_web_server():
    async def web(reader, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        await reader.read()

    assert "not AudioSocket" in call(tcp("audiosocket://{}", web)).fault


def test_an_agent_that_stops_reading(monkeypatch):
    async def agent(socket):
        stream = (await receive(socket, event="start"))["streamSid"]
        socket.transport.pause_reading()
        # The mark's echo fills the buffers.
        await send(socket, event="mark", streamSid=stream, mark={"name": "x" * 15_000_000})
        await given_up.wait()
        socket.transport.abort()

    async def script(line):
        try:
            await wait_for_the_agent(line)
        finally:
            given_up.set()

    given_up = asyncio.Event()
    monkeypatch.setattr(lines, "_BLOCKED_LIMIT_S", 0.3)
    assert "stopped taking" in call(websocket("twilio", agent), script).fault


def test_a_flood_of_empty_messages(monkeypatch):
    async def agent(socket):
        stream = (await receive(socket, event="start"))["streamSid"]
        for _ in range(300):
            _websocket.post(socket, f'{{"event": "clear", "streamSid": "{stream}"}}')
        await socket.wait_closed()

    monkeypatch.setattr(_wire, "_BURST_MESSAGES", 200)
    monkeypatch.setattr(_wire, "_MESSAGES_PER_S", 10)
    assert "flooded" in call(websocket("twilio", agent)).fault


@pytest.mark.parametrize(
    ("origin", "connects"), [("https://example.com", False), ("http://localhost:5173", True)]
)
def test_a_served_agent_takes_no_call_from_another_sites_page(origin, connects):
    async def agent(phone):
        await asyncio.sleep(0)

    assert call(serving(Dial(agent)), headers={"Origin": origin}).connected == connects
