"""An in-process agent served over WebRTC, and in a stand-in for a LiveKit server.

Each sends one frame for every frame that it hears, and holds none back, so that the agent's own
delays are the right measurement. Neither asks a STUN server.
"""

import asyncio
import re
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from aiortc import RTCBundlePolicy, RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from aiortc.mediastreams import MediaStreamError
from livekit import api
from livekit.protocol import models
from livekit.protocol import rtc as signals

from callgauge.live.serve._calls import CallHandler
from callgauge.live.serve._far_end import FarEnd
from callgauge.live.transport import Dial
from callgauge.live.transports._webrtc_audio import RATE, Microphone, Timeline, unbuffer

KEYS = {"LIVEKIT_API_KEY": "APIstandin", "LIVEKIT_API_SECRET": "stand-in-secret-" + "0" * 32}
VOICE = models.TrackInfo(sid="TR_voice", type="AUDIO", source="MICROPHONE", mime_type="audio/opus")
AGENT = models.ParticipantInfo(
    sid="PA_agent", identity="agent", state="ACTIVE", kind="AGENT", tracks=[VOICE], version=1
)


def new_peer():
    return RTCPeerConnection(RTCConfiguration([], bundlePolicy=RTCBundlePolicy.MAX_BUNDLE))


class End(FarEnd):
    rate = RATE

    def __init__(self):
        super().__init__()
        self.voice, self._unsent = Microphone(), bytearray()

    def send_audio(self, pcm, rate):
        self._unsent += pcm

    def drop_audio(self):
        self._unsent.clear()

    async def converse(self, calls, receiver, **call):
        """Hold the call, from the caller's first frame."""

        async def listen():
            timeline, frame = Timeline(), first
            with suppress(MediaStreamError):
                while True:
                    pcm, rate, _ = timeline.place(frame)
                    self.hear(pcm, rate)
                    self.voice.push(bytes(self._unsent[: len(pcm)]).ljust(len(pcm), b"\0"))
                    del self._unsent[: len(pcm)]
                    frame = await receiver.track.recv()

        unbuffer(receiver)
        with calls.one_call():
            first = await receiver.track.recv()
            await calls.converse(self, listen, **call)


@asynccontextmanager
async def site(*routes):
    """Yield the `host:port` of a web server on loopback."""
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, shutdown_timeout=0.5, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def webrtc(agent, on_peer=lambda peer: None):
    """Yield the address of an agent that takes offers as SmallWebRTC does."""
    calls, tasks = CallHandler(Dial(agent), print), []

    async def hold(peer, end, parameters):
        try:
            await end.converse(calls, peer.getReceivers()[0], parameters=parameters)
        finally:
            await peer.close()

    async def offer(request):
        body, peer, end = await request.json(), new_peer(), End()
        on_peer(peer)
        await peer.setRemoteDescription(RTCSessionDescription(body["sdp"], body["type"]))
        peer.addTrack(end.voice)
        await peer.setLocalDescription()
        tasks.append(asyncio.create_task(hold(peer, end, body["request_data"])))
        return web.json_response({"sdp": peer.localDescription.sdp, "type": "answer"})

    async with site(web.post("/api/offer", offer)) as host:
        try:
            yield f"webrtc+http://{host}/api/offer"
        finally:
            await calls.hang_up()
            await asyncio.gather(*tasks)


