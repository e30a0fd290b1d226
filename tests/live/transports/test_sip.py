"""SIP and RTP against a scripted far end; `tests/live/peers` has baresip."""

import asyncio
import hashlib
import re
import struct
from contextlib import asynccontextmanager

import numpy as np
import pytest
from aiosipua import SipMessage

from callgauge.audio import g711
from callgauge.live import clock
from callgauge.live import line as lines
from callgauge.live.line import Line
from callgauge.live.serve import serving
from callgauge.live.transport import Dial, LineFault
from callgauge.live.transports._rtp import Media, Rtp
from tests.live.transports.wires import PATIENCE_S, call


class Port(asyncio.DatagramProtocol):
    async def open(self):
        self.came = asyncio.Queue()
        self.socket, _ = await asyncio.get_running_loop().create_datagram_endpoint(
            lambda: self, ("127.0.0.1", 0)
        )
        self.number = self.socket.get_extra_info("sockname")[1]
        return self

    def datagram_received(self, data, sender):
        self.peer = sender
        self.came.put_nowait(data)

    def send(self, data):
        self.socket.sendto(data, self.peer)


class Peer:
    """Follows a scene, which is an async function of this."""

    def __init__(self, sip, rtp):
        self.sip, self.rtp, self._seen = sip, rtp, set()

    async def expect(self, start, again=False):
        """The next message, less those resent because a loaded machine was slow to answer."""
        while (data := await self.sip.came.get()) in self._seen and not again:
            pass
        self._seen.add(data)
        assert data.startswith(start.encode()), data
        return SipMessage.parse(data)

    def sdp(self, types="0 101", host="127.0.0.1", port=None, proto="RTP/AVP"):
        media = f"m=audio {port or self.rtp.number} {proto} {types}"
        maps = "a=rtpmap:101 telephone-event/8000\r\na=rtpmap:96 L16/16000"
        return f"v=0\r\no=- 1 1 IN IP4 {host}\r\ns=-\r\nc=IN IP4 {host}\r\n{media}\r\n{maps}\r\n"

    def respond(self, request, status, *headers, body=""):
        copied = [
            f"{name}: {request.get_header(name)}" for name in ("Via", "From", "Call-ID", "CSeq")
        ]
        to = f"To: {request.get_header('To').partition(';tag')[0]};tag=far"
        self._send(f"SIP/2.0 {status}", *copied, to, *headers, body=body)

    def ask(self, method, number, body=""):
        self._send(
            f"{method} sip:callgauge@127.0.0.1 SIP/2.0",
            f"Via: SIP/2.0/UDP 127.0.0.1;branch=z9hG4bK{number}",
            f"From: {self.invite.get_header('To')};tag=far",
            f"To: {self.invite.get_header('From')}",
            f"Call-ID: {self.invite.call_id}",
            f"CSeq: {number} {method}",
            body=body,
        )

    def _send(self, *lines, body):
        kind = ["Content-Type: application/sdp"] * bool(body)
        self.sip.send("\r\n".join([*lines, *kind, "", body]).encode())

    async def answer(self, **sdp):
        self.invite = await self.expect("INVITE")
        self.respond(self.invite, "200 OK", body=self.sdp(**sdp))
        await self.expect("ACK")

    async def packet(self, port=None):
        data = await (port or self.rtp).came.get()
        return *struct.unpack(">xBHI4x", data[:12]), data[12:]

    async def be_left(self):
        self.respond(await self.expect("BYE"), "200 OK")

    async def leave(self):
        self.ask("BYE", 99)
        await self.expect("SIP/2.0 200")


@asynccontextmanager
async def peer(scene):
    sip, rtp = await Port().open(), await Port().open()
    playing = asyncio.ensure_future(scene(Peer(sip, rtp)))
    try:
        yield f"sip:bot@127.0.0.1:{sip.number}"
        await asyncio.wait_for(playing, PATIENCE_S)
    finally:
        sip.socket.close()
        rtp.socket.close()


def rtp(timestamp, payload, kind=0, source=1, sequence=0):
    return struct.pack(">BBHII", 0x80, kind, sequence, timestamp % 2**32, source) + payload


def md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()


async def hang_up(line):
    pass


def test_a_lost_invite_and_a_lost_ack_are_made_good_and_the_route_is_kept():
    async def scene(far):
        invite = await far.expect("INVITE")
        assert (await far.expect("INVITE", again=True)).via == invite.via
        routes = "Record-Route: <sip:inner.invalid;lr>, <sip:outer.invalid;lr>"
        contact = "Contact: <sip:desk@inner.invalid>"
        for _ in range(2):
            far.respond(invite, "200 OK", routes, contact, body=far.sdp())
        got = [await far.expect("") for _ in range(3)]
        assert sorted((m.method, m.cseq.seq) for m in got) == [("ACK", 1), ("ACK", 1), ("BYE", 2)]
        for message in got:
            assert (message.uri, message.to_addr.tag) == ("sip:desk@inner.invalid", "far")
            assert message.get_header("Route") == "<sip:outer.invalid;lr>"
            if message.method == "BYE":
                far.respond(message, "200 OK")

    assert call(peer(scene), hang_up).fault is None


