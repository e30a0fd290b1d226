"""The signalling of one SIP call, made or answered, from INVITE to BYE."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from secrets import token_hex

from aiosipua import Dialog, SipDigestAuth, SipRequest, SipResponse, parse_sdp, stringify_uri
from aiosipua.dialog import create_dialog_from_request

from callgauge.live.transport import LineFault
from callgauge.live.transports._rtp import SRTP, Media
from callgauge.live.transports._sip_causes import breakdown, refusal
from callgauge.live.transports._sip_client import CHALLENGES, Client
from callgauge.live.transports._sip_link import Link
from callgauge.live.transports._wire import reading
from callgauge.messages import msg

_SDP = "application/sdp"
_ALLOWED = ("INVITE", "ACK", "BYE", "CANCEL", "OPTIONS", "UPDATE", "INFO", "NOTIFY")


class SipCall:
    """One call.

    Args:
        describe: Gives this end's SDP: an answer if told True, or else an offer.
        aim: Told where the far end takes its audio. It may refuse with a `LineFault`.
    """

    def __init__(
        self,
        describe: Callable[[bool], str],
        aim: Callable[[Media], None],
        protocol: str = "udp",
        login: SipDigestAuth | None = None,
        scheme: str = "sip",
    ) -> None:
        self.link = Link(protocol, self._receive)
        self.client = Client(self.link, login, scheme)
        self._describe, self._aim = describe, aim
        self._dialog = Dialog(call_id=token_hex(16), local_tag=token_hex(6))
        self._invites: dict[int, SipRequest] = {}
        self._early_sdp = ""
        self._answered = self._over = False

    async def invite(self, caller: str, callee: str, headers: Mapping[str, str]) -> None:
        """Ring until the call is answered. Both parties are SIP URIs."""
        self._dialog.local_uri, self._dialog.remote_uri = caller, callee
        offer = self._describe(False)

        def finish(invite: SipRequest) -> None:
            _attach(invite, offer)
            self._invites[self._dialog.local_cseq], self._over = invite, False

        own = {"Contact": self.client.contact, "Allow": ", ".join(_ALLOWED)}
        answer = await self.client.ask("INVITE", self._dialog, {**own, **headers}, finish)
        if answer.status_code >= 300:
            raise LineFault(refusal(answer, bool(self.client.login), srtp=SRTP in offer))
        # Some gateways give their SDP only while the call rings.
        if not (sdp := answer.text or self._early_sdp):
            raise LineFault(
                msg("the agent answered without SDP, so there is nowhere to send audio")
            )
        self._adopt(sdp)

    def answer(self, invite: SipRequest) -> None:
        """Take a call at once, or refuse it and raise a `LineFault`."""
        with reading("SIP"):
            self._dialog = create_dialog_from_request(invite)
            # aiosipua reverses the route, which only the caller should.
            self._dialog.route_set = invite.get_header_values("Record-Route")
            self._serve(invite)
        self._answered = True

    async def hang_up(self) -> None:
        """End the call, whether it is ringing or answered. The link stays open."""
        if self._invites and not (self._answered or self._over):
            await self._cancel(self._invites[max(self._invites)])
        if self._answered and not self._over:
            await self.client.ask("BYE", self._dialog, {})

    async def _cancel(self, invite: SipRequest) -> None:
        if self.link.was_heard(invite):
            await self.link.ask(_companion("CANCEL", invite, invite))
            while not (self._answered or self._over):  # The answer may have crossed with it.
                await asyncio.sleep(0.01)

    def _receive(self, message: SipRequest | SipResponse) -> None:
        if message.call_id != self._dialog.call_id or not message.cseq:
            if isinstance(message, SipRequest) and message.method != "ACK":
                self.link.send(outside_a_call(message))
            return
        if isinstance(message, SipRequest):
            self._serve(message)
            return
        invite = self._invites.get(message.cseq.seq)
        if invite and message.cseq.method == "INVITE":
            if message.status_code >= 200:
                self._acknowledge(invite, message)
            else:
                self._early_sdp = _sdp_in(message) or self._early_sdp

    def _acknowledge(self, invite: SipRequest, response: SipResponse) -> None:
        """Each time that it comes, since it comes again only if the last ACK was lost."""
        if response.status_code >= 300:
            self._over |= not self._answered and invite is self._invites[max(self._invites)]
            self.link.send(_companion("ACK", invite, response))
            return
        if not self._answered:
            self._confirm(response)
        assert invite.cseq
        ack = self.client.request("ACK", replace(self._dialog, local_cseq=invite.cseq.seq - 1))
        for _, name in CHALLENGES.values():
            if value := invite.get_header(name):
                ack.set_header(name, value)
        self.link.send(ack)

    def _confirm(self, answer: SipResponse) -> None:
        self._answered = True
        self._dialog.remote_tag = (answer.to_addr.tag if answer.to_addr else None) or ""
        self._dialog.route_set = answer.get_header_values("Record-Route")[::-1]
        self._retarget(answer)

    def _retarget(self, message: SipRequest | SipResponse) -> None:
        if message.contact:
            self._dialog.remote_target = stringify_uri(message.contact[0].uri)

    def _serve(self, request: SipRequest) -> None:
        if request.method == "ACK":
            if sdp := _sdp_in(request):
                self._adopt(sdp)
        elif request.method in ("INVITE", "UPDATE"):
            self._renegotiate(request)
        else:
            # A transfer (REFER) is among what is declined: it would take the call to another host.
            self._respond(request, 200 if request.method in _ALLOWED else 603)
        if request.method == "BYE":
            self._over = True
            cause = breakdown(request)
            self.link.end(LineFault(cause) if cause else None)

    def _renegotiate(self, request: SipRequest) -> None:
        """Answer an offer. An INVITE without one is made one, and answers it in its ACK."""
        if offer := _sdp_in(request):
            try:
                self._adopt(offer)
            except LineFault:
                self._respond(request, 488)
                raise
        self._retarget(request)
        wanted = offer or request.method == "INVITE"
        self._respond(request, 200, self._describe(bool(offer)) if wanted else "")

    def _adopt(self, sdp: str) -> None:
        with reading("SDP"):
            media = Media.read(parse_sdp(sdp))
        self._aim(media)

    def _respond(self, request: SipRequest, status: int, sdp: str = "") -> None:
        response = self._dialog.create_response(request, status, contact=self.client.contact)
        for route in request.get_header_values("Record-Route"):
            response.add_header("Record-Route", route)
        _attach(response, sdp)
        self.link.respond(response)


def outside_a_call(request: SipRequest) -> SipResponse:
    """A PBX asks for OPTIONS to learn whether a phone is up, and may ring a registered one."""
    in_dialog = bool(request.to_addr and request.to_addr.tag)
    status = {"OPTIONS": 200, "INVITE": 481 if in_dialog else 486}.get(request.method, 481)
    dialog = Dialog(call_id=request.call_id or "", local_tag="" if in_dialog else token_hex(6))
    return dialog.create_response(request, status)


def _sdp_in(message: SipRequest | SipResponse) -> str:
    return message.text if (message.content_type or "").lower().startswith(_SDP) else ""


def _attach(message: SipRequest | SipResponse, sdp: str) -> None:
    if sdp:
        message.text, message.content_type = sdp, _SDP


def _companion(method: str, invite: SipRequest, to: SipRequest | SipResponse) -> SipRequest:
    """A CANCEL or ACK that belongs to the INVITE's own transaction."""
    assert invite.cseq
    request = SipRequest(method=method, uri=invite.uri)
    for name in ("Via", "From", "Call-ID", "Max-Forwards"):
        request.set_header(name, invite.get_header(name) or "")
    request.set_header("To", to.get_header("To") or "")
    request.set_header("CSeq", f"{invite.cseq.seq} {method}")
    return request
