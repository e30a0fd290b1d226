import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from callgauge.api.view import Address, view
from callgauge.errors import InputError, UsageError
from callgauge.language.catalogue import read_strings
from callgauge.runs.folder import open_run
from callgauge.view import trends
from callgauge.view.app import STATIC
from callgauge.view.words import STRINGS
from tests.endpoint import Raw, serve
from tests.view.serving import running, store, until, varied

RELEASED = Path(__file__).parents[1] / "runs" / "0.2.0"


def test_calls_are_filtered_searched_and_sorted(record, tmp_path):
    store(
        tmp_path / "r",
        [
            varied(record, "a", "카드를 잃어버렸어요", [900], metadata={"bot": "v10"}),
            varied(record, "b", "I want a refund for my lost card", [2500], metadata={"bot": "v2"}),
            varied(record, "c", "the card I lost", [2100, 4000], metadata={"bot": "v2"}),
        ],
    )
    with running(tmp_path) as client:
        for words, found in {
            "카드": "a",
            "잃어 버렸": "a",
            "환불": "",
            "REFUN": "b",
            "lost card": "cb",
            '"lost card"': "b",
            'card" NEAR(a*': "",
            "*": "",
        }.items():
            assert "".join(client.names(q=words)) == found, words
        assert client.ask("calls", q="카드")["calls"][0]["snippet"][1] == "카드"
        assert client.names(sort="slowest") == ["a", "b", "c"]
        assert client.names(sort="-meta.bot") == ["b", "c", "a"]
        assert client.names(fault="slow_response", **{"meta.bot": "v10"}) == []
        for tag in (tag for facet in client.ask("calls")["facets"] for tag in facet["values"]):
            assert client.ask("calls", **{tag["facet"]: tag["value"]})["total"] == tag["calls"]


def test_a_phone_number_in_a_name_is_in_no_reply_and_not_in_the_index(record, tmp_path):
    numbers = ["010-5555-0142", "010-5555-0187"]
    store(tmp_path / "r", [varied(record, f"in {number}") for number in numbers])
    with running(tmp_path / "r") as client:
        calls = client.ask("calls")["calls"]
        replies = [calls, *(client.ask("call", run="r", call=call["key"]) for call in calls)]
    assert len({call["key"] for call in calls}) == 2 and "5555-" not in str(replies)
    assert b"5555-" not in indexed(tmp_path)


def indexed(tmp_path):
    return b"".join(f.read_bytes() for f in (tmp_path / "cache").rglob("index*")).lower()


def test_a_name_that_a_later_call_gives_away_is_masked_and_leaves_the_index(record, tmp_path):
    early = varied(record, "Quist_1")
    store(tmp_path / "r", [early], finish=False)
    with running(tmp_path / "r") as client:
        store(tmp_path / "r", [early, varied(record, "Quist_2", names_in_source=["Quist"])])
        until(lambda: client.ask("runs")["runs"][0]["status"] == "finished")
        assert (sorted(client.names()), client.names(q="Quist")) == (["*_1", "*_2"], [])
    assert b"quist" not in indexed(tmp_path)


def test_a_removed_run_leaves_no_word_in_the_index(record, tmp_path):
    store(tmp_path / "runs" / "kept", [record])
    store(tmp_path / "runs" / "gone", [varied(record, "a", "zygote", metadata={"x": "xylem"})])
    with running(tmp_path / "runs") as client:
        assert b"zygote" in indexed(tmp_path)
        shutil.rmtree(tmp_path / "runs" / "gone")
        until(lambda: len(client.ask("runs")["runs"]) == 1)
        until(lambda: not re.search(b"ygote|xylem", indexed(tmp_path)))


def test_the_steps_of_a_sweeps_search_are_not_counted_as_results():
    with running(RELEASED / "sweep") as client:
        totals = [client.ask("calls", result=result)["total"] for result in ("pass", "fail")]
        assert (client.ask("calls")["total"], totals) == (3, [1, 1])


def test_a_row_of_calibrate_says_what_was_judged(tmp_path):
    row = {"id": "1", "name": "a: sorry", "check": "Sorry?", "hit": False, "label": True}
    with open_run(tmp_path / "r", "calibrate", {}) as writer:
        writer.append(row)
    with running(tmp_path / "r") as client:
        (finding,) = client.ask("call", run="r", call="1")["findings"]
    assert (finding["value"], finding["about"]) == ("fail", "a: sorry · Sorry?")


