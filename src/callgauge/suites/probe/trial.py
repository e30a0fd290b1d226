"""From one finished call of a probe to its record."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from callgauge.audio.pcm import encode
from callgauge.call import Call, Count, Event, Metrics, Span
from callgauge.call.events import DELIVERY_KINDS
from callgauge.errors import CallgaugeError
from callgauge.live.clip import Clip
from callgauge.live.faults import doubted
from callgauge.live.recording import LATE_S, Note, Pcm, Played, Recording
from callgauge.live.transport import LineFault
from callgauge.messages import msg
from callgauge.runs.record import call_record, span_rows
from callgauge.runs.run import Record
from callgauge.speech.recognition import RecognizerSpec, transcribe
from callgauge.suites.probe.catalogue import PROBES, STANDARD_PAUSE_MS, PauseSearch
from callgauge.suites.probe.evidence import Evidence
from callgauge.suites.probe.masking import Masking
from callgauge.suites.probe.outcome import Outcome
from callgauge.suites.probe.scripts import TrialState
from callgauge.suites.probe.stops import LIMITS
from callgauge.timing.measure import measure
from callgauge.timing.metrics import blank_metrics, call_metrics
from callgauge.trials.faults import StallFault

if TYPE_CHECKING:
    from callgauge.models.endpoint import Endpoint

# Each of these metrics is measured by one probe only. The calls of other probes are too short to
# tell, or meet such an event by accident.
_OWNED = Metrics(
    samples=dict.fromkeys(
        ("answer_latency_ms", "barge_in_stop_ms", "dead_air_ms", "cut_in_pause_ms"), ()
    )
    | dict.fromkeys(("silence_prompt_ms", "time_to_greeting_ms", "latency_growth_ms"), ()),
    counts=dict.fromkeys(
        (
            "barge_in_yield_rate",
            "barge_in_uptake_rate",
            "false_barge_in_rate",
            "monologue_acknowledge_rate",
            "probe_pass_rate",
            *(f"{kind}_rate" for kind in DELIVERY_KINDS),
            *(f"{name}_pass_rate" for name in PROBES),
        ),
        Count(0, 0),
    ),
)
BLANK = blank_metrics() | _OWNED


@dataclass(frozen=True)
class Trial:
    """One call to make.

    Attributes:
        number: Counted from 1.
        search: For `pause`, the search that this call is the next step of.
    """

    probe: str
    number: int
    search: PauseSearch | None = None

    @property
    def pause_ms(self) -> int | None:
        return self.search.next_ms if self.search else None

    @property
    def is_step(self) -> bool:
        """Whether it only narrows a search. Half of such calls fail by design, so none counts."""
        return self.pause_ms not in (None, STANDARD_PAUSE_MS)

    @property
    def id(self) -> str:
        return f"{self.probe}-{self.number}" + f"-{self.pause_ms}ms" * self.is_step


@dataclass(frozen=True)
class Scorer:
    """Measures calls.

    Attributes:
        recognizer: Gives the words of an agent that does not report its own. Without one, the
            default is used for just the replies that a judge must read.
        masking: None where it is off.
    """

    recognizer: RecognizerSpec | None = None
    judge: Endpoint | None = None
    masking: Masking | None = None

    def warm_up(self, clips: Mapping[str, Clip], rate: int) -> None:
        """Load and compile now whatever would otherwise stall the first calls."""
        if self.recognizer:
            self.recognizer.load()
        if self.judge:
            import callgauge.timing.uptake  # noqa: F401
        line = clips["question_1"]
        speech = Pcm(bytes(2 * rate) + encode(line.samples), rate)
        recording = Recording("en", len(line.samples) / rate + 1, agent=speech)
        recording.played.append(Played(Span(0.1, 0.5), line))
        recording.said.append(Note(1.0, line.text))
        with suppress(LineFault):
            measure(self.screen(recording.to_call(""))[0], LIMITS)

    def wants_words(self, probe: str) -> bool:
        return probe == "barge_in" and self.judge is not None

    def record(self, trial: Trial, state: TrialState, recording: Recording) -> Record:
        """The call's line of `calls.jsonl`.

        Raises:
            LineFault: The call cannot be measured.
        """
        self.mask_fault(recording)
        call, faults = self._with_words(trial, _usable(trial, state, recording))
        measurement = measure(call, LIMITS)
        found = measurement.events
        spoken = [event for event in found if event.kind in DELIVERY_KINDS]
        inferred = [e for e in found if e not in spoken and e.start_s >= (state.began_s or 0.0)]
        seen = Evidence(call, recording, state, inferred, spoken, measurement.metrics)
        outcome = PROBES[trial.probe].score(seen)
        events = sorted(_events(inferred, state, outcome), key=lambda event: event.start_s)
        _check_punctual(recording, events, outcome)
        metrics = _metrics(trial, call, events, outcome)
        call, secrets = self.screen(call)
        ratings = []
        if self.wants_words(trial.probe):
            from callgauge.timing.uptake import judge_uptake

            uptake = judge_uptake(call, events, self.judge)
            metrics |= uptake.metrics
            ratings = [rating._asdict() for rating in uptake.ratings]
            faults += uptake.notes
        record = call_record(call, replace(measurement, events=tuple(events), metrics=metrics))
        record |= {"masked": span_rows(secrets), "uptake": ratings, "faults": faults}
        record["probe"] = {
            "name": trial.probe,
            "trial": trial.number,
            "search_step": trial.is_step,
            "verdict": outcome.verdict,
            "finding": outcome.finding,
            "value_ms": outcome.value_ms,
            "moment": span_rows([outcome.moment])[0] if outcome.moment else None,
        }
        return record

    def save(self, recording: Recording, record: Record | None, path: Path) -> None:
        """Write a call's sound, less what is to be masked."""
        path.parent.mkdir(exist_ok=True)
        if self.masking:
            self.masking.save(recording, record, path)
        else:
            recording.save(path)

    def screen(self, call: Call) -> tuple[Call, tuple[Span, ...]]:
        """The call as it may be stored, and when it must not be heard."""
        return self.masking.screen(call) if self.masking else (call, ())

    def mask_fault(self, recording: Recording) -> None:
        """An agent's error may quote the caller."""
        if self.masking and recording.fault:
            recording.fault = self.masking.fault(recording.fault)

    def _with_words(self, trial: Trial, call: Call) -> tuple[Call, list[str]]:
        """The call with the agent's words, where wanted, and what went wrong in getting them."""
        if call.agent.words or not (self.recognizer or self.wants_words(trial.probe)):
            return call, []
        try:
            recognizer = (self.recognizer or RecognizerSpec(threads=1)).load()
        except CallgaugeError as error:
            return call, [msg("the agent's words could not be had: {error}", error)]
        heard = transcribe(call, recognizer, call.language, {"agent": call.agent.speech})
        return replace(call, agent=heard.agent), list(heard.notes[len(call.notes) :])


