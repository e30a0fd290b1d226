"""Recordings, transcripts, logs and manifests, turned into calls.

`discover` finds the calls among the paths that a user names, and `load` reads one of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from callgauge.sources.source import CallSource, ReadOptions

if TYPE_CHECKING:
    from callgauge.sources.discovery import discover
    from callgauge.sources.loading import load
    from callgauge.sources.recording import source_audio

__all__ = ["CallSource", "ReadOptions", "discover", "load", "source_audio"]

# Imported on first use, so that reading a table does not load NumPy.
_HOMES = {
    "discover": "discovery",
    "load": "loading",
    "source_audio": "recording",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
