"""The one timeline that every measure reads: plain immutable data and interval arithmetic."""

from callgauge.call.events import Event, EventKind, Signal, SignalKind, Silence
from callgauge.call.log import BotLog
from callgauge.call.model import (
    SIDE_NAMES,
    SIDES,
    Call,
    CallAudio,
    Exclusion,
    ExclusionKind,
    Language,
    Samples,
    Side,
    Sound,
    SoundKind,
    Track,
    Word,
    other,
)
from callgauge.call.spans import Span
from callgauge.call.tally import Count, Metrics, Share

__all__ = [
    "SIDES",
    "SIDE_NAMES",
    "BotLog",
    "Call",
    "CallAudio",
    "Count",
    "Event",
    "EventKind",
    "Exclusion",
    "ExclusionKind",
    "Language",
    "Metrics",
    "Samples",
    "Share",
    "Side",
    "Signal",
    "SignalKind",
    "Silence",
    "Sound",
    "SoundKind",
    "Span",
    "Track",
    "Word",
    "other",
]
