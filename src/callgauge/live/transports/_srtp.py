"""SRTP whose keys are given in the SDP (RFC 4568). libsrtp does the encryption."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from secrets import token_bytes
from typing import Self

import pylibsrtp
from pylibsrtp import Policy, Session

from callgauge.live.transport import LineFault
from callgauge.messages import msg

_SUITES = {
    "AES_CM_128_HMAC_SHA1_80": Policy.SRTP_PROFILE_AES128_CM_SHA1_80,
    "AES_CM_128_HMAC_SHA1_32": Policy.SRTP_PROFILE_AES128_CM_SHA1_32,
}
# A key and its salt.
_KEY_BYTES = 30
# A lifetime, and settings for RTCP or the replay window, change nothing here. A key identifier
# (MKI) or any other setting would, so a line that has one does not match.
_CRYPTO = re.compile(
    rf"(\d{{1,9}})\s+({'|'.join(_SUITES)})\s+inline:([A-Za-z0-9+/]{{40}})(?:\|[\d^]+)?"
    r"(?:\s+(?:WSH=\d+|UNENCRYPTED_SRTCP))*\s*"
)


@dataclass(frozen=True)
class Crypto:
    """One `a=crypto` line: how its writer encrypts what it sends."""

    tag: str
    suite: str
    key: str = field(repr=False)

    @classmethod
    def first_of(cls, lines: Iterable[str]) -> Self:
        """Raises `LineFault` if none can be used. That quotes no line, since each holds a key."""
        for line in lines:
            if match := _CRYPTO.fullmatch(line):
                return cls(*match.groups())
        raise LineFault(
            msg("the far end gives no SRTP key for {suites} without an MKI", ", ".join(_SUITES))
        )

    def session(self, direction: int) -> Session:
        return Session(Policy(b64decode(self.key), direction, srtp_profile=_SUITES[self.suite]))


class Srtp:
    """Both directions of one call. This end has a fresh key for each suite."""

    def __init__(self) -> None:
        self._own = {
            suite: Crypto(str(tag), suite, b64encode(token_bytes(_KEY_BYTES)).decode())
            for tag, suite in enumerate(_SUITES, 1)
        }
        self._far: Crypto | None = None
        # A session counts its packets, so each key keeps its own through every new offer.
        self._sessions: dict[tuple[str, str, int], Session] = {}

    @property
    def keys(self) -> list[str]:
        return [own.key for own in self._own.values()] + [key for key, _, _ in self._sessions]

    def agree(self, far: Crypto) -> None:
        self._far = far
        self._sending = self._session(self._own[far.suite], Policy.SSRC_ANY_OUTBOUND)
        self._receiving = self._session(far, Policy.SSRC_ANY_INBOUND)

    def sdp(self) -> list[str]:
        """An offer of every suite; or, once agreed, that one, under the far end's tag."""
        far = self._far
        chosen = [self._own[far.suite]] if far else self._own.values()
        return [f"a=crypto:{(far or own).tag} {own.suite} inline:{own.key}" for own in chosen]

    def protect(self, packet: bytes) -> bytes:
        return self._sending.protect(packet)

    def unprotect(self, packet: bytes) -> bytes | None:
        """None for a packet that the far end's key did not make, or that has come before."""
        try:
            return self._receiving.unprotect(packet)
        except (pylibsrtp.Error, ValueError):
            return None

    def _session(self, crypto: Crypto, direction: int) -> Session:
        name = crypto.key, crypto.suite, direction
        if name not in self._sessions:
            self._sessions[name] = crypto.session(direction)
        return self._sessions[name]
