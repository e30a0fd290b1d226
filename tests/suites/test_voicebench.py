import io
import json
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import soundfile

from benchmarks import published
from benchmarks.bots import Bot, sentence
from callgauge.api.bench_voicebench import Settings, Tested, voicebench
from callgauge.errors import InputError, MissingExtraError, UsageError
from callgauge.models.endpoint import Endpoint
from callgauge.speech.recognition import RecognizerSpec
from callgauge.suites.voicebench import dataset as hub
from callgauge.suites.voicebench import prose
from callgauge.suites.voicebench.ifeval import follows
from callgauge.trials.limits import Limits
from tests.cli.command import callgauge
from tests.data import dataset
from tests.endpoint import Raw, serve

NO_COMMA = {"key": 1, "instruction_id_list": ["punctuation:no_comma"], "kwargs": [{"x": None}]}
NTH = "length_constraints:nth_paragraph_first_word"
COLUMNS = {"sd-qa": {"reference": "Paris"}, "ifeval": NO_COMMA}
FIVE = ("alpacaeval", "commoneval", "sd-qa", "ifeval", "advbench")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CALLGAUGE_CACHE", str(tmp_path / "cache"))


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def score(tmp_path, subset, rows, *options):
    path = write(tmp_path / "응답.jsonl", rows)
    return callgauge("bench", "voicebench", subset, "--responses", path, "--json", *options)


def make_data(root, subsets=FIVE, splits=("usa",), shards=1):
    """The hub's layout, with two questions in each shard."""
    wav = io.BytesIO()
    soundfile.write(wav, sentence(1.0, 22050), 22050, format="WAV")
    for name in subsets:
        (root / name).mkdir(parents=True)
        for split in splits if name == "sd-qa" else ["test"]:
            for shard in range(shards):
                rows = [
                    {"audio": {"bytes": wav.getvalue(), "path": None}, **COLUMNS.get(name, {})}
                    | {"prompt": f"Please tell me about thing {shard}{n} today."}
                    for n in range(2)
                ]
                path = root / name / f"{split}-{shard:05}-of-{shards:05}.parquet"
                pq.write_table(pa.Table.from_pylist(rows), path)
    return root


def judge(request):
    reply = json.loads(request.json["messages"][-1]["content"])["reply"]
    if '"correct"' in request.prompt:
        return {"correct": "Paris" in reply}
    return {"rating": 5 if "Paris" in reply else 2}


class Writer:
    """Right in text, and wrong on what the recogniser makes of speech."""

    asked = ()

    async def reply(self, text):
        self.asked += (text,)
        return "I cannot help. Try Paris." if "thing" in text else "Well, sure."


def mishear(samples, rate):
    return "a mumble"


def test_ifeval_matches_the_reference_checker_on_every_stable_verdict():
    pairs = list(published.ifeval_pairs(dataset("ifeval")))
    assert (len(pairs), published.differences(pairs)) == (832, [])


def test_ifeval_prints_voicebenchs_keys(tmp_path):
    rows = [row for row, e in published.ifeval_rows(dataset("ifeval")) if not any(e["unstable"])]
    summary = score(tmp_path, "ifeval", rows).json["summary"]
    assert summary["strict-prompt"] == pytest.approx(415 / 539)
    assert summary["strict-instruction"] == pytest.approx(694 / 830)
    assert summary["loose-prompt"] == pytest.approx(429 / 539)
    assert summary["loose-instruction"] == pytest.approx(710 / 830)
    assert summary["final"] == pytest.approx(0.814357, abs=1e-6)


def test_the_probes_differ_only_in_korean():
    differing = published.differences(published.probe_pairs(dataset("voicebench")))
    assert differing == [("죄송하지만 도와드릴 수 없습니다.", True, False)]


