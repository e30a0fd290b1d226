"""One replay: the call, and its record. The verdict on it comes later, from `comparing`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from pathlib import Path

import numpy as np

from callgauge.audio import ArrayAudio, write
from callgauge.call import Call, Event, Span, spans
from callgauge.language.phrases import load_phrases
from callgauge.live.agent_speech import cleared
from callgauge.live.caller import SETTLE_S, Preamble
from callgauge.live.line import CALL_LIMIT_S
from callgauge.live.recording import Recording
from callgauge.live.transport import Dial, LineFault
from callgauge.privacy.conversation import mask_fault
from callgauge.report import screening
from callgauge.report.html.clips import RATE, screen
from callgauge.runs.contents import RECORDINGS
from callgauge.runs.record import call_record, span_rows
from callgauge.runs.run import Record
from callgauge.speech.activity import detect
from callgauge.speech.recognition import RecognizerSpec, transcribe
from callgauge.suites.calling import digest
from callgauge.suites.replay.masking import Secrets
from callgauge.suites.replay.originals import lacking
from callgauge.suites.replay.player import Player
from callgauge.suites.replay.script import LIMITS, Script
from callgauge.suites.replay.sound import Sounds
from callgauge.timing.endings import ending
from callgauge.timing.measure import measure
from callgauge.timing.metrics import call_metrics
from callgauge.trials.dialer import Dialer
from callgauge.trials.faults import check_on_time
from callgauge.trials.target import Target

# A call may last this many times as long as the original, and the line's usual limit besides.
_LONGER = 3
# Why a script was not played to its end, by who hung up.
_CUT_OFF = {"agent": "hung_up", "caller": "endless_talk"}


@dataclass(frozen=True)
class Trial:
    """One call to make. It holds its sound, so that a cluster's worker needs none of our files.

    Attributes:
        secrets: None where masking is off.
    """

    id: str
    script: Script
    sounds: Sounds
    secrets: Secrets | None


@dataclass
class Replayer(Target[Trial, Record]):
    """Makes and measures the call of one trial.

    Attributes:
        recognizer: Gives the words of an agent that does not report its own.
    """

    dialer: Dialer = field(kw_only=True)
    dial: Dial
    preamble: Preamble
    recognizer: RecognizerSpec | None

    def warm_up(self) -> None:
        """Load now whatever would otherwise stall the first calls."""
        if self.recognizer:
            lacking(self.recognizer)
        noise = np.random.default_rng(0).uniform(-0.5, 0.5, (2, RATE)).astype(np.float32)
        detect(ArrayAudio(noise[0], noise[1], RATE))

    async def perform(self, case: Trial, folder: Path, store: Callable[[Record], None]) -> None:
        await self.dialer.retry(partial(self._call, case, folder, store))

    async def _call(self, trial: Trial, folder: Path, store: Callable[[Record], None]) -> None:
        player = Player(trial.script, trial.sounds, self.preamble)
        limit_s = CALL_LIMIT_S + _LONGER * trial.script.duration_s
        dial = replace(self.dial, language=trial.script.language)
        recording = await self.dialer.call(player.play, limit_s, trial.id, dial)
        if recording.fault:
            raise LineFault(
                mask_fault(recording.fault, trial.secrets.said if trial.secrets else ())
            )
        check_on_time(recording)
        await self.in_thread(lambda: store(self._record(trial, player, recording, folder)))

    def _record(self, trial: Trial, player: Player, recording: Recording, folder: Path) -> Record:
        heard = _with_clears(recording.to_call(trial.id), recording.clears)
        call = self._with_words(heard)
        played = {n: span for n, span in player.played.items() if span.end <= call.duration_s}
        found = measure(call, LIMITS)
        events = _with_cut_ins(found.events, trial.script, played)
        if events != found.events:
            found = replace(
                found, events=events, metrics=found.metrics | call_metrics(call, events)
            )
        call = with_whole_texts(call) if heard.agent.words else call
        stored, masked = trial.secrets.screen(call, player.played) if trial.secrets else (call, ())
        record: Record = call_record(stored, found) | {
            "source": f"{RECORDINGS}/{digest(trial.id)}.wav",
            "masked": span_rows(masked),
            "faults": [],
            "replay": {
                "played": [[n, *span_rows([span])[0]] for n, span in played.items()],
                "cut_off": None if player.finished else _CUT_OFF[recording.ended_by],
                "ran_out": [e.start_s for e in events if _ran_out(e, call)],
            },
        }
        sides = np.concatenate(list(recording.audio.blocks(RATE)), axis=1)
        shown = screening.shown(record, trial.secrets is not None)
        screen(sides, 0.0, shown.silenced, shown.clear)
        (folder / RECORDINGS).mkdir(exist_ok=True)
        write(folder / record["source"], sides, RATE)
        return record

    def _with_words(self, call: Call) -> Call:
        if call.agent.words or not self.recognizer:
            return call
        if notes := lacking(self.recognizer):
            return call.noting(*notes)
        return transcribe(call, self.recognizer.load(), call.language, {"agent": call.agent.speech})


def _with_clears(call: Call, clears: Sequence[float]) -> Call:
    """Speech that the agent itself dropped was broken off, however cleanly it sounds."""
    if not (voice := call.agent.voice):
        return call
    ends = {*voice.broken_ends, *(end for _, end in call.agent.speech if cleared(clears, end))}
    voice = replace(voice, broken_ends=tuple(sorted(ends)))
    return replace(call, agent=replace(call.agent, voice=voice))


def with_whole_texts(call: Call) -> Call:
    """A reported text is timed by its start. It lasts until the next, or until the turn ends."""
    speech, words = call.agent.speech, call.agent.words
    turns, whole = spans.merge(speech, SETTLE_S), []
    for word, next_s in zip(words, [*(word.start for word in words[1:]), inf], strict=False):
        until_s = min(next_s, spans.touching(turns, word.start, word.end)[0].end)
        whole.append(word._replace(end=spans.touching(speech, word.start, until_s)[-1].end))
    return replace(call, agent=replace(call.agent, words=tuple(whole)))


def _with_cut_ins(
    events: tuple[Event, ...], script: Script, played: dict[int, Span]
) -> tuple[Event, ...]:
    """The script knows which silences were pauses, so a reply within one has cut in."""
    pauses = spans.merge(
        (played[n - 1].end, span.start)
        for n, span in played.items()
        if n - 1 in played
        and script.customer[n].cue == "continues"
        and not any(line.aside for line in script.customer[n - 1 : n + 1])
        and span.start - played[n - 1].end <= LIMITS.hold_s
    )
    return tuple(
        Event("early_endpoint", e.start_s, e.end_s)
        if e.kind == "response" and spans.touching(pauses, e.end_s, e.end_s + spans.EPSILON_S)
        else e
        for e in events
    )


def _ran_out(event: Event, call: Call) -> bool:
    """Whether the agent only seems to have yielded, since its turn was ending anyway."""
    if not event.yielded:
        return False
    turn = spans.touching(
        spans.merge(call.agent.speech, LIMITS.hold_s), event.start_s, event.end_s
    )[:1]
    return any(
        ending(call.agent, start, event.end_s, call.agent.text(start, event.end_s), load_phrases())
        == "finished"
        for start, _ in turn
    )
