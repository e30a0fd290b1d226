"""LiveKit Agents' metrics, saved as they were collected: one call to a file.

A `timestamp` is when its stage finished, but when a realtime model's response began. Both
delays of an end of utterance count from the end of speech. The Node.js SDK writes milliseconds, and
ends the name of each length in `Ms`.
"""

from collections.abc import Mapping
from pathlib import Path

from callgauge.call.log import MarkKind
from callgauge.messages import msg
from callgauge.sources.fields import MILLISECONDS, Field, epoch_seconds
from callgauge.sources.logs.raw import RawLog, documents, duration

NAME = msg("LiveKit's metrics")

_FIRST_OUTPUT: dict[str, tuple[str, MarkKind, MarkKind]] = {
    "llm_metrics": ("ttft", "llm_start", "llm_first_token"),
    "tts_metrics": ("ttfb", "tts_start", "tts_first_audio"),
}
_TYPES = ("eou_metrics", "realtime_model_metrics", *_FIRST_OUTPUT)


def recognises(text: str) -> bool:
    return any(f'"{kind}"' in text for kind in _TYPES) and '"chat_history"' not in text


def read(path: Path, text: str) -> Mapping[str, RawLog]:
    log = RawLog()
    for event in documents(path, text):
        metrics = event["metrics"] or event
        if metrics["type"].value in _TYPES:
            _add(metrics, log)
    return {"": log} if log.marks else {}


def _add(metrics: Field, log: RawLog) -> None:
    kind, time = metrics["type"].text(), epoch_seconds(metrics["timestamp"].number())
    if kind == "eou_metrics":
        _add_customer(metrics, time, log)
    elif kind in _FIRST_OUTPUT:
        key, start_kind, first_output = _FIRST_OUTPUT[kind]
        if wait := _length(metrics, key):
            started = time - (_length(metrics, "duration") or wait)
            log.mark(started, start_kind)
            log.mark(started + wait, first_output)
    elif wait := _length(metrics, "ttft"):
        log.mark(time, "llm_start")
        log.mark(time + wait, "llm_first_token")
        log.mark(time + wait, "reply_start")


def _length(metrics: Field, key: str) -> float | None:
    return duration(metrics[key]) or duration(metrics[f"{key}Ms"], MILLISECONDS)


def _add_customer(metrics: Field, time: float, log: RawLog) -> None:
    ended = time - (_length(metrics, "onUserTurnCompletedDelay") or 0.0)
    log.mark(ended, "turn_end")
    if delay := _length(metrics, "endOfUtteranceDelay"):
        log.mark(ended - delay, "speech_end")
        if transcribed := _length(metrics, "transcriptionDelay"):
            log.mark(ended - delay + transcribed, "asr_final")
