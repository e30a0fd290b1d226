import shutil

import pytest

import callgauge
from callgauge.grading.calibration import read_labels
from callgauge.grading.results import CheckpointVerdict, TurnGrade
from callgauge.runs.folder import open_run
from tests.view.conftest import SAMPLE
from tests.view.serving import CHECK, checked, running, store, until, varied


def findings(client, call):
    return client.ask("call", run="r", call=call)["findings"]


def for_calibrate(client, folder):
    (folder / "calibration.jsonl").write_bytes(client.get("/api/calibration").content)
    return read_labels(folder / "calibration.jsonl")


def test_labels_leave_the_records_alone_and_survive_a_rerun(record, tmp_path):
    folder = tmp_path / "r"
    store(folder, [varied(record, "a", None, [2500, 3000, 900], **checked(True))])
    records = (folder / "calls.jsonl").read_bytes()
    with running(folder) as client:
        check, first, second, *_ = findings(client, "a")
        for finding, mark in [
            (check, "wrong"),
            (first, "wrong"),
            (first, "right"),
            (second, "wrong"),
        ]:
            assert client.label("r", "a", mark, finding).is_success
        with (folder / "labels.jsonl").open("ab") as file:
            file.write(b'{"id":"torn by a full d')
        client.label("r", "a", "missed", facet="fault", value="stall", start_s=20.5)
        client.label("r", "a", "note", text="gave the card 4111 1111 1111 1111")
        assert client.label("r", "a", "right", first | {"start_s": 17.0}).status_code == 409
        assert (folder / "calls.jsonl").read_bytes() == records
        assert "4111" not in (folder / "labels.jsonl").read_text("ascii")
        assert client.ask("runs")["runs"][0]["damaged_labels"] == 1

        # Measured again: one fault has moved, one has gone, and a stall is found.
        again = varied(record, "a", "anew", [2500], **checked(False))
        again["events"][0]["start_s"] += 0.1
        again["events"].append({"kind": "stall", "start_s": 20.0, "end_s": 22.0})
        store(folder, [again])
        until(lambda: client.names(q="anew"))
        call = client.ask("call", run="r", call="a")
        marks = {each["value"]: each.get("mark") for each in call["findings"]}
        assert [marks[value] for value in ("fail", "slow_response", "stall")] == ["right"] * 3
        assert [label["mark"] for label in call["loose"]] == ["wrong", "note"]
        assert client.names(label="note") == ["a"]
        client.label("r", "a", "removed", id=call["loose"][1]["id"])
        assert client.names(label="note") == []

        store(folder, [varied(record, "a", "another call", [2500], duration_s=99.0)])
        until(lambda: client.names(q="another call"))
        stale = {"run": "r", "call": "a", "identity": call["identity"]}
        assert client.get("/api/sound", params=stale).status_code == 409
        assert client.label(mark="right", finding=first, **stale).status_code == 409
        assert not any("mark" in each for each in findings(client, "a"))


def test_labels_follow_a_file_that_is_renamed_twice_and_measured_again(tmp_path):
    (calls := tmp_path / "calls").mkdir()
    path = shutil.copy(SAMPLE / "call.vtt", calls / "a.vtt")
    callgauge.analyze(calls, out=tmp_path / "r", report=False)
    with running(tmp_path / "r") as client:
        client.label("r", "a", "wrong", findings(client, "a")[0])
    for name in "bcc":
        path = path.rename(calls / f"{name}.vtt")
        path.write_bytes(path.read_bytes() + b"\n")
        callgauge.analyze(calls, out=tmp_path / "r", report=False)
    with running(tmp_path / "r") as client:
        assert client.names() == client.names(label="wrong") == ["c"]


def test_the_sample_stays_when_a_scorecard_is_added(record, tmp_path):
    calls = [varied(record, f"c{n}", None, [2500, 2600]) for n in range(20)]
    store(tmp_path / "r", calls)
    with running(tmp_path / "r") as client:
        slow = {"facet": "fault", "value": "slow_response"}
        for each in client.ask("queue", queue="sample", size=5, **slow)["next"]:
            client.label("r", each["call"], "right", findings(client, each["call"])[each["at"]])
        store(tmp_path / "r", [call | checked(True) for call in calls])
        until(lambda: client.ask("calls", **{"check.sorry": "pass"})["total"] == 20)
        assert client.ask("review", size=5)["kinds"][0]["sampled"]["of"] == 5


