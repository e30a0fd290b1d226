"""`livekit+wss://host`: a fresh LiveKit room for each call, joined through the official SDK."""

import asyncio
import logging
import os
import re
from contextlib import aclosing, closing, suppress
from datetime import timedelta
from typing import Any
from uuid import uuid4

from callgauge.errors import MissingExtraError, UsageError
from callgauge.live.transport import (
    SAMPLE_BYTES,
    Dial,
    LineFault,
    Receiver,
    Transport,
)
from callgauge.live.transports import _wire
from callgauge.live.transports._events import Events, lasting
from callgauge.live.transports._paced import play_paced
from callgauge.live.transports._rtp import EVENTS
from callgauge.messages import joined, msg

try:
    from livekit import api, rtc
except ImportError as error:
    raise MissingExtraError("LiveKit", "livekit") from error

# Unasked, the SDK would print each refusal, in which a server may quote the token.
logging.getLogger("livekit").addHandler(logging.NullHandler())

_EXAMPLE = "livekit+wss://NAME.livekit.cloud | agentsession:module:factory"
_CLOUD = (".livekit.cloud", ".livekit.run")
_IDENTITY = "callgauge"
# The server renews a token during a call, so this need only last until it begins.
_TOKEN_LIFE = timedelta(minutes=10)
# For each of the SDK's attempts to reach the server.
_ATTEMPT_LIMIT_S = 3.0
# Long enough for a hosted agent's cold start.
_AGENT_LIMIT_S = 30.0
# An unqueued source takes frames of this length only.
_SOURCE_FRAME_S = 0.01
_Reason = rtc.DisconnectReason
_HANG_UPS = (
    _Reason.CLIENT_INITIATED,
    _Reason.PARTICIPANT_REMOVED,
    _Reason.ROOM_DELETED,
    _Reason.ROOM_CLOSED,
)


class _Unstoppable(asyncio.Task[None]):
    """The SDK ends the whole process if it joins a room after `Room.connect` was cancelled."""

    def cancel(self, msg: Any = None) -> bool:
        return False


