"""`tel:+14155550123`: a phone number, dialled through the user's SIP trunk."""

import asyncio
import os
import re
from dataclasses import replace

from callgauge.errors import UsageError
from callgauge.live.transport import Dial, OwnFault, Receiver
from callgauge.live.transports import _wire
from callgauge.live.transports._sip_address import SipAddress
from callgauge.live.transports.sip import Sip
from callgauge.messages import msg

_NUMBER = re.compile(r"tel:(\+?[0-9]{1,15})", re.IGNORECASE)
_SEPARATORS = re.compile(r"[-.() ]")
# Emergency numbers, and other short codes, have fewer digits.
_FEWEST_DIGITS = 7
# A trunk sends audio from the moment of the answer, silence too. This is under the 3 s in
# which a greeting is due.
_NO_AUDIO_S = 2.5


class Tel(Sip):
    # A trunk's audio is on other hosts than its signalling, and a new trunk takes a call a second.
    defaults = (("media_hosts", "public"), ("calls_per_second", "1"))

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self.paid = True

    def callee(self) -> SipAddress:
        number = _NUMBER.fullmatch(_SEPARATORS.sub("", self.dial.address))
        if not number:
            raise _wire.bad_address(self.dial, "tel:+14155550123")
        if len(number[1].lstrip("+")) < _FEWEST_DIGITS:
            raise UsageError(
                msg(
                    "tel: dials no number of under {digits} digits, since emergency numbers are "
                    "among those; call an extension as sip:EXTENSION@HOST",
                    _FEWEST_DIGITS,
                )
            )
        trunk = SipAddress.parse(os.environ.get("CALLGAUGE_SIP_TRUNK", "").strip())
        if not trunk or trunk.user:
            raise UsageError(
                msg(
                    "a phone number is dialled through your SIP trunk: set CALLGAUGE_SIP_TRUNK to "
                    "its address, as in {example}",
                    "sip:NAME.pstn.twilio.com;transport=tls",
                )
            )
        return replace(trunk, user=number[1])

    async def listen(self) -> None:
        """Audio that is lost on the way must not pass for an agent that says nothing."""
        assert self._call
        await asyncio.wait([self._call.link.ended], timeout=_NO_AUDIO_S)
        if not (self._rtp.reached or self._call.link.ended.done()):
            raise OwnFault(
                msg(
                    "no audio came from the trunk in {seconds:g} s; behind NAT or a firewall, turn "
                    "on its symmetric RTP, or give --param public_ip",
                    _NO_AUDIO_S,
                )
            )
        await super().listen()


TRANSPORT = Tel