@pytest.mark.parametrize(
    ("status", "challenge", "proof"),
    [
        (401, "WWW-Authenticate", "Authorization"),
        (407, "Proxy-Authenticate", "Proxy-Authorization"),
    ],
)
@pytest.mark.parametrize("accepted", [True, False])
def test_digest_authentication(status, challenge, proof, accepted, monkeypatch):
    async def scene(far):
        asks = f'{challenge}: Digest realm="pbx", nonce="n1", qop="auth"'
        first = await far.expect("INVITE")
        far.respond(first, f"{status} Who", asks)
        assert (await far.expect("ACK")).via == first.via
        second = await far.expect("INVITE")
        assert second.get_header("X-Tenant") == "north"
        assert second.from_addr.uri.user == "0212345678"
        assert b"hunter22" not in bytes(second)
        given = dict(re.findall(r'(\w+)="?([^",]+)', second.get_header(proof)))
        nonces = ("n1", given["nc"], given["cnonce"], "auth")
        right = md5(md5("desk", "pbx", "hunter22"), *nonces, md5("INVITE", second.uri))
        assert given["response"] == right
        far.respond(second, "200 OK" if accepted else f"{status} Who", asks, body=far.sdp())
        await far.expect("ACK")
        if accepted:
            await far.be_left()

    monkeypatch.setenv("CALLGAUGE_SIP_USER", "desk")
    monkeypatch.setenv("CALLGAUGE_SIP_PASSWORD", "hunter22")
    fault = call(peer(scene), hang_up, caller_id="0212345678", headers={"X-Tenant": "north"}).fault
    assert fault is None if accepted else "check CALLGAUGE_SIP_USER" in fault


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        ("486 Busy Here", "SIP 486 Busy Here"),
        ("401 Unauthorized", "set CALLGAUGE_SIP_USER"),
        ("302 Moved", "redirects are not followed"),
        ("488 No", "PCMU or PCMA"),
    ],
)
def test_a_refusal_is_acknowledged_and_named(status, cause, monkeypatch):
    async def scene(far):
        far.respond(await far.expect("INVITE"), status)
        await far.expect("ACK")

    monkeypatch.delenv("CALLGAUGE_SIP_PASSWORD", raising=False)
    assert cause in call(peer(scene)).fault


@pytest.mark.parametrize("crossed", [False, True])
def test_a_call_that_only_rings_is_cancelled(crossed, monkeypatch):
    async def scene(far):
        invite = await far.expect("INVITE")
        far.respond(invite, "180 Ringing")
        cancel = await far.expect("CANCEL")
        assert cancel.via == invite.via
        far.respond(cancel, "200 OK")
        far.respond(invite, "200 OK" if crossed else "487 Terminated", body=far.sdp())
        await far.expect("ACK")
        if crossed:
            await far.be_left()

    monkeypatch.setattr(lines, "CONNECT_LIMIT_S", 1.5)
    assert "no answer" in call(peer(scene)).fault


@pytest.mark.parametrize(
    ("sdp", "cause"),
    [
        ({"types": "96"}, "needs L16/16000, not PCMU"),
        ({"proto": "UDP/TLS/RTP/SAVP"}, "not RTP/AVP or RTP/SAVP"),
        ({"port": "many"}, "malformed SDP"),
    ],
)
def test_an_answer_that_cannot_be_used_is_hung_up(sdp, cause):
    async def scene(far):
        await far.answer(**sdp)
        await far.be_left()

    assert cause in call(peer(scene)).fault


def test_audio_goes_to_another_host_only_if_that_is_allowed():
    """The choice alone is tested, so that nothing is sent whatever it is."""

    def choose(named, dialled, **parameters):
        return Line(Dial("sip:bot@pbx", parameters=parameters))._transport._media_host(
            named, dialled
        )

    assert choose("192.0.2.1", "192.0.2.1") == choose("0.0.0.0", "192.0.2.1") == "192.0.2.1"
    assert choose("192.0.2.9", "192.0.2.1", media_hosts="192.0.2.0/24") == "192.0.2.9"
    for named, dialled in (("192.0.2.9", "127.0.0.1"), ("127.0.0.1", "192.0.2.1")):
        with pytest.raises(LineFault, match=f"--param media_hosts={named}"):
            choose(named, dialled)


