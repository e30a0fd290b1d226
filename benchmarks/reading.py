"""How fast recordings are decoded, and how well a transcript's fit to its audio is judged."""

import json
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

from benchmarks import DATA
from callgauge import audio
from callgauge.audio import ffmpeg
from callgauge.audio.files import BLOCK_SAMPLES
from callgauge.call import Samples, Word
from callgauge.errors import InputError
from callgauge.sources import CallSource, load, merging
from callgauge.sources.transcripts import Transcript
from callgauge.sources.transcripts.model import ALIGNED_S
from callgauge.sources.transcripts.roles import likely_agent

RATE = 8000
REPEATS = 3


def speed(files: list[Path], blocks: Callable[[Path], Iterable[Samples]]) -> float:
    """Seconds of audio for each second of processor time, at best."""
    best = 0.0
    for _ in range(REPEATS):
        began = time.process_time()
        samples = sum(block.shape[1] for file in files for block in blocks(file))
        best = max(best, samples / RATE / (time.process_time() - began))
    return best


def decoding() -> None:
    def read(file: Path) -> Iterable[Samples]:
        return audio.open_audio(file).blocks(RATE)

    files = sorted((DATA / "built-calls").glob("*.wav"))
    print(f"mu-law WAV: {speed(files, read):,.0f}x")
    through_pyav = speed(files, lambda file: ffmpeg.decode(file, BLOCK_SAMPLES, False))
    print(f"mu-law WAV through PyAV: {through_pyav:,.0f}x")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".wav", ".flac", ".mp3", ".m4a", ".opus"):
            copy = Path(folder, f"call{suffix}")
            audio.write(copy, *audio.read(files[-1]))
            print(f"{suffix}: {speed([copy], read):,.0f}x")


def transcript_of(file: Path, labelled: bool, shift_s: float, end_s: float) -> Transcript:
    """A call's recognised words, cut to `end_s` so that its length gives nothing away."""
    transcript = Transcript(file, ALIGNED_S)
    for segment in json.loads(file.with_suffix(".json").read_text("utf-8"))["segments"]:
        for word in segment["asr_words"]:
            timed = Word(word["start_s"] + shift_s, word["end_s"] + shift_s, word["word"])
            if timed.end <= end_s:
                transcript.add(segment["speaker"] if labelled else "", timed)
    return transcript


def fitting() -> None:
    files = sorted((DATA / "harper-valley/calls").glob("*.flac"))
    tried, accepted = Counter(), Counter()
    for file in files:
        source = CallSource(file.stem, (file,))
        call = load(source)
        cases = [(f"its own, {shift_s} s late", file, shift_s) for shift_s in (0, 0.3, 2)]
        cases += [("another call's", another, 0) for another in files if another != file]
        for (case, said, shift_s), labelled in product(cases, (True, False)):
            tried[case, labelled] += 1
            try:
                transcript = transcript_of(said, labelled, shift_s, call.duration_s)
                merging.with_sides(call, transcript, source)
            except InputError:
                continue
            accepted[case, labelled] += 1
    for (case, labelled), count in tried.items():
        speakers = "with" if labelled else "without"
        print(f"{case}, {speakers} speakers: {accepted[case, labelled]} of {count} accepted")


def telling_roles() -> None:
    """Who the agent is, where speakers are only numbered, from the call's start or part-way."""
    files = sorted((DATA / "harper-valley/calls").glob("*.flac"))
    for worded, skipped in product((True, False), (0, 1)):
        outcomes = Counter()
        for file in files:
            said = transcript_of(file, True, 0, float("inf")).words
            # A late start loses all before the caller's first word.
            start = said["caller"][0].start * skipped
            guess = likely_agent(
                {
                    label: [w._replace(text=w.text * worded) for w in words if w.start >= start]
                    for label, words in said.items()
                }
            )
            outcomes[
                "refused" if not guess else "right" if guess.label == "agent" else "wrong"
            ] += 1
        print(f"words: {worded}, greeting lost: {bool(skipped)}: {dict(outcomes)}")


if __name__ == "__main__":
    decoding()
    fitting()
    telling_roles()
