"""Calls, and a scripted judge, for tests of scorecards. None of it needs a model."""

import contextlib
import json
import zlib
from unittest import mock

import numpy as np

from callgauge.grading import JudgeError, JudgeSpec
from callgauge.grading.judge import Finding
from callgauge.grading.passages import sentences
from callgauge.language.text import normalize
from tests.cli.command import write_vtt
from tests.grading.judges import KeywordJudge

CARD = """\
language: en
checks:
  - {id: verified, ask: Did the agent ask for the date of birth?, critical: true}
  - {id: promised, ask: Did the agent promise a delivery date?, expect: false}
reasons: [report a lost card, query a bill]
"""

# The answer to a question that holds the key is yes, where a line holds those words.
SCRIPT = {
    "date of birth": "date of birth",
    "promise": "I promise",
    "what they called for": "is done",
    "transferred": "putting you through",
    "give up": "forget it",
    "refuse": "I cannot",
    "misunderstand": "a new phone",
    "ask for a human": "a person",
    "lost card": "lost",
    "a bill": "bill",
    "the balance": "Your balance",
    "greet": "Good morning",
    "understand the request": "date of birth",
    "keep to what": "date of birth",
    "courteous": "Good morning",
    "close the call": "goodbye",
    "목적을 이루": "처리했습니다",
    "첫인사": "안녕하세요",
    "거절": "어렵습니다",
    "정중": "안녕하세요",
}

RESOLVED = [
    ("agent", "Good morning, how can I help?"),
    ("customer", "Hello. I lost my card yesterday."),
    ("agent", "Sorry to hear that. What is your date of birth?"),
    ("customer", "March 3, 1980."),
    ("agent", "Thanks. That is done, goodbye."),
    ("customer", "Thank you, goodbye."),
]
REFUSED = [
    ("agent", "Good morning, how can I help?"),
    ("customer", "I want to query my bill."),
    ("agent", "I cannot open that. I promise a letter on Friday."),
    ("customer", "That is no use to me."),
]
TRANSFERRED = [
    *REFUSED[:2],
    ("customer", "Get me a person."),
    ("agent", "I am putting you through."),
]
ABANDONED = [*REFUSED[:2], ("agent", "You want a new phone."), ("customer", "Oh, forget it.")]
KOREAN = [
    ("agent", "안녕하세요, 무엇을 도와드릴까요?"),
    ("customer", "카드를 잃어버려서 정지하려고요."),
    ("agent", "네, 정지 처리했습니다."),
]


def find(lines, question):
    """The script's finding."""
    words = next((words for key, words in SCRIPT.items() if key in question), None)
    for n, (_, text) in enumerate(lines if words else ()):
        if held := [one.text for one in sentences(text) if words in one.text]:
            return Finding(True, held[0], probability=0.9, line=n)
    return Finding(False, probability=0.2)


class ScriptedJudge(KeywordJudge):
    """Answers by `SCRIPT`, and fails on a call that holds `down_on`."""

    down_on = "JUDGE-DOWN"

    def __init__(self):
        super().__init__()
        self.read = []

    def judge_call(self, lines, questions):
        self.read.append((lines, questions))
        if any(self.down_on in text for _, text in lines):
            raise JudgeError("the judge is down")
        return [find(lines, question) for question in questions]


def word_vectors(texts):
    """Texts are as alike as their words are."""
    vectors = np.full((len(texts), 4096), 1e-6, np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in normalize(text).split():
            vector[zlib.crc32(word.encode()) % 4096] += len(word)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@contextlib.contextmanager
def scripted():
    """Meanwhile a `ScriptedJudge` is the local judge, in this process: use one worker."""
    from callgauge.grading.scorecard import likeness, reasons

    judge = ScriptedJudge()
    likeness._small_talk.cache_clear()
    reasons._vectors.cache_clear()
    with (
        mock.patch.object(JudgeSpec, "load", lambda spec: judge),
        mock.patch("callgauge.grading.local.networks.sentence_vectors", word_vectors),
        mock.patch.dict("os.environ", {"CALLGAUGE_JUDGE": "full"}),
    ):
        try:
            yield judge
        finally:
            likeness._small_talk.cache_clear()
            reasons._vectors.cache_clear()


def scripted_endpoint(request):
    """The same judge, as a reply of `tests.endpoint.serve`."""
    given = json.loads(request.json["messages"][1]["content"])
    lines = [(line["speaker"], line["text"]) for line in given["call"]]
    found = {each["id"]: find(lines, each["text"]) for each in given["statements"]}
    return {"verdicts": [{"id": n, "hit": f.hit, "evidence": f.evidence} for n, f in found.items()]}


def write_chat(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps([{"role": side, "text": text} for side, text in lines]), "utf-8")
    return path


def write_timed(path, lines, wait_s=0.5):
    """Each turn takes 3 s, and the agent waits `wait_s` before its own."""
    turns, end = [], 0.0
    for side, text in lines:
        start = end + (wait_s if side == "agent" else 1.5)
        turns.append((side, start, end := start + 3, text))
    return write_vtt(path, turns)
