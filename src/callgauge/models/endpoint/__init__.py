"""The one client for OpenAI-compatible endpoints. The SDK is imported on first use."""

from callgauge.models.endpoint.access import (
    BadReplyError,
    Cut,
    EndpointError,
    api_key,
    cut_by,
    is_openai,
    key_header,
    key_in,
)
from callgauge.models.endpoint.client import Endpoint, Message, Reply, ToolCall

__all__ = [
    "BadReplyError",
    "Cut",
    "Endpoint",
    "EndpointError",
    "Message",
    "Reply",
    "ToolCall",
    "api_key",
    "cut_by",
    "is_openai",
    "key_header",
    "key_in",
]
