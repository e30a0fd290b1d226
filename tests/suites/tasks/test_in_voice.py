"""Tasks over the line, on the virtual clock, with stand-ins for the voices and the recogniser."""

import asyncio
import html
import re
import shutil
import time
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from callgauge.api.run import Settings, run
from callgauge.audio import read
from callgauge.customer.habits import pieces
from callgauge.language.numbers import find_values
from callgauge.live.reference import ReferenceAgent
from callgauge.live.reference import Settings as Faults
from callgauge.live.reference.agent import READY_MADE as AGENT_LINES
from callgauge.live.reference.cascade import Cascade
from callgauge.scenario.pack import PACK
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.probe.lines import READY_MADE as CALLER_LINES
from callgauge.suites.tasks.masking import masked
from callgauge.suites.tasks.record import TRANSCRIBED
from callgauge.suites.tasks.terminal import findings
from callgauge.suites.tasks.voice_call import PhoneCall
from tests.browser import browser, page  # noqa: F401
from tests.customer.fakes import PatternJudge

RATE = 8000
# In both languages, the first two personas for `cancel-order` have every habit between them.
SEED = 0


class Babble:
    """Real speech without its pauses, for about as long as the text would take."""

    name = "babble"

    def __init__(self, path):
        self._path = path

    def say(self, text, rate):
        letters = sum(2.5 if letter > "ㄱ" else 1 for letter in text)
        return np.resize(_speech(self._path), round(max(0.04 * letters, 0.4) * rate))


@cache
def _speech(path: Path):
    frames = recorded(path, RATE)[: 3 * RATE].reshape(-1, 160)
    return frames[frames.std(axis=1) > 0.01].ravel()


AGENT_VOICE = Babble(AGENT_LINES / "menu.opus")


class StandIn(ReferenceAgent):
    """The reference agent, whose recogniser reads what the caller played in the sound's time."""

    def __init__(self, language="en", mishears=lambda text, line: text, **faults):
        super().__init__(Faults(**faults), language)
        self._mishears = mishears

    async def answer(self, phone):
        line = phone._line

        def hear(sound):
            end_s = line._sent_frames * 0.02
            start_s = end_s - len(sound) / RATE - 0.3
            played = line.recording.played
            texts = [clip.text for (a, b), clip in played if start_s < (a + b) / 2 < end_s]
            return self._mishears(" ".join(texts), line)

        def mark(*_, **__):
            pass

        brain = self._brain(phone.dial)
        await Cascade(phone, self.settings, hear, brain, AGENT_VOICE, mark).run()


@pytest.fixture(autouse=True)
def babbling_caller(monkeypatch):
    voice = Babble(CALLER_LINES / "story_3.opus")
    monkeypatch.setattr("callgauge.suites.tasks.voice_call.open_voice", lambda *_: voice)


def call(tmp_path, agent, **more):
    settings = {"only": "cancel-order", "trials": 1, "preset_trials": 0, "seed": SEED} | more
    return run("deliveries", agent, Settings(clock="virtual", **settings), out=tmp_path)


def in_voice(result):
    return [record for record in result.calls() if record["condition"] == "clean"]


def named(result):
    return [finding.name for finding in findings(result, list(result.calls()))]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_sound_agent_succeeds_with_a_caller_who_behaves_like_a_person(tmp_path, language):
    result = call(tmp_path, lambda: StandIn(language), language=language, trials=2)
    summary = result.summary
    assert summary["task_success"]["voice"]["pass_k"] == {"1": 1, "2": 1}
    assert summary["text_to_voice_drop"]["drop"] == 0
    assert summary["quality"]["turn_taking"]["score"] == 1
    assert all(summary[f"{skill}_pass_rate"]["of"] for skill in ("waits", "yields", "holds"))
    assert summary["quality"]["score"] is None
    assert summary["turns_speak_up_rate"]["count"] > 0
    assert summary["time_to_greeting_ms"]["n"] == 2
    assert summary["markup_rate"]["rate"] == summary["choppy_rate"]["rate"] == 0
    markup = {"en": "Reads markup aloud", "ko": "서식·코드를 소리 내어 읽음"}[language]
    assert markup in result.report.read_text("utf-8")
    silences = [s for record in in_voice(result) for s in record["silences"] if s["after"]]
    assert silences and all(0 <= silence["p_turn_ended"] <= 1 for silence in silences)


@pytest.mark.parametrize(
    ("fault", "skill"),
    [
        ({"endpointing_ms": 150}, "waits"),
        ({"barge_in": "ignore"}, "yields"),
        ({"barge_in": "any"}, "holds"),
    ],
)
def test_a_turn_taking_fault_lowers_turn_taking_and_is_named(tmp_path, fault, skill):
    result = call(tmp_path, lambda: StandIn(**fault), trials=2)
    quality = result.summary["quality"]
    assert (quality["weakest"], quality["task_success"]["score"]) == ("turn_taking", 1)
    assert named(result)[0] == skill
    failed = [record for record in in_voice(result) if not record["success"]]
    assert all(record["traced"]["cause"] == "turn_taking" for record in failed)
    assert failed or skill != "waits"


