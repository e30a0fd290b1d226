"""`--transcribe` against faster-whisper's `BatchedInferencePipeline`, with its speech detector.

Both get the same model in int8 and the same threads, and take each call in turn, so a busy machine
slows them alike. The peer is told the language and gives no word times, which both spare it work.
It runs at its fastest (one beam) and at its default (five). Our time includes finding the speech.
The settings were chosen on Harper Valley, on the last three calls of `adults` and on the last four
of `ko`. The other calls are held out.
"""

import argparse
import csv
import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import jiwer
import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel
from threadpoolctl import threadpool_limits

from benchmarks import DATA
from callgauge import audio
from callgauge.audio import g711
from callgauge.call import SIDES, Call
from callgauge.language.numbers import spoken_form
from callgauge.language.text import normalize
from callgauge.speech.activity import detect
from callgauge.speech.recognition import RATE, RecognizerSpec, transcribe
from callgauge.speech.recognition.convert import whisper_folder

LINE_RATE = 8000
PEER_BEAMS = (1, 5)


class Case(NamedTuple):
    """Both channels at the telephone's rate, and each (side, start, end, text) said on them."""

    channels: np.ndarray
    lines: list[tuple[str, float, float, str]]


def harper_valley() -> Iterator[Case]:
    for path in sorted((DATA / "harper-valley/calls").glob("*.flac"), reverse=True):
        segments = json.loads(path.with_suffix(".json").read_bytes())["segments"]
        lines = [
            (SIDES[s["speaker"] == "agent"], s["start_s"], s["end_s"], s["text"])
            for s in sorted(segments, key=lambda s: s["start_s"])
        ]
        yield Case(audio.read(path, LINE_RATE)[0], lines)


def korean_calls() -> Iterator[Case]:
    """Each side of a call is one talk."""
    talks = defaultdict(list)
    for row in listed("pansori-tedxkr"):
        talks[row["speaker"]].append(row)
    return taking_turns("pansori-tedxkr", list(talks.values())[::-1])


def accented_calls(adults: bool = True) -> Iterator[Case]:
    """Each side of a call is three people who read English as a second language."""
    rows = [row for row in listed("speechocean762") if (int(row["age"]) >= 18) == adults][::-1]
    return taking_turns("speechocean762", [rows[at : at + 6] for at in range(0, len(rows), 6)])


