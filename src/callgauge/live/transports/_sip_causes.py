"""Why a SIP server refused a request or broke off a call, in words that a user can act on."""

import re

from aiosipua import SipRequest, SipResponse

from callgauge.live.transports._sip_client import CHALLENGES
from callgauge.live.transports._wire import quoted
from callgauge.messages import joined, msg
from callgauge.privacy.credentials import HIDDEN, PHONE_NUMBER

# Where a server says more than its status does.
_DETAILS = ("X-Twilio-Error", "Reason", "Retry-After")
_BUSY = msg("the line is busy")
_NO_SUCH = msg("check the number or the user in the address")
_LIMITED = msg(
    "the far end is down or at a limit; try a lower --concurrency or --param calls_per_second"
)
_ADVICE = {404: _NO_SUCH, 484: _NO_SUCH, 429: _LIMITED, 503: _LIMITED, 486: _BUSY, 600: _BUSY}
# The reasons of a BYE (RFC 3326) that are no hang-up: the network has failed, or a timer run out.
_BROKEN = re.compile(
    r"Q\.850\s*;\s*cause\s*=\s*(3[4-9]|4[0-7]|102)\b|SIP\s*;\s*cause\s*=\s*(408|5\d\d)\b", re.I
)


def refusal(response: SipResponse, logged_in: bool, srtp: bool = False) -> str:
    status, words = response.status_code, response.reason_phrase
    for name in _DETAILS:
        if value := response.get_header(name):
            words += f" ({name}: {value})"
    if response.cseq and response.cseq.method == "REGISTER":
        cause = msg("the registration was refused with SIP {status} {words}", status, _told(words))
    else:
        cause = msg("the call was refused with SIP {status} {reason_phrase}", status, _told(words))
    if status < 400:
        return msg("{cause}: redirects are not followed, so give the final address", cause)
    if status in CHALLENGES:
        if logged_in:
            return msg("{cause}: check CALLGAUGE_SIP_USER and CALLGAUGE_SIP_PASSWORD", cause)
        return msg("{cause}: set CALLGAUGE_SIP_USER and CALLGAUGE_SIP_PASSWORD", cause)
    if status == 403:
        return msg(
            "{cause}: check CALLGAUGE_SIP_USER, CALLGAUGE_SIP_PASSWORD and --caller-id, and "
            "whether the server needs --param register=true",
            cause,
        )
    if status == 488 and srtp:
        return msg(
            "{cause}: it must take PCMU or PCMA; without SRTP, add --param srtp=false", cause
        )
    if status == 488:
        return msg("{cause}: it must take PCMU or PCMA; for SRTP, add ;transport=tls", cause)
    return joined(": ", (cause, _ADVICE[status])) if status in _ADVICE else cause


def breakdown(bye: SipRequest) -> str | None:
    """What broke the call, if its BYE says that anything did."""
    reasons = ", ".join(bye.get_header_values("Reason"))
    if _BROKEN.search(reasons):
        return msg("the far end broke off the call ({reasons})", _told(reasons))
    return None


def _told(words: str) -> str:
    """A server may quote the number of either party, in a form of its own."""
    return PHONE_NUMBER.sub(HIDDEN, quoted(words))