def test_a_stop_just_after_a_backchannel_has_ended_is_no_holding(tmp_path, monkeypatch):
    def after_slow_stt(cascade):
        return cascade._hearing.silence_s >= 0.7 or cascade._hearing.speech_s >= 1.3

    monkeypatch.setattr(Cascade, "_interrupted", after_slow_stt)
    holds = call(tmp_path, StandIn, trials=2).summary["holds_pass_rate"]
    assert holds["count"] == 0 < holds["of"]


def test_mishearing_on_bad_lines_lowers_robustness_and_the_page_shows_it(tmp_path, page):  # noqa: F811
    def mishears(text, line):
        return text.replace("nine", "five") if line.effects else text

    result = call(tmp_path, lambda: StandIn(mishears=mishears), preset_trials=1)
    quality = result.summary["quality"]
    assert (quality["weakest"], quality["score"], quality["task_success"]["score"]) == (
        "robustness",
        0,
        1,
    )
    assert named(result)[0] == "mishearing"
    page.goto(result.report.as_uri())
    assert "Mishears the customer" in page.inner_text("h1")
    assert "Weakest part: Robustness" in page.inner_text("#score")
    assert "traced to this line, which was misheard" in page.inner_text("#calls details[open]")
    red_cells = page.locator("#tasks td.bad")
    assert red_cells.count() == page.locator("#tasks td.bad a").count() > 2
    line = page.locator("#tasks thead th").last.inner_text()
    red_cells.last.get_by_role("link").click()
    page.locator(":target .play").wait_for()
    assert line in page.inner_text(":target")


def test_a_slip_is_shown_as_it_was_spoken(tmp_path, monkeypatch):
    monkeypatch.setattr("callgauge.customer.habits._SLIPS", 1)
    result = call(tmp_path, StandIn)
    (turn,) = (turn for turn in in_voice(result)[0]["turns"] if "spoken" in turn)
    assert "No, sorry" in turn["spoken"] and "sorry" not in turn["customer"]
    assert f">{html.escape(turn['spoken'])}<small>" in result.report.read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "line"), [("en", "It's 4532-1187-9023-7761."), ("ko", "010-4821-3907이에요.")]
)
def test_a_slip_on_a_personal_number_is_masked(language, line):
    spoken = " ".join(piece.text for piece in pieces(line, language, 0, slip=True))
    turns = [{"customer": line, "spoken": spoken, "agent": "", "tools": []}]
    shown = masked({"turns": turns, "faults": []})["turns"][0]["spoken"]
    assert "*" in shown and not find_values(shown)


def test_a_date_that_lost_its_year_is_traced_to_its_first_telling(tmp_path):
    dates = iter(["April 12, 19th and 15th."])

    def mishears(text, line):
        return next(dates, "April 12, 1945.") if "April" in text else text

    settings = Settings(clock="virtual", only="lost-card", trials=1, preset_trials=0)
    (record,) = in_voice(run("cards", lambda: StandIn(mishears=mishears), settings, out=tmp_path))
    first = next(n for n, turn in enumerate(record["turns"]) if "April" in turn["customer"])
    assert record["traced"] == {"cause": "mishearing", "turn": first}


def test_a_habit_is_named_before_the_faults_of_a_weaker_part(tmp_path):
    bad_lines = {}

    def mishears(text, line):
        garbles = line.effects and bad_lines.setdefault(line, len(bad_lines)) < 2
        return text.replace("nine", "five") if garbles else text

    result = call(tmp_path, lambda: StandIn(mishears=mishears, barge_in="ignore"), preset_trials=1)
    assert result.summary["quality"]["weakest"] == "robustness"
    assert named(result)[0] == "yields" and "mishearing" in named(result)


def test_a_stop_for_nothing_that_the_caller_said_is_turn_taking(tmp_path):
    async def jumpy(phone):
        while True:
            phone.play(AGENT_VOICE.say("x" * 100, RATE), RATE, "What is your order number?")
            await asyncio.sleep(1)
            phone.clear()
            await asyncio.sleep(9)

    jumpy.rate = RATE
    (record,) = in_voice(call(tmp_path, jumpy))
    assert record["turns"][0]["agent"] == "What"
    assert record["traced"] == {"cause": "turn_taking", "turn": 0}


def test_a_users_own_numbers_are_kept_out_of_the_run_folder(tmp_path):
    own = shutil.copy(PACK / "deliveries-en.yaml", tmp_path)
    settings = Settings(only="cancel-order", trials=1, preset_trials=0, clock="virtual")
    result = run(own, StandIn, settings, out=tmp_path / "run")
    (record,) = in_voice(result)
    for name in ("calls.jsonl", "report.html"):
        assert not re.search("8253|six four one", (result.folder / name).read_text("utf-8"))
    sound, rate = read(result.folder / record["source"])
    start_s, end_s, _ = [word for word in record["words"]["customer"] if "*" in word[2]][-1]
    assert sound.any() and not sound[:, round(start_s * rate) : round(end_s * rate)].any()


