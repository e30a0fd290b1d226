"""How well a scorecard's answers agree with labelled conversations, and what they cost.

python -m benchmarks.scorecards [--calls N] [--sets sgd star] [--masked] [--judge URL] [--rows FILE]
python -m benchmarks.scorecards --speed [--calls 3]
python -m benchmarks.scorecards --reasons
"""

import argparse
import json
import math
import time
import zlib
from collections import Counter
from pathlib import Path
from statistics import fmean

from benchmarks import DATA
from callgauge.call import SIDES, Call, Track, Word
from callgauge.grading import JudgeSpec
from callgauge.grading.calibration import cohens_kappa
from callgauge.grading.scorecard.card import score_call
from callgauge.grading.scorecard.grouping import group_names, request_in
from callgauge.grading.scorecard.outcome import Ending
from callgauge.grading.scorecard.reading import Answer, Reading, turns_of
from callgauge.grading.scorecard.reasons import Reasons, ranked
from callgauge.locales import lists
from callgauge.models.endpoint import Endpoint
from callgauge.privacy.masking import mask_call
from callgauge.scenario import Scenario
from callgauge.scenario.scorecard import load_scorecards
from callgauge.suites.sampling import drawn

HELD_OUT = Path(__file__).with_name("held_out") / "calls.jsonl"
CALLS_A_DAY = 10_000


def labelled_sets():
    """Each set's rows and its list of reasons."""
    files = {path.parent.name: path for path in sorted(DATA.glob("conversations/*/*.jsonl"))}
    for name, path in (files | {"held-out": HELD_OUT}).items():
        listed = path.with_name("reasons.json")
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        yield name, rows, tuple(json.loads(listed.read_text("utf-8")) if listed.exists() else ())


def reading_of(row, judge=None, masked=False):
    said = [(turn["role"], Word(n, n + 1, turn["text"])) for n, turn in enumerate(row["turns"])]
    tracks = (Track(words=tuple(word for role, word in said if role == side)) for side in SIDES)
    call = Call(row["id"], 0, *tracks, timed=False)
    turns = turns_of(mask_call(call)[0] if masked else call)
    return Reading(turns, judge, {"asked": {}, "graded": {}})


def card_of(row, questions, reasons=()):
    checks = [{"id": f"c{n}", "ask": question} for n, question in enumerate(questions)]
    return Scenario(id="benchmark", language=row["language"], checks=checks, reasons=reasons)


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def scored(row, reasons, spec, masked):
    """A row's scores. No set labels where a call went wrong, so that is not asked."""
    reading = reading_of(row, spec.load(), masked)
    for question in lists("call_questions", row["language"])["causes"].values():
        reading.settle(question, Answer(False))
    card = card_of(row, [check["question"] for check in row["checks"]], reasons)
    scores = score_call(card, reading, Ending(), row["language"], not spec.endpoint)
    if reading.faults:
        raise SystemExit(reading.faults[0])
    return scores | {"asked": reading.answers["asked"]}


def share(hits):
    hits = list(hits)
    return f"{fmean(hits):.1%} of {len(hits)}" if hits else "-"


def warm(spec):
    spec.load().judge_call([("agent", "Hello.")], ["Did the agent greet the customer?"])


def accuracy(sets, spec, args):
    warm(spec)
    kappas = {}
    for name, rows, reasons in sets:
        rows = drawn(rows, args.calls, args.seed)
        found, cpu = zip(
            *(timed(scored, row, reasons, spec, args.masked) for row in rows), strict=True
        )
        both = list(zip(rows, found, strict=True))
        checks = [
            (label["answer"], check["answer"], check["sure"])
            for row, scores in both
            for label, check in zip(row["checks"], scores["checks"], strict=True)
        ]
        kappas[name] = cohens_kappa([check[:2] for check in checks]) or 0
        reasoned = (row["reason"] == s["reason"] for row, s in both if "reason" in row)
        ended = (
            row["resolved"] == (s["outcome"] == "resolved") for row, s in both if "resolved" in row
        )
        print(
            f"{name:12} κ {kappas[name]:.2f} on {len(checks)} checks; "
            f"sure ones right {share(a == b for a, b, sure in checks if sure)}; "
            f"reasons {share(reasoned)}; outcomes {share(ended)}; {fmean(cpu):.1f} CPU s a call",
            flush=True,
        )
        if args.rows:
            with args.rows.open("a", encoding="utf-8") as file:
                file.writelines(
                    json.dumps({"set": name, **row, "found": s}) + "\n" for row, s in both
                )
    if public := [kappa for name, kappa in kappas.items() if name != "held-out"]:
        print(f"mean κ of the public sets: {fmean(public):.2f}")


