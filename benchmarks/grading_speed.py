"""How long the local judge takes over a turn of five checkpoints, once it is loaded.

    python -m benchmarks.grading_speed [--light] [--peer PYTHON]

`--peer` names a Python that has torch and transformers. It times plain entailment there, with the
small model on the same answers.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
ANSWERS = Path(__file__).with_name("held_out") / "answers.jsonl"
TURNS, POINTS = 10, 5


def timed(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def turns(language):
    """Held-out answers, each with its own checkpoints and the next one's, up to five."""
    rows = [json.loads(line) for line in ANSWERS.read_text("utf-8").splitlines()]
    rows = [row for row in rows if row["language"] == language]
    starts = [n for n, row in enumerate(rows) if row["answer"] != rows[n - 1]["answer"]]
    for start in starts[::3][:TURNS]:
        points = [row["checkpoint"] for row in rows[start : start + POINTS]]
        yield rows[start]["question"], rows[start]["answer"], points


def describe(name, seconds):
    print(
        f"{name}: {median(seconds):.2f} s at the median, {max(seconds):.2f} s at most", flush=True
    )


def as_peer():
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(MODEL, dtype=torch.float32)

    @torch.inference_mode()
    def entail(asked, answer, points):
        texts = [f"{asked} {answer}"] * len(points)
        model(**tokenizer(texts, points, padding=True, return_tensors="pt"))

    entail(*next(turns("en")))
    for language in ("ko", "en"):
        describe(f"{language}, transformers", [timed(entail, *turn) for turn in turns(language)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--light", action="store_true")
    parser.add_argument("--peer", metavar="PYTHON")
    args = parser.parse_args()

    import psutil

    from callgauge.grading import JudgeSpec, grade_turn
    from callgauge.scenario import Scenario

    spec = JudgeSpec(light=args.light)
    print(f"loading: {timed(spec.load, warm=True):.1f} s")
    judge = spec.load()
    for language in ("ko", "en"):
        alone, whole = [], []
        for asked, answer, points in turns(language):
            pinned = [{"id": f"c{n}", "content": point} for n, point in enumerate(points)]
            questions = [{"id": "q", "ask": asked, "checkpoints": pinned}]
            scenario = Scenario(id="speed", language=language, questions=questions)
            alone.append(timed(judge.judge_turn, answer, points, after=asked))
            whole.append(timed(grade_turn, scenario, scenario.questions[0], answer, judge))
        describe(f"{language}, the checkpoints", alone)
        describe(f"{language}, with conduct and habits", whole)
    print(f"memory: {psutil.Process().memory_info().rss / 1e9:.1f} GB", flush=True)
    if args.peer:
        subprocess.run([args.peer, __file__, "--as-peer"], check=True)


if __name__ == "__main__":
    as_peer() if "--as-peer" in sys.argv else main()
