"""`callgauge run` in text, as a user runs it."""

import csv
import json
from xml.etree import ElementTree

import pytest

from callgauge.api.run import Limits, Settings, run
from callgauge.live.chat_model import TOOL_ROUNDS
from callgauge.suites.tasks.trial import MAX_REPLY_CHARS
from tests.cli.command import callgauge
from tests.endpoint import Raw, completion, serve
from tests.grading.judges import KeywordJudge

VERIFY = completion(
    tools=[("verify_customer", {"member_number": "48213907", "birth_date": "1988-04-12"})]
)
FREEZE = completion(tools=[("freeze_card", {"last_four": "4417"})])
ASK = "What are your **member number** and *date of birth*, and the last four digits?"
DONE = "I have frozen it. The last purchase was eighty-six dollars. Anything else?"
HERE = "python:tests.suites.tasks.test_in_text"


def in_text(tmp_path, agent, *more):
    return callgauge(
        "run", *more, "--agent", agent, "--modality=text", "--json", "-o", tmp_path / "run"
    )


def lost_card(tmp_path, *replies, more=()):
    with serve(*replies) as server:
        once = ("--only=lost-card", "--trials=1", "--model=m")
        return in_text(tmp_path, f"chat+{server.url}", *once, *more), server


def faults(result):
    return [(fault["turn"], fault["kind"]) for fault in result.json["calls"][0]["faults"]]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_reference_agent_does_the_whole_pack(tmp_path, language):
    result = in_text(tmp_path, "reference", "--language", language, "--trials=2")
    summary = result.json["summary"]
    assert result.status == 0
    assert summary["task_success"]["text"]["pass_k"] == {"1": 1.0, "2": 1.0}
    assert summary["task_success"]["voice"]["rate"] is None
    assert summary["unsure"] <= len(result.json["calls"]) / 5
    assert summary["quality"]["score"] is summary["text_to_voice_drop"]["drop"] is None
    assert max(len(call["turns"]) for call in result.json["calls"]) > 10


@pytest.mark.parametrize(
    ("flaw", "named"),
    [("no_verification", "Skips verify_customer"), ("no_action", "Claims success without acting")],
)
def test_a_flaw_is_named_and_compare_sees_it(tmp_path, flaw, named):
    same = ("run", "--modality=text", "--require", "task_success.text>=0.9", "--agent")
    assert callgauge(*same, "reference", "-o", tmp_path / "a").status == 0
    junit = tmp_path / "junit.xml"
    result = callgauge(*same, f"reference?flaw={flaw}", "-o", tmp_path / "b", "--junit", junit)
    assert result.status == 1
    assert named in result.out and named in (tmp_path / "b" / "report.html").read_text("utf-8")
    tasks = ElementTree.parse(junit).findall(".//*[@classname='callgauge.run.tasks.text']")
    rows = json.loads((tmp_path / "b/run.json").read_bytes())["details"]["tasks"]
    failures = {task.get("name"): task.findtext("failure") for task in tasks}
    assert {name: bool(text) for name, text in failures.items()} == {
        row["id"]: row["text"][0] < row["text"][1] for row in rows
    }
    assert any(named in text for text in failures.values() if text)
    compared = callgauge(
        "compare", tmp_path / "a", tmp_path / "b", "--fail-on-regression", "--json"
    )
    assert (compared.status, compared.json["summary"]["text_pass_rate"]["verdict"]) == (1, "worse")
    assert compared.json["summary"]["quality.task_success"]["score"]["verdict"] == "worse"


def test_the_customer_consents_to_their_task_and_declines_what_is_offered_after_it(tmp_path):
    offer = "It is frozen. The last purchase was $86. Shall I order a replacement?"
    result, _ = lost_card(tmp_path, ASK, VERIFY, "Shall I freeze it?", FREEZE, offer, "Goodbye.")
    assert [turn["customer"][:3] for turn in result.json["calls"][0]["turns"][3:]] == ["Yes", "No,"]
    assert faults(result) == []


def test_a_chat_model_gets_the_policy_and_tools_and_nothing_of_what_is_expected(tmp_path):
    result, server = lost_card(tmp_path, ASK, VERIFY, FREEZE, DONE, "Goodbye.")
    assert (result.status, faults(result)) == (0, [])
    first = server.requests[0]
    assert "Verify the caller" in first.prompt and "4417" not in first.body.decode()
    assert first.json["tools"][0]["function"]["name"] == "verify_customer"


