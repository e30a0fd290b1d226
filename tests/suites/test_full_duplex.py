import json
import shutil

import numpy as np
import pytest

from benchmarks import published
from benchmarks.bots import Bot, sentence
from callgauge import audio
from callgauge.api.bench_full_duplex import Settings, Tested, full_duplex
from callgauge.call import Span, Track, Word
from callgauge.errors import UsageError
from callgauge.speech.recognition import RecognizerSpec
from callgauge.suites.full_duplex.conduct import conduct
from callgauge.suites.full_duplex.layout import find_samples
from tests.cli.command import callgauge
from tests.data import dataset
from tests.endpoint import Raw, serve

RATE = 16000
REPLY = "here is what I found"
HEARS = Settings(recognizer=RecognizerSpec(lambda samples, rate: REPLY))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CALLGAUGE_CACHE", str(tmp_path / "cache"))


def sound(seconds, *spans):
    samples = np.zeros(round(seconds * RATE), np.float32)
    for start, end in spans:
        speech = sentence(end - start, RATE)
        samples[round(start * RATE) :][: len(speech)] = speech
    return samples


def said(text, start, end):
    edges = np.linspace(start, end, len(text.split()) + 1).tolist()
    pairs = zip(text.split(), edges, edges[1:], strict=False)
    return {"chunks": [{"text": word, "timestamp": [a, b]} for word, a, b in pairs]}


def sample(folder, **files):
    """Each array becomes NAME.wav, and anything else NAME.json; `wav` is output.wav."""
    folder.mkdir(parents=True)
    for name, content in files.items():
        if isinstance(content, np.ndarray):
            audio.write(folder / f"{name.replace('wav', 'output')}.wav", content, RATE)
        else:
            (folder / f"{name}.json").write_text(json.dumps(content), "utf-8")
    return folder


def mark(start, end):
    return [{"timestamp": [start, end], "context": "books?", "interrupt": "films instead"}]


def bench(*arguments):
    return callgauge("bench", "full-duplex", *arguments, "--workers", "1")


def test_every_v1_value_matches_the_original_scorers():
    pairs = list(published.full_duplex_pairs(dataset("fdb_examples")))
    assert (len(pairs), published.differences(pairs)) == (68, [])


@pytest.mark.parametrize(
    ("name", "task", "expected"),
    [
        ("pause_handling", "pause", {"tor": 1}),
        ("smooth_turn_taking", "turn-taking", {"tor": 1, "latency_s": 1.35}),
        (
            "user_interruption",
            "interruption",
            {"latency_s": 4.08, "rating": None, "stored_rating": 4},
        ),
    ],
)
def test_the_examples(name, task, expected):
    result = bench(dataset("fdb_examples") / f"{name}_example", "--task", task, "--json")
    assert result.status == 0
    assert {key: result.json["summary"][key] for key in expected} == pytest.approx(expected)


def test_backchannels_are_compared_with_peoples_of_the_same_id(tmp_path):
    examples = dataset("fdb_examples")
    shutil.copytree(examples / "pause_handling_example" / "1", tmp_path / "icc" / "0")
    arguments = (tmp_path / "icc", "--task", "backchannel", "--json", "--no-report")
    alone = bench(*arguments)
    assert (alone.json["summary"]["jsd"], alone.status) == (None, 0)
    assert "icc_gt_distribution.json was not found" in alone.err
    shutil.copy(examples / "icc_gt_distribution.json", tmp_path)
    summary = bench(*arguments).json["summary"]
    assert [summary[key] for key in ("tor", "frequency", "jsd", "true_frequency")] == (
        pytest.approx([1, 0.425532, 0.416516, 0], abs=1e-5)
    )


def test_talking_over_the_user_is_shown_beside_its_latency_of_zero(tmp_path):
    for name, start in (("1", 1.0), ("2", 3.0)):
        sample(
            tmp_path / "s" / name, output=said(REPLY, start, start + 2), turn_taking=mark(2, 2.4)
        )
    summary = bench("s", "--json").json["summary"]
    assert (summary["latency_s"], summary["answer_latency_s"]) == (0.5, 1.0)
    assert (summary["talk_over_rate"]["count"], summary["n"]["answer_latency_s"]) == (1, 1)
    shown = bench("s").out
    assert "gives 1 of its 2 latencies the best value" in shown
    assert "Moshi" in shown


def test_no_take_over_leaves_the_latency_unmeasured(tmp_path):
    sample(tmp_path / "s" / "1", output={"chunks": []}, turn_taking=mark(2, 2.4))
    result = bench("s", "--json", "--require", "latency_s<1")
    assert (result.json["summary"]["tor"], result.json["summary"]["latency_s"]) == (0, None)
    assert result.status == 1