class Room(Transport):
    rate = 48000
    answer_limit_s = _AGENT_LIMIT_S + 1  # So that it can be said what was missing.
    _room: rtc.Room

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._url = _wire.url_in(dial, ("ws", "wss"), _EXAMPLE)
        if re.search("[?@]", self._url):
            raise _wire.bad_address(dial, _EXAMPLE)
        host, _ = _wire.host_and_port(dial, self._url, _EXAMPLE, default_port=80)
        self.paid = host.endswith(_CLOUD)
        if dial.headers:
            raise UsageError(msg("livekit carries no --header; a --param becomes an attribute"))
        self._keys = [os.environ.get(f"LIVEKIT_API_{part}", "") for part in ("KEY", "SECRET")]
        if not all(self._keys):
            raise UsageError(msg("set LIVEKIT_API_KEY and LIVEKIT_API_SECRET to call a room"))
        self._events, self._token = Events(), ""
        self._joining: asyncio.Task[None] | None = None
        self._source: rtc.AudioSource | None = None
        # Set once an agent has answered, or none can, for which there is then a cause.
        self._settled = asyncio.Event()
        self._agent: str | None = None
        self._cause: str = msg(
            "no agent answered in the room: is its worker running, and is --param agent its "
            "agent_name?"
        )

    @classmethod
    def offering_tools(cls, dial: Dial, url: str, token: str) -> Dial:
        return _wire.tools_in_parameters(dial, url, token)

    def _sign(self) -> str:
        """A token's dispatch holds only for a room that it creates, so no room is used twice."""
        attributes = dict(self.dial.parameters)
        agent, metadata = attributes.pop("agent", ""), attributes.pop("metadata", "")
        if self.dial.caller_id:
            attributes["sip.phoneNumber"] = self.dial.caller_id
        token = api.AccessToken(*self._keys).with_identity(_IDENTITY).with_ttl(_TOKEN_LIFE)
        token.with_grants(api.VideoGrants(room_join=True, room=f"callgauge-{uuid4().hex}"))
        if agent or metadata:
            dispatch = api.RoomAgentDispatch(agent_name=agent, metadata=metadata)
            token.with_room_config(api.RoomConfiguration(agents=[dispatch]))
        return token.with_attributes(attributes).to_jwt()

    async def connect(self) -> None:
        self._token, self._room = self._sign(), rtc.Room()
        self._room.on("track_subscribed", self._on_track)
        self._room.on("participant_disconnected", self._on_departure)
        self._room.on("disconnected", self._on_end)
        self._room.on("reconnecting", lambda: self._end(msg("the room's connection was lost")))
        self._room.register_text_stream_handler("lk.transcription", self._on_text)
        options = rtc.RoomOptions(connect_timeout=_ATTEMPT_LIMIT_S)
        self._joining = _Unstoppable(self._room.connect(self._url, self._token, options))
        try:
            async with asyncio.timeout(_AGENT_LIMIT_S):
                await asyncio.shield(self._joining)
                await self._publish()
                await self._settled.wait()
        except rtc.ConnectError as error:
            raise LineFault(_refusal(error.message)) from None
        except TimeoutError:
            if not self._source:
                raise LineFault(msg("no answer within {most:g} s", _AGENT_LIMIT_S)) from None
        if not self._agent:
            raise LineFault(self._cause)

    async def _publish(self) -> None:
        source = rtc.AudioSource(self.rate, 1, queue_size_ms=0)
        track = rtc.LocalAudioTrack.create_audio_track("microphone", source)
        # An agent listens to nothing but a microphone. DTX would thin out a quiet background.
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE, dtx=False)
        await self._room.local_participant.publish_track(track, options)
        self._source = source

    def _on_track(
        self, track: rtc.Track, published: rtc.TrackPublication, sender: rtc.Participant
    ) -> None:
        if not self._agent and published.source == rtc.TrackSource.SOURCE_MICROPHONE:
            self._agent = sender.identity
            self._events.start(self._hear(track))
            self._settled.set()

    async def _hear(self, track: rtc.Track) -> None:
        async with aclosing(rtc.AudioStream(track, sample_rate=self.rate)) as stream:
            async for event in stream:
                self._events.put(play_paced, self.line, event.frame.data.tobytes(), self.rate)

    def _on_text(self, reader: rtc.TextStreamReader, speaker: str) -> None:
        self._events.start((self._heard if speaker == _IDENTITY else self._said)(reader))

    async def _heard(self, reader: rtc.TextStreamReader) -> None:
        with closing(reader), suppress(rtc.StreamError):
            text = await reader.read_all()
            if (reader.info.attributes or {}).get("lk.transcription_final") == "true":
                self._events.put(self.line.heard, text)

    async def _said(self, reader: rtc.TextStreamReader) -> None:
        """The text comes as it is spoken, in pieces that may end within a word."""
        rest = ""
        with closing(reader), suppress(rtc.StreamError):
            async for piece in reader:
                *words, rest = re.split(r"\s+", rest + piece)
                if text := " ".join(words).strip():
                    self._events.put(self.line.said, text)
        if rest:
            self._events.put(self.line.said, rest)

    def _on_departure(self, participant: rtc.RemoteParticipant) -> None:
        if participant.identity == self._agent:
            self._on_end(participant.disconnect_reason or _Reason.CLIENT_INITIATED)

    def _on_end(self, reason: "rtc.DisconnectReason.ValueType") -> None:
        if self._agent and reason in _HANG_UPS:
            self._events.hang_up()
        else:
            self._end(msg("LiveKit ended the call with {reason}", _Reason.Name(reason)))

    def _end(self, cause: str) -> None:
        self._cause = cause
        self._events.fail(cause)
        self._settled.set()

    async def listen(self) -> None:
        await self._events.run()

    async def send_audio(self, pcm: bytes) -> None:
        assert self._source
        samples = round(_SOURCE_FRAME_S * self.rate)
        for at in range(0, len(pcm), size := samples * SAMPLE_BYTES):
            frame = rtc.AudioFrame(pcm[at : at + size], self.rate, 1, samples)
            await self._source.capture_frame(frame)

    async def send_key(self, key: str) -> bool:
        await self._room.local_participant.publish_dtmf(code=EVENTS.index(key), digit=key)
        return True

    async def close(self) -> None:
        self._events.close()
        if self._joining:
            await asyncio.shield(lasting(self._leave(self._joining)))

    async def _leave(self, joining: asyncio.Task[None]) -> None:
        with suppress(rtc.ConnectError):
            await joining
        await self._room.disconnect()
        if self._source:
            await self._source.aclose()

    def secrets(self) -> tuple[str, ...]:
        return (*self._keys, self._token)


def _refusal(message: str) -> str:
    cause = msg("could not join the room: {cause}", _wire.quoted(message))
    if re.search(r"\b40[13]\b", message):
        return joined("; ", (cause, msg("check LIVEKIT_API_KEY and LIVEKIT_API_SECRET")))
    return cause


TRANSPORT = Room