def test_a_silent_agent_gets_hello_and_fails(tmp_path):
    async def silent(phone):
        await asyncio.sleep(1000)

    silent.rate = RATE
    (record,) = in_voice(call(tmp_path, silent))
    assert record["faults"][0]["kind"] == "silent"
    assert record["turns"][2]["customer"].startswith("Hello?")


def test_a_number_said_to_a_silent_agent_is_silenced_too(tmp_path):
    async def silent(phone):
        await asyncio.sleep(1000)

    silent.rate = RATE
    own = tmp_path / "own.yaml"
    own.write_text("tasks: [{id: a, wants: Block 4111-1111-1111-1111., expect: {tell: done}}]")
    settings = Settings(trials=1, preset_trials=0, clock="virtual")
    result = run(own, silent, settings, out=tmp_path / "run")
    (record,) = in_voice(result)
    sound, rate = read(result.folder / record["source"])
    start, end = (round(turn["start_s"] * rate) for turn in record["turns"][1:3])
    assert sound.any() and not sound[:, start:end].any()


def test_endless_talk_ends_as_the_agents_failure(tmp_path):
    async def endless(phone):
        while True:
            phone.play(AGENT_VOICE.say("la" * 50, RATE), RATE, "And another thing.")
            await phone.played()

    endless.rate = RATE
    (record,) = in_voice(call(tmp_path, endless))
    assert record["faults"][0]["kind"] == "endless_talk" and record["duration_s"] < 70


def test_an_agent_that_reports_no_text_is_listened_to_even_as_it_hangs_up(tmp_path):
    async def curt(phone):
        async for frame in phone:
            if abs(frame).max() > 0.05:
                break
        await asyncio.sleep(3)
        for tool in ("find_order", "cancel_order"):
            phone.dial.tools.call(tool, {"order_number": "82536419"})
        phone.play(AGENT_VOICE.say("x" * 40, RATE), RATE)
        await phone.played()

    curt.rate = RATE
    ear = RecognizerSpec(lambda samples: "Cancelled. You get 139 dollars back.")
    (record,) = in_voice(call(tmp_path, curt, recognizer=ear))
    assert record["success"] and TRANSCRIBED in record["notes"]


@pytest.fixture
def thinks_for(monkeypatch):
    """Makes the customer's first thought about a question take time, as on a live line.

    It is the line's time, which falls behind the real one on a busy machine.
    """

    def slow_down(seconds):
        judge_turn, waits, loops = PatternJudge.judge_turn, [seconds], []

        def slow(judge, text, *more, **options):
            if waits and loops and "order number" in text:
                until = loops[0].time() + waits.pop()
                while loops[0].is_running() and loops[0].time() < until:
                    time.sleep(0.01)
            return judge_turn(judge, text, *more, **options)

        def phone_call(*parts, **named):
            loops.append(asyncio.get_running_loop())
            return PhoneCall(*parts, **named | {"at_once": False})

        for habit in ("_ACKNOWLEDGES", "_BREAKS_IN"):
            monkeypatch.setattr(f"callgauge.customer.habits.{habit}", 0)
        monkeypatch.setattr(PatternJudge, "judge_turn", slow)
        monkeypatch.setattr("callgauge.suites.tasks.target.PhoneCall", phone_call)

    return slow_down


def hasty(cancels):
    """It asks one question, and prompts again if it has no answer within 2.5 s."""

    async def spoke(phone):
        async for frame in phone:
            if abs(frame).max() > 0.05:
                return

    async def pause(phone):
        quiet = 0
        async for frame in phone:
            if (quiet := 0 if abs(frame).max() > 0.01 else quiet + 1) > 50:
                return

    async def say(phone, text):
        phone.play(AGENT_VOICE.say("x" * 20, RATE), RATE, text)
        await phone.played()

    async def agent(phone):
        await spoke(phone)
        await pause(phone)
        await say(phone, "What is your order number?")
        try:
            await asyncio.wait_for(spoke(phone), 2.5)
        except TimeoutError:
            await say(phone, "Are you still there?")
            await spoke(phone)
        await pause(phone)
        for tool in ("find_order", "cancel_order") * cancels:
            phone.dial.tools.call(tool, {"order_number": "82536419"})
        await say(phone, "I have cancelled it, and you get $139 back. Goodbye.")

    agent.rate = RATE
    return agent


def test_the_customer_thinks_while_the_agent_is_still_speaking(tmp_path, thinks_for):
    thinks_for(1.5)
    (record,) = in_voice(call(tmp_path, hasty(cancels=True)))
    assert record["success"] and "still there" not in record["turns"][1]["agent"]


def test_a_prompt_to_a_slow_customer_is_no_fault_of_the_agents(tmp_path, thinks_for):
    thinks_for(4)
    (record,) = in_voice(call(tmp_path, hasty(cancels=True)))
    assert record["success"] and "still there" in record["turns"][1]["agent"]
    assert {event["kind"] for event in record["events"]} == {"response"}


def test_a_call_that_fails_after_such_a_prompt_is_counted_apart(tmp_path, thinks_for):
    thinks_for(4)
    assert call(tmp_path, hasty(cancels=False)).summary["counted_apart"]["simulator"] == 1
