"""Keeping credentials and phone numbers out of run folders and messages."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, unquote_plus

HIDDEN = "***"
# Anything shorter is a setting, not a key, and striking it out would garble a message.
_SHORTEST_SECRET = 4

PHONE_NUMBER = re.compile(r"\+?\d(?:[-. ()]{0,2}\d){6,}")
# The callee, who may be a person. A number's last two digits are left, to tell runs apart by.
_TEL = re.compile(r"^tel:([^;]+?)\d{0,2}(?:;|$)", re.IGNORECASE)
_SIP_USER = re.compile(r"sips?:[^@]*", re.IGNORECASE)
_USERINFO = re.compile(r"(?:://|^sip:(?=[^:@]*:)|^sips:(?=[^:@]*:))(.*)@", re.IGNORECASE)
_OPTION = re.compile(r"[?&;#](?:([^=&;#]*)=)?([^&;#]+)")
# A path segment such as `ws` or `v1` is a route; a long one with a digit in it may be a token.
_PATH_TOKEN = re.compile(r"(?<!/)/((?=[^/?]*\d)[^/?;#]{20,})")
_PLAIN_OPTIONS = frozenset({"model", "voice", "rate", "transport", "language"})
_NUMBER = re.compile(r"\d{1,4}(\.\d+)?")
_SECRET_NAME = re.compile(r"key|token|secret|pass|auth|sig|credential|cookie|pin$", re.IGNORECASE)


def is_secret_name(name: str) -> bool:
    """Whether a header or option of this name holds a credential."""
    return _SECRET_NAME.search(name) is not None


def _private(name: str, value: str, local: bool) -> bool:
    if is_secret_name(name):
        return True
    return not (local or name in _PLAIN_OPTIONS or _NUMBER.fullmatch(value))


def _places(address: str) -> list[tuple[int, int]]:
    local = address.startswith(("python:", "reference"))
    places = [m.span(1) for form in (_USERINFO, _PATH_TOKEN, _TEL) for m in form.finditer(address)]
    if user := _SIP_USER.match(address):
        places += [(m.start(), m.end() - 2) for m in PHONE_NUMBER.finditer(user[0])]
    places += [m.span(2) for m in _OPTION.finditer(address) if _private(m[1] or "", m[2], local)]
    return places


def _without(text: str, places: Iterable[tuple[int, int]]) -> str:
    shown, done = "", 0
    for start, end in sorted(places):
        if start > done or not shown:
            shown += text[done:start] + HIDDEN
        done = max(done, end)
    return shown + text[done:]


def public_address(address: str) -> str:
    """The address less whatever in it could be a credential or a phone number."""
    return _without(address, _places(address))


def address_secrets(address: str) -> list[str]:
    """What `public_address` hides, in each form that a message might quote."""
    parts = [address[start:end] for start, end in _places(address)]
    parts += [part.partition(":")[2] for part in parts]
    return [form for part in parts for form in (part, unquote(part), unquote_plus(part))]


def scrub(text: str, secrets: Iterable[str]) -> str:
    """Strike every secret out of `text`."""
    patterns = (re.escape(secret) for secret in secrets if len(secret) >= _SHORTEST_SECRET)
    return _without(text, (m.span() for pattern in patterns for m in re.finditer(pattern, text)))
