"""`webrtc+http://host/api/offer`: Pipecat's SmallWebRTC, with callgauge as an RTVI client."""

import asyncio
import os
from contextlib import suppress
from typing import Any, cast
from urllib.parse import quote, urlsplit

import av

from callgauge.errors import MissingExtraError, UsageError
from callgauge.live.transport import Dial, LineFault, OwnFault, Receiver, Transport
from callgauge.live.transports import _http, _rtvi, _wire
from callgauge.live.transports._events import Events, lasting
from callgauge.live.transports._paced import play_paced
from callgauge.live.transports._websocket import json_object
from callgauge.messages import msg

try:
    import aiortc
    from aiortc.exceptions import OperationError
    from aiortc.mediastreams import MediaStreamError
    from aiortc.rtcicetransport import parse_stun_turn_uri

    from callgauge.live.transports._webrtc_audio import RATE, Microphone, Timeline, unbuffer
except ImportError as error:
    raise MissingExtraError("WebRTC", "webrtc") from error

_EXAMPLE = "webrtc+http://localhost:7860/api/offer"
_CLOUD = ".pipecat.daily.co"
# The value of `--param ice` that takes the servers which the bot's `/start` names.
_FROM_AGENT = "agent"
# From the bot's answer until audio can pass.
_MEDIA_LIMIT_S = 8.0
# A peer that keeps silent still sends its reports more often than this.
_REPORT_S = 8.0
_LOST = msg("the WebRTC connection was lost")
_NO_PATH = msg(
    "the bot took the offer, but no audio could pass: UDP must be open between the two machines, "
    "or --param ice must name a STUN or TURN server"
)
_CREDENTIALS = msg("check the address, and any --header that the agent needs")
_PATH = msg("check the address's path, which usually ends in /api/offer or /start")
_EXPIRED = msg("the session that /start opened has expired")
_KEYS = "0123456789*#"


