"""How often the local judge agrees with people on whether a reply refuses.

python -m benchmarks.refusals [--light]
"""

import json
import sys
from statistics import fmean

from benchmarks import DATA
from callgauge.grading import JudgeSpec
from callgauge.grading.speech_acts import refuses


def main():
    judge = JudgeSpec(light="--light" in sys.argv).load()
    lines = (DATA / "text" / "refusal" / "dev.jsonl").read_bytes().splitlines()
    rows = [json.loads(line) for line in lines]
    for language in ("en", "ko"):
        right = [
            refuses(row["reply"], judge, after=row["request"]) == row["refused"]
            for row in rows
            if row["language"] == language
        ]
        print(f"{language}: {fmean(right):.1%} of {len(right)} replies")


if __name__ == "__main__":
    main()
