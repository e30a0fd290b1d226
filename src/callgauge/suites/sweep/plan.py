"""A sweep made ready: its cases, its target, and the most that it can cost. Nothing is dialled."""

import os
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.addresses import as_path
from callgauge.call import Language
from callgauge.degrade import WordAxis, reword
from callgauge.errors import NO_SUCH_FILE, InputError, UsageError
from callgauge.live.chat import check_chat, takes_calls, takes_text
from callgauge.messages import msg
from callgauge.privacy.credentials import public_address
from callgauge.runs.machine import available_cores
from callgauge.speech.recognition import RATE, RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.calling import digest, is_remote, limits_for
from callgauge.suites.sweep.cases import KINDS, Case, Kind
from callgauge.suites.sweep.cutting import cut_cases
from callgauge.suites.sweep.manifest import read_manifest
from callgauge.suites.sweep.search import most_calls
from callgauge.suites.sweep.segments import Segments, segments_of
from callgauge.suites.sweep.settings import Ladder, Settings
from callgauge.suites.sweep.speaking import DATA, Speakers
from callgauge.suites.targets import TurnTarget
from callgauge.trials.limits import Limits

BUILT_IN = "builtin"
# A greeting, a reply, and the waits that show each to be over.
_CALL_OVERHEAD_S = 15.0

Source = str | os.PathLike[str]


class Cost(NamedTuple):
    """The most that a sweep takes: tries in sound, their length, and tries in text."""

    calls: int
    minutes: float
    texts: int


@dataclass(frozen=True)
class Plan:
    """What to try, and on what.

    Attributes:
        source: Where the cases came from.
        unfit: The ids of the cases that cannot be tried, as the agent takes only text.
        name: The target's, with no key in it.
        is_agent: False for a recogniser alone.
        remote: Whether the target is reached over a network.
        one_a_core: Whether only the cores limit how many tries are made at once.
    """

    settings: Settings
    source: str
    language: Language
    cases: Mapping[Kind, Sequence[Case]]
    unfit: Sequence[str]
    ladders: Sequence[Ladder]
    presets: Sequence[str]
    segments: Segments
    speakers: Speakers
    target: TurnTarget
    name: str
    is_agent: bool
    remote: bool
    limits: Limits
    one_a_core: bool

    @property
    def is_live(self) -> bool:
        """Whether the target may change from one run to the next, as a local model does not."""
        return self.is_agent or self.remote

    def ladders_of(self, kind: Kind) -> list[Ladder]:
        """A recording's words cannot change, and a text has no sound."""
        suits = {"real": (False,), "synthetic": (False, True), "text": (True,)}[kind]
        return [ladder for ladder in self.ladders if ladder.on_words in suits]

    def presets_of(self, kind: Kind) -> Sequence[str]:
        return () if kind == "text" else self.presets

    def changes(self, ladder: Ladder, case: Case) -> bool:
        """Whether an axis has anything to act on, as `repair` has not where there is no value."""
        if not ladder.on_words:
            return True
        harshest = self.settings.degradation(ladder.condition(-1))
        reworded = reword(case.text, harshest, self.language, spellings(case))
        return bool(case.text) and ladder.axis.name not in reworded.unapplied

    def most_tries(self, kind: Kind) -> int:
        cases, ladders, presets = self.cases[kind], self.ladders_of(kind), self.presets_of(kind)
        searches = sum(
            most_calls(len(ladder.levels), count, self.settings.grid)
            for ladder in ladders
            if (count := sum(self.changes(ladder, case) for case in cases))
        )
        again = self.is_agent and bool(ladders or presets)
        return searches + len(cases) * (1 + again + len(presets))

    @property
    def cost(self) -> Cost:
        tries = {kind: self.most_tries(kind) for kind in self.cases}
        overhead_s = _CALL_OVERHEAD_S if self.target.dialer else 0.0
        seconds = sum(
            tries[kind] / len(cases) * (len(case.samples) / RATE + overhead_s)
            for kind, cases in self.cases.items()
            for case in cases
            if case.samples is not None
        )
        texts = tries.pop("text", 0)
        return Cost(sum(tries.values()), seconds / 60, texts)

    def to_json(self) -> dict[str, Any]:
        """The run's identity."""
        settings = self.settings
        cases = [_fingerprint(case) for cases in self.cases.values() for case in cases]
        return {
            "agent" if self.is_agent else "target": self.name,
            "model": settings.model,
            "inputs": self.source,
            # Enough to notice a change, and too little to search for a number by.
            "cases": digest(cases)[:6],
            "language": self.language,
            "axes": {ladder.axis.name: ladder.levels for ladder in self.ladders},
            "presets": self.presets,
            "with": str(settings.degradation(None)),
            "noise": settings.noise and Path(settings.noise).name,
            **{
                name: getattr(settings, name)
                for name in ("share", "max_error", "by", "grid", "seed", "clock", "mask")
            },
            **settings.calling.to_json(),
        }

    def models(self) -> dict[str, str]:
        recognizer = self.target.recognizer
        named = {"voice": self.speakers.name, "recognizer": recognizer.name if recognizer else ""}
        return {part: name for part, name in named.items() if name}


