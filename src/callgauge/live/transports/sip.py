"""`sip:bot@host:port`: a SIP call over UDP or, with `;transport=tcp`, TCP; and G.711 over RTP."""

import asyncio
import os
import re
from dataclasses import replace
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import quote

import numpy as np
from aiosipua import SipDigestAuth
from aiosipua.headers import expand_compact_header

from callgauge.errors import UsageError
from callgauge.live.transport import SAMPLE_BYTES, Dial, LineFault, Receiver, Transport
from callgauge.live.transports import _wire
from callgauge.live.transports._rtp import Media, Rtp, udp_socket
from callgauge.live.transports._sip_call import SipCall
from callgauge.messages import msg

_EXAMPLE = "sip:bot@localhost:5060"
_ADDRESS = re.compile(r'sip:(?://)?(?:([^@<>"]*)@)?([^@;?/<>"]+)((?:;[^;?<>"]+)*)', re.IGNORECASE)
_PORT = 5060
_OWN_HEADERS = ("via", "from", "to", "call-id", "cseq", "contact", "content-type", "content-length")
# A jump in the timestamps up to this long is lost packets. After a longer one the sender has kept
# silent, and its sound plays from when it arrives, as on a phone.
_LOSS_S = 0.2
# A delay under this is not worth winning back.
_SLACK_S = 0.002
# Samples under this are silence: 48 dB under full scale.
_QUIET = 128


class Sip(Transport):
    _call: SipCall | None = None
    _rtp: Rtp

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        match = _ADDRESS.fullmatch(dial.address)
        if not match or not dial.address.isprintable() or " " in dial.address:
            raise _wire.bad_address(dial, _EXAMPLE)
        user, self._domain, options = match.groups()
        if ":" in (user or ""):
            raise UsageError(msg("a SIP address takes no password; set CALLGAUGE_SIP_PASSWORD"))
        self._place = _wire.host_and_port(dial, f"//{self._domain}", _EXAMPLE, _PORT)
        self._callee = f"sip:{f'{user}@' if user else ''}{self._domain}{options}"
        self._tcp = _uses_tcp(options)
        self._media_hosts = _media_hosts(dial)
        for name, value in dial.headers.items():
            if expand_compact_header(name).lower() in _OWN_HEADERS:
                raise UsageError(msg("the SIP header {name} is callgauge's own to set", name))
            if not (name + value).isprintable():
                raise UsageError(msg("the header {name!r} cannot hold a control character", name))
        self._user = os.environ.get("CALLGAUGE_SIP_USER", "").strip()
        self._password = os.environ.get("CALLGAUGE_SIP_PASSWORD", "")
        if self._password and not (self._user and self._user.isprintable()):
            raise UsageError(msg("CALLGAUGE_SIP_PASSWORD needs a user name in CALLGAUGE_SIP_USER"))
        self._due_at: float | None = None
        self._rate_guard = _wire.RateGuard()

    async def connect(self) -> None:
        login = SipDigestAuth(self._user, self._password) if self._password else None
        self._rtp = Rtp(self._play, lambda fault: call.link.end(fault))
        self._call = call = SipCall(self._rtp.sdp, self._aim, self._tcp, login)
        await call.link.open(*self._place)
        await self._rtp.open(call.link.local[0])
        caller = quote(self.dial.caller_id or self._user or "callgauge", safe="+")
        await call.invite(f"sip:{caller}@{self._domain}", self._callee, self.dial.headers)

    async def listen(self) -> None:
        assert self._call
        await self._call.link.until_ended()

    async def send_audio(self, pcm: bytes) -> None:
        self._rtp.send(pcm)

    async def send_key(self, key: str) -> bool:
        return self._rtp.press(key)

    async def close(self) -> None:
        if self._call:
            self._rtp.close()
            await self._call.hang_up()

    def secrets(self) -> tuple[str, ...]:
        return (self._password,)

    def _aim(self, media: Media) -> None:
        assert self._call
        peer = self._call.link.peer
        host = self._media_host(media.host, peer)
        self._rtp.aim(replace(media, host=host), {host, peer})

    def _media_host(self, named: str, peer: str) -> str:
        """Where the audio may go: to the machine that was dialled, or one that the user allows."""
        if named.lower() == self._place[0]:
            return peer
        try:
            host = ip_address(named)
        except ValueError:
            raise LineFault(
                msg("the agent's SDP has {named} for an address", _wire.quoted(named))
            ) from None
        if host.is_unspecified:  # The old way to put a call on hold.
            return peer
        same = host == ip_address(peer) or (_is_own(peer) and _is_own(named))
        if not (same or any(host in network for network in self._media_hosts)):
            raise LineFault(
                msg(
                    "the agent wants the audio sent to {host}, which is not the host that was "
                    "dialled; to allow that, add --param media_hosts={host}",
                    host,
                )
            )
        return str(host)

    def _play(self, pcm: bytes, offset_s: float) -> None:
        self._rate_guard.count(pcm, self.rate)
        if offset_s < 0:
            self.line.place(pcm, self.rate, offset_s)
            return
        now, length_s = asyncio.get_running_loop().time(), len(pcm) / SAMPLE_BYTES / self.rate
        if self._due_at is None or offset_s > _LOSS_S:
            self._due_at, offset_s = now, 0.0
        early_s = max(self._due_at + offset_s - now, 0.0)
        self._due_at += offset_s + length_s
        # After a stall, a phone's jitter buffer wins the delay back in the next silence.
        behind_s = self.line.queued_s - early_s
        if behind_s > _SLACK_S and _is_quiet(pcm):
            pcm = pcm[round(behind_s * self.rate) * SAMPLE_BYTES :]
        self.line.place(pcm, self.rate, offset_s)


def _uses_tcp(options: str) -> bool:
    named = re.search(r";transport=([^;]*)", options.lower())
    if named and named[1] not in ("udp", "tcp"):
        raise UsageError(msg("SIP goes over transport=udp or transport=tcp; TLS is not supported"))
    return bool(named and named[1] == "tcp")


def _media_hosts(dial: Dial) -> list[IPv4Network | IPv6Network]:
    _wire.check_parameters(dial, ["media_hosts"])
    named = dial.parameters.get("media_hosts", "").replace(",", " ").split()
    try:
        return [ip_network(network, strict=False) for network in named]
    except ValueError:
        example = "192.0.2.7,198.51.100.0/24"
        raise UsageError(
            msg("--param media_hosts takes IP addresses, as in {example}", example)
        ) from None


def _is_own(host: str) -> bool:
    """Whether an IP address is one of this machine's."""
    if ip_address(host).is_multicast or host.endswith(".255"):
        return False
    try:
        with udp_socket(host) as probe:
            probe.bind((host, 0))
    except OSError:
        return False
    return True


def _is_quiet(pcm: bytes) -> bool:
    return bool(np.abs(np.frombuffer(pcm, "<i2")).max(initial=0) < _QUIET)


TRANSPORT = Sip
