"""No live command stores or shows a personal detail of what it was given to say."""

import json
import re
from itertools import product
from typing import NamedTuple

import pytest

from benchmarks import bots
from callgauge.audio import read
from tests.cli.command import callgauge, write_vtt
from tests.suites.sweep.planted import write_manifest

HERE = "python:tests.privacy.test_live_commands"


class Person(NamedTuple):
    says: str
    read_back: str
    details: tuple[str, ...]


PEOPLE = {
    "en": Person(
        "My name is Zorka Vrabec. My card is 4539 1488 0343 6467 and my phone is 415-555-0142.",
        "Zorka Vrabec, fine. I have 6467 and 0142 here. Anything else?",
        ("Zorka", "Vrabec", "4539", "6467", "0142"),
    ),
    "ko": Person(
        "제 이름은 탁보람입니다. 카드는 4539 1488 0343 6467이고 전화는 010-5550-0142예요.",
        "탁보람 맞네요. 6467 그리고 0142 확인했습니다. 더 필요하신가요?",
        ("탁보람", "4539", "6467", "0142"),
    ),
}


class Parrot(bots.Bot):
    """Reads parts of the details back with no word that marks them, or fails and quotes them."""

    def __init__(self, language="en", fails=""):
        super().__init__(reply_s=2)
        self._person, self._fails, self._turns = PEOPLE[language], fails, 0

    async def answer(self, phone):
        if not self._fails:
            await super().answer(phone)
        phone.play(bots.sentence(1), 8000, text="Hello.")
        async for _ in phone:
            if phone.now > 8:
                await self.reply("")

    async def reply(self, text):
        if self._fails:
            raise ValueError(f"no record: {self._person.read_back.upper()}")
        return self._person.read_back

    def _say(self, samples):
        replies = samples is self._reply
        if replies:
            self._phone.heard(self._person.says)
            self._phone.tool_call("note", {"text": self._person.read_back})
        self._phone.play(b"", text=self._person.read_back if replies else "Hello.")
        super()._say(samples)


class Voice:
    name = "test"

    def say(self, text, rate):
        return bots.sentence(round(min(0.4 + 0.04 * len(text), 3), 1), rate)


@pytest.fixture(autouse=True)
def _voice(monkeypatch):
    monkeypatch.setattr("callgauge.speech.synthesis.choice._synthetic", lambda *_: Voice())


def lines(folder, **texts):
    path = folder / "lines.toml"
    path.write_text("".join(f'{name} = "{text}"\n' for name, text in texts.items()), "utf-8")
    return "--lines", path


def probe(folder, says):
    return "probe", "--only=response", "--trials=1", *lines(folder, question_1=says)


def load(folder, says):
    return "probe", "--load=1", "--hold=15", *lines(folder, question_1=says)


def sweep(folder, says):
    return "sweep", write_manifest(folder, [{"text": says, "values": "6467"}]), "--axis=white=0"


def run(folder, says):
    task = {"id": "a", "wants": says, "expect": {"tell": "$86"}}
    scenario = {"id": "s", "title": "S", "policy": "Help.", "tasks": [task]}
    scenario["language"] = "en" if says.isascii() else "ko"
    (path := folder / "s.yaml").write_text(json.dumps(scenario, ensure_ascii=False), "utf-8")
    return "run", path, "--trials=1", "--preset-trials=0"


def replay(folder, says):
    turns = [("agent", 0, 2, "Hello."), ("customer", 3, 7, says), ("agent", 8, 9, "OK.")]
    return "replay", write_vtt(folder / "call.vtt", turns)


def everything(folder, words, language="en", fails=""):
    """All the text that a command prints and writes, by where it is."""
    out, agent = folder / "out", f"{HERE}:Parrot?language={language}&fails={fails}"
    exports = "--junit", folder / "out.xml", *("--csv", folder / "out.csv") * (words[0] != "sweep")
    options = (
        *["--agent"] * (words[0] != "probe"),
        agent,
        "--language",
        language,
        "--clock=virtual",
        "-o",
        out,
    )
    result = callgauge(*words, *options, *exports)
    assert (out / "calls.jsonl").exists(), result.err
    files = [*out.rglob("*.json*"), *out.rglob("*.html"), *folder.glob("out.*")]
    texts = {path.name: path.read_text("utf-8") for path in files}
    texts["run.json"] = str(json.loads(texts["run.json"]))
    texts["calls.jsonl"] = str([json.loads(line) for line in texts["calls.jsonl"].splitlines()])
    return texts | {"terminal": result.out + result.err}


def leaks(texts, details):
    """Digits that are part of a longer figure or of a digest are there by chance."""
    found = (
        (name, re.search(rf"(?i)(?<![0-9a-f])(?<!\d\.){d}(?![0-9a-f])", text))
        for d in details
        for name, text in texts.items()
    )
    return [(name, at.string[max(at.start() - 40, 0) : at.end()]) for name, at in found if at]


@pytest.mark.parametrize(("language", "fails"), list(product(PEOPLE, ["", "yes"])))
@pytest.mark.parametrize("command", [probe, load, sweep, run, replay])
def test_no_detail_is_stored_or_shown(tmp_path, command, language, fails):
    person = PEOPLE[language]
    texts = everything(tmp_path, command(tmp_path, person.says), language, fails)
    assert not (found := leaks(texts, person.details)), dict(found)
    assert "****" in texts["terminal" if fails else "calls.jsonl"]


@pytest.mark.parametrize("fails", ["", "yes"])
@pytest.mark.parametrize("command", [probe, load])
@pytest.mark.parametrize("mask", [True, False])
def test_a_line_with_a_detail_is_not_in_the_recording(tmp_path, command, fails, mask):
    says = PEOPLE["en"].says
    texts = everything(
        tmp_path, [*command(tmp_path, says), *["--no-mask"] * (not mask)], "en", fails
    )
    assert bool(leaks(texts, ["Zorka"])) != mask
    (((caller, agent), rate),) = map(read, (tmp_path / "out/recordings").glob("*.wav"))
    assert agent[: rate // 2].any()
    assert caller[: 7 * rate].any() != mask


def stored_lines(folder, only, **texts):
    everything(folder, ["probe", f"--only={only}", "--trials=1", *lines(folder, **texts)])
    record = json.loads((folder / "out/calls.jsonl").read_text("utf-8").splitlines()[0])
    (caller, _), rate = read(folder / "out" / record["source"])
    return [
        (text, caller[round(start * rate) : round(end * rate)].any())
        for start, end, text in record["words"]["customer"]
    ]


def test_a_number_is_masked_in_both_halves_of_a_line(tmp_path):
    halves = {"number_start": "It is 415 555,", "number_rest": "0142."}
    assert stored_lines(tmp_path, "pause", **halves) == [
        ("It is *** ***,", False),
        ("****.", False),
    ]


def test_harmless_and_built_in_lines_stay(tmp_path):
    found = stored_lines(tmp_path, "barge_in", interruption_1="Wait, where is my parcel?")
    assert found[:2] == [
        ("Can you tell me what you can help me with today?", True),
        ("Wait, where is my parcel?", True),
    ]


def test_a_detail_in_the_background_line_is_refused(tmp_path):
    own = lines(tmp_path, background=PEOPLE["en"].says)
    result = callgauge("probe", f"{HERE}:Parrot", *own, "-o", tmp_path / "out")
    assert result.status == 2 and "background line" in result.err
    assert not list(tmp_path.rglob("*.wav"))