def listed(name: str) -> list[dict[str, str]]:
    with (DATA / name / "clips.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def taking_turns(name: str, sides: list[list[dict[str, str]]]) -> Iterator[Case]:
    """Two sides take turns, a clip at a time, over a G.711 line with a faint hiss."""
    rng = random.Random(0)
    for pair in zip(sides[::2], sides[1::2], strict=False):
        hiss = np.random.default_rng(0).normal(0, 5e-4, (2, 200 * LINE_RATE))
        channels, lines, now = hiss.astype(np.float32), [], 1.0
        for rows in zip_longest(*pair):
            for side, row in enumerate(rows):
                if row:
                    clip = audio.read(DATA / name / row["file"], LINE_RATE)[0][0]
                    channels[side, round(now * LINE_RATE) :][: len(clip)] += clip
                    lines.append((SIDES[side], now, now + len(clip) / LINE_RATE, row["text"]))
                    now = lines[-1][2] + rng.uniform(0.3, 1.5)
        yield Case(over_g711(channels[:, : round(now * LINE_RATE)]), lines)


def over_g711(channels: np.ndarray) -> np.ndarray:
    return np.stack([g711.decode(g711.encode(row)) for row in channels])


def bot_calls(cases: list[Case]) -> Iterator[Case]:
    """Each call's customer with the first call's agent, at a new level and delay on a new line."""
    rng, (recorded, script) = np.random.default_rng(1), cases[0]
    prompts = audio.resample(recorded[1], LINE_RATE, 6 * LINE_RATE)
    for channels, lines in cases:
        late = audio.resample(np.pad(prompts, (rng.integers(2400), 0)), 6 * LINE_RATE, LINE_RATE)
        both = rng.normal(0, 2e-4, (2, max(len(late), channels.shape[1]))).astype(np.float32)
        both[0, : channels.shape[1]] += channels[0]
        both[1, : len(late)] += late * rng.uniform(0.6, 1)
        said = [line for line in lines if line[0] == "customer"]
        yield Case(over_g711(both), said + [line for line in script if line[0] == "agent"])


def noises() -> Iterator[np.ndarray]:
    """Channels on which nobody speaks."""
    yield np.random.default_rng(0).normal(0, 0.03, 20 * LINE_RATE).astype(np.float32)
    for name in ("city", "dishes", "train", "wind"):
        yield audio.read(DATA / f"noise-ambient/{name}.flac", LINE_RATE)[0][0, : 20 * LINE_RATE]
    for folder in sorted(path for path in (DATA / "esc10").iterdir() if path.is_dir()):
        clips = [audio.read(path, LINE_RATE)[0][0] for path in sorted(folder.iterdir())]
        yield np.concatenate(clips)[: 20 * LINE_RATE]


def ours(channels, recognizer) -> Call:
    sound = audio.ArrayAudio(*channels, LINE_RATE)
    heard = detect(sound)
    call = Call("call", heard.duration_s, heard.customer, heard.agent, audio=sound)
    return transcribe(call, recognizer)


def theirs(channel, peer, language: str, beams: int) -> str:
    sound = audio.resample(channel, LINE_RATE, RATE)
    segments, _ = peer.transcribe(sound, language, beam_size=beams, vad_filter=True)
    return "".join(segment.text for segment in segments)


def errors(reference: str, hypothesis: str, language: str) -> Counter:
    """Word errors in English and character errors in Korean, with numbers spelled out."""
    texts = [normalize(spoken_form(text, language)) for text in (reference, hypothesis)]
    if language == "ko":
        texts = [" ".join(text.replace(" ", "")) for text in texts]
    found = jiwer.process_words(*texts)
    wrong = found.substitutions + found.deletions + found.insertions
    return Counter(wrong=wrong, units=len(texts[0].split()))


def timed(tally: Counter, work, *args):
    began = time.process_time()
    result = work(*args)
    tally["cpu"] += time.process_time() - began
    return result


def said_by(side: str, case: Case) -> str:
    return " ".join(text for who, _, _, text in case.lines if who == side)


def hear(tally: Counter, case: Case, language: str, recognizer) -> Call:
    call = timed(tally, ours, case.channels, recognizer)
    for side in SIDES:
        heard = call.track(side).text(0, call.duration_s)
        tally.update(errors(said_by(side, case), heard, language))
    return call


def show(who: str, tally: Counter, against: Counter) -> None:
    wrong, units, ratio = tally["wrong"], tally["units"], tally["cpu"] / against["cpu"]
    print(f"  {who:26}{tally['cpu']:6.1f} s CPU, {ratio:.2f}x", end="; ")
    print(f"errors {wrong / units:.1%} ({wrong} of {units})", flush=True)


def excess(first: list[Counter], second: list[Counter]) -> str:
    """The first's error rate less the second's, with a 95% interval from resampling the calls."""
    rows = [(a["wrong"] - b["wrong"], a["units"]) for a, b in zip(first, second, strict=True)]
    more, units = np.random.default_rng(0).choice(rows, (10_000, len(rows))).sum(axis=1).T
    low, high = np.percentile(100 * more / units, [2.5, 97.5])
    return f"{100 * np.divide(*np.sum(rows, axis=0)):+.1f} points ({low:+.1f} to {high:+.1f})"


def compare(language: str, cases: list[Case], recognizer, peer) -> None:
    our_calls, by_line = [], Counter()
    their_calls = {beams: [] for beams in PEER_BEAMS if peer}
    for case in cases:
        our_calls.append(us := Counter())
        call = hear(us, case, language, recognizer)
        us["language"] += call.language == language
        for side, start, end, text in case.lines:
            by_line.update(errors(text, call.track(side).text(start, end), language))
        for beams, tallies in their_calls.items():
            tallies.append(tally := Counter())
            for side, channel in zip(SIDES, case.channels, strict=True):
                heard = timed(tally, theirs, channel, peer, language, beams)
                tally.update(errors(said_by(side, case), heard, language))
    us = sum(our_calls, Counter())
    seconds = sum(case.channels.shape[1] for case in cases) / LINE_RATE
    print(f"{language}: {len(cases)} calls, {seconds:.0f} s; language right in {us['language']}")
    show("callgauge", us, us)
    for beams, tallies in their_calls.items():
        show(f"faster-whisper, beams: {beams}", sum(tallies, Counter()), us)
        print(f"    our errors less theirs: {excess(our_calls, tallies)}")
    share = by_line["wrong"] / by_line["units"]
    print(f"  our errors, line by line at its true times: {share:.1%}")


def compare_prompts(language: str, cases: list[Case], spec: RecognizerSpec) -> None:
    """With and without reusing prompts, once the first two calls have taught them."""
    remembering, reused, afresh = spec.for_one_run().load(), Counter(), Counter()
    calls = list(bot_calls(cases))
    for case in calls[:2]:
        ours(case.channels, remembering)
    for case in calls[2:]:
        hear(reused, case, language, remembering)
        hear(afresh, case, language, spec.load())
    print(f"{language}: {len(calls) - 2} calls to a bot whose every line is recorded")
    show("prompts reused", reused, reused)
    show("all transcribed", afresh, reused)


def count_noise_words(recognizer) -> None:
    calls = [ours((noise, np.zeros_like(noise)), recognizer) for noise in noises()]
    print(f"noise: words on {sum(bool(c.customer.words) for c in calls)} of {len(calls)} channels")


PARTS = {
    "en": ("en", harper_valley),
    "adults": ("en", accented_calls),
    "children": ("en", partial(accented_calls, adults=False)),
    "ko": ("ko", korean_calls),
}


def main() -> None:
    parts = [*PARTS, "noise"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--model", default="small")
    parser.add_argument("--calls", type=int, default=7, help="in each part")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--prompts", action="store_true", help="time the reuse of prompts instead")
    args = parser.parse_args()
    threadpool_limits(args.threads)
    spec, peer = RecognizerSpec(args.model, threads=args.threads), None
    if not (args.no_peer or args.prompts):
        folder = str(whisper_folder(args.model, for_ctranslate2=True))
        peer = BatchedInferencePipeline(WhisperModel(folder, "cpu", 0, "int8", args.threads))
    for part in filter(args.parts.__contains__, PARTS):
        language, build = PARTS[part]
        print(part, end=" in ")
        if args.prompts:
            compare_prompts(language, list(build())[: args.calls], spec)
        else:
            compare(language, list(build())[: args.calls], spec.load(), peer)
    if "noise" in args.parts:
        count_noise_words(spec.load())


if __name__ == "__main__":
    main()