def speed(sets, spec, args):
    """Ten checks of 20-turn calls, together and apart; and the whole default scorecard."""
    warm(spec)
    rows = [row for _, rows, _ in sets for row in rows if row["language"] == "en"]
    questions = list(dict.fromkeys(c["question"] for row in rows for c in row["checks"]))[:10]
    judge, default = spec.load(), load_scorecards("default")["en"]
    together, apart, whole = [], [], []
    for row in drawn([row for row in rows if len(row["turns"]) == 20], args.calls or 3, args.seed):
        lines = reading_of(row).lines
        together.append(timed(judge.judge_call, lines, questions)[1])
        apart.append(sum(timed(judge.judge_call, lines, [one])[1] for one in questions))
        whole.append(timed(score_call, default, reading_of(row, judge), Ending(), "en")[1])
    one, each, card = map(fmean, (together, apart, whole))
    print(f"ten checks: {one:.1f} CPU s together, {each:.1f} apart, which is {each / one:.1f}x")
    print(f"the default scorecard, with the outcome and its cause: {card:.1f} CPU s a call")
    print(f"{CALLS_A_DAY:,} calls a day need {CALLS_A_DAY * card / 86400:.1f} cores")


def adjusted_rand_index(first, second):
    def pairs(labels):
        return sum(math.comb(count, 2) for count in Counter(labels).values())

    chance = pairs(first) * pairs(second) / math.comb(len(first), 2)
    shared = pairs(zip(first, second, strict=True))
    return (shared - chance) / ((pairs(first) + pairs(second)) / 2 - chance)


def reasons_alone(sets):
    """Reasons with no judge. The settings were chosen on the other half of each public set."""
    for name, rows, reasons in sets:
        if not reasons:
            continue
        if name != "held-out":
            rows = [row for row in rows if zlib.crc32(row["id"].encode()) % 2]
        labels, readings = [row["reason"] for row in rows], list(map(reading_of, rows))
        language = rows[0]["language"]
        ranks = [
            [each.reason for each in ranked(reading, reasons, language)].index(label)
            for reading, label in zip(readings, labels, strict=True)
        ]
        asked = [len(Reasons(each, reasons, language, True).questions()) for each in readings]
        settled = [rank == 0 for rank, count in zip(ranks, asked, strict=True) if not count]
        print(
            f"{name:12} nearest right {share(rank == 0 for rank in ranks)}, among three "
            f"{share(rank < 3 for rank in ranks)}; settled unasked and right {share(settled)}; "
            f"{fmean(asked):.2f} questions a call"
        )
        requests = [request_in(reading.turns) for reading in readings]
        names = iter(group_names([each["evidence"] for each in requests if each]))
        groups = [each and next(names) for each in requests]
        joint = Counter(zip(groups, labels, strict=True))
        commonest = {group: count for (group, _), count in reversed(joint.most_common()) if group}
        print(
            f"{'':12} with no list: {len(commonest)} groups for {len(set(labels))} reasons, purity "
            f"{sum(commonest.values()) / len(rows):.1%}, "
            f"ARI {adjusted_rand_index(groups, labels):.2f}"
        )
        print(f"{'':12} largest: {[name for name, _ in Counter(groups).most_common(5)]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, help="a seeded sample of each set")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sets", nargs="+", metavar="NAME")
    parser.add_argument("--masked", action="store_true", help="judge the words once masked")
    parser.add_argument("--judge", metavar="URL")
    parser.add_argument("--rows", type=Path, help="append each call and its answers to this file")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--reasons", action="store_true")
    args = parser.parse_args()

    sets = [each for each in labelled_sets() if not args.sets or each[0] in args.sets]
    if args.reasons:
        return reasons_alone(sets)
    spec = JudgeSpec(args.judge and Endpoint(args.judge), threads=1, light=False)
    return (speed if args.speed else accuracy)(sets, spec, args)


if __name__ == "__main__":
    main()
