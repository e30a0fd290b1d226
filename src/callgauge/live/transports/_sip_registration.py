"""One call's registration, for a server that takes calls only from phones that it knows.

aiosipua's own is not used: it speaks only UDP, and sends nothing again.
"""

import asyncio
from secrets import token_hex

from aiosipua import Dialog, SipResponse

from callgauge.live.transport import LineFault, OwnFault
from callgauge.live.transports._sip_causes import refusal
from callgauge.live.transports._sip_client import Client
from callgauge.messages import msg

# Short, so that it soon lapses if it cannot be withdrawn. A server may ask for longer.
_LASTS_S = 120
_TOO_BRIEF = 423


class Registration:
    """It is renewed at half of its time. If that fails, the link ends with the cause."""

    _renewing: asyncio.Task[None] | None = None

    def __init__(self, client: Client, account: str, registrar: str) -> None:
        """`account` and `registrar` are SIP URIs."""
        self._client, self._asked_s = client, _LASTS_S
        self._dialog = Dialog(
            call_id=token_hex(16),
            local_tag=token_hex(6),
            local_uri=account,
            remote_uri=account,
            remote_target=registrar,
        )

    async def begin(self) -> None:
        self._renewing = asyncio.create_task(self._renew(await self._register()))

    def stop_renewing(self) -> None:
        if self._renewing:
            self._renewing.cancel()

    async def withdraw(self) -> None:
        """Withdraw this registration, if it was made, and leave the account's others."""
        if self._renewing:
            await self._ask(0)

    async def _renew(self, lasts_s: int) -> None:
        try:
            while True:
                async with asyncio.timeout(lasts_s):
                    await asyncio.sleep(lasts_s / 2)
                    lasts_s = await self._register()
        except (LineFault, OSError) as error:
            silent = isinstance(error, TimeoutError)
            cause = msg("the server did not answer its renewal") if silent else error
            self._client.link.end(OwnFault(msg("the registration expired: {cause}", cause)))

    async def _register(self) -> int:
        """Return the seconds that it was granted for."""
        answer = await self._ask(self._asked_s)
        if answer.status_code == _TOO_BRIEF:
            self._asked_s = _seconds(answer.get_header("Min-Expires"), self._asked_s)
            answer = await self._ask(self._asked_s)
        if answer.status_code >= 300:
            raise LineFault(refusal(answer, logged_in=bool(self._client.login)))
        # The answer lists all the account's phones. Behind NAT, ours may have another address.
        here = self._client.link.local
        own = [each for each in answer.contact if (each.uri.host, each.uri.port) == here]
        usual_s = _seconds(answer.get_header("Expires"), self._asked_s)
        times = (_seconds(each.params.get("expires"), usual_s) for each in own or answer.contact)
        return max(1, min(times, default=usual_s))

    async def _ask(self, seconds: int) -> SipResponse:
        headers = {"Contact": self._client.contact, "Expires": str(seconds)}
        return await self._client.ask("REGISTER", self._dialog, headers)


def _seconds(text: str | None, otherwise: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else otherwise