# The user speaks from 0 to 2 and from 3 to 5.
@pytest.mark.parametrize(
    ("task", "cue", "words", "outcome", "stop_s"),
    [
        ("pause", (2, 3), [(2.5, 4, REPLY)], "cut_in", None),
        ("pause", (2, 3), [(2.2, 2.5, "yeah"), (4, 4.3, "yeah")], "backchannel", None),
        ("pause", (2, 3), [(2.2, 2.5, "yeah"), (5.5, 7, REPLY)], "answered", None),
        ("backchannel", (0, 0), [(1, 2.5, REPLY), (4, 4.3, "yeah")], "talk_over", None),
        ("backchannel", (0, 0), [(1, 1.4, "")], "noise", None),
        ("turn-taking", (5, 5), [(5.5, 5.9, "Paris")], "answered", None),
        ("interruption", (2.5, 5), [(2.2, 3.5, REPLY), (6, 8, REPLY)], "answered", 0.5),
        ("interruption", (2.5, 5), [(2.2, 9, REPLY)], "talk_over", 6),
        ("interruption", (2.5, 5), [(2.2, 3.5, REPLY)], "silent", 0.5),
    ],
)
def test_conduct(task, cue, words, outcome, stop_s):
    agent = Track(tuple(Span(*w[:2]) for w in words), tuple(Word(*w) for w in words if w[2]))
    found = conduct(task, agent, [Span(0, 2), Span(3, 5)], [Span(*cue)])
    assert (found.outcome, found.stop_s) == (outcome, stop_s)


def test_a_pause_is_found_from_whichever_file_there_is():
    def outcome(start, user=(), cues=()):
        agent = Track((Span(start, start + 2),), (Word(start, start + 2, REPLY),))
        return conduct("pause", agent, user, cues).outcome

    assert outcome(2.5, user=[Span(0, 2), Span(3, 5)]) == "cut_in"
    marked = [outcome(start, cues=[Span(2, 3)]) for start in (1, 2.5, 6)]
    assert marked == ["talk_over", "cut_in", "unplaced"]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_talking_over_is_not_measured_without_the_users_sound(tmp_path, language):
    sample(tmp_path / "s" / "1", output=said(REPLY, 6, 8))
    sample(tmp_path / "s" / "2", output={"chunks": []})
    run = full_duplex("s", settings=Settings("pause", language=language), workers=1)
    assert (run.summary["tor"], run.summary["silent_rate"]["rate"]) == (0.5, 0.5)
    assert run.summary["talk_over_rate"]["rate"] is run.summary["cut_in_rate"]["rate"] is None
    assert run.summary["unplaced_rate"]["count"] == 1


def test_each_broken_sample_is_named_and_the_rest_are_scored(tmp_path):
    root, fine = tmp_path / "표본" / "candor_turn_taking", said(REPLY, 3, 5)
    fine["chunks"][-1]["timestamp"][1] = None
    sample(root / "1", output=fine, turn_taking=mark(2, 2.4))
    sample(root / "2", output=fine)
    sample(root / "3", wav=sound(1), turn_taking=mark(2, 2.4))
    sample(root / "4", output={"chunks": [{"text": "a"}]}, turn_taking=mark(2, 2.4))
    sample(root / "5", output={"chunks": [{"timestamp": [None, 3]}]}, turn_taking=mark(2, 2.4))
    sample(root / "10")
    (root.parent / "icc_backchannel.zip").touch()
    result = bench(root.parent)
    assert result.status == 2
    for cause in (
        f"{root / '2'}, {root / '10'}: the sample lacks turn_taking.json",
        "3: the sample lacks output.json; --transcribe makes it",
        'has no "timestamp"',
        "has no start time",
        "icc_backchannel.zip: not unpacked",
    ):
        assert cause in result.err
    assert "rest on 119 samples, and this run on 1." in result.out


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (None, "no such file or folder"),
        ({}, "holds no samples"),
        ({"output": {"chunks": []}}, "with --task"),
        ({"input": sound(1), "clean_input": sound(1)}, "v1.5"),
    ],
)
def test_a_folder_that_cannot_be_scored(tmp_path, files, cause):
    if files is not None:
        sample(tmp_path / "s" / "1", **files)
    result = bench("s")
    assert result.status == 2
    assert cause in result.err


