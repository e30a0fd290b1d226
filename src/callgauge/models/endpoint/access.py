"""An endpoint's address and key, and the ways in which it fails."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from callgauge.errors import InputError, UsageError
from callgauge.messages import msg

# Why a model can stop before the end of its reply. The Realtime API has its own name for one.
_CUTS = {
    "length": msg("the reply was cut short by the model's length limit"),
    "content_filter": msg("the reply was stopped by the server's content filter"),
}
_CUT_NAMES = {"max_output_tokens": "length", "model_length": "length"}
_AZURE_QUERY = re.compile(r"api-version=[\w.-]+")
_ROUTE = re.compile(r"/(chat/completions|audio/(speech|transcriptions))$")


class EndpointError(InputError):
    """An endpoint gave no usable answer. What was asked of it is not measured."""


class RejectedError(EndpointError):
    """The server is up, but will not take this request."""


class BadReplyError(EndpointError):
    """The server is up, but its answer makes no sense."""


class Cut(NamedTuple):
    """Why a reply ended early: `length` or `content_filter`, and the same in words."""

    reason: str
    cause: str


def cut_by(finish_reason: str | None) -> Cut | None:
    """None where the model itself ended its reply."""
    reason = _CUT_NAMES.get(finish_reason or "", finish_reason or "")
    return Cut(reason, _CUTS[reason]) if reason in _CUTS else None


def is_openai(url: str) -> bool:
    """Whether `url` is OpenAI's own API, over TLS."""
    parts = urlsplit(url)
    return parts.scheme in ("https", "wss") and f".{parts.hostname}".endswith(".api.openai.com")


def api_key(url: str) -> str | None:
    """`CALLGAUGE_API_KEY`; for OpenAI's own host alone, `OPENAI_API_KEY` comes before it."""
    return key_in(*("OPENAI_API_KEY",) * is_openai(url), "CALLGAUGE_API_KEY")


def key_in(*variables: str) -> str | None:
    """The first of these environment variables that is set."""
    for name in variables:
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise UsageError(
                    msg("{name} holds characters that no key has; set it again", name=name)
                )
            return key
    return None


def key_header(url: str, key: str) -> dict[str, str]:
    """Azure's dated API takes a key in a header of its own, and an Entra token, a JWT, as usual."""
    if _AZURE_QUERY.search(urlsplit(url).query) and not key.startswith("eyJ"):
        return {"api-key": key}
    return {"Authorization": f"Bearer {key}"}


def deployment(url: str) -> str | None:
    """The model that an address of Azure's names."""
    found = re.search(r"/openai/deployments/([^/]+)$", urlsplit(url).path)
    return found[1] if found else None


def base_url(url: str) -> str:
    """Check an address. No message quotes it, since a wrong one may hold a key."""
    url = url.strip()
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise UsageError(
            msg("an endpoint is the base URL of an API, such as http://localhost:8000/v1")
        )
    if "@" in parts.netloc or parts.fragment or _AZURE_QUERY.sub("", parts.query, count=1):
        raise UsageError(
            msg(
                "an endpoint's URL takes no user name, password or query, but for Azure's "
                "api-version; put its key in the environment variable CALLGAUGE_API_KEY"
            )
        )
    base = _ROUTE.sub("", url.partition("?")[0].rstrip("/"))
    path = urlsplit(base).path
    # With no deployment in it, the address stands for Azure's v1 API, which needs no version.
    if parts.query and path in ("", "/openai", "/openai/responses"):
        return f"{base.removesuffix(path)}/openai/v1"
    return f"{base}?{parts.query}" if parts.query else base
