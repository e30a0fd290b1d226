"""The types of what a run folder stores.

The code that writes a record is type-checked against them, and a line that no checksum vouches for
is validated against them. Writers import this module only for type checking, as msgspec is slow to
load. A field that version 0.2.0 did not write is `NotRequired`.
"""

from functools import cache
from inspect import signature
from typing import Annotated, Any, Generic, Literal, NotRequired, TypedDict, TypeVar, get_args

from msgspec import Meta, convert

from callgauge.call import Event, ExclusionKind, Language, Side, Signal, Silence
from callgauge.call.scoring import Answers, Scores
from callgauge.messages import msg
from callgauge.timing.judge.metrics import SilenceVerdict

# No metric of a call comes near this. A bound also keeps out NaN, and sums that overflow.
_LARGEST = 1e15
# Nor does any call last a year.
_LONGEST_S = 3e7

Number = Annotated[float, Meta(ge=-_LARGEST, le=_LARGEST)]
Amount = Annotated[float, Meta(ge=0, le=_LARGEST)]
Channel = Annotated[int, Meta(ge=0, le=int(_LARGEST))]
Seconds = Annotated[float, Meta(ge=-_LONGEST_S, le=_LONGEST_S)]
T = TypeVar("T")


def json_type(source: type, **overrides: Any) -> Any:
    """The type of a dataclass or named tuple as a JSON object, with its numbers bounded.

    A field whose default is None is left out where it is None.
    """
    fields = {}
    for name, field in signature(source, eval_str=True).parameters.items():
        optional = field.default is None
        kind = get_args(field.annotation)[0] if optional else field.annotation
        kind = Seconds if kind is float else kind
        fields[name] = NotRequired[kind] if optional else kind
    return TypedDict(source.__name__, fields | overrides)  # type: ignore[operator]


_Event: Any = json_type(Event)
_Breakdown: Any = json_type(Event, stages_ms=dict[str, Number | None])
_Signal: Any = json_type(Signal)
_Silence: Any = json_type(Silence, p_turn_ended=Number | None)
_Verdict: Any = json_type(SilenceVerdict, said=NotRequired[str])


class BySide(TypedDict, Generic[T]):
    customer: T
    agent: T


class Levels(TypedDict):
    speech_db: Number | None
    noise_db: Number | None


class StoredMetrics(TypedDict):
    samples: dict[str, list[Number]]
    counts: dict[str, tuple[Amount | bool, Amount | bool]]
    shares: dict[str, tuple[Amount, Number, Number]]


class Openings(TypedDict):
    first: Side
    customer: NotRequired[Annotated[str, Meta(pattern="^[0-9a-f]+$")]]
    agent: NotRequired[Annotated[str, Meta(pattern="^[0-9a-f]+$")]]


class SideSigns(TypedDict, total=False):
    customer: Literal["left", "right"]
    talk: Annotated[float, Meta(ge=1 / _LARGEST, le=_LARGEST)] | None
    words_agree: bool | None
    openings: Openings | None
    opener_s: Seconds


class Origin(TypedDict):
    audio: Annotated[list[str], Meta(max_length=2)]
    customer: str | None
    channels: tuple[Channel, Channel] | None
    offset_s: Seconds | None
    encoding: str | None
    stamps: NotRequired[list[tuple[int, int] | None]]


class Scoring(Answers):
    """How a call was scored.

    Attributes:
        key: Changes with the scorecard and the judge; empty if the call is to be scored again.
        grouped: Changes with the calls among which its reason was found.
    """

    judge: str
    key: str
    faults: list[str]
    transcribed: bool
    grouped: NotRequired[str]


class AnyRecord(TypedDict):
    """What the lines of every command share."""

    id: str
    stamp: NotRequired[str]
    metrics: NotRequired[StoredMetrics]


class CallRecord(TypedDict):
    """A call with a timeline."""

    id: str
    duration_s: Annotated[float, Meta(ge=0, le=_LONGEST_S)]
    language: Language | None
    excluded: NotRequired[ExclusionKind | None]
    excluded_cause: NotRequired[str | None]
    timed: NotRequired[bool]
    has_audio: bool
    precision_s: Seconds | None
    separate_sides: bool
    opening_end_s: Seconds | None
    transfer_s: Seconds | None
    speech: BySide[list[tuple[Seconds, Seconds]]]
    words: BySide[list[tuple[Seconds, Seconds, str]]]
    sounds: BySide[list[tuple[Seconds, Seconds, str]]]
    levels: BySide[Levels]
    events: list[_Event]
    signals: list[_Signal]
    silences: list[_Silence]
    metadata: dict[str, str]
    notes: list[str]
    metrics: StoredMetrics


class AnalysisFields(TypedDict):
    """What `analyze` adds to a `CallRecord`."""

    source: str
    origin: Origin
    masked: list[tuple[Seconds, Seconds]]
    names_in_source: NotRequired[list[str]]
    measured: dict[str, Number | None]
    stages: list[_Breakdown]
    nodes: dict[str, StoredMetrics]
    verdicts: list[_Verdict]
    frames: NotRequired[list[tuple[Seconds, str]]]
    uptake: NotRequired[list[dict[str, Any]]]
    sides: SideSigns
    faults: list[str]
    replaces: NotRequired[str]
    log_started: NotRequired[Number | None]
    scoring: NotRequired[Scoring]


def check_record(record: object, command: str, only: tuple[str, ...] = ()) -> None:
    """Raise ValueError, naming the field, unless the named fields or all have their types."""
    checked = convert(record, _record_type(command, only))
    for metrics in filter(None, (checked.get("metrics"), *checked.get("nodes", {}).values())):
        if any(hits > of for hits, of in metrics["counts"].values()):
            raise ValueError(msg("a count is over its chances"))


@cache
def _record_type(command: str, only: tuple[str, ...]) -> Any:
    parts = (AnyRecord, CallRecord, AnalysisFields) if command == "analyze" else (AnyRecord,)
    fields = [field for part in parts for field in part.__annotations__.items()]
    if command == "analyze":
        fields += [(name, NotRequired[kind]) for name, kind in Scores.__annotations__.items()]
    wanted = {name: kind for name, kind in fields if not only or name in only}
    return TypedDict("Record", wanted)  # type: ignore[operator]
