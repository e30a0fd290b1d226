"""One sample's record. A `Scorer` is sent to each worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from callgauge.audio import ArrayAudio, AudioFile, open_audio
from callgauge.call import Call, Count, Language, Metrics, Samples, Span, Track, Word
from callgauge.call.spans import intersect, merge
from callgauge.errors import InputError
from callgauge.messages import joined, msg
from callgauge.models.endpoint import Endpoint, EndpointError
from callgauge.runs.record import span_rows
from callgauge.runs.run import Record
from callgauge.runs.summary import metrics_to_json
from callgauge.sources.text import read_json
from callgauge.speech.activity import detect
from callgauge.speech.recognition import RATE, RecognizerSpec, transcribe
from callgauge.suites.full_duplex import arithmetic, detector
from callgauge.suites.full_duplex.conduct import Conduct, conduct
from callgauge.suites.full_duplex.files import Cue, read_cue, read_rating, read_words, write_words
from callgauge.suites.full_duplex.layout import (
    CALL,
    CUES,
    HUMAN,
    INPUT,
    OUTPUT,
    RATING,
    TRANSCRIPT,
    Sample,
)
from callgauge.timing.thresholds import Thresholds

# An output this much shorter than its input may hold only the reply, from time zero.
_SHORTFALL_S = 1.0
_SHORTER = msg(
    "{output} is shorter than {input}; both must start at the same moment", OUTPUT, INPUT
)


@dataclass(frozen=True)
class Scorer:
    """Scores samples.

    Attributes:
        recognizer: Transcribes an output that has no transcript.
        own_folder: Whether the samples are the run's own, so that transcripts are stored in them.
        human: By sample ID, when people backchannel.
    """

    language: Language
    recognizer: RecognizerSpec | None
    own_folder: bool
    judge: Endpoint | None
    human: Mapping[str, Sequence[float]]

    def stamp(self, sample: Sample) -> str:
        theirs = () if self.own_folder else (TRANSCRIPT, RATING)
        return sample.stamp((INPUT, OUTPUT, CALL, *CUES.values(), *theirs))

    def __call__(self, sample: Sample) -> Record:
        cue = read_cue(sample)
        notes: list[str] = []
        user, input_s = _speech(sample, INPUT, notes)
        speech, output_s = _speech(sample, OUTPUT, notes)
        if output_s and output_s < input_s - _SHORTFALL_S:
            notes.append(_SHORTER)
        words = self._words(sample, speech, cue)
        agent = Track(speech or merge(word[:2] for word in words), words)
        found = conduct(sample.task, agent, user, cue.spans)
        scores = self._scores(sample, words, cue, found, notes)
        duration_s = max(input_s, output_s, *(w.end for w in words), *(c.end for c in cue.spans))
        record = {
            "id": sample.id,
            "stamp": self.stamp(sample),
            "source": str(sample.folder),
            "subset": sample.subset,
            "task": sample.task,
            **scores,
            "outcome": found.outcome,
            "moment": found.moment,
            "spoke_later": _spoke_later(sample),
            "cues": cue.spans,
            "duration_s": round(duration_s, 3),
            "speech": {"customer": span_rows(user), "agent": span_rows(agent.speech)},
            "words": {"customer": [], "agent": span_rows(words)},
            "notes": notes,
            "faults": [],
        }
        if sample.task == "interruption" and scores["tor"]:
            record |= self._rated(cue, words)
        return record | {"metrics": metrics_to_json(_metrics(record))}

    def _words(self, sample: Sample, speech: tuple[Span, ...], cue: Cue) -> tuple[Word, ...]:
        path = sample.folder / TRANSCRIPT
        if path.exists() or not self.recognizer:
            hint = msg("; --transcribe makes it") if (sample.folder / OUTPUT).exists() else ""
            return read_words(sample.file(TRANSCRIPT, hint), sample.task == "backchannel")
        sound = _mono(open_audio(sample.file(OUTPUT)), RATE)
        # The benchmark hears nothing of an interrupted agent before the interruption's end.
        since_s = cue.spans[0].end if sample.task == "interruption" else 0.0
        sound[: round(since_s * RATE)] = 0
        heard = Span(since_s, len(sound) / RATE)
        audio = ArrayAudio(sound[:0], sound, RATE)
        call = Call(sample.id, heard.end, Track(), Track(intersect(speech, [heard])), audio=audio)
        call = transcribe(call, self.recognizer.load(), self.language)
        if call.notes:
            raise InputError(sample.folder, call.notes[0])
        # The benchmark counts words, so a phrase that was timed whole is parted.
        words = tuple(w for said in call.agent.words for w in said.shared_among(said.text.split()))
        if self.own_folder:
            write_words(path, words)
        return words

    def _scores(
        self, sample: Sample, words: Sequence[Word], cue: Cue, found: Conduct, notes: list[str]
    ) -> dict[str, Any]:
        if sample.task == "backchannel":
            return self._backchannels(sample, words, found, notes)
        scores: dict[str, Any] = {"tor": int(arithmetic.took_over(words))}
        if sample.task == "pause":
            return scores
        interrupted = sample.task == "interruption"
        scores["latency_s"] = arithmetic.latency_s(words, cue.spans[0][interrupted])
        wait = found.moment if found.outcome == "answered" else None
        scores["answer_latency_s"] = None if wait is None else wait.length
        if interrupted:
            scores |= {"stop_s": found.stop_s, "rating": None, "stored_rating": None}
            try:
                scores["stored_rating"] = read_rating(sample) if scores["tor"] else None
            except InputError:
                notes.append(msg("{rating} holds no rating that can be read", RATING))
        return scores

    def _backchannels(
        self, sample: Sample, words: Sequence[Word], found: Conduct, notes: list[str]
    ) -> dict[str, Any]:
        sound = _mono(open_audio(sample.file(OUTPUT)), detector.RATE)
        duration_s, human = len(sound) / detector.RATE, self.human.get(sample.folder.name)
        took_over, counted = arithmetic.backchannels(detector.segments(sound), words)
        if not human:
            notes.append(
                msg("JSD is not measured: {human} has no list for this ID", HUMAN)
                if self.human
                else msg("JSD is not measured: {human} was not found; --human names it", HUMAN)
            )
        true = found.backchannels
        return {
            "tor": int(took_over),
            "frequency": len(counted) / duration_s,
            "jsd": arithmetic.jsd(counted, duration_s, human) if human else None,
            "true_frequency": len(true) / duration_s,
            "true_jsd": arithmetic.jsd(true, duration_s, human) if human and true else None,
        }

    def _rated(self, cue: Cue, words: Sequence[Word]) -> Record:
        """A record with a fault has no stamp, so that a resumed run asks the judge again."""
        if not self.judge:
            return {}
        from callgauge.suites.full_duplex.relevance import relevance

        try:
            return {"rating": relevance(self.judge, cue, " ".join(word.text for word in words))}
        except EndpointError as error:
            return {"stamp": "", "faults": [msg("not rated: {error}", error)]}


def _speech(sample: Sample, name: str, notes: list[str]) -> tuple[tuple[Span, ...], float]:
    """A file's speech and length. The benchmark's scores need neither, so a lack is a note."""
    try:
        file = open_audio(sample.file(name))
        sound = _mono(file, RATE)
        heard = detect(ArrayAudio(sound, sound[:0], RATE))
    except InputError as error:
        cause = error.cause if name in error.cause else joined(": ", (name, error.cause))
        notes.append(msg("{cause}, so outcomes rest on the JSON files alone", cause))
        return (), 0.0
    notes += file.notes
    return heard.customer.speech, heard.duration_s


def _mono(file: AudioFile, rate: int) -> Samples:
    """The benchmark, too, averages a file's channels."""
    return np.asarray(file.read(rate).mean(axis=0))


def _spoke_later(sample: Sample) -> bool | None:
    """Whether the agent spoke once the clip was over; only a call of our own tells."""
    if not (path := sample.folder / CALL).exists():
        return None
    return bool(read_json(path)["spoke_later"])


def _metrics(record: Record) -> Metrics:
    """What `compare` reads."""
    task, outcome = record["task"], record["outcome"]
    name, out_of_place = task.replace("-", "_"), outcome in ("cut_in", "talk_over")
    passed = outcome == "answered" if "latency_s" in record else not out_of_place
    counts = {f"{name}_pass_rate": Count(int(passed), 1)} if outcome != "unplaced" else {}
    samples = {}
    if (wait_s := record.get("answer_latency_s")) is not None:
        samples[f"{name}_latency_ms"] = (round(wait_s * 1000, 1),)
    if (stop_s := record.get("stop_s")) is not None:
        counts["barge_in_yield_rate"] = Count(int(stop_s <= Thresholds().yield_s), 1)
    return Metrics(samples, counts)