def _usable(trial: Trial, state: TrialState, recording: Recording) -> Call:
    if recording.fault:
        raise LineFault(recording.fault)
    # To hang up on a silent caller, or in mid-sentence, is what these two probes look for.
    may_hang_up = {"silence": state.sound, "speech": state.said}.get(trial.probe)
    if recording.ended_by == "agent" and not may_hang_up:
        cause = msg("the agent hung up {duration_s:.1f} s into the call", recording.duration_s)
        raise LineFault(doubted(cause, recording.doubt))
    return recording.to_call(trial.id)


def _events(inferred: list[Event], state: TrialState, outcome: Outcome) -> Iterator[Event]:
    """What the probe knows, and what was inferred outside the stretch that it speaks for."""
    yield from outcome.events
    replaced = outcome.verdict == "not_measured" or any(
        event.kind not in DELIVERY_KINDS for event in outcome.events
    )
    known = [state.sound or (outcome.moment if replaced else None), *state.repeats]
    for event in inferred:
        is_known = any(
            round(span.start, 3) <= event.start_s <= round(span.end, 3) for span in known if span
        )
        # A caller who tries again breaks in sooner than any turn would.
        is_provoked = bool(state.repeats) and event.kind in ("early_endpoint", "talk_over")
        answers_bid = outcome.finding == "yielded" and event.kind in ("response", "no_response")
        if answers_bid or not (
            is_known or is_provoked or event.kind in ("barge_in", "false_barge_in")
        ):
            yield event


def _metrics(trial: Trial, call: Call, events: list[Event], outcome: Outcome) -> Metrics:
    measured, passed = outcome.verdict != "not_measured", int(outcome.verdict == "pass")
    found = trial.search.after(not passed).found_ms if trial.search and measured else None
    searched = Metrics({"cut_in_pause_ms": (found,) if found else ()})
    if trial.is_step:
        return searched
    passes = {
        f"{trial.probe}_pass_rate": Count(passed, int(measured)),
        # What could not be tested is no pass, so here it counts.
        "probe_pass_rate": Count(passed, 1),
    }
    return call_metrics(call, events) | _OWNED | outcome.metrics | searched | Metrics(counts=passes)


def _check_punctual(recording: Recording, events: list[Event], outcome: Outcome) -> None:
    timed = (event for event in events if event.kind not in DELIVERY_KINDS)
    edges = [time for event in timed for time in (event.start_s, event.end_s)]
    if stall_s := recording.worst_stall_s([*edges, *(outcome.moment or ())]):
        raise StallFault(
            msg(
                "callgauge itself ran {stall_s:.0f} ms late (the limit is {late_s:.0f} ms): lower "
                "--concurrency, or free this machine's CPU. An in-process agent must do slow work "
                "in a thread",
                stall_s * 1000,
                LATE_S * 1000,
            )
        )