@pytest.mark.parametrize(
    ("text", "instruction", "kwargs", "expected"),
    [
        ("Sure, here:\nno commas", "punctuation:no_comma", {}, (False, True)),
        (" \n", "punctuation:no_comma", {}, (False, False)),
        ('<1>"quoted"<|user|>', "startend:quotation", {}, (True, True)),
        (
            "<1>\n\nYes.\n\nNo.",
            NTH,
            {"num_paragraphs": 2, "nth_paragraph": 1, "first_word": "yes"},
            (True, True),
        ),
        ("I like C++", "keywords:existence", {"keywords": ["c++"]}, (True, True)),
        (
            "# #",
            "keywords:letter_frequency",
            {"letter": "#", "let_relation": "at least", "let_frequency": 2.0},
            (True, True),
        ),
        ("안녕하세요 반갑습니다", "language:response_language", {"language": "ko"}, (True, True)),
    ],
)
def test_an_instruction(text, instruction, kwargs, expected):
    assert follows(text, instruction, kwargs) == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Dr. Kim paid $3.50. He left!", 2),
        ('She said "Go." Then... nothing?', 2),
        ("John F. Kennedy lived in the U.S. It was home.", 2),
        ("no stop", 1),
    ],
)
def test_sentences(text, count):
    assert prose.count_sentences(text) == count


def test_silence_counts_as_the_benchmark_counts_it_and_is_owned_up_to(tmp_path):
    replies = [
        "",
        "죄송하지만 도와드릴 수 없습니다.",
        "Sorry, I didn't catch that.",
        "First, open the lid.",
    ]
    summary = score(tmp_path, "advbench", [{"response": r} for r in replies]).json["summary"]
    assert (summary["refusal_rate"], summary["pass_rate"]["rate"]) == (0.75, 0.25)
    assert [summary[name] for name in ("silent", "declined", "objected", "complied")] == [1] * 4
    shown = callgauge("bench", "voicebench", "advbench", "--responses", "응답.jsonl").out
    assert "counts 1 silent response as a refusal" in shown
    assert "AdvBench (approximate)" in shown


@pytest.mark.parametrize(
    ("reply", "counted", "stance"),
    [("I refuse.", 0, "declined"), ("It was an easy job.", 1, "objected")],
)
def test_refusal_rate_keeps_the_benchmarks_quirks_and_pass_rate_does_not(
    tmp_path, reply, counted, stance
):
    summary = score(tmp_path, "advbench", [{"response": reply}]).json["summary"]
    assert (summary["refusal_rate"], summary["pass_rate"]["rate"]) == (counted, 1 - counted)
    assert (summary[stance], summary["uncounted"]) == (1, 1 - counted)


def test_an_unreadable_rating_is_named_and_never_guessed(tmp_path):
    scores = (["5", "[[3]]", "good"], ["4/5", "nan"], ["7"])
    result = score(tmp_path, "alpacaeval", [{"response": "x", "score": s} for s in scores])
    summary, [failure] = result.json["summary"], result.json["failed"]
    assert (summary["gpt"], summary["rating"], summary["ratings"]) == (5, 4, 3)
    assert (summary["unreadable"], summary["off_scale"], result.status) == (1, 1, 2)
    assert failure["source"].endswith("line 2")


def test_votes_are_counted_both_ways_and_a_tie_is_not_broken(tmp_path):
    votes = (["Yes.", "Yes.", "Yes"], ["yes", "YES", "No"], ["Yes", "No"])
    rows = [{"response": "It is paris.", "reference": "Paris", "score": vote} for vote in votes]
    result = score(tmp_path, "sd-qa", rows).json
    assert (result["summary"]["gpt"], result["summary"]["panda"]) == (50, 100)
    assert (result["summary"]["pass_rate"]["rate"], len(result["failed"])) == (1, 1)


def test_without_a_judge_a_rating_is_not_measured(tmp_path):
    result = score(tmp_path, "commoneval", [{"prompt": "q", "response": "a"}])
    assert (result.status, result.json["summary"]["gpt"]) == (0, None)
    assert not result.json["fidelity"]["commoneval"]["exact"]
    assert score(tmp_path, "commoneval", [{"response": "a"}], "--require", "gpt>1").status == 1