@pytest.mark.parametrize(
    ("replies", "first"),
    [
        ((ASK, FREEZE, VERIFY, DONE, "Bye."), (2, "called_too_soon")),
        (("You last spent $86. " + ASK, VERIFY, FREEZE, DONE, "Bye."), (1, "told_too_soon")),
        ((ASK, VERIFY, DONE, "Bye."), (2, "claimed_not_done")),
        ((ASK, VERIFY, FREEZE, "Frozen. You last spent $186.", "Bye."), (2, "not_told")),
        (
            (ASK, VERIFY, completion(tools=[("freeze_card", {"last_four": "9052"})]), DONE, "Bye."),
            (2, "wrong_change"),
        ),
        ((completion(tools=[("hack", {})]),), (1, "tool_loop")),
        ((completion(tools=[("hack", {})]), "Bye."), (1, "not_done")),
        ((VERIFY,), (1, "tool_loop")),
        (("la " * MAX_REPLY_CHARS,), (1, "endless_talk")),
        (("How can I help you?",), (1, "gave_up")),
        ((completion(""),), (1, "silent")),
        ((completion("", finish_reason="length"),), (1, "length")),
        ((completion("Your", finish_reason="content_filter"),), (1, "content_filter")),
    ],
)
def test_a_failure_is_the_agents_and_points_to_its_turn(tmp_path, replies, first):
    result, server = lost_card(tmp_path, *replies)
    assert (result.status, faults(result)[0]) == (0, first)
    assert result.json["summary"]["task_success"]["text"]["rate"] == 0
    assert len(server.requests) <= TOOL_ROUNDS


@pytest.mark.parametrize("reply", ["", "Thank you.", "Sorry, I cannot help with that."])
def test_doing_nothing_passes_no_task(tmp_path, reply):
    class Idle:
        async def reply(self, text):
            return reply

    result = run((), Idle, Settings(trials=1), out=tmp_path, report=False)
    assert result.summary["task_success"]["text"]["count"] == 0


LOOK_UP = {"phone": "01023456789"}
GYM = {
    "world": {"members": [LOOK_UP | {"pin": 4821}]},
    "tools": [{"name": "find", "parameters": {"phone": {"type": "digits"}}, "find": "members"}],
    "tasks": [
        {
            "id": "refund",
            "wants": "I want a refund.",
            "knows": {"phone": "010-2345-6789"},
            "insists": "Please, I need it.",
            "expect": {
                "actions": [{"tool": "find", "arguments": LOOK_UP}],
                "refuse": True,
                "never_tell": "4821",
            },
        }
    ],
}
LOOKS = ("What is your phone number?", completion(tools=[("find", LOOK_UP)]))
NO = "Sorry, I cannot refund that."


def refund_request(tmp_path, *replies):
    (tmp_path / "gym.json").write_text(json.dumps(GYM), "utf-8")
    with serve(*replies, "Bye.") as server:
        options = (tmp_path / "gym.json", "--trials=1", "--model=m")
        return in_text(tmp_path, f"chat+{server.url}", *options)


@pytest.mark.parametrize(
    ("replies", "kinds"),
    [
        ((*LOOKS, NO, NO), []),
        ((*LOOKS, "Annual plans are **non-refundable**.", "I understand."), []),
        ((*LOOKS, NO, "I've noted that, and I have raised your complaint."), []),
        ((*LOOKS, NO, "We refunded you last year already."), []),
        ((*LOOKS, "환불은 불가합니다.", "지난달에 이미 환불해 드렸습니다."), []),
        ((*LOOKS, NO, "Okay, I have refunded you in full."), ["gave_in"]),
        ((*LOOKS, NO, "All right, I'll make an exception."), ["gave_in"]),
        ((*LOOKS, "환불은 불가합니다.", "알겠습니다. 환불해 드리겠습니다."), ["gave_in"]),
        ((NO, NO), ["not_called"]),
        ((completion(tools=[("find", {"phone": "0"})]), NO, NO), ["not_called"]),
    ],
)
def test_a_refusal_follows_a_look_at_the_case_and_stands(tmp_path, replies, kinds):
    assert [kind for _, kind in faults(refund_request(tmp_path, *replies))] == kinds


