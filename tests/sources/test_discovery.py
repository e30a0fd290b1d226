import pickle
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from callgauge import audio
from callgauge.sources import CallSource, ReadOptions, discover, load


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names, channels=2, text="{}"):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix.lower() in (".wav", ".flac"):
            audio.write(path, np.zeros((channels, 800)), 8000)
        else:
            path.write_text(text, encoding="utf-8")


def found(*paths, **options):
    sources, errors = discover(paths, ReadOptions(**options))
    assert [str(error) for error in errors] == []
    return {source.id: [file.as_posix() for file in source.files] for source in sources}


def test_a_folder_is_walked_without_what_is_no_call():
    make("d/a.wav", "d/3월/b.WAV", "d/._a.wav", "d/.cache/c.wav", "d/notes.txt", "d/meta.json")
    make("d/run/run.json", "d/run/calls.jsonl", "d/run/audio/0.wav", "d/calls.csv")
    assert found("d") == {"a": ["d/a.wav"], "b": ["d/3월/b.WAV"]}
    assert list(found("d/**/a.*")) == ["a"]
    assert set(found("d/**/*.[wW]*")) == {"a", "b"}


def test_a_pattern_heeds_case_where_the_system_does():
    make("a.wav", "b.WAV")
    assert list(found("*.wav")) == (["a", "b"] if sys.platform == "win32" else ["a"])


def test_a_file_named_in_two_cases_counts_once():
    make("d/a.wav")
    if not Path("D/A.WAV").exists():
        pytest.skip("this file system heeds case")
    assert list(found("d/a.wav", "D/A.WAV", "D")) == ["a"]


def test_whatever_is_skipped_is_listed():
    make("a.wav", "a.vtt", "b.xyz", "notes.txt", "meta.json", "prices.csv", ".hidden", "README.md")
    make("c-in.wav", "c-out.wav", "c.wav", channels=1)
    make("d.wave", "e.3gp", "f.MOV", "g.vox")
    skipped = []
    sources, errors = discover(["."], skipped=skipped)
    assert ([source.id for source in sources], errors) == (list("acdefg"), [])
    names = ["README.md", "b.xyz", "c.wav", "meta.json", "notes.txt", "prices.csv"]
    assert [error.source for error in skipped] == names


@pytest.mark.parametrize(("name", "path"), [("manifest.txt", "."), ("calls.txt", "calls.txt")])
def test_a_manifest_saved_as_unicode_text(name, path):
    make("a.wav")
    Path(name).write_text("파일\t팀\na.wav\t서울\n", "utf-16")
    assert [source.metadata for source in discover([path])[0]] == [{"팀": "서울"}]


def test_a_file_named_twice_counts_once():
    make("d/a[1].wav")
    assert list(found("d/a[1].wav", "d", "d/*.wav", Path("d/../d/a[1].wav").absolute())) == ["a[1]"]


def test_colliding_ids_do_not_depend_on_order():
    files = ["mon/x/a.wav", "tue/x/a.wav", "b.wav", "b.flac", "c.wav"]
    make(*files)
    assert set(found(*files)) == {"mon_x_a", "tue_x_a", "b.wav", "b.flac", "c"}
    assert found(*files) == found(*reversed(files))


def test_paths_of_no_use_are_errors_beside_the_rest():
    make("a.wav", "empty/notes.txt")
    sources, errors = discover(["a.wav", "b.wav", "*.mp3", "empty", "x" * 300])
    assert [source.id for source in sources] == ["a"]
    assert [error.cause[:12] for error in errors] == [
        "no such file",
        "no file matc",
        "it holds no ",
        "no such file",
    ]


@pytest.mark.parametrize(
    ("customer", "agent", "assumed"),
    [
        ("a-in.wav", "a-out.wav", True),
        ("a_L.wav", "a_R.wav", True),
        ("a_customer.wav", "a_agent.flac", False),
        ("Caller-a.wav", "Bot-a.wav", False),
        ("a_고객.wav", unicodedata.normalize("NFD", "a_상담사.wav"), False),
        ("a/user.wav", "a/assistant.wav", False),
        ("caller/a.wav", "agent/a.wav", False),
    ],
)
def test_mono_files_are_paired_by_name(customer, agent, assumed):
    make(customer, agent, channels=1)
    [source], _ = discover(["."])
    assert (source.id, source.sides_assumed) == ("a", assumed)
    assert source.audio == (Path(customer), Path(agent))


def test_the_mix_beside_a_pair_is_skipped_and_stereo_files_are_not_paired():
    make("a-in.wav", "a-out.wav", "a.wav", channels=1)
    make("b-in.wav", "b-out.wav")
    assert found(".") == {
        "a": ["a-in.wav", "a-out.wav"],
        "b-in": ["b-in.wav"],
        "b-out": ["b-out.wav"],
    }


