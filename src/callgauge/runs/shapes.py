"""What a run folder's files must look like, for those that an editor or a fault has changed."""

from functools import cache
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, convert, defstruct

from callgauge.call import ExclusionKind, Language, Side
from callgauge.call.events import EventKind, SignalKind
from callgauge.messages import msg

# No figure of a call comes near this. A bound also keeps out NaN, and endless sums.
_LARGEST = 1e15
# Nor does any call last a year.
_LONGEST_S = 3e7

Number = Annotated[float, Meta(ge=-_LARGEST, le=_LARGEST)]
Amount = Annotated[float, Meta(ge=0, le=_LARGEST)]
Whole = Annotated[int, Meta(ge=0, le=int(_LARGEST))]
Seconds = Annotated[float, Meta(ge=-_LONGEST_S, le=_LONGEST_S)]
Length = Annotated[float, Meta(ge=0, le=_LONGEST_S)]
Print = Annotated[str, Meta(pattern="^[0-9a-f]+$")]


class _Figures(Struct):
    samples: dict[str, list[Number]]
    counts: dict[str, tuple[Amount | bool, Amount | bool]]
    shares: dict[str, tuple[Amount, Number, Number]]

    def __post_init__(self) -> None:
        if any(hits > of for hits, of in self.counts.values()):
            raise ValueError(msg("a count is over its chances"))


class _Stretch(Struct):
    start_s: Seconds
    end_s: Seconds


class _Event(_Stretch):
    kind: EventKind
    yielded: bool = False
    speaker: Side = "customer"
    certain: bool = False
    cause: str = ""
    dead_air_s: Seconds = 0
    late: bool = False
    answer_s: Seconds = 0
    edge: Literal["start", "end"] = "end"


class _Signal(Struct):
    kind: SignalKind
    start_s: Seconds
    after: str = ""


class _Silence(_Stretch):
    after: Side | None
    p_turn_ended: Number | None


class _Stages(_Event, kw_only=True):
    stages_ms: dict[str, Number | None]


class _Verdict(_Stretch):
    kind: str
    p_by_words: Number
    said: str = ""


class _Openings(Struct):
    first: Side
    customer: Print = "0"
    agent: Print = "0"


class _Sides(Struct):
    customer: Literal["left", "right"] = "left"
    talk: Annotated[float, Meta(ge=1 / _LARGEST, le=_LARGEST)] | None = None
    words_agree: bool | None = None
    openings: _Openings | None = None


class _Origin(Struct):
    audio: Annotated[list[str], Meta(max_length=2)]
    customer: str | None
    channels: tuple[Whole, Whole] | None
    offset_s: Seconds | None
    encoding: str | None


def _each_side(kind: Any) -> Any:
    return defstruct("Sides", [("customer", kind), ("agent", kind)])


# A line of `analyze`. Other commands' lines share only `id`, `stamp` and `metrics` with it.
_ANALYZE: dict[str, Any] = {
    **dict.fromkeys(("id", "source"), str),
    **dict.fromkeys(("has_audio", "separate_sides"), bool),
    **dict.fromkeys(("precision_s", "opening_end_s", "transfer_s"), Seconds | None),
    **dict.fromkeys(("notes", "faults"), list[str]),
    **dict.fromkeys(("words", "sounds"), _each_side(list[tuple[Seconds, Seconds, str]])),
    "duration_s": Length,
    "language": Language | None,
    "speech": _each_side(list[tuple[Seconds, Seconds]]),
    "levels": _each_side(
        defstruct("Levels", [(f"{n}_db", Number | None) for n in ("speech", "noise")])
    ),
    "events": list[_Event],
    "signals": list[_Signal],
    "silences": list[_Silence],
    "masked": list[tuple[Seconds, Seconds]],
    "measured": dict[str, Number | None],
    "stages": list[_Stages],
    "nodes": dict[str, _Figures],
    "verdicts": list[_Verdict],
    "sides": _Sides,
    "origin": _Origin,
    "metadata": dict[str, str],
    "metrics": _Figures,
}
# What a line may lack, as those of 0.2.0 do.
_LATER: dict[str, Any] = {
    "excluded": ExclusionKind | None,
    "excluded_cause": str | None,
    "timed": bool,
    "replaces": str,
    "names_in_source": list[str],
}


class _Gate(Struct, forbid_unknown_fields=True):
    gate: str
    value: float | bool | None
    passed: bool


class _Failure(Struct, forbid_unknown_fields=True):
    source: str
    error: str


class _Run(Struct):
    command: str
    callgauge: str
    started: str
    settings: dict[str, Any]
    models: dict[str, str]
    status: Literal["running", "withdrawn", "finished"]
    language: Language
    summary: dict[str, Any]
    details: dict[str, Any]
    gates: list[_Gate]
    failed: list[_Failure]
    checksums: bool = False


def check_run(stored: object) -> None:
    """Raise ValueError, naming the field, unless this has the shape of `run.json`."""
    convert(stored, _Run)


def check_record(record: object, command: str, only: tuple[str, ...] = ()) -> None:
    """Raise ValueError, naming the field, unless the named fields or all have their shapes."""
    convert(record, _record_shape(command, only))


@cache
def _record_shape(command: str, only: tuple[str, ...]) -> type:
    needed = _ANALYZE if command == "analyze" else {"id": str}
    fields: list[Any] = [field for field in needed.items() if not only or field[0] in only]
    optional = {"stamp": str, "metrics": _Figures, **(_LATER if command == "analyze" else {})}
    fields += [(name, kind, UNSET) for name, kind in optional.items() if name not in needed]
    return defstruct("Record", fields)
