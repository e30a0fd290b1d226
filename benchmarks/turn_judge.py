"""The turn judge: `python -m benchmarks.turn_judge [PART...]`, all parts if none is named.

`prosody` also scores Smart Turn v3 where SMART_TURN_ONNX names its model file, which the
pipecat-ai package carries.
"""

import json
import os
import random
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import DATA
from benchmarks.corpora import is_listed, rows, switchboard, track
from callgauge.audio import clips
from callgauge.call import SIDES, Call, spans
from callgauge.language.phrases import load_phrases
from callgauge.sources import CallSource, load
from callgauge.suites.refit.suite import refit_on
from callgauge.timing.judge.dialogue import Dialogue
from callgauge.timing.judge.features import Timeline
from callgauge.timing.judge.labels import LABELS, label_frames, measures
from callgauge.timing.judge.model import load_judge
from callgauge.timing.judge.scoring import ending_outcomes, outcomes, score, sentence_outcomes

PHRASES = load_phrases()
ZONES = ("unfinished", "unclear", "finished")


def frame_rates(dialogues):
    """Each label's share and each measure's rate, in percent, with both speakers pooled."""
    labels, taken = np.zeros(len(LABELS)), defaultdict(list)
    for dialogue in dialogues:
        frames = label_frames(*dialogue)
        labels += np.bincount(frames.labels, minlength=len(LABELS))
        for side in SIDES:
            for name, measure in measures(frames, side).items():
                taken[name].append(measure.happened(frames))
    shares = dict(zip(LABELS, labels / labels.sum(), strict=True))
    rates = {name: np.concatenate(flags).mean() for name, flags in taken.items()}
    return {name: round(100 * float(value), 3) for name, value in (shares | rates).items()}


def reference_sample():
    stats = json.loads((DATA / "swbd_timing/reference_stats.json").read_bytes())
    return list(switchboard(ids={call["id"] for call in stats["per_call"]}))


def people():
    calls = reference_sample()
    ours = [Dialogue.of(call, PHRASES.is_backchannel) for call in calls]
    wordless = [Dialogue.of(d.wordless().call, PHRASES.is_backchannel) for d in ours]
    for name, dialogues in {
        "the data set's backchannel list": [Dialogue.of(call, is_listed) for call in calls],
        "no backchannels": [Dialogue(call, dict.fromkeys(SIDES, ())) for call in calls],
        "callgauge's list": ours,
        "no words": wordless,
        "no words, breaks to 200 ms closed": [dialogue.joined() for dialogue in wordless],
    }.items():
        print(f"{name}: {frame_rates(dialogues)}")


def english():
    judge, rng = load_judge(), np.random.default_rng(0)
    test = [Dialogue.of(call, is_listed).joined() for call in switchboard("test")]
    print(len(test), "test calls, with words:", score(judge, test))
    print("no words:", score(judge, [dialogue.wordless() for dialogue in test]))
    for name, dialogues in {
        "words timed by utterance": (d.by_utterance() for d in test),
        "backchannels deleted from the input": (d.unacknowledged() for d in test),
        "replies 1.5 s slower": (d.slowed(1.5, rng) for d in test),
        "the same, no words": (d.slowed(1.5, rng).wordless() for d in test),
    }.items():
        print(f"{name}: {ending_outcomes(judge, dialogues).summary()}")
    print("every silence heard:", ending_outcomes(judge, test, as_heard=True).summary())
    found = ending_outcomes(judge, test)
    sentences = np.concatenate([ends_a_sentence(dialogue) for dialogue in test])
    print("not after a lone acknowledgement:", outcomes([(p[sentences] for p in found)]).summary())
    print(f"mean chance {found.scores.mean():.3f}")
    print_zones(judge, test)