class Room(End):
    """One caller's signalling and two peer connections, as a LiveKit server holds them."""

    def __init__(self, socket, claims, calls):
        super().__init__()
        self.socket, self.claims, self._calls = socket, claims, calls
        self.published, self.tasks = [], []
        self._up, self._down = new_peer(), new_peer()
        self._up.on("datachannel", lambda channel: channel.on("message", self._on_data))
        self._data = self._down.createDataChannel("_reliable")

    async def send(self, **message):
        with suppress(ConnectionError):
            await self.socket.send_bytes(signals.SignalResponse(**message).SerializeToString())

    async def run(self):
        caller = {"sid": "PA_caller", "identity": self.claims.identity, "state": "JOINED"}
        join = {
            "room": {"sid": "RM_room", "name": self.claims.video.room},
            "participant": caller,
            "other_participants": [AGENT] if self._calls else [],
            "subscriber_primary": True,
            "ping_interval": 5,
            "ping_timeout": 60,
        }
        try:
            await self.send(join=join)
            if self._calls:
                self._down.addTransceiver(self.voice, "sendonly")
            await self._down.setLocalDescription()
            stream = f"msid:{AGENT.sid}|{VOICE.sid} {VOICE.sid}"
            sdp = re.sub(r"msid:\S+ \S+", stream, self._down.localDescription.sdp)
            await self.send(offer={"type": "offer", "sdp": sdp})
            async for message in self.socket:
                await self._on_signal(signals.SignalRequest.FromString(message.data))
        finally:
            for task in self.tasks:
                task.cancel()
            await asyncio.gather(self._up.close(), self._down.close())

    async def _on_signal(self, request):
        match request.WhichOneof("message"):
            case "answer":
                answer = RTCSessionDescription(request.answer.sdp, "answer")
                await self._down.setRemoteDescription(answer)
            case "offer":
                await self._up.setRemoteDescription(
                    RTCSessionDescription(request.offer.sdp, "offer")
                )
                await self._up.setLocalDescription()
                sdp = self._up.localDescription.sdp
                await self.send(answer={"type": "answer", "sdp": sdp, "id": request.offer.id})
                heard = [receiver for receiver in self._up.getReceivers() if receiver.track]
                if self._calls and heard and not self.tasks:
                    self.tasks.append(asyncio.create_task(self._hold(heard[0])))
            case "add_track":
                self.published.append(added := request.add_track)
                track = {"sid": "TR_caller", "type": added.type, "source": added.source}
                await self.send(track_published={"cid": added.cid, "track": track})
            case "ping_req":
                await self.send(pong_resp={"last_ping_timestamp": request.ping_req.timestamp})
            case "leave":
                await self.socket.close()

    async def _hold(self, receiver):
        await self.converse(self._calls, receiver)
        left = {"sid": AGENT.sid, "identity": AGENT.identity, "state": "DISCONNECTED", "version": 2}
        await self.send(update={"participants": [left]})

    def _on_data(self, data):
        packet = models.DataPacket.FromString(data)
        if packet.HasField("sip_dtmf"):
            self.hear_key(packet.sip_dtmf.digit)

    def said(self, text):
        self._stream(AGENT.identity, [text[at : at + 3] for at in range(0, len(text), 3)], "false")

    def heard(self, text):
        self._stream(self.claims.identity, [text[:2]], "false")
        self._stream(self.claims.identity, [text], "true")

    def _stream(self, speaker, pieces, final):
        name = {"stream_id": f"{speaker}{self.phone.now}{final}"}
        header = {"topic": "lk.transcription", "mime_type": "text/plain", "text_header": {}}
        parts = [
            {"stream_header": {**name, **header, "attributes": {"lk.transcription_final": final}}}
        ]
        for index, piece in enumerate(pieces):
            parts.append(
                {"stream_chunk": {**name, "chunk_index": index, "content": piece.encode()}}
            )
        for part in [*parts, {"stream_trailer": name}]:
            packet = models.DataPacket(participant_identity=speaker, **part)
            self._data.send(packet.SerializeToString())


@asynccontextmanager
async def livekit(agent, on_room=lambda room: None):
    """Yield the address of a server that takes `KEYS`. With no agent, each room stays empty."""
    calls = agent and CallHandler(Dial(agent), print)

    async def join(request):
        token = request.headers["Authorization"].removeprefix("Bearer ")
        try:
            claims = api.TokenVerifier(*KEYS.values()).verify(token)
        except Exception:
            return web.Response(status=401, text=f"invalid token: {token}")
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        on_room(room := Room(socket, claims, calls))
        await room.run()
        return socket

    async with site(web.get("/rtc", join), web.get("/rtc/validate", join)) as host:
        yield f"livekit+ws://{host}"
