"""The calls to replay: recordings, transcripts and saved tests, each read into a script."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

from callgauge.call import Call, Event
from callgauge.errors import CallgaugeError, InputError, UsageError
from callgauge.language.phrases import load_phrases
from callgauge.language.text import detect_language
from callgauge.messages import joined, msg
from callgauge.runs.faults import Fault, attempt
from callgauge.runs.record import call_record, span_rows
from callgauge.runs.run import Failure, Record
from callgauge.sources import CallSource, ReadOptions, discover
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import Voice
from callgauge.suites.analysis.loading import has_words, load_call
from callgauge.suites.analysis.one_call import names_in_source, screened
from callgauge.suites.replay import saved
from callgauge.suites.replay.script import LIMITS, Script, script_of
from callgauge.suites.replay.settings import Settings
from callgauge.suites.replay.sound import Sounds, recorded_sounds, synthetic_sounds
from callgauge.timing.exclusion import find_exclusion
from callgauge.timing.measure import Measurement, measure

_LEFT = msg("The left channel was taken for the customer. --customer right overrides that.")
_SYNTHETIC = msg("The customer has no channel of their own, so a synthetic voice said their words.")


@dataclass(frozen=True)
class Original:
    """A call that can be replayed. Its words are not masked.

    Attributes:
        name: The file by which a message names it.
        source: Its files; None for a saved test.
    """

    name: str
    call: Call
    script: Script
    events: Sequence[Event] = ()
    source: CallSource | None = None

    @property
    def is_recorded(self) -> bool:
        """Whether the customer's own sound can be played, without the old agent's."""
        return self.call.audio is not None and self.call.separate_sides

    def sounds(self, voice: Callable[[], Voice], rate: int) -> Sounds:
        if self.call.audio and self.is_recorded:
            return recorded_sounds(self.script, self.call, self.call.audio, rate)
        if self.source:
            return synthetic_sounds(self.script, voice().say, rate)
        return synthetic_sounds(
            self.script, partial(saved.say, Path(self.name).parent, voice), rate
        )

    def record(self, mask: bool) -> Record:
        """What a run keeps of it, to draw and play it beside the new call."""
        stored, masked, label = screened(self.call) if mask else (self.call, (), str)
        return call_record(stored, Measurement(tuple(self.events))) | {
            "source": self.name,
            "origin": self.source and self.source.to_json(),
            "masked": span_rows(masked),
            "names_in_source": names_in_source(f"{self.call.id} {self.name}", label),
        }


def find(
    paths: Sequence[str | PathLike[str]], settings: Settings
) -> tuple[list[CallSource | saved.Test], list[Failure]]:
    """What `paths` stand for, unread, and those that stand for nothing.

    Raises:
        UsageError: No call was found.
    """
    tests = {path: saved.tests_in(Path(path)) for path in paths}
    others = [path for path in paths if not tests[path]]
    options = ReadOptions(settings.customer, settings.language, settings.encoding)
    sources, errors = discover(others, options) if others else ([], [])
    found: list[CallSource | saved.Test] = [
        *sources,
        *dict.fromkeys(test for each in tests.values() for test in each),
    ]
    if not found:
        raise UsageError(joined("\n", errors[:20]) or msg("name a recording, or a folder"))
    taken: set[str] = set()
    return [_unique(each, taken) for each in found], [Fault.of(e).failure() for e in errors]


def _unique(found: CallSource | saved.Test, taken: set[str]) -> CallSource | saved.Test:
    names = (found.id + f"-{n}" * (n > 1) for n in range(1, len(taken) + 2))
    taken.add(name := next(name for name in names if name not in taken))
    return replace(found, id=name)


def read_all(
    found: Iterable[CallSource | saved.Test], settings: Settings, failed: list[Failure]
) -> Iterator[Original]:
    """Each call that can be replayed. The others go to `failed`."""
    for each in found:
        result = attempt(partial(read, settings=settings), each)
        if isinstance(result, Fault):
            failed.append(result.failure(each.name))
        else:
            yield result


def read(found: CallSource | saved.Test, settings: Settings) -> Original:
    """Read and measure one call.

    Raises:
        InputError: It cannot be read, or cannot be replayed.
    """
    if isinstance(found, saved.Test):
        script = found.read()
        return Original(found.name, script.to_call(found.id), script)
    load = partial(load_call, found, False, limits=LIMITS, phrases=load_phrases())
    loaded = load(settings=replace(settings.reading, recognizer=None))
    notes: list[str] = []
    if settings.recognizer and not (has_words(loaded.call) or loaded.call.excluded):
        notes = lacking(settings.recognizer)
        loaded = loaded if notes else load(settings=settings.reading)
    call = loaded.call.noting(*notes, *loaded.faults)
    if loaded.sides.get("customer") == "left" and not loaded.sides["words_agree"]:
        call = call.noting(_LEFT)
    call = replace(call, excluded=find_exclusion(call, LIMITS, load_phrases()))
    measured = measure(call, LIMITS)
    return of_call(replace(call, transfer_s=measured.transfer_s), measured.events, loaded.source)


def lacking(recognizer: RecognizerSpec) -> list[str]:
    """A note, if the default recogniser cannot be had. One that the user named must be."""
    try:
        recognizer.load()
    except CallgaugeError as error:
        if recognizer.model or recognizer.endpoint:
            raise UsageError(str(error)) from error
        return [msg("The words are not measured: {error}", error)]
    return []


def of_call(call: Call, events: Sequence[Event], source: CallSource) -> Original:
    """A measured call as an original.

    Raises:
        InputError: It cannot be replayed.
    """
    if not call.timed:
        raise InputError(
            source.name,
            msg("it has no times, so there is no timing to replay; `callgauge run` tests by text"),
        )
    if call.excluded:
        raise InputError(source.name, msg("it cannot be replayed: {cause}", call.excluded.cause))
    said = " ".join(word.text for word in call.customer.words)
    script = script_of(call, events, call.language or detect_language(said) or "en")
    if not any(line.kind != "noise" for line in script.customer):
        raise InputError(source.name, msg("the customer says nothing; check --customer"))
    original = Original(source.name, call, script, events, source)
    return original if original.is_recorded else replace(original, call=call.noting(_SYNTHETIC))
