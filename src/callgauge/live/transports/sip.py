"""`sip:bot@host:port`: a SIP call over UDP, TCP or TLS; and G.711 over RTP or SRTP."""

import asyncio
import math
import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import unquote

from aiosipua import SipDigestAuth
from aiosipua.headers import expand_compact_header

from callgauge.errors import UsageError
from callgauge.live.transport import SAMPLE_BYTES, Dial, LineFault, Receiver, Transport
from callgauge.live.transports import _wire
from callgauge.live.transports._paced import play_paced
from callgauge.live.transports._rtp import Media, Rtp, udp_socket
from callgauge.live.transports._sip_address import SipAddress
from callgauge.live.transports._sip_call import SipCall
from callgauge.live.transports._sip_registration import Registration
from callgauge.live.transports._srtp import Srtp
from callgauge.messages import msg
from callgauge.privacy.credentials import PHONE_NUMBER

_PARAMETERS = ("media_hosts", "public_ip", "srtp", "register", "calls_per_second")
_PAID_DOMAINS = (".vapi.ai", ".retellai.com", ".twilio.com")
# How long a phone number may ring.
_RINGING_S = 45.0
_OWN_HEADERS = ("via", "from", "to", "call-id", "cseq", "contact", "content-type", "content-length")
# A jump in the timestamps up to this long is lost packets. After a longer one the sender has kept
# silent, and its sound plays from when it arrives, as on a phone.
_LOSS_S = 0.2


class Sip(Transport):
    """One call, on a connection and a registration of its own.

    Attributes:
        defaults: The value of each `--param` that is not given.
    """

    defaults: tuple[tuple[str, str], ...] = ()
    _call: SipCall | None = None
    _registration: Registration | None = None
    _rtp: Rtp

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._callee = callee = self.callee()
        _wire.check_parameters(dial, _PARAMETERS)
        settings = {**dict(self.defaults), **dial.parameters}
        self._media_hosts, self._public_media = _media_hosts(settings.get("media_hosts", ""))
        self._public_ip = _public_ip(settings.get("public_ip"))
        self.spacing_s = _spacing_s(settings.get("calls_per_second", "inf"))
        self.paid = f".{callee.host}".endswith(_PAID_DOMAINS)
        if PHONE_NUMBER.fullmatch(unquote(callee.user)):
            self.paid, self.answer_limit_s = True, _RINGING_S
        secure = callee.protocol == "tls"
        if secure:
            _wire.tls()
        self._srtp = Srtp() if _switch(settings, "srtp", secure) else None
        if self._srtp and not secure:
            raise UsageError(msg("SRTP's keys would be sent in the clear; add ;transport=tls"))
        for name, value in dial.headers.items():
            if expand_compact_header(name).lower() in _OWN_HEADERS:
                raise UsageError(msg("the SIP header {name} is callgauge's own to set", name))
            if not (name + value).isprintable():
                raise UsageError(msg("the header {name!r} cannot hold a control character", name))
        self._user = os.environ.get("CALLGAUGE_SIP_USER", "").strip()
        self._password = os.environ.get("CALLGAUGE_SIP_PASSWORD", "")
        if self._password and not (self._user and self._user.isprintable()):
            raise UsageError(msg("CALLGAUGE_SIP_PASSWORD needs a user name in CALLGAUGE_SIP_USER"))
        self._registers = _switch(settings, "register", False)
        if self._registers and not (self._user and self._user.isprintable()):
            raise UsageError(msg("--param register needs a user name in CALLGAUGE_SIP_USER"))
        self._due_at: float | None = None
        self._rate_guard = _wire.RateGuard()

    def callee(self) -> SipAddress:
        if not (address := SipAddress.parse(self.dial.address)):
            raise _wire.bad_address(self.dial, "sip:bot@localhost:5060")
        return address

    async def connect(self) -> None:
        callee, user = self._callee, self._user
        login = SipDigestAuth(user, self._password) if self._password else None
        self._rtp = Rtp(self._play, lambda fault: call.link.end(fault))
        self._rtp.srtp = self._srtp
        self._call = call = SipCall(self._rtp.sdp, self._aim, callee.protocol, login, callee.scheme)
        await call.link.open(callee.host, callee.port)
        await self._rtp.open(call.link.local[0], self._public_ip)
        if self._registers:
            registrar = replace(callee, user="").uri
            self._registration = Registration(call.client, callee.of(user), registrar)
            await self._registration.begin()
        caller = callee.of(self.dial.caller_id or user or "callgauge")
        await call.invite(caller, callee.uri, self.dial.headers)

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
            with closing(self._call.link):
                if self._registration:
                    self._registration.stop_renewing()
                await self._call.hang_up()
                if self._registration:
                    await self._registration.withdraw()

    def secrets(self) -> tuple[str, ...]:
        return (self._password, *(self._srtp.keys if self._srtp else ()))

    def _aim(self, media: Media) -> None:
        assert self._call
        if self._srtp and not media.crypto:
            raise LineFault(
                msg("the far end would not encrypt the audio; --param srtp=false allows that")
            )
        if media.crypto and not self._srtp:
            raise LineFault(msg("the far end needs SRTP, which goes with ;transport=tls"))
        peer = self._call.link.peer
        host = self._media_host(media.host, peer)
        self._rtp.aim(replace(media, host=host), {host, peer})

    def _media_host(self, named: str, peer: str) -> str:
        """Where the audio may go: to the machine that was dialled, or one that the user allows."""
        if named.lower() == self._callee.host:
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
        public = self._public_media and host.is_global and not host.is_multicast
        if not (same or public or any(host in network for network in self._media_hosts)):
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
        play_paced(self.line, pcm, self.rate, offset_s, early_s)


def _switch(settings: Mapping[str, str], name: str, default: bool) -> bool:
    if (value := settings.get(name, str(default)).lower()) not in ("true", "false"):
        raise UsageError(msg("--param {name} is true or false", name))
    return value == "true"


def _spacing_s(calls_per_second: str) -> float:
    try:
        rate = float(calls_per_second)
    except ValueError:
        rate = math.nan
    if not rate > 0:
        raise UsageError(msg("--param calls_per_second takes a number above zero"))
    return 1 / rate


def _public_ip(named: str | None) -> str:
    try:
        return "" if named is None else str(ip_address(named))
    except ValueError:
        raise UsageError(msg("--param public_ip takes one IP address")) from None


def _media_hosts(listed: str) -> tuple[list[IPv4Network | IPv6Network], bool]:
    """The networks that are listed, and whether every public address is allowed too."""
    named = listed.replace(",", " ").split()
    try:
        return [ip_network(n, strict=False) for n in named if n != "public"], "public" in named
    except ValueError:
        example = "192.0.2.7,198.51.100.0/24"
        raise UsageError(
            msg("--param media_hosts takes IP addresses, as in {example}, or public", example)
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


TRANSPORT = Sip
