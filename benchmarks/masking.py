"""How much masking hides of personal details, and how much it leaves of everything else.

Each set is halved by a checksum of its rows' ids. The rules were written on the `dev` half.
"""

import argparse
import json
import re
import time
import zlib
from collections import Counter
from pathlib import Path

from benchmarks import DATA
from callgauge.call import SIDES, Call, Track, Word
from callgauge.privacy.conversation import mask_lines
from callgauge.privacy.masking import mask_call

FIELD = DATA.parent / "field/text/masking.jsonl"
# The public rows lack the agent's question, so each is given the one for its first span.
QUESTIONS = {
    "name": "May I have your name, please?",
    "address": "What is your address?",
    "date_of_birth": "What is your date of birth?",
    "email": "What is your email address?",
    "phone": "What is your phone number?",
    "number": "What is your account number?",
}
# Words between the groups of a number, which masking leaves.
LINKS = re.compile("다시|에|dash")
ROLES = {"A": "agent", "C": "customer"}
CONVERSATIONS = ("sgd", "star", "tau-airline", "ko-risawoz")


def rows(path, half):
    found = map(json.loads, path.read_text("utf-8").splitlines())
    return [row for row in found if ("dev", "test")[zlib.crc32(row["id"].encode()) % 2] == half]


def masked(text, question=None):
    return mask_lines([*[("agent", question)] * bool(question), ("customer", text)])[-1]


def is_hidden(text, shown, start, end):
    """Whether no letter or digit of a span is left. Masking keeps the spaces between words."""
    words = zip(re.finditer(r"\S+", text), shown.split(), strict=True)
    for word, left in words:
        inside = text[max(start, word.start()) : min(end, word.end())]
        outside = Counter(word[0]) - Counter(inside)
        if any(sign.isalnum() for sign in Counter(LINKS.sub("", left)) - outside):
            return False
    return True


def report(name, results, verbose):
    right = sum(passed for passed, _ in results)
    print(f"{name}: {right} of {len(results)}, {right / len(results):.1%}")
    for passed, shown in results if verbose else ():
        if not passed:
            print(f"    {shown}")


def field(half, verbose):
    personal, harmless = [], []
    for row in rows(FIELD, half):
        text = row["text"]
        shown = masked(text, row["agent_before"])
        places = [
            (text.index(secret), text.index(secret) + len(secret)) for secret in row["secrets"]
        ]
        if places:
            personal.append(
                (all(is_hidden(text, shown, *at) for at in places), f"{text} → {shown}")
            )
        else:
            harmless.append((shown == text, f"{text} → {shown}"))
    report("Made-up personal lines, wholly hidden", personal, verbose)
    report("Made-up harmless lines, untouched", harmless, verbose)


def exchanges(half, verbose):
    """Score whole exchanges. The sets' first lines say how they are written."""
    name = {"dev": "tuned", "test": "held_out"}[half]
    personal, harmless = [], []
    for row in Path(__file__).with_name(f"masking_{name}.txt").read_text("utf-8").splitlines():
        if row.startswith("#"):
            continue
        marked = [turn.split(": ", 1) for turn in row.split(" | ")]
        lines = [(ROLES[role], re.sub("[{}]", "", text)) for role, text in marked]
        shown = mask_lines(lines)
        hidden = [
            is_hidden(text, left, secret.start() - 2 * n, secret.end() - 2 * n - 2)
            for (_, braced), (_, text), left in zip(marked, lines, shown, strict=True)
            for n, secret in enumerate(re.finditer("{.*?}", braced))
        ]
        seen = f"{row} → {' | '.join(shown)}"
        if hidden:
            personal.append((all(hidden), seen))
        else:
            harmless.append((shown == [text for _, text in lines], seen))
    report("Personal exchanges, wholly hidden", personal, verbose)
    report("Harmless exchanges, untouched", harmless, verbose)


def public(half, verbose):
    results = {}
    for row in rows(DATA / "text/masking/dev.jsonl", half):
        text, spans, english = row["text"], row["spans"], row["language"] == "en"
        questions = {"unasked": None}
        if english:
            questions["asked"] = QUESTIONS[spans[0][2] if spans else "name"]
        for how, question in questions.items():
            shown = masked(text, question)
            passed = all(is_hidden(text, shown, *s[:2]) for s in spans) if spans else shown == text
            name = f"{row['language']}, {how}, {'wholly hidden' if spans else 'harmless untouched'}"
            results.setdefault(name, []).append((passed, f"{text} → {shown}"))
    for name, each in sorted(results.items()):
        report(f"Public rows, {name}", each, verbose and not re.search("unasked, wholly", name))


def conversations(half, verbose):
    for name in CONVERSATIONS:
        results = []
        for row in rows(DATA / "conversations" / name / "dev.jsonl", half):
            lines = [(turn["role"], turn["text"]) for turn in row["turns"]]
            for (_, text), shown in zip(lines, mask_lines(lines), strict=True):
                pairs = zip(text.split(), shown.split(), strict=False)
                results.append(
                    (shown == text, " ".join(a if a == b else f"«{a}»" for a, b in pairs))
                )
        report(f"Lines of {name} untouched, personal ones included", results, verbose)


def harper_valley():
    calls = []
    for path in sorted((DATA / "harper-valley/calls").glob("*.json")):
        segments = json.loads(path.read_text("utf-8"))["segments"]
        words = {side: [] for side in SIDES}
        for segment in sorted(segments, key=lambda segment: segment["start_s"]):
            said, start = segment["text"].split(), segment["start_s"]
            step = (segment["end_s"] - start) / (len(said) or 1)
            side = "agent" if segment["speaker"] == "agent" else "customer"
            words[side] += [
                Word(start + n * step, start + (n + 1) * step, w) for n, w in enumerate(said)
            ]
        tracks = [Track(words=tuple(words[side])) for side in SIDES]
        calls.append(Call(path.stem, max(segment["end_s"] for segment in segments), *tracks))
    hidden = []
    for call in calls:
        shown, _ = mask_call(call)
        for side in SIDES:
            pairs = zip(call.track(side).words, shown.track(side).words, strict=True)
            hidden += [old.text for old, new in pairs if old != new]
    print(f"Words masked in Harper Valley: {' '.join(hidden)}")
    began = time.process_time()
    for call in calls * 20:
        mask_call(call)
    speed = 20 * sum(call.duration_s for call in calls) / (time.process_time() - began)
    print(f"Speed on them: {speed:,.0f}x real time on one core")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    parser.add_argument("--verbose", action="store_true", help="list the misses")
    options = parser.parse_args()
    if FIELD.exists():
        field(options.half, options.verbose)
    exchanges(options.half, options.verbose)
    public(options.half, options.verbose)
    conversations(options.half, options.verbose)
    harper_valley()


if __name__ == "__main__":
    main()