def ends_a_sentence(dialogue):
    """For each silence, whether the unit before it was more than an acknowledgement."""
    said = [
        {round(unit.end * 1000): dialogue.call.track(side).text(*unit) for unit in own}
        for side, own in zip(SIDES, dialogue.turns(), strict=True)
    ]
    at_ms, speakers, _ = dialogue.truth()
    return [not is_listed(said[s][at]) for at, s in zip(at_ms, speakers, strict=True)]


def print_zones(judge, dialogues):
    ended, chances = found = sentence_outcomes(judge, dialogues)
    print("  by words alone:", found.summary())
    zones = np.digitize(chances, [judge.cuts["unfinished"], judge.cuts["finished"]])
    for zone, name in enumerate(ZONES):
        print(f"  called {name}: {(zones == zone).sum()}, ended {ended[zones == zone].sum()}")


def speed():
    calls, seconds = reference_sample()[:50], []
    for _ in range(3):
        started = time.perf_counter()
        for call in calls:
            frames = label_frames(*Dialogue.of(call, PHRASES.is_backchannel))
            load_judge().next_frame(Timeline(call), frames.start_ms)
        seconds.append(time.perf_counter() - started)
    print(f"every frame: {sum(call.duration_s for call in calls) / min(seconds):,.0f}x real time")


def backcast():
    for row in rows("korean_backchannel_timing/backcast_words.jsonl.gz"):
        said, acks = (
            [row[part].get(name, []) for name in "BA"] for part in ("speakers", "backchannels")
        )
        tracks = [track(words + more) for words, more in zip(said, acks, strict=True)]
        marked = [spans.merge(ack[:2] for ack in own) for own in acks]
        call = Call(row["id"], row["duration"], *tracks, language="ko")
        yield row["programme"], call, dict(zip(SIDES, marked, strict=True))