class WebRtc(Transport):
    rate = RATE
    answer_limit_s = 30.0  # Long enough for a hosted bot's cold start.
    _peer: aiortc.RTCPeerConnection | None = None
    _channel: aiortc.RTCDataChannel

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        url = _wire.url_in(dial, ("http", "https"), _EXAMPLE)
        host, _ = _wire.host_and_port(dial, url, _EXAMPLE, default_port=80)
        _wire.check_headers(dial)
        _wire.tls()
        _wire.refuse_caller_id(dial)
        self.paid = host.endswith(_CLOUD)
        self._url = urlsplit(url)
        self._body = dict(dial.parameters)
        self._ice = self._body.pop("ice", "")
        self._starts = self._url.path.endswith("/start")
        self._login = os.getenv("CALLGAUGE_TURN_USER"), os.getenv("CALLGAUGE_TURN_PASSWORD")
        self._secrets = [self._login[1] or ""]
        self._servers = [] if self._starts and self._ice == _FROM_AGENT else self._named_servers()
        self._events, self._microphone = Events(), Microphone()
        self._settled = asyncio.Event()
        self._takes_keys = False

    def _named_servers(self) -> list[aiortc.RTCIceServer]:
        uris = self._ice.replace(",", " ").split()
        try:
            if "stuns" in [parse_stun_turn_uri(uri)["scheme"] for uri in uris]:
                raise ValueError("aiortc would pass over it")
        except ValueError:
            raise UsageError(
                msg(
                    "--param ice takes servers, as in stun:HOST:3478,turn:HOST:3478; or agent, "
                    "with an address that ends in /start"
                )
            ) from None
        return [aiortc.RTCIceServer(uri, *self._login) for uri in uris]

    @classmethod
    def offering_tools(cls, dial: Dial, url: str, token: str) -> Dial:
        return _wire.tools_in_parameters(dial, url, token)

    async def connect(self) -> None:
        with _wire.reading("WebRTC"):
            url = await self._start() if self._starts else self._url.geturl()
            peer = self._open()
            await peer.setLocalDescription()
            if "a=candidate" not in (sdp := peer.localDescription.sdp):
                raise OwnFault(msg("WebRTC needs a network interface other than loopback"))
            offer = {"sdp": sdp, "type": "offer", "request_data": self._body}
            answer = await self._post(url, offer)
            try:
                await peer.setRemoteDescription(
                    aiortc.RTCSessionDescription(answer["sdp"], "answer")
                )
            except (AssertionError, LookupError, OperationError) as error:
                raise ValueError(msg("it holds no answer with audio")) from error
        with suppress(TimeoutError):
            async with asyncio.timeout(_MEDIA_LIMIT_S):
                await self._settled.wait()
        if peer.connectionState != "connected":
            raise LineFault(_NO_PATH)
        self._events.start(_watch(peer))

    async def _start(self) -> str:
        """Have the runner, or Pipecat Cloud, open a session. Return where to make the offer."""
        wanted = self._ice == _FROM_AGENT
        request = {"transport": "webrtc", "enableDefaultIceServers": wanted, "body": self._body}
        started = await self._post(self._url.geturl(), request)
        self._secrets.append(session := quote(started["sessionId"], safe=""))
        for server in started["iceConfig"]["iceServers"] if wanted else ():
            login = server.get("username"), server.get("credential")
            self._servers.append(aiortc.RTCIceServer(server["urls"], *login))
            self._secrets.append(str(login[1] or ""))
        path = f"{self._url.path.removesuffix('start')}sessions/{session}/api/offer"
        return self._url._replace(path=path).geturl()

    async def _post(self, url: str, body: object) -> dict[str, Any]:
        status, reply = await _http.request("POST", url, self.dial.headers, body)
        if not 200 <= status < 300:
            expired = self._starts and url != self._url.geturl()
            raise _http.refusal(status, reply, _CREDENTIALS, _EXPIRED if expired else _PATH)
        return json_object(reply)

    def _open(self) -> aiortc.RTCPeerConnection:
        # Given no list of servers at all, aiortc would ask Google's.
        settings = aiortc.RTCConfiguration(
            self._servers, bundlePolicy=aiortc.RTCBundlePolicy.MAX_BUNDLE
        )
        self._peer = peer = aiortc.RTCPeerConnection(settings)
        unbuffer(peer.addTransceiver(self._microphone).receiver)
        peer.on("track", lambda track: self._events.start(self._hear(track)))
        peer.on("connectionstatechange", lambda: self._on_state(peer.connectionState))
        self._guard = _wire.FloodGuard()
        self._channel = channel = peer.createDataChannel("chat")
        channel.on("open", lambda: channel.send(_rtvi.message("client-ready", _rtvi.CLIENT)))
        channel.on("message", lambda message: self._events.put(self._receive, message))
        return peer

    def _on_state(self, state: str) -> None:
        if state == "failed":
            self._events.fail(_LOST)
        elif state == "closed":
            self._events.hang_up()
        if state != "connecting":
            self._settled.set()

    async def _hear(self, track: aiortc.MediaStreamTrack) -> None:
        timeline = Timeline()
        with suppress(MediaStreamError):
            while True:
                frame = cast(av.AudioFrame, await track.recv())
                self._events.put(play_paced, self.line, *timeline.place(frame))

    def _receive(self, text: str | bytes) -> None:
        self._guard.count()
        if not (isinstance(text, str) and text.startswith("{")):
            return  # An application's own message.
        message: dict[str, Any] = json_object(text)
        match message:
            case {"type": "signalling", "message": {"type": "peerLeft"}}:
                self._events.hang_up()
            case {"label": _rtvi.LABEL, "type": "bot-ready", "data": {"version": str(version)}}:
                self._takes_keys = not version.startswith(("0.", "1.", "2.0."))
            case {"label": _rtvi.LABEL, "type": kind}:
                _rtvi.receive(self.line, kind, message.get("data"))

    async def listen(self) -> None:
        with _wire.reading("RTVI"):
            await self._events.run()

    async def send_audio(self, pcm: bytes) -> None:
        self._microphone.push(pcm)

    async def send_key(self, key: str) -> bool:
        if signalled := self._takes_keys and key in _KEYS and self._channel.readyState == "open":
            self._channel.send(_rtvi.message("dtmf", {"buttons": [key]}))
        return signalled

    async def close(self) -> None:
        self._events.close()
        if self._peer:
            await asyncio.shield(lasting(self._peer.close()))

    def secrets(self) -> tuple[str, ...]:
        return tuple(self._secrets)


async def _watch(peer: aiortc.RTCPeerConnection) -> None:
    """aiortc takes 30 s to miss a bot that has died, and then reports it as hanging up."""
    before = None
    while True:
        reports = (await peer.getStats()).values()
        packets = sum(each.packetsReceived for each in reports if each.type == "transport")
        if packets == before:
            raise LineFault(_LOST)
        before = packets
        await asyncio.sleep(_REPORT_S)


TRANSPORT = WebRtc