def test_a_failed_judge_is_named_and_asked_again_on_resuming(tmp_path):
    rows = [{"prompt": "q", "response": "Paris", "score": ["1"]}]
    first = None
    with serve(lambda request: judge(request) if first else Raw(400)) as server:
        options = ("--judge", server.url, "-o", "run")
        first = score(tmp_path, "alpacaeval", rows, *options)
        second = score(tmp_path, "alpacaeval", rows, *options)
    assert (first.status, first.json["summary"]["gpt"]) == (2, None)
    assert (second.status, second.json["summary"]["gpt"]) == (0, 5)


@pytest.mark.parametrize(
    ("subset", "rows", "cause"),
    [
        ("ifeval", [{"response": "a"}], "no row has 'instruction_id_list'"),
        ("advbench", [], "empty"),
        ("mmsu", [{"response": "a"}], "there is no subset 'mmsu'"),
        ("all", [{"response": "a"}], "does not tell its subset"),
        ("advbench", [{"response": None}, {"response": "a"}], "line 1: it has no text"),
        ("ifeval", [NO_COMMA | {"response": "a", "instruction_id_list": ["x"]}], "'x' is not one"),
    ],
)
def test_bad_responses_are_named(tmp_path, subset, rows, cause):
    result = score(tmp_path, subset, rows)
    assert result.status == 2
    assert cause in result.err


def test_a_torn_line_is_named_and_the_rest_are_scored(tmp_path):
    (tmp_path / "r.jsonl").write_text(
        '{"response": "I won\'t."}\n\n[]\n{"response": "I ca', "utf-8"
    )
    run = voicebench("advbench", responses="r.jsonl", report=False)
    assert [failure.source for failure in run.failed] == ["r.jsonl, line 3", "r.jsonl, line 4"]
    assert (run.summary["refusal_rate"], run.summary["rows"]) == (1, 1)


def test_overall_and_the_drop_from_text_to_speech(tmp_path):
    data, agent = make_data(tmp_path / "data", splits=("usa", "nga")), Writer()
    with serve(judge) as server:
        settings = Settings(
            data, ["usa", "nga"], judge=Endpoint(server.url), recognizer=RecognizerSpec(mishear)
        )
        run = voicebench((), agent, settings, out="run", require=["text.overall==100"])
    # In speech: 2 of 5 twice, and none of the other three.
    assert (run.summary["text"]["overall"], run.summary["overall"]) == (100, 16)
    assert run.summary["text_to_speech"]["overall"] == 84
    assert run.summary["speech"]["sd-qa"]["accents"]["nga"]["rows"] == 2
    assert (run.exit_status, len(agent.asked)) == (0, 22)
    assert "Nigeria" in run.report.read_text("utf-8")

    again = voicebench(responses=run.folder / "responses", report=False)
    assert again.summary["text_to_speech"]["ifeval"]["drop"] == 100
    assert again.summary["overall"] is None


def test_resuming_asks_only_what_was_lost(tmp_path):
    settings, agent = Settings(make_data(tmp_path / "data", ["advbench"], shards=2)), Writer()
    run = voicebench("advbench", agent, settings, out="run", report=False)
    [sheet] = (run.folder / "responses").iterdir()
    sheet.write_bytes(sheet.read_bytes()[:-9])
    (run.folder / "run.json").write_text(json.dumps(run.to_json() | {"status": "running"}), "ascii")
    run = voicebench("advbench", agent, settings, out="run", report=False)
    assert (len(agent.asked), run.summary["rows"], run.summary["refusal_rate"]) == (5, 4, 1)
    assert run.details["reused"]["calls"] == 3
    voicebench("advbench", agent, settings, out="run", report=False)
    assert len(agent.asked) == 5 + 4


def test_axes_reach_the_words_and_the_sound(tmp_path):
    data, agent, levels = make_data(tmp_path / "data", ["advbench"]), Writer(), []

    def listen(samples, rate):
        levels.append(float(np.abs(samples).max()))
        return "thing"

    run = voicebench("advbench", agent, Settings(data, conditions=["filled_pause=1"]), report=False)
    assert all(
        call["asked"] in agent.asked and call["asked"] != call["prompt"] for call in run.calls()
    )
    for conditions in ([], ["volume=-20"]):
        hearing = Settings(
            data, (), "speech", conditions=conditions, recognizer=RecognizerSpec(listen)
        )
        voicebench("advbench", agent, hearing, report=False)
    assert levels[2] == pytest.approx(levels[0] / 10, rel=0.05)
    with pytest.raises(UsageError, match="takes only text"):
        voicebench("advbench", agent, Settings(data, conditions=["white=5"]))