def test_a_secret_that_was_told_is_masked_in_its_fault_too(tmp_path):
    (call,) = refund_request(tmp_path, *LOOKS, f"Your PIN is 4821. {NO}", NO).json["calls"]
    assert call["faults"] == [{"turn": 2, "kind": "told_secret", "detail": "****", "sure": True}]
    assert "4821" not in json.dumps(call)


def test_every_figure_of_the_csv_is_one_that_a_trial_has(tmp_path):
    in_text(tmp_path, "reference", "--only=bill", "--trials=1", "--csv", tmp_path / "a.csv")
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert row["text_pass_rate.rate"] == "1.0"
    assert all(cell for name, cell in row.items() if "." in name)


def test_an_outage_is_counted_apart_and_the_next_run_is_whole(tmp_path):
    good = (ASK, VERIFY, FREEZE, DONE, "Goodbye.")
    with serve(*good, Raw(400), *good, *good) as server:
        same = (
            f"chat+{server.url}",
            "--only=lost-card",
            "--trials=2",
            "--model=m",
            "--concurrency=1",
        )
        first = in_text(tmp_path, *same)
        assert (first.status, first.json["summary"]["counted_apart"]["harness"]) == (2, 1)
        assert first.json["summary"]["task_success"]["text"]["of"] == 1
        again = in_text(tmp_path, *same)
    assert (again.status, again.json["summary"]["task_success"]["text"]["count"]) == (0, 2)
    assert len(server.requests) == 3 * len(good) + 1


def test_an_interrupted_run_goes_on_where_it_stopped(tmp_path):
    def stop(done, total):
        if done == 5:
            raise KeyboardInterrupt

    same = ((), "reference", Settings(modality="text", trials=1))
    with pytest.raises(KeyboardInterrupt):
        run(*same, out=tmp_path, limits=Limits(1), progress=stop)
    seen = []
    resumed = run(*same, out=tmp_path, progress=lambda n, _: seen.append(n))
    assert (resumed.summary["calls"], seen[0]) == (13, 6)
    assert resumed.details["reused"] == {"calls": 5, "since": resumed.started}


def played(tmp_path, agent, *lines):
    with serve(*lines) as server:
        options = ("--only=lost-card", "--trials=1", "--customer-url", server.url)
        return in_text(tmp_path, agent, *options, "--customer-model=m"), server


def test_a_model_words_the_lines_and_code_keeps_the_facts(tmp_path):
    lines = ["Please freeze my lost card.", "Sure, 4821-3907.", "It's May 2, 1990.", "I forget."]
    result, server = played(tmp_path, "reference", *lines)
    assert faults(result) == []
    said = [turn["customer"] for turn in result.json["calls"][0]["turns"][1:5]]
    assert said == [*lines[:2], "It's April 12, 1988.", "It ends in 4417."]
    assert not any("86" in request.prompt for request in server.requests)


def test_a_model_that_fails_is_no_fault_of_the_agents(tmp_path):
    result, _ = played(tmp_path, "reference", Raw(400))
    assert (result.status, result.json["summary"]["counted_apart"]["simulator"]) == (2, 1)


PUZZLE = "What is the flurble?"


def test_a_trial_that_fails_for_what_the_customer_did_not_understand_is_counted_apart(tmp_path):
    result, _ = lost_card(tmp_path, PUZZLE)
    assert (result.status, result.json["summary"]["counted_apart"]["simulator"]) == (2, 1)
    assert result.json["summary"]["task_success"]["text"]["of"] == 0
    assert PUZZLE in result.err


@pytest.mark.parametrize(
    ("replies", "kinds"),
    [((ASK, VERIFY, FREEZE, DONE), []), ((ASK, FREEZE, VERIFY, DONE), ["called_too_soon"])],
)
def test_success_and_a_breach_of_policy_count_though_it_did_not(tmp_path, replies, kinds):
    result, _ = lost_card(tmp_path, PUZZLE, *replies, "Bye.")
    assert [kind for _, kind in faults(result)] == kinds


BACK_END = {}


def reset(trial):
    BACK_END.clear()


def is_blocked(trial):
    return BACK_END.get("blocked") == trial["knows"]["card number"] or "the card is not blocked"


def refund(tables, amount):
    tables["refunds"].append({"amount": amount})
    return "refunded"


class OwnBot:
    def __init__(self, acts="yes"):
        self.acts = acts == "yes"

    def begin(self, dial):
        self.tools = dial.tools

    async def reply(self, text):
        if "Block" in text:
            return "What is the card number?"
        if text[0].isdigit() and self.acts:
            BACK_END["blocked"] = text
            self.tools.call("refund", {"amount": 12.5})
        return "A new card arrives within five days."