def korean():
    """As `refit` does it, but the held-out figures go by the corpus's own backchannel labels."""
    found = list(backcast())
    random.Random(0).shuffle(found)
    print(len(found), "dialogues of", len(Counter(name for name, *_ in found)), "programmes")
    dialogues = [Dialogue.of(call, PHRASES.is_backchannel).joined() for _, call, _ in found]
    held = len(dialogues) // 5
    labelled = [Dialogue(call, marked) for _, call, marked in found[:held]]
    judges = {"shipped": load_judge()}
    for more in (30, len(dialogues) - held):
        # The fifth that `refit_on` holds out is filled with calls that it must not see.
        started = time.process_time()
        chosen = dialogues[: more // 4] + dialogues[held : held + more]
        judges[f"refitted on {more}"] = refit_on(chosen, PHRASES, 0)[0]
        print(f"refitting on {more}: {time.process_time() - started:.0f} s")
    for name, judge in judges.items():
        print(f"{name}, by callgauge's rule:", score(judge, dialogues[:held]))
        by_label = score(judge, labelled)
        print("  by the corpus's labels:", by_label["turn_ended"], by_label["mean_auc"])
        print_zones(judge, dialogues[:held])


def harper_valley():
    """Each call's speech as the detector hears it, with the words that its recogniser gave."""
    for path in sorted((DATA / "harper-valley/calls").glob("*.flac")):
        call = load(CallSource(path.stem, (path,), customer="left"))
        segments = json.loads(path.with_suffix(".json").read_bytes())["segments"]
        said = defaultdict(list)
        for segment in segments:
            side = "agent" if segment["speaker"] == "agent" else "customer"
            said[side] += [(w["start_s"], w["end_s"], w["word"]) for w in segment["asr_words"]]
        worded = {side: replace(call.track(side), words=track(said[side]).words) for side in SIDES}
        yield Dialogue.of(replace(call, **worded), PHRASES.is_backchannel).with_answers(PHRASES)


def requests():
    """Bitext's customer requests, whole and cut after a random word, timed as whole utterances."""
    judge, rng, zones = load_judge(), random.Random(0), defaultdict(Counter)
    cuts = [judge.cuts["unfinished"], judge.cuts["finished"]]
    greeting = track([(0.5, 2.5, "good morning how can i help you")])
    lines = (DATA / "text/bitext_support/utterances.jsonl").read_text(encoding="utf-8").splitlines()
    # The first 400 were looked at while the rules were written.
    for words in (json.loads(line)["text"].split() for line in lines[400:]):
        for name, said in (
            ("whole", words),
            ("cut", words[: rng.randrange(1, max(len(words), 2))]),
        ):
            end_ms = 3000 + 300 * len(said)
            call = Call("", 60, track([(3, end_ms / 1000, " ".join(said))]), greeting)
            [chance] = judge.turn_ended(Timeline(call), np.array([end_ms]), np.array([0])).by_words
            zone = "unread" if chance is None else ZONES[np.digitize(chance, cuts)]
            zones[name][zone] += 1
    print("customer requests:", {name: dict(counts) for name, counts in zones.items()})


def built():
    """Calls put together from clips by a script, so that their timing is nobody's habit."""
    paths = sorted((DATA / "built-calls").glob("clean-*.wav"))
    calls = (load(CallSource(path.stem, (path,), customer="left")) for path in paths)
    dialogues = [Dialogue.of(call, PHRASES.is_backchannel) for call in calls]
    print("built calls, no words:", ending_outcomes(load_judge(), dialogues).summary())


def smart_turn(model, dialogue):
    """Its log odds at each silence, from that speaker's last 8 s, 200 ms into the silence."""
    from faster_whisper.feature_extractor import FeatureExtractor

    odds = []
    for at_ms, speaker, _ in zip(*dialogue.truth(), strict=True):
        end_s = at_ms / 1000 + 0.2
        [sound] = clips(
            dialogue.call.audio, SIDES[speaker], [spans.Span(max(end_s - 8, 0), end_s)], 16_000
        )
        sound = np.pad(sound[-128_000:], (max(128_000 - len(sound), 0), 0))
        mel = FeatureExtractor()((sound - sound.mean()) / np.sqrt(sound.var() + 1e-7), padding=0)
        odds.append(logit(model.run(None, {"input_features": mel[None]})[0].item()))
    return odds


def logit(chance):
    return np.log(chance / (1 - chance))


def prosody():
    judge, dialogues = load_judge(), list(harper_valley())
    ours = {
        "with words": ending_outcomes(judge, dialogues),
        "no words": ending_outcomes(judge, [dialogue.wordless() for dialogue in dialogues]),
    }
    for name, found in ours.items():
        print(f"Harper Valley, {name}: {found.summary()}, mean chance {found.scores.mean():.2f}")
    print_zones(judge, dialogues)
    if not (path := os.environ.get("SMART_TURN_ONNX")):
        print("Smart Turn: not measured, as SMART_TURN_ONNX is not set")
        return
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model, started = onnxruntime.InferenceSession(path, options), time.process_time()
    theirs = np.concatenate([smart_turn(model, dialogue) for dialogue in dialogues])
    speed_x = sum(d.call.duration_s for d in dialogues) / (time.process_time() - started)
    ended = ours["no words"].happened
    print(f"Smart Turn alone: {outcomes([(ended, theirs)]).auc()}, at {speed_x:.0f}x real time")
    for name, found in ours.items():
        odds = logit(found.scores)
        both = odds / odds.std() + theirs / theirs.std()
        draws = np.random.default_rng(0).integers(len(ended), size=(1000, len(ended)))
        gains = [
            outcomes([(ended[d], both[d])]).auc() - outcomes([(ended[d], odds[d])]).auc()
            for d in draws
        ]
        interval = np.quantile(gains, [0.025, 0.975]).round(3)
        print(f"added to ours, {name}: {outcomes([(ended, both)]).auc()}, gain within {interval}")


def main():
    every = people, english, speed, korean, prosody, requests, built
    parts = {part.__name__: part for part in every}
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()


if __name__ == "__main__":
    main()