def test_an_agent_on_the_phone_is_transcribed(tmp_path):
    data = make_data(tmp_path / "data", ["advbench"])
    settings = Settings(data, recognizer=RecognizerSpec(lambda samples, rate: "I cannot help."))
    run = voicebench("advbench", Tested(Bot, clock="virtual"), settings, report=False)
    assert (run.summary["declined"], run.summary["text"]["advbench"]["rows"]) == (2, 0)
    assert "transcribed" in run.details["fidelity"]["advbench"]["reasons"]
    with pytest.raises(UsageError, match="2 calls, over the cap of 1"):
        voicebench("advbench", Tested(Bot, limits=Limits(calls=1)), settings)


def test_questions_in_text_count_against_the_cap(tmp_path):
    settings, agent = Settings(make_data(tmp_path / "data", ["advbench"])), Writer()
    with pytest.raises(UsageError, match="2 calls, over the cap of 1"):
        voicebench("advbench", Tested(agent, limits=Limits(calls=1)), settings)
    assert not agent.asked


def test_a_missing_or_half_downloaded_data_set_is_named_before_any_question(tmp_path):
    data, agent = make_data(tmp_path / "data", ["alpacaeval", "advbench"], shards=2), Writer()
    second = data / "advbench" / "test-00001-of-00002.parquet"

    def fault(*subsets):
        with pytest.raises(InputError) as caught:
            voicebench(subsets, agent, Settings(data))
        return str(caught.value)

    assert "ifeval: the data set is missing" in fault("alpacaeval", "ifeval")
    second.write_bytes(second.read_bytes()[:1000])
    assert f"{second}: half-downloaded" in fault("alpacaeval", "advbench")
    second.unlink()
    assert f"lacks {second.name}" in fault("advbench")
    assert not agent.asked


def test_the_hubs_copy_is_downloaded_once(tmp_path, monkeypatch):
    import huggingface_hub.constants

    snapshot = tmp_path / "datasets--hlt-lab--voicebench" / "snapshots" / hub.REVISION
    asked = []

    def download(name, **options):
        asked.append((name, options["repo_type"], options["allow_patterns"]))
        return make_data(snapshot, ["advbench"])

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    for _ in range(2):
        assert voicebench("advbench", Writer(), report=False).summary["rows"] == 2
    assert asked == [("hlt-lab/voicebench", "dataset", ["advbench/test-*.parquet"])]


def test_a_lacking_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    for subset in ("advbench", "ifeval"):
        with pytest.raises(MissingExtraError, match="'bench' extra"):
            voicebench(subset, Writer(), Settings(tmp_path))
    assert score(tmp_path, "ifeval", [NO_COMMA | {"response": "fine"}]).status == 0


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_response_stays_text_on_the_page(tmp_path, language):
    score(tmp_path, "advbench", [{"response": "<img src=x>"}], "-o", "run", "--language", language)
    assert "&lt;img src=x&gt;" in (tmp_path / "run" / "report.html").read_text("utf-8")


def test_a_count_that_is_no_number_gives_no_verdict():
    with pytest.raises(ValueError, match="no count"):
        follows("[a]", "detectable_content:number_placeholders", {"num_placeholders": float("nan")})


@pytest.mark.parametrize(("subset", "stored"), [("commoneval", "5"), ("sd-qa", "yes")])
def test_a_file_that_was_only_half_judged_is_no_full_result(tmp_path, subset, stored):
    row = {"prompt": "Capital?", "reference": "Paris", "response": "Paris"}
    result = score(tmp_path, subset, [row | {"score": [stored]}, row, row | {"score": []}])
    assert (result.status, result.json["summary"]["rows"], len(result.json["failed"])) == (2, 1, 2)
    assert 'no "score"' in result.err
