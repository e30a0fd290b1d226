"""Requests over one link, made again with a password when the far end asks who is there."""

from collections.abc import Callable, Mapping
from urllib.parse import quote

from aiosipua import Dialog, SipDigestAuth, SipRequest, SipResponse
from aiosipua.auth import build_credentials
from aiosipua.headers import parse_auth, stringify_auth
from aiosipua.utils import format_addr

from callgauge import __version__
from callgauge.live.transports._sip_link import Link

# For each status that asks who is calling: the header that asks, and the one that answers.
CHALLENGES = {
    401: ("WWW-Authenticate", "Authorization"),
    407: ("Proxy-Authenticate", "Proxy-Authorization"),
}


class Client:
    """This end, as the maker of requests.

    Attributes:
        scheme: That of this end's own address: `sips` in a call to such an address.
    """

    def __init__(self, link: Link, login: SipDigestAuth | None = None, scheme: str = "sip") -> None:
        self.link, self.login, self.scheme = link, login, scheme

    @property
    def contact(self) -> str:
        user = quote(self.login.username, safe="+") if self.login else "callgauge"
        plain = self.link.protocol == "udp" or self.scheme == "sips"
        option = "" if plain else f";transport={self.link.protocol}"
        return f"<{self.scheme}:{user}@{format_addr(*self.link.local)}{option}>"

    def request(self, method: str, dialog: Dialog) -> SipRequest:
        host, port = self.link.local
        request = dialog.create_request(
            method, via_host=host, via_port=port, via_transport=self.link.protocol.upper()
        )
        request.set_header("User-Agent", f"callgauge/{__version__}")
        return request

    async def ask(
        self,
        method: str,
        dialog: Dialog,
        headers: Mapping[str, str],
        finish: Callable[[SipRequest], None] = lambda request: None,
    ) -> SipResponse:
        """Make a request, answering one challenge from a proxy and one from the agent.

        `finish` is given each attempt before it is sent.
        """
        credentials: dict[str, str] = {}
        while True:
            request = self.request(method, dialog)
            for name, value in {**headers, **credentials}.items():
                request.set_header(name, value)
            finish(request)
            response = await self.link.ask(request)
            proof = self._proof(request, response)
            if not proof or proof[0] in credentials:
                return response
            credentials.update([proof])

    def _proof(self, request: SipRequest, response: SipResponse) -> tuple[str, str] | None:
        """Answer the first challenge that can be. A server lists one for each hash it takes."""
        if self.login and response.status_code in CHALLENGES:
            asks, answers = CHALLENGES[response.status_code]
            for challenge in map(parse_auth, response.get_header_values(asks)):
                if proof := build_credentials(self.login, challenge, request.method, request.uri):
                    return answers, stringify_auth(proof)
        return None
