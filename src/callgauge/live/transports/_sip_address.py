"""A SIP address, and how it is reached."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, urlsplit

from callgauge.errors import UsageError
from callgauge.messages import msg

_ADDRESS = re.compile(
    r'(sips?):(?://)?(?:([^@<>"]*)@)?([^@;?/<>"]+)((?:;[^;?<>"]+)*)', re.IGNORECASE
)
_PORTS = {"udp": 5060, "tcp": 5060, "tls": 5061}


@dataclass(frozen=True, repr=False)
class SipAddress:
    """Its parts, and where they lead.

    Attributes:
        domain: The host and any port, as they were written.
        protocol: `udp`, `tcp` or `tls`.
    """

    scheme: str
    user: str
    domain: str
    options: str
    protocol: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """None if it is no SIP address. One that cannot be called raises `UsageError`."""
        match = _ADDRESS.fullmatch(text)
        if not match or not text.isprintable() or " " in text:
            return None
        scheme, user, domain, options = match[1].lower(), match[2] or "", match[3], match[4]
        if ":" in user:
            raise UsageError(msg("a SIP address takes no password; set CALLGAUGE_SIP_PASSWORD"))
        named = re.search(r";transport=([^;]*)", options.lower())
        protocol = named[1] if named else "tls" if scheme == "sips" else "udp"
        if protocol not in _PORTS or (scheme, protocol) == ("sips", "udp"):
            raise UsageError(msg("SIP goes over transport=udp, tcp or tls, and sips: over tls"))
        protocol = "tls" if scheme == "sips" else protocol
        try:
            parts = urlsplit(f"//{domain}")
            host, port = parts.hostname, _PORTS[protocol] if parts.port is None else parts.port
        except ValueError:
            return None
        return cls(scheme, user, domain, options, protocol, host, port) if host and port else None

    @property
    def uri(self) -> str:
        return f"{self.scheme}:{self.user and f'{self.user}@'}{self.domain}{self.options}"

    def of(self, user: str) -> str:
        """The URI of another user in the same domain."""
        return f"{self.scheme}:{quote(user, safe='+')}@{self.domain}"
