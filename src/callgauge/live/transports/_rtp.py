"""One RTP or SRTP stream each way, in G.711, and the SDP that describes it."""

import asyncio
import socket
import struct
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from secrets import randbits
from typing import Any, Self

from aiortp import RtpPacket
from aiosipua import SdpMessage

from callgauge.audio.g711 import Law
from callgauge.live.transport import FRAME_S, LineFault
from callgauge.live.transports._srtp import Crypto, Srtp
from callgauge.live.transports._wire import PHONE_RATE, FloodGuard, compress, expand, quoted
from callgauge.messages import msg

RTP, SRTP = "RTP/AVP", "RTP/SAVP"
EVENTS = "0123456789*#ABCD"
_LAWS: dict[int, Law] = {0: "mulaw", 8: "alaw"}
_NAMES = {0: "PCMU", 8: "PCMA"}
_EVENT_TYPE, _COMFORT_NOISE = 101, 13
# What RTCP's packet types look like in the place of a payload type.
_RTCP_TYPES = range(64, 96)
_FRAME_SAMPLES = round(FRAME_S * PHONE_RATE)
_HEADER, _EVENT = struct.Struct(">BBHII"), struct.Struct(">BBH")
_VERSION_2 = _MARKER = _END = 0x80
_KEY_FRAMES, _KEY_VOLUME = 5, 10
# A key's last packet is sent this many times, lest it be lost.
_KEY_ENDS = 3
# A stray packet is nothing; this many in a row are a stream that cannot be played.
_BAD_PACKETS = 25
_PORT_TRIES = 50
# Each way that the far end may want its audio to flow, and the answer that agrees with it.
_WAYS = {"sendonly": "recvonly", "recvonly": "sendonly", "inactive": "inactive"}
_BOTH_WAYS = "sendrecv"


def udp_socket(host: str) -> socket.socket:
    """A socket of the family that an address belongs to."""
    return socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)


@dataclass(frozen=True)
class Media:
    """Where the far end takes its audio, and its payload types for sound and for keys.

    Attributes:
        way: The direction that answers the far end's, as when it puts the call on hold.
        streams: The line that declines each of its streams, in order; "" for the one taken.
        crypto: How it encrypts its audio, if it does.
    """

    host: str
    port: int
    audio_type: int
    event_type: int | None
    way: str = _BOTH_WAYS
    streams: tuple[str, ...] = ("",)
    crypto: Crypto | None = None

    @classmethod
    def read(cls, sdp: SdpMessage) -> Self:
        """Raises `LineFault` if it names no audio that can be used."""
        if not (sdp.audio and sdp.rtp_address and 0 < sdp.audio.port < 1 << 16):
            raise LineFault(msg("the far end's SDP has no audio stream"))
        if (proto := sdp.audio.proto) not in (RTP, SRTP):
            raise LineFault(
                msg("the far end needs {proto}, not RTP/AVP or RTP/SAVP", quoted(proto))
            )
        crypto = Crypto.first_of(sdp.audio.attributes.get("crypto", ())) if proto == SRTP else None
        codecs = [codec for codec in sdp.audio.codecs if codec.clock_rate == PHONE_RATE]
        laws = [codec.payload_type for codec in codecs if codec.payload_type in _LAWS]
        if not laws:
            named = ", ".join(f"{c.encoding_name}/{c.clock_rate}" for c in sdp.audio.codecs)
            raise LineFault(
                msg("the far end needs {named}, not PCMU or PCMA at 8,000 Hz", quoted(named))
            )
        events = [c.payload_type for c in codecs if c.encoding_name.lower() == "telephone-event"]
        event = next((kind for kind in events if 0 <= kind < _MARKER), None)
        stated = (name for part in (sdp.audio, sdp) for name in part.attributes)
        way = next((name for name in stated if name in (*_WAYS, _BOTH_WAYS)), _BOTH_WAYS)
        streams = tuple(
            "" if each is sdp.audio else " ".join([f"m={each.media} 0", each.proto, *each.formats])
            for each in sdp.media
        )
        return cls(*sdp.rtp_address, laws[0], event, _WAYS.get(way, way), streams, crypto)


