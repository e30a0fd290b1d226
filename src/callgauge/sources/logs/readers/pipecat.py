"""Pipecat's OpenTelemetry spans: OTLP JSON, Jaeger's JSON, or the console exporter's output.

A span's length is no latency: `metrics.ttfb` is. An `stt` span ends with the final transcript,
that long after the speech; an `llm` or `tts` span starts that long before its first output. A
speech-to-speech model's `llm_response` starts at neither end of that wait, so it is untimed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from callgauge.call.log import MarkKind, UntimedReply
from callgauge.messages import msg
from callgauge.sources.fields import Field, iso_seconds
from callgauge.sources.logs.raw import RawLog, documents, duration

NAME = msg("Pipecat's OpenTelemetry spans")

_FIRST_OUTPUT: dict[str, tuple[MarkKind, MarkKind]] = {
    "llm": ("llm_start", "llm_first_token"),
    "tts": ("tts_start", "tts_first_audio"),
}
_VALUE_TYPES = ("stringValue", "doubleValue", "intValue")


class _Span(NamedTuple):
    trace: str
    name: str
    start: float
    end: float
    attributes: Field


def recognises(text: str) -> bool:
    return '"metrics.ttfb"' in text or '"turn.was_interrupted"' in text


def read(path: Path, text: str) -> Mapping[str, RawLog]:
    spans = [span for document in documents(path, text) for span in _spans(document)]
    names = {s.trace: name for s in spans if (name := s.attributes["conversation.id"].label())}
    logs: defaultdict[str, RawLog] = defaultdict(RawLog)
    for span in sorted(spans, key=lambda span: span.start):
        if span.name in ("stt", "llm_tool_call", "llm_response", *_FIRST_OUTPUT):
            _add(span, logs[names.get(span.trace, span.trace)])
    return logs


def _add(span: _Span, log: RawLog) -> None:
    ttfb = duration(span.attributes["metrics.ttfb"])
    if span.name == "stt":
        log.mark(span.end - ttfb if ttfb else None, "speech_end")
        log.mark(span.end, "asr_final")
    elif span.name == "llm_tool_call":
        log.mark(span.start, "tool_start", span.attributes["gen_ai.tool.name"].label())
        log.mark(span.end, "tool_end", span.attributes["gen_ai.tool.name"].label())
    elif span.name == "llm_response":
        log.untimed += [UntimedReply(ttfb, {"llm": ttfb})] if ttfb else []
    elif ttfb:
        start, first_output = _FIRST_OUTPUT[span.name]
        log.mark(span.start, start)
        log.mark(span.start + ttfb, first_output)


def _spans(document: Field) -> Iterator[_Span]:
    if document.has("start_time"):
        yield _console_span(document)
    for resource in document["resourceSpans"].each():
        for scope in resource["scopeSpans"].each():
            yield from map(_otlp_span, scope["spans"].each())
    for trace in document["data"].each():
        yield from map(_jaeger_span, trace["spans"].each())


def _console_span(span: Field) -> _Span:
    start, end = _moment(span["start_time"]), _moment(span["end_time"])
    trace = span["context"]["trace_id"].label()
    return _Span(trace, span["name"].label(), start, end, span["attributes"])


def _moment(time: Field) -> float:
    try:
        return iso_seconds(time.text())
    except ValueError:
        raise time.wrong(msg("an ISO time")) from None


def _otlp_span(span: Field) -> _Span:
    start, end = (span[key].number() / 1e9 for key in ("startTimeUnixNano", "endTimeUnixNano"))
    values = {
        pair["key"].label(): pair["value"].either(*_VALUE_TYPES).value
        for pair in span["attributes"].each()
    }
    attributes = Field(values, span, "attributes")
    return _Span(span["traceId"].label(), span["name"].label(), start, end, attributes)


def _jaeger_span(span: Field) -> _Span:
    start, length = (span[key].number() / 1e6 for key in ("startTime", "duration"))
    values = {tag["key"].label(): tag["value"].value for tag in span["tags"].each()}
    name = span["operationName"].label()
    return _Span(span["traceID"].label(), name, start, start + length, Field(values, span, "tags"))