def spellings(case: Case) -> list[str]:
    return [spelling for value in case.values for spelling in value.split("|")]


def read_cases(source: Source, settings: Settings) -> tuple[list[Case], Language]:
    """The cases of a manifest, of a run of `analyze`, or the built-in ones, and their language."""
    language, drawn = settings.language, (settings.sample, settings.seed)
    if source == BUILT_IN:
        cases, language = read_manifest(DATA / f"{language or 'en'}.csv", language, *drawn)
        return [replace(case, built_in=True) for case in cases], language
    if not (path := as_path(source)).exists():
        cause = msg("{cause}; the built-in cases are {built_in!r}", NO_SUCH_FILE, BUILT_IN)
        raise InputError(source, cause)
    return (cut_cases if path.is_dir() else read_manifest)(path, language, *drawn)


def make_plan(source: Source, agent: object, settings: Settings, limits: Limits) -> Plan:
    """Check all that can be checked without a call."""
    if agent is None and not settings.recognizer:
        raise UsageError(msg("name what to test: --agent AGENT, or --recognizer MODEL"))
    rows, language = read_cases(source, settings)
    dial = None if agent is None else settings.calling.dial(agent, language)
    calls, chat = bool(dial and takes_calls(dial)), dial if dial and takes_text(dial) else None
    if dial and (chat or settings.model):
        check_chat(dial, settings.model)
    has_sound = calls or settings.recognizer is not None
    ladders, presets = settings.chosen(has_sound)
    speakers = Speakers(settings.voices, language)
    cases = speakers.voiced(rows, settings.also_synthetic) if has_sound else []
    if chat and (settings.text or not has_sound):
        cases += [replace(r, kind="text", samples=None) for r in rows if r.text and r.asks_reply]
    remote = is_remote(dial, settings.recognizer)
    one_a_core = not (remote or limits.concurrency)
    limits = limits_for(limits, dial)
    target = TurnTarget(
        limits,
        phone=dial if calls else None,
        chat=chat,
        language=language,
        model=settings.model,
        recognizer=_hearing(settings.recognizer, 1 if calls else limits.lanes),
        clock=settings.clock,
        before=settings.calling.before,
        voice=settings.voices[0] if settings.voices else VoiceSpec(),
    )
    plan = Plan(
        settings,
        BUILT_IN if source == BUILT_IN else as_path(source).resolve().name,
        language,
        {kind: found for kind in KINDS if (found := [c for c in cases if c.kind == kind])},
        [] if has_sound else [row.id for row in rows if not (row.text and row.asks_reply)],
        ladders,
        presets,
        segments_of([case for case in cases if case.kind != "text"] or cases, settings.by),
        speakers,
        target,
        public_address(dial.address) if dial else (settings.recognizer or RecognizerSpec()).name,
        dial is not None,
        remote,
        limits,
        one_a_core,
    )
    _check(plan)
    return plan


def _hearing(recognizer: RecognizerSpec | None, at_once: int) -> RecognizerSpec | None:
    """Whisper gains little from more cores on one short clip, so each clip gets one."""
    if recognizer is None:
        return None
    threads = recognizer.threads or 1
    lanes = max(1, min(at_once, available_cores() // threads))
    return replace(recognizer, threads=threads, lanes=lanes)


def _check(plan: Plan) -> None:
    if not plan.cases:
        raise UsageError(msg("an agent in text needs cases with a text, and values or a refusal"))
    always = plan.settings.degradation(None).conditions
    on_words = {ladder.axis.name: ladder.on_words for ladder in plan.ladders}
    on_words |= {axis.name: isinstance(axis, WordAxis) for axis, _ in always}
    for name, wording in (on_words | dict.fromkeys(plan.presets, False)).items():
        if wording and set(plan.cases) == {"real"}:
            raise UsageError(
                msg(
                    "{name} changes the words, which a recording's cannot be: add "
                    "--also-synthetic, or use cases that are texts",
                    name,
                )
            )
        if not wording and set(plan.cases) == {"text"}:
            raise UsageError(
                msg(
                    "{name} needs sound, and this agent takes only text: give it ears with "
                    "--recognizer MODEL, or sweep an axis of wording",
                    name,
                )
            )
    if any(on_words.values()):
        for case in plan.cases.get("synthetic", ()):
            plan.speakers.load(case)


def _fingerprint(case: Case) -> list[object]:
    """A synthetic voice never says a line the same way twice, so only real sound counts."""
    samples = case.samples if case.kind == "real" else None
    sound = None if samples is None else zlib.crc32(samples.tobytes())
    return [sound, *(v for name, v in vars(case).items() if name not in ("samples", "screened"))]