class Rtp(asyncio.DatagramProtocol):
    """Sends and receives on one port.

    Args:
        on_audio: Given each packet's sound, and how many seconds after the end of the sound so
            far its timestamp puts it: over 0 after a loss, under 0 if it was overtaken.
        on_fault: Told why the stream cannot go on.
        on_key: Given each key that the far end presses.

    Attributes:
        srtp: Set it before the first offer, to offer SRTP. After that, it follows the far end.
        reached: Whether any packet has come from the far end.
    """

    srtp: Srtp | None = None
    reached = False
    _socket: asyncio.DatagramTransport | None = None

    def __init__(
        self,
        on_audio: Callable[[bytes, float], None],
        on_fault: Callable[[LineFault], None],
        on_key: Callable[[str], None] = lambda key: None,
    ) -> None:
        self.media: Media | None = None
        self._on_audio, self._on_fault, self._on_key = on_audio, on_fault, on_key
        self._senders: Collection[str] = ()
        self._source, self._sequence, self._timestamp = randbits(32), randbits(15), randbits(31)
        self._session, self._version, self._described = randbits(31), 0, ""
        self._starting = True
        self._keys: deque[tuple[int, int]] = deque()
        self._key_began = 0
        self._far_source: int | None = None
        self._far_key: int | None = None
        self._expected = self._far_sequence = self._bad = 0
        self._guard = FloodGuard()

    async def open(self, host: str, public_host: str = "") -> None:
        """Take an even port, as RTP has it, at `host`, which the far end knows as `public_host`."""
        for left in reversed(range(_PORT_TRIES)):
            bound = udp_socket(host)
            bound.bind((host, 0))
            if bound.getsockname()[1] % 2 == 0 or not left:
                break
            bound.close()
        host, self._port = bound.getsockname()[:2]
        self._host = public_host or host
        loop = asyncio.get_running_loop()
        self._socket, _ = await loop.create_datagram_endpoint(lambda: self, sock=bound)

    def aim(self, media: Media, senders: Collection[str]) -> None:
        """Send to `media`, and listen to the hosts in `senders` alone."""
        self.media, self._senders = media, senders
        if media.crypto:
            self.srtp = self.srtp or Srtp()
            self.srtp.agree(media.crypto)
        else:
            self.srtp = None

    def sdp(self, answering: bool) -> str:
        """An offer of both laws; or, once aimed, what agrees with the far end."""
        media = self.media or Media("", 0, 0, _EVENT_TYPE)
        laws, event = [media.audio_type] if self.media else list(_LAWS), media.event_type
        types = " ".join(map(str, laws if event is None else [*laws, event]))
        lines = [f"m=audio {self._port} {SRTP if self.srtp else RTP} {types}"]
        lines += self.srtp.sdp() if self.srtp else []
        lines += [f"a=rtpmap:{law} {_NAMES[law]}/{PHONE_RATE}" for law in laws]
        if event is not None:
            lines += [f"a=rtpmap:{event} telephone-event/{PHONE_RATE}", f"a=fmtp:{event} 0-15"]
        lines += ["a=ptime:20", f"a={media.way if answering else _BOTH_WAYS}"]
        streams = "\r\n".join(stream or "\r\n".join(lines) for stream in media.streams)
        self._version += streams != self._described
        self._described = streams
        address = f"IN {'IP6' if ':' in self._host else 'IP4'} {self._host}"
        head = ["v=0", f"o=- {self._session} {self._version} {address}", "s=-", f"c={address}"]
        return "\r\n".join([*head, "t=0 0", streams, ""])

    def send(self, pcm: bytes) -> None:
        """Send one frame or, in its place, the next packet of a key that is down."""
        if not self.media:
            return
        if not self.media.way.startswith("send"):
            self._starting = True
        elif self._keys and self.media.event_type is not None:
            self._send_key(self.media.event_type, *self._keys.popleft())
        else:
            kind = self.media.audio_type
            self._send(kind, self._starting, self._timestamp, compress(pcm, _LAWS[kind]))
            self._starting = False
        self._timestamp += _FRAME_SAMPLES

    def skip(self, seconds: float) -> None:
        """Note a silence in which nothing was sent."""
        self._timestamp += round(seconds * PHONE_RATE)
        self._starting = True

    def press(self, key: str) -> bool:
        """Send a key as an RFC 4733 event, if the far end takes those."""
        if not self.media or self.media.event_type is None:
            return False
        self._keys.extend((EVENTS.index(key), frame) for frame in range(1, _KEY_FRAMES + 1))
        return True

    def close(self) -> None:
        self.media = None
        if self._socket:
            self._socket.close()

    def _send_key(self, kind: int, event: int, frame: int) -> None:
        if frame == 1:
            self._key_began = self._timestamp
        ends = frame == _KEY_FRAMES
        payload = _EVENT.pack(event, _END * ends | _KEY_VOLUME, frame * _FRAME_SAMPLES)
        for _ in range(_KEY_ENDS if ends else 1):
            self._send(kind, frame == 1, self._key_began, payload)

    def _send(self, kind: int, marked: bool, timestamp: int, payload: bytes) -> None:
        assert self._socket and self.media
        self._sequence = (self._sequence + 1) & 0xFFFF
        fields = (_MARKER * marked | kind, self._sequence, timestamp & 0xFFFFFFFF, self._source)
        packet = _HEADER.pack(_VERSION_2, *fields) + payload
        packet = self.srtp.protect(packet) if self.srtp else packet
        self._socket.sendto(packet, (self.media.host, self.media.port))

    def datagram_received(self, data: bytes, sender: tuple[str | Any, int]) -> None:
        if self.media and sender[0] in self._senders:
            self.reached = True
            try:
                self._guard.count()
                self._receive(data, self.media)
            except LineFault as fault:
                self.media = None
                self._on_fault(fault)

    def _receive(self, data: bytes, media: Media) -> None:
        if len(data) > 1 and data[1] - _MARKER in _RTCP_TYPES:
            return
        if (plain := self.srtp.unprotect(data) if self.srtp else data) is None:
            self._refuse(msg("SRTP packets keep coming that the far end's key does not open"))
            return
        try:
            packet = RtpPacket.parse(plain)
        except (ValueError, struct.error):
            self._refuse(msg("malformed RTP packets keep coming"))
            return
        if packet.payload_type in _LAWS:
            self._bad = 0
            self._on_audio(expand(packet.payload, _LAWS[packet.payload_type]), self._offset(packet))
        elif packet.payload_type in (media.event_type, _EVENT_TYPE):
            if packet.timestamp != self._far_key and b"\0" <= packet.payload[:1] < b"\x10":
                self._far_key = packet.timestamp
                self._on_key(EVENTS[packet.payload[0]])
        elif packet.payload and packet.payload_type != _COMFORT_NOISE:
            self._refuse(
                msg(
                    "RTP came in payload type {kind}, not the G.711 agreed",
                    packet.payload_type,
                )
            )

    def _offset(self, packet: RtpPacket) -> float:
        ahead = (packet.timestamp - self._expected + (1 << 31)) % (1 << 32) - (1 << 31)
        # A packet that was sent later has not been overtaken, nor has any by a whole second: the
        # sender has set its clock anew, as a PBX does when it joins the call to another source.
        later = 0 < (packet.sequence_number - self._far_sequence) % (1 << 16) < 1 << 15
        if packet.ssrc != self._far_source or ahead < (0 if later else -PHONE_RATE):
            self._far_source, ahead = packet.ssrc, 0
        if ahead >= 0:
            self._expected = packet.timestamp + len(packet.payload)
            self._far_sequence = packet.sequence_number
        return ahead / PHONE_RATE

    def _refuse(self, cause: str) -> None:
        self._bad += 1
        if self._bad >= _BAD_PACKETS:
            raise LineFault(cause)