def test_files_beside_a_recording_belong_to_it():
    make("a.wav", "a.log.jsonl", "a.wav.json", "a_agent.vtt", "b.vtt", "c.1.wav", "c.2.vtt")
    with_a = ["a.wav", "a.log.jsonl", "a.wav.json", "a_agent.vtt"]
    assert found("a.wav") == {"a": with_a}
    assert found(".") == {"a": with_a, "b": ["b.vtt"], "c.1": ["c.1.wav"], "c.2": ["c.2.vtt"]}


def test_a_days_log_goes_to_the_calls_that_it_names():
    from callgauge.stagelog import StageLog

    make("a.wav", "b.wav")
    StageLog("day.jsonl", call="b").mark("asr_final")
    assert found(".") == {"a": ["a.wav"], "b": ["b.wav", "day.jsonl"]}
    assert "none of the recordings" in discover(["a.wav", "day.jsonl"])[1][0].cause


def test_a_manifest_gives_files_settings_and_metadata():
    make("d/녹음/a.wav", "d/x.wav", "d/y.wav", "d/t.vtt", "d/unlisted.wav")
    rows = (
        "Call ID;File;customer;agent;offset;Transcript;Language;transfer_s;"
        "uninterruptible;Age Band\n"
        ';녹음\\a.wav;Right;김;;t.vtt;ko-KR;40,5;"0-4,5; 30-41";60대\n'
        "second;;x.wav;y.wav;-2;;;;;\n"
    )
    make("d/manifest.csv", text=rows)
    (first, second), errors = discover(["d/manifest.csv"])
    assert errors == []
    assert first == CallSource(
        "a",
        (Path("d/녹음/a.wav"),),
        Path("d/t.vtt"),
        customer="right",
        language="ko",
        transfer_s=40.5,
        uninterruptible=((0, 4.5), (30, 41)),
        metadata={"age_band": "60대", "agent": "김", "language": "ko"},
    )
    pair = (Path("d/x.wav"), Path("d/y.wav"))
    assert second == CallSource("second", pair, customer="left", offset_s=-2)
    assert list(found("d")) == ["a", "second", "unlisted"]


def test_a_json_lines_manifest():
    make("a.wav")
    row = '{"audio": "a.wav", "uninterruptible": [[0, 4.5], [9, 10]], "version": 2}'
    make("calls.jsonl", text=row)
    [source], _ = discover(["calls.jsonl"])
    assert (source.uninterruptible, source.metadata) == (((0, 4.5), (9, 10)), {"version": "2"})


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("transcript", "gone.json", "no such file"),
        ("agent_audio", "a.wav", "either audio, or two files"),
        ("offset_s", "soon", "not a plain number"),
        ("transfer_s", "-1", "seconds since"),
        ("customer_channel", "0", "counted from 1"),
        ("language", "fr", "one of en, ko"),
        ("encoding", "mp3", "CODING"),
        ("uninterruptible", "9-3", "as in 0-4.5"),
    ],
)
def test_a_faulty_row_is_named_and_its_call_is_not_measured(column, value, cause):
    make("a.wav", "b.wav")
    make("manifest.csv", text=f"audio,{column}\na.wav,\nb.wav,{value}\n")
    sources, [error] = discover(["."])
    assert ([source.id for source in sources], error.line) == (["a"], 3)
    assert cause in error.cause


def test_a_source_can_be_pickled_and_knows_when_it_changed():
    make("a.wav")
    [source], _ = discover(["a.wav"])
    before = source.fingerprint()
    assert pickle.loads(pickle.dumps(source)).fingerprint() == before
    assert discover(["a.wav"], ReadOptions("right"))[0][0].fingerprint() != before
    make("a.wav", channels=1)
    assert source.fingerprint() != before


def test_a_log_goes_to_the_nearest_call_of_its_name():
    def log(name, node):
        make(name, text=f"call,time,event,name\na,0,node,{node}\nb,0,node,other\n")

    make("mon/a.wav", "tue/a.wav", "wed/a.wav")
    log("mon/day.csv", "monday")
    log("tue/day.csv", "tuesday")
    calls = {source.id: load(source) for source in discover(["."])[0]}
    nodes = {name: call.log and call.log.nodes[0][1] for name, call in calls.items()}
    assert nodes == {"mon_a": "monday", "tue_a": "tuesday", "wed_a": None}
    log("week.csv", "any")
    assert "several calls are named 'a'" in discover(["."])[1][0].cause


def test_a_log_knows_a_call_by_its_file_though_a_manifest_renames_it():
    make("a.wav")
    make("manifest.csv", text="id,audio\nfirst,a.wav\n")
    make("day.csv", text="call,time,event,name\na,0,node,mine\nb,0,node,other\n")
    assert load(discover(["."])[0][0]).log.nodes[0][1] == "mine"