def test_precision_is_of_the_random_sample_and_labels_go_to_calibrate(record, tmp_path):
    calls = [varied(record, f"c{n}", None, [2500], **checked(True, sure=n > 2)) for n in range(12)]
    store(
        tmp_path / "r",
        [call | {"signals": [], "verdicts": []} for call in calls],
        details={"scorecard": {"checks": [CHECK]}},
    )
    slow = {"facet": "fault", "value": "slow_response"}
    with running(tmp_path / "r") as client:
        assert client.ask("review", size=4)["left"] == {"unsure": 3, "sample": 8}
        drawn = client.ask("queue", queue="sample", size=4, **slow)["next"]
        for each, mark in zip(drawn, ["right", "right", "right", "wrong"], strict=True):
            client.label("r", each["call"], mark, findings(client, each["call"])[each["at"]])
        picked = next(c["id"] for c in calls if c["id"] not in [each["call"] for each in drawn])
        client.label("r", picked, "wrong", findings(client, picked)[1])
        assert client.ask("queue", queue="sample", size=4, **slow) == {"left": 0, "next": []}
        row = client.ask("review", size=4)["kinds"][0]
        assert (row["found"], row["sampled"]["rate"], row["labelled"]["rate"]) == (12, 0.75, 0.6)
        assert row["sampled"]["ci"] == pytest.approx([0.301, 0.954], abs=0.001)
        assert len(client.names(label="wrong", **slow)) == 2

        unsure = client.ask("queue", queue="unsure")["next"][0]
        client.label("r", unsure["call"], "wrong", findings(client, unsure["call"])[unsure["at"]])
        assert client.ask("queue", queue="unsure")["left"] == 2
        (label,) = for_calibrate(client, tmp_path)
    assert (label.checkpoint, label.hit) == (CHECK["ask"], False)
    assert label.conversation[0][1].startswith("Thanks for calling")


def test_labels_of_a_graded_conversation_go_to_calibrate(tmp_path):
    point = CheckpointVerdict(id="day", label="The day", content="It comes on Friday", hit=False)
    turn = TurnGrade(
        question="when",
        asked="When?",
        answer="Friday.",
        score=0,
        explanation="",
        checkpoints=[point, point.model_copy(update={"content": "By noon"})],
    )
    with open_run(tmp_path / "r", "grade", {}) as writer:
        writer.append({"id": "talk", "language": "en", "turns": [turn.model_dump(mode="json")]})
        writer.finish({})
    with running(tmp_path / "r") as client:
        # The two have one name, and each keeps its own label.
        for finding, mark in zip(findings(client, "talk"), ("wrong", "right"), strict=True):
            client.label("r", "talk", mark, finding)
        assert client.ask("review")["left"]["sample"] == 0
        label, second = for_calibrate(client, tmp_path)
    assert second[4:6] == ("By noon", False)
    assert label[2:6] == ("When?", "Friday.", "It comes on Friday", True)


def test_a_label_that_cannot_be_written_is_said_so(record, tmp_path):
    store(tmp_path / "r", [record])
    (tmp_path / "r" / "labels.jsonl").mkdir()
    with running(tmp_path / "r") as client:
        reply = client.label("r", "call", "note", text="hello")
        assert (reply.status_code, reply.json()["code"]) == (403, "unwritable")
        assert client.names() == ["call"]


def test_on_a_full_disk_calls_still_open_and_no_earlier_label_is_lost(record, tmp_path):
    resource = pytest.importorskip("resource")
    store(tmp_path / "r", [record])
    with running(tmp_path / "r") as client:
        client.label("r", "call", "note", text="first")
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        room = (tmp_path / "r" / "labels.jsonl").stat().st_size + 20
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            listed, refused = client.get("/api/calls"), client.label("r", "call", "note", text="x")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (listed.status_code, refused.json()["code"]) == (200, "unwritable")
        notes = client.label("r", "call", "note", text="third").json()["loose"]
    assert [note["text"] for note in notes] == ["first", "third"]