def test_a_law_and_a_key_as_rfc_4733_has_it():
    async def scene(far):
        await far.answer(types="8 101")
        packets = [await far.packet() for _ in range(12)]
        assert np.diff([packet[1] for packet in packets]).tolist() == [1] * 11
        key, sound = packets[:7], packets[7:]
        assert [packet[0] for packet in key] == [0x80 | 101] + [101] * 6
        assert len({packet[2] for packet in key}) == 1
        assert [packet[3] for packet in key[3:]] == [b"\x0b\x0a\x02\x80"] + [
            b"\x0b\x8a\x03\x20"
        ] * 3
        assert [packet[2] - key[0][2] for packet in sound] == [800, 960, 1120, 1280, 1440]
        assert (sound[-1][0], sound[-1][3]) == (8, b"\xd5" * 160)
        await far.leave()

    async def script(line):
        await line.press("#")
        await asyncio.sleep(PATIENCE_S)

    assert call(peer(scene), script).ended_by == "agent"


def test_a_second_invite_moves_the_audio_and_a_transfer_is_declined():
    async def scene(far):
        await far.answer()
        moved = await Port().open()
        far.ask("INVITE", 1, far.sdp(types="8", port=moved.number))
        assert "RTP/AVP 8\r\n" in (await far.expect("SIP/2.0 200")).text
        assert (await far.packet(moved))[0] & 0x7F == 8
        moved.socket.close()
        far.ask("REFER", 2)
        await far.expect("SIP/2.0 603")
        await far.leave()

    assert call(peer(scene)).fault is None


@pytest.mark.parametrize(
    ("packet", "count", "cause"),
    [
        (b"junk", 25, "malformed RTP"),
        (rtp(0, bytes(160), kind=9), 25, "payload type 9"),
        (None, 130, "flooded"),
    ],
    ids=range(3),
)
def test_a_stream_that_cannot_be_played(packet, count, cause):
    async def scene(far):
        await far.answer()
        await far.packet()
        for n in range(count):
            far.rtp.send(packet or rtp(n * 8000, b"\x20" * 8000))
            await asyncio.sleep(0)
        await far.be_left()

    assert cause in call(peer(scene)).fault


def heard(arrivals, seconds):
    """What plays in each 20 ms, on the virtual clock, given (ms, timestamp in ms, code, ...)."""

    async def main():
        loop, line = asyncio.get_running_loop(), Line(Dial("sip:bot@pbx"))
        line._time, line._answered_at, line._sent_frames = loop.time, loop.time(), 10**6
        stream = Rtp(line._transport._play, pytest.fail)
        stream.aim(Media("far", 2, 0, 101), ["far"])
        for at_ms, stamp_ms, code, *rest in arrivals:
            await asyncio.sleep(at_ms / 1000 - line.now)
            packet = rtp(-320 + stamp_ms * 8, bytes([code]) * 160, *rest)
            stream.datagram_received(packet, ("far", 2))
            stream.datagram_received(rtp(0, bytes(160)), ("stranger", 2))
        return line._playout.read(0, round(seconds * 8000))

    return [
        0 if code == 255 else code for code in g711.encode(clock.run(main(), "virtual"))[80::160]
    ]


@pytest.mark.parametrize(
    ("arrivals", "played"),
    [
        ([(0, 0, 1), (55, 20, 2), (56, 40, 3), (60, 60, 4)], [1, 2, 3, 4]),
        ([(0, 0, 1), (60, 60, 4), (80, 80, 5)], [1, 0, 0, 4, 5]),
        ([(0, 0, 1), (40, 40, 3), (45, 20, 2), (46, 40, 3), (60, 60, 4)], [1, 2, 3, 4]),
        ([(0, 0, 1), (40, 40, 3), (200, 20, 2)], [1, 0, 3, 0]),
        ([(0, 0, 1), (300, 300, 2), (320, 320, 3)], [1] + [0] * 14 + [2, 3]),
        ([(0, 0, 1), (20, 9000, 2), (40, -9000, 3), (60, 5, 4, 0, 2)], [1, 2, 3, 4]),
        ([(0, 0, 1), (20, 20, 9, 13), (21, 20, 9, 200), (100, 20, 2)], [1, 0, 0, 0, 0, 2]),
        ([(0, 0, 1), (0, 20, 255), (0, 40, 255), (0, 60, 2)], [1, 0, 0, 2]),
    ],
    ids=["jitter", "loss", "order", "too late", "silence", "new clock", "not audio", "early"],
)
def test_packets_play_where_a_phone_would_play_them(arrivals, played):
    assert heard(arrivals, len(played) * 0.02) == played


def test_the_delay_of_a_stall_is_won_back_in_silence():
    codes = [1] * 10 + [255] * 39 + [2]
    arrivals = [(max(n * 20, 500) if n >= 5 else n * 20, n * 20, c) for n, c in enumerate(codes)]
    played = heard(arrivals, 2)
    assert played.count(1) == 10
    assert played.index(2) == 49