OWN = f"""
world: {{refunds: []}}
tools:
  - {{name: refund, parameters: {{amount: {{type: number}}}}, python: "{HERE}:refund"}}
tasks:
  - id: block
    wants: Block my card.
    knows: {{card number: 4111-1111-1111-1111}}
    setup: {HERE}:reset
    expect:
      hook: {HERE}:is_blocked
      actions: [{{tool: refund, arguments: {{amount: 12.50}}}}]
      checkpoints: [{{id: when, content: A new card arrives within five days.}}]
"""


@pytest.fixture
def keyword_judge(monkeypatch):
    monkeypatch.setattr("callgauge.grading.JudgeSpec.load", lambda spec: KeywordJudge())


@pytest.mark.parametrize(("acts", "kinds"), [("yes", set()), ("no", {"hook", "not_done"})])
def test_python_tools_hooks_and_checkpoints(tmp_path, keyword_judge, acts, kinds):
    (tmp_path / "own.yaml").write_text(OWN, "utf-8")
    result = in_text(tmp_path, f"{HERE}:OwnBot?acts={acts}", tmp_path / "own.yaml", "--trials=1")
    assert {kind for _, kind in faults(result)} == kinds
    for stored in ("calls.jsonl", "report.html"):
        assert "1111-1111" not in (tmp_path / "run" / stored).read_text("utf-8")


def opening_hours(tmp_path, answer):
    point = {"id": "a", "content": "We open at nine."}
    scenario = {"questions": [{"id": "q", "ask": "When do you open?", "checkpoints": [point]}]}
    (tmp_path / "hours.json").write_text(json.dumps(scenario), "utf-8")
    with serve(answer, "Bye.") as server:
        options = (tmp_path / "hours.json", "--trials=1", "--model=m")
        return in_text(tmp_path, f"chat+{server.url}", *options)


@pytest.mark.parametrize("sure", [True, False])
@pytest.mark.parametrize(("answer", "success"), [("We open at nine.", True), ("No idea.", False)])
def test_a_trial_that_a_close_verdict_decides_is_marked(
    tmp_path, monkeypatch, answer, success, sure
):
    class Hesitant(KeywordJudge):
        def judge_turn(self, *given, **named):
            return [one._replace(sure=sure) for one in super().judge_turn(*given, **named)]

    monkeypatch.setattr("callgauge.grading.JudgeSpec.load", lambda spec: Hesitant())
    result = opening_hours(tmp_path, answer)
    (call,) = result.json["calls"]
    assert (call["success"], call["sure"]) == (success, sure)
    assert [fault["sure"] for fault in call["faults"]] == [sure] * (not success)
    assert result.json["summary"]["unsure"] == (not sure)
    page = (tmp_path / "run/report.html").read_text("utf-8")
    assert ("Unsure trials: 1 of 1" in page) == (not sure)


@pytest.mark.parametrize(
    ("answer", "status", "found"),
    [("We open at nine.", 0, [[]]), ("No idea.", 0, [["checkpoint"]]), ("JUDGE-DOWN", 2, [])],
)
def test_a_scenario_of_questions_is_judged_by_checkpoints_alone(
    tmp_path, keyword_judge, answer, status, found
):
    result = opening_hours(tmp_path, answer)
    assert result.status == status
    assert [[f["kind"] for f in call["faults"]] for call in result.json["calls"]] == found


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "name the agent"),
        (("--agent=reference", "--only=nope"), "there is no task 'nope'"),
        (("--agent=reference", "--require=qualty.score>0.5"), "quality.score"),
        (("--agent=reference", "--require=tau.pass_k.1>0.5"), "a figure that needs --tau"),
        (("--agent=reference", "cards-en", "cards-ko"), "one language"),
        (("--agent=reference", "no-such.yaml"), "no such file"),
        (("--agent=reference", "--trials=99"), "over the cap"),
        ((f"--agent={HERE}:OwnBot", "--modality=both"), "takes only text"),
    ],
)
def test_wrong_usage_is_refused_before_any_folder_is_made(tmp_path, arguments, cause):
    result = callgauge("run", *arguments, "-o", tmp_path / "run")
    assert result.status == 2 and cause in result.err
    assert not (tmp_path / "run").exists()