def test_a_time_comes_from_the_manifest_the_log_the_name_or_the_file(record, tmp_path):
    calls = [
        varied(record, "listed", metadata={"due": "01/01/2020", "start": "03/04/2026 9:05 PM"}),
        varied(record, "other", metadata={"start": "25/04/2026 10:00"}),
        varied(record, "logged", log_started=1_700_049_600),
        varied(record, "out-20250302-091500"),
        varied(record, "plain", origin=record["origin"] | {"stamps": [[1, 1_600_084_800 * 10**9]]}),
    ]
    store(tmp_path / "r", calls)
    with running(tmp_path / "r") as client:
        shown = [client.ask("call", run="r", call=call["id"]) for call in calls]
        assert client.names(**{"from": "2026-04-03", "to": "2026-04-03"}) == ["listed"]
    assert [call["time_from"] for call in shown] == ["manifest", "manifest", "log", "name", "file"]
    starts = ["2026-04-03 21:05", "2026-04-25 10:00", "2023-11-1", "2025-03-02 09:15", "2020-09-1"]
    assert all(call["time"].startswith(start) for call, start in zip(shown, starts, strict=True))


def test_a_time_before_1970_is_shown(record, tmp_path):
    calls = [
        varied(record, "listed", metadata={"start": "1969-07-20 20:17"}),
        varied(record, "undated", origin=record["origin"] | {"stamps": [[1, -(10**18)]]}),
    ]
    store(tmp_path / "r", calls)
    with running(tmp_path / "r") as client:
        listed, undated = (client.ask("call", run="r", call=call["id"])["time"] for call in calls)
    assert listed == "1969-07-20 20:17:00" and undated < "1970-01-02"


def test_a_growing_or_damaged_run_is_said_so_and_the_rest_works(record, tmp_path):
    runs = tmp_path / "runs"
    store(runs / "growing", [varied(record, "a")], finish=False)
    store(runs / "torn", [varied(record, name) for name in "xyz"])
    shutil.copytree(runs / "torn", runs / "broken")
    (runs / "broken" / "run.json").write_text("{", "utf-8")
    torn = runs / "torn" / "calls.jsonl"
    torn.write_bytes(torn.read_bytes().replace(b'"id":"y",', b'"id":'))
    with running(runs) as client:
        listed = client.ask("runs")
        states = {run["name"]: (run["status"], run["damaged"]) for run in listed["runs"]}
        assert states == {"growing": ("running", 0), "torn": ("finished", 1)}
        assert [fault["name"] for fault in listed["faults"]] == ["broken"]
        assert sorted(client.names()) == ["a", "x", "z"]
        store(runs / "growing", [varied(record, "b", "brand new"), varied(record, "a")])
        shutil.rmtree(runs / "torn")
        until(lambda: sorted(client.names()) == ["a", "b"])
        assert client.names(q="brand") == ["b"]
        assert client.ask("call", run="growing", call="a")["name"] == "a"
    for index in (tmp_path / "cache").rglob("index.sqlite"):
        index.write_bytes(b"not a database" * 100)
    with running(runs) as client:
        assert sorted(client.names()) == ["a", "b"]


def test_every_call_of_every_command_of_the_last_release_opens():
    before = {path: path.stat().st_mtime_ns for path in RELEASED.rglob("*")}
    with running(RELEASED) as client:
        runs = client.ask("runs", counts=1)["runs"]
        assert len(runs) == len(list(RELEASED.glob("*/run.json")))
        for run in runs:
            lines = (RELEASED / run["name"] / "calls.jsonl").read_bytes().splitlines()
            assert (run["calls"], run["damaged"]) == (len(lines), 0), run["name"]
            for call in client.ask("calls", run=run["name"])["calls"][:3]:
                whole = client.ask("call", run=run["name"], call=call["key"], language="ko")
                assert whole["lines"] or whole["speech"], run["name"]
    assert before == {path: path.stat().st_mtime_ns for path in RELEASED.rglob("*")}


def bot(record, waits_ms, day):
    return [
        varied(record, f"c{n}", None, [ms, ms + 50], metadata={"day": day, "bot": f"v{n % 2}"})
        for n, ms in enumerate(waits_ms)
    ]


def test_a_trend_and_a_comparison_lead_to_their_calls(record, tmp_path):
    store(tmp_path / "a", bot(record, range(800, 1000, 10), "2026-03-01"))
    store(tmp_path / "b", bot(record, [2500, *range(1500, 1690, 10)], "2026-03-02"))
    with running(tmp_path) as client:
        points = client.ask("trend")["points"]
        for point, run in zip(points, "ab", strict=True):
            waits = [
                ms
                for call in client.ask("calls", **dict(point["x"]["filter"]))["calls"]
                for ms in (call["slowest"] * 1000, call["slowest"] * 1000 - 50)
            ]
            assert point["value"] == pytest.approx(np.median(waits)), run
            assert point["ci"][0] < point["value"] < point["ci"][1]
        weeks = client.ask("trend", by="week", split="meta.bot")["points"]
        assert [(p["x"]["value"], p["calls"]) for p in weeks] == [
            (monday, 10) for monday in ("2026-02-23", "2026-03-02") for _ in range(2)
        ]
        compared = client.ask("compare", before="a", after="b")
    assert compared["figures"][0]["verdict"] == "worse"
    (changed,) = compared["calls"]
    assert (changed["name"], changed["gained"][0]["value"]) == ("c0", "slow_response")