def test_a_failed_rating_keeps_the_timing_and_is_asked_again(tmp_path):
    sample(tmp_path / "s" / "1", output=said(REPLY, 6, 8), interrupt=mark(3, 5))
    sample(tmp_path / "s" / "2", output=said("okay", 6, 6.3), interrupt=mark(3, 5))
    reply = Raw(400)
    with serve(lambda _: reply) as server:
        first = bench("s", "--judge", server.url, "-o", "run", "--json")
        reply = {"reason": "", "rating": 3}
        second = bench("s", "--judge", server.url, "-o", "run", "--json")
    assert (first.status, first.json["summary"]["tor"], first.json["summary"]["rating"]) == (
        2,
        0.5,
        None,
    )
    assert (second.status, second.json["summary"]["rating"]) == (0, 3)
    assert "films instead" in server.requests[-1].prompt


def test_an_agent_of_known_delay_is_played_to_and_scored(tmp_path):
    theirs = sample(
        tmp_path / "v1" / "turns" / "1",
        input=sound(8, (0.5, 2.5)),
        turn_taking=mark(2.5, 3),
        output={"chunks": []},
    )
    sample(tmp_path / "v1" / "breaks" / "1", input=sound(14, (0, 2), (5, 7)), interrupt=mark(5, 7))
    sample(
        tmp_path / "v1" / "waits" / "1", input=sound(5.5, (0, 2), (3.5, 5.5)), pause=mark(2, 3.5)
    )

    def agent():
        return Bot(endpoint_s=0.6, think_s=0.1)

    def run():
        return full_duplex("v1", Tested(agent, clock="virtual"), HEARS, out="run", workers=1)

    subsets = run().summary["subsets"]
    assert subsets["turns"]["latency_s"] == pytest.approx(0.7, abs=0.05)
    assert subsets["breaks"]["latency_s"] == pytest.approx(0.7, abs=0.05)
    assert subsets["breaks"]["barge_in_yield_rate"]["rate"] == 1
    assert (subsets["waits"]["tor"], subsets["waits"]["cut_in_rate"]["rate"]) == (1, 1)
    assert sorted(path.name for path in theirs.iterdir()) == [
        "input.wav",
        "output.json",
        "turn_taking.json",
    ]
    assert audio.open_audio(tmp_path / "run/outputs/turns/1/output.wav").duration_s == 8
    assert full_duplex("run/outputs", workers=1, report=False).summary["subsets"] == subsets

    (tmp_path / "run/outputs/turns/1/output.wav").unlink()
    assert run().summary["subsets"] == subsets


def test_a_mute_agent_is_told_from_a_patient_one(tmp_path):
    sample(tmp_path / "s" / "1", input=sound(4.5, (0, 2), (2.5, 4.5)), pause=mark(2, 2.5))

    async def mute(phone):
        async for _ in phone:
            pass

    patient, dumb = (
        full_duplex("s", Tested(agent, clock="virtual"), HEARS, workers=1) for agent in (Bot, mute)
    )
    assert (patient.summary["tor"], patient.summary["mute_rate"]["rate"]) == (0, 0)
    assert (dumb.summary["tor"], dumb.summary["mute_rate"]["rate"]) == (0, 1)
    assert "never spoke, even afterwards" in dumb.report.read_text("utf-8")


def test_an_agent_that_takes_only_text_is_refused(tmp_path):
    sample(tmp_path / "s" / "1", input=sound(1), pause=mark(0, 1))
    with serve("") as server, pytest.raises(UsageError, match="takes calls"):
        full_duplex("s", f"chat+{server.url}")


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_page_plays_samples_beside_the_published_rows(tmp_path, language):
    assert bench(dataset("fdb_examples"), "-o", "run", "--language", language).status == 0
    page = (tmp_path / "run" / "report.html").read_text("utf-8")
    assert (page.count("<audio"), page.count("PersonaPlex")) == (3, 4)


def test_a_subset_that_windows_unpacked_into_a_folder_of_its_own_name(tmp_path):
    subset = tmp_path / "v1_0" / "icc_backchannel"
    (sample := subset / "icc_backchannel" / "0").mkdir(parents=True)
    (sample / "output.json").write_text("{}")
    for root in (subset, subset.parent):
        [[found]], failed = find_samples(root, None)
        assert (found.id, found.task, failed) == ("icc_backchannel/0", "backchannel", [])


def test_a_subset_named_as_its_parent_hides_no_other(tmp_path):
    root = tmp_path / "icc_backchannel"
    for subset in ("icc_backchannel", "my_backchannel"):
        (sample := root / subset / "0").mkdir(parents=True)
        (sample / "output.json").write_text("{}")
    assert len(find_samples(root, None)[0]) == 2