def test_a_clock_set_back_a_little_loses_no_sound():
    """Asterisk keeps the source's number when it joins a call to another."""
    arrivals = [(n * 20, n * 20 - 500 * (n > 1), n + 1, 0, 1, n) for n in range(4)]
    assert heard(arrivals, 0.08) == [1, 2, 3, 4]


def test_a_challenge_is_answered_in_the_first_hash_that_is_known(monkeypatch):
    async def scene(far):
        hashes = ("SHA-512-256", "SHA-256", "MD5")
        asks = [f'WWW-Authenticate: Digest realm="a", nonce="n", algorithm={h}' for h in hashes]
        far.respond(await far.expect("INVITE"), "401 Who", *asks)
        await far.expect("ACK")
        await far.answer()
        assert "algorithm=SHA-256" in far.invite.get_header("Authorization")
        await far.be_left()

    monkeypatch.setenv("CALLGAUGE_SIP_USER", "desk")
    monkeypatch.setenv("CALLGAUGE_SIP_PASSWORD", "hunter22")
    assert call(peer(scene), hang_up).fault is None


def test_sdp_given_only_while_ringing_holds():
    async def scene(far):
        far.invite = await far.expect("INVITE")
        far.respond(far.invite, "183 Session Progress", body=far.sdp())
        far.respond(far.invite, "200 OK")
        await far.expect("ACK")
        await far.packet()
        await far.leave()

    assert call(peer(scene)).fault is None


def test_a_hold_is_agreed_to_and_a_lost_answer_is_sent_again():
    async def scene(far):
        await far.answer()
        far.ask("INVITE", 1, far.sdp() + "a=sendonly\r\nm=video 4000 RTP/AVP 31\r\n")
        held = await far.expect("SIP/2.0 200")
        assert held.text.endswith("a=recvonly\r\nm=video 0 RTP/AVP 31\r\n")
        far.rtp.came = asyncio.Queue()
        assert (await far.expect("SIP/2.0 200", again=True)).text == held.text
        assert far.rtp.came.qsize() <= 2  # Those already on their way.
        far.ask("ACK", 1)
        far.ask("INVITE", 2)
        assert "a=sendrecv" in (await far.expect("SIP/2.0 200")).text
        far.rtp.came = asyncio.Queue()
        far.ask("ACK", 2, far.sdp())
        assert (await far.packet())[0] == 0x80
        await far.leave()

    assert call(peer(scene)).fault is None


async def calling(address):
    """A `Peer` that has yet to send its INVITE to a served agent."""
    far = Peer(await Port().open(), await Port().open())
    far.sip.peer = ("127.0.0.1", int(address.rpartition(":")[2]))
    return far


def request(method, call_id, *headers, to_tag=""):
    return (
        f"{method} sip:agent@127.0.0.1 SIP/2.0",
        f"Via: SIP/2.0/UDP 127.0.0.1;branch=z9hG4bK{method}",
        "From: <sip:%2B8221234@127.0.0.1>;tag=far",
        f"To: <sip:agent@127.0.0.1>{to_tag and ';tag='}{to_tag}",
        f"Call-ID: {call_id}",
        f"CSeq: 1 {method}",
        *headers,
    )


def test_a_served_agent_answers_a_pbx():
    """It is asked if it is up, then called through two proxies with no offer, and twice over."""
    callers, routes = [], ["<sip:near.invalid;lr>", "<sip:far.invalid;lr>"]

    async def agent(phone):
        callers.append(phone.dial.caller_id)
        await asyncio.sleep(0.1)
        while not done.is_set():
            phone.play(np.zeros(320, "f4"))
            await phone.played()

    async def main():
        async with asyncio.timeout(PATIENCE_S), serving(Dial(agent), "sip") as address:
            far = await calling(address)
            for method, status in (("OPTIONS", 200), ("BYE", 481)):
                far._send(*request(method, "none"), body="")
                await far.expect(f"SIP/2.0 {status}")
            for _ in range(2):
                far._send(*request("INVITE", "a", f"Record-Route: {', '.join(routes)}"), body="")
                answer = await far.expect("SIP/2.0 200", again=True)
            assert answer.get_header_values("Record-Route") == routes
            assert "RTP/AVP 0 8 101" in answer.text
            far._send(*request("ACK", "a", to_tag=answer.to_addr.tag), body=far.sdp(types="8"))
            assert (await far.packet())[0] & 0x7F == 8
            done.set()
            bye = await far.expect("BYE")
            assert bye.get_header_values("Route") == routes
            far.respond(bye, "200 OK")
            far.sip.socket.close()
            far.rtp.socket.close()

    done = asyncio.Event()
    clock.run(main())
    assert callers == ["+8221234"]