def test_a_call_with_more_of_the_same_fault_has_changed(record, tmp_path):
    store(tmp_path / "a", [varied(record, "c", None, [2500]), record])
    store(tmp_path / "b", [varied(record, "c", None, [2500] * 3), record])
    with running(tmp_path) as client:
        (changed,) = client.ask("compare", before="a", after="b")["calls"]
    assert ([tag["count"] for tag in changed["gained"]], changed["lost"]) == ([2], [])


@pytest.mark.parametrize("shape", ["samples", "counts"])
def test_intervals_cover_the_truth_although_a_calls_events_are_alike(shape):
    random, covered = np.random.default_rng(0), 0
    for _ in range(300):
        own = random.normal(size=40)
        values = own[:, None] + 0.3 * random.normal(size=(40, 10))
        if shape == "samples":
            owner, rows, truth = np.repeat(np.arange(40), 10), values.reshape(-1, 1), 0
        else:
            owner, rows, truth = np.arange(40), np.c_[(values > 0).sum(1), np.full(40, 10.0)], 0.5
        low, high = trends._estimate(shape, owner, rows, 0.5).ci
        covered += low <= truth <= high
    assert 0.91 <= covered / 300 <= 0.99


def test_a_webhook_hears_once_of_each_new_bad_run_and_nothing_of_its_calls(record, tmp_path):
    gate, runs = ["response_latency_ms.p50<100"], tmp_path / "runs"
    store(runs / "1", bot(record, range(800, 1000, 10), "2026-03-01"), gate)
    with serve(Raw(200)) as hook:
        with running(runs, webhook=hook.url) as client:
            store(runs / "2", bot(record, range(800, 1000, 10), "2026-03-02"))
            until(lambda: len(client.ask("runs")["runs"]) == 2)
            store(runs / "3", bot(record, range(1500, 1700, 10), "2026-03-03"))
            until(lambda: hook.requests)
        store(runs / "4", bot(record, range(1500, 1700, 10), "2026-03-04"), gate)
        with running(runs, webhook=hook.url):
            until(lambda: len(hook.requests) > 1)
    worse, failed = (request.json for request in hook.requests)
    assert (worse["run"], worse["compared_with"], worse["failed_gates"]) == ("3", "2", [])
    assert worse["regressions"][0]["metric"] == "response_latency_ms.p50"
    assert (failed["run"], failed["regressions"]) == ("4", [])
    assert failed["text"] == "callgauge: 4: the gate response_latency_ms.p50&lt;100 failed"
    assert not re.search(r"c\d|parcel|flac", str([worse, failed]))


@pytest.mark.parametrize("address", [{"host": "0.0.0.0"}, {"names": ("qa.example",)}])
def test_a_server_that_others_can_reach_needs_its_token(record, tmp_path, address):
    store(tmp_path / "r", [record])
    with running(tmp_path / "r", address=Address(port=0, **address)) as client:
        token = client.url.partition("?token=")[2]
        for path in ("/", "/api/calls", "/api/sound?run=r&call=call", "/?token=wrong"):
            assert client.get(path).status_code == 401
        assert client.get("/", params={"token": token}).status_code == 303
        until(lambda: client.get("/api/calls").is_success)
        assert client.get("/api/calls", auth=("a proxy's", "password")).is_success
        assert (
            client.get("/api/calls", headers={"Origin": "http://other.example"}).status_code == 403
        )


def test_what_cannot_be_served_is_refused_at_once(record, tmp_path):
    with pytest.raises(InputError, match="no run in it"):
        view(tmp_path)
    with pytest.raises(InputError, match="Measure it first"):
        view(record["source"])
    with pytest.raises(UsageError, match="16 or more"):
        view(tmp_path, token="secret")
    with pytest.raises(UsageError, match="begins with"):
        view(tmp_path, webhook="file:///tmp/x")


def test_the_page_has_each_string_that_it_names():
    code = "".join(
        path.read_text("utf-8") for path in STATIC.rglob("*.js") if "esm" not in path.name
    )
    assert set(re.findall(r'\bt\("([\w.]+)"', code)) - read_strings(STRINGS).keys() == set()
