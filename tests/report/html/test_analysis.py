import html
import re
from dataclasses import replace

import numpy as np
import pytest

from callgauge import audio
from callgauge.call import Call, Sound, Span, Track
from callgauge.report.summary import print_summary
from callgauge.runs.run import Failure, Run
from callgauge.suites.analysis.page import write
from tests.report.html.drawn import RATE, call, record, recorded, store

CARD = "4111-1111-1111-1111"


def text(report, section=None):
    """What a reader sees of the page, or of one section."""
    page = report.read_text(encoding="utf-8")
    found = re.search(
        f'<section id="{section}">.*?</section>' if section else "<main>.*</main>", page, re.S
    )
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", found[0])).split())


def players(report):
    """The window, shift and file of each timeline that can be played."""
    pattern = r'<article[^>]*data-start="(.+?)" data-end="(.+?)" data-shift="(.+?)".*?src="(.+?)"'
    found = re.findall(pattern, report.read_text(encoding="utf-8"), re.S)
    return [(*map(float, times), report.parent / url) for *times, url in found]


def clips(folder):
    return [audio.read(path)[0] for path in sorted(folder.glob("audio/*.flac"))]


def test_faults_are_ranked_by_the_calls_that_they_touch(tmp_path):
    # customer  ██        ██            no reply to the first
    # agent                   ██
    ignored = Call("c", 20, Track((Span(1, 3), Span(8, 10))), Track((Span(11, 13),)))
    calls = [call("a", 2.5, 0.8), call("b", 2.0, 1.99), ignored, call("d", 0.7)]
    shown = text(write(store(tmp_path, map(record, calls))), "findings")
    assert shown.startswith("The agent is slow to reply, in 2 of 4 calls")
    assert "Something goes wrong in 3 of 4 calls" in shown
    assert shown.index("slow to reply 2 calls") < shown.index("not reply at all 1 call")
    assert "33% 2 of 6 replies 9.7%–70%" in shown
    assert "never happened Cut in at a pause (0 of 6)" in shown
    assert "not measured Ignored interruption, False stop" in shown


@pytest.mark.parametrize("records", [[], [record(Call("silent", 30))], [record(Call("none", 0))]])
def test_a_run_with_nothing_to_measure_is_no_pass(tmp_path, records):
    report = write(store(tmp_path, records))
    assert text(report, "findings").startswith("There was no turn-taking to measure")
    assert "never happened" not in text(report)
    assert "Cuts in at a pause Of the agent’s turns. not measured" in text(report, "figures")
    assert ("The agent says nothing in 1 call" in text(report)) == bool(records)


def test_what_limits_the_figures_is_said(tmp_path):
    coarse = call("a", 1, precision_s=0.5, separate_sides=False, notes=("header repaired",))
    failed = [Failure("b.wav", "not an audio file")]
    gates = ["response_latency_ms.p95<500", "barge_in_stop_ms.p50<900", "calls>0"]
    report = write(store(tmp_path, [record(coarse)], failed=failed, require=gates))
    for fact in ("2 gates fail", "1 input could not be measured", "may be off by 0.50 s"):
        assert fact in text(report, "findings")
    for fact in ("left channel", "no channel each", "header repaired"):
        assert fact in text(report, "basis")
    assert "p50<900 not measured fails calls>0 1 holds" in text(report, "gates")
    assert "b.wav not an audio file" in text(report, "failed")


def test_one_bad_call_does_not_fill_the_moments(tmp_path):
    calls = [call("awful", 9, 8, 7), call("bad", 3), call("poor", 2.5), call("mild", 2.1)]
    shown = text(write(store(tmp_path, map(record, calls))), "moments")
    waits = re.findall(r"waits (\S+) s for a reply (\w+)", shown)
    assert waits == [("9.00", "awful"), ("3.00", "bad"), ("2.50", "poor")]


def test_the_page_does_not_grow_with_the_run(tmp_path):
    slow = record(call("", 2.5, 1, 30))
    sizes = [
        write(store(tmp_path / str(n), (slow | {"id": f"{i:05}"} for i in range(n)))).stat().st_size
        for n in (150, 3000)
    ]
    assert sizes[1] < sizes[0] * 1.01 < 150_000


def test_a_new_figure_is_shown_with_no_other_change(tmp_path, capsys):
    held = record(call("a", 1))
    held["metrics"]["counts"]["on_hold_rate"] = [1, 4]
    held["metrics"]["samples"]["on_hold_ms"] = [2500]
    shown = text(write(store(tmp_path, [held])), "figures")
    assert re.search("on_hold_rate 25%.*on_hold_ms 2.50 s", shown)
    print_summary(Run.read(tmp_path))
    assert re.search(r"on_hold_ms +1 +2,500.*on_hold_rate +1/4", capsys.readouterr().out, re.DOTALL)


def test_a_fault_that_a_call_could_not_show_is_not_listed_as_absent(tmp_path):
    cut_in = record(call("stereo", 1))
    cut_in["events"].append({"kind": "early_endpoint", "start_s": 1, "end_s": 1.5})
    cut_in["metrics"]["counts"]["early_endpoint_rate"] = [1, 2]
    mono = record(call("mono", 1, separate_sides=False))
    shown = text(write(store(tmp_path, [cut_in, mono])), "calls")
    assert "stereo 0:12 1.00 s Cut in at a pause × 1" in shown
    assert "mono 0:12 1.00 s not measured: Cut in at a pause" in shown


def test_stages_end_with_the_unaccounted_rest(tmp_path):
    logged = record(call("a", 2.5))
    stages = {"llm": 400, "tts": 200, "unaccounted": 1900}
    logged["stages"] = [logged["events"][0] | {"stages_ms": stages}]
    logged["metrics"]["samples"] |= {f"stage_{name}_ms": [ms] for name, ms in stages.items()}
    report = write(store(tmp_path, [logged]))
    assert re.search(
        "Language model 0.40 s.*Speech synthesis 0.20 s.*Unaccounted 1.90 s", text(report)
    )
    assert "longest stage: Unaccounted, 1.90 s" in text(report, "moments")


def test_small_groups_are_marked_and_days_make_a_trend(tmp_path):
    days = ["2026-03-01"] * 20 + ["2026-03-02", None]
    calls = [call(str(i), 1, metadata={"day": day} if day else {}) for i, day in enumerate(days)]
    report = write(store(tmp_path, map(record, calls), by=["day"]))
    assert "2026-03-01 20 1.00 s" in text(report, "segments")
    assert "2026-03-02 small 1 1.00 s" in text(report, "segments")
    dots = re.findall(r'class="(dot.*?)".*?<title>(.*?): 1.00\ss', report.read_text("utf-8"))
    assert set(dots) == {("dot", "2026-03-01"), ("dot faint", "2026-03-02")}


@pytest.mark.parametrize("mask", [True, False])
def test_numbers_in_names_are_masked_unless_that_is_turned_off(tmp_path, mask):
    named = recorded(call(f"고객 {CARD}", 3, notes=("odd",), metadata={"to": CARD}), tmp_path)
    failed = [Failure(f"{CARD}.wav", f"{CARD}.wav is empty")]
    run = store(tmp_path / "run", [named], mask=mask, failed=failed, by=["to"])
    assert (CARD in write(run).read_text(encoding="utf-8")) != mask
    assert not [path for path in run.rglob("*") if "4111" in path.name]


def test_audio_is_kept_for_the_worst_calls_or_all_or_none(tmp_path):
    calls = [call("bad", 4), *(call(f"fine {n}", 1) for n in range(4))]
    run = store(tmp_path / "run", [recorded(one, tmp_path) for one in calls])
    for choice, channels in [("all", [2] * 5 + [1, 1]), ("worst", [2, 1, 1]), ("none", [])]:
        page = write(run, audio=choice).read_text(encoding="utf-8")
        assert [len(clip) for clip in clips(run)] == channels
        assert "data:audio" not in page
    assert "<audio" not in page
    assert not (run / "audio").exists()


def test_a_long_call_keeps_only_what_is_played_and_each_player_finds_its_part(tmp_path):
    waits = [2.5, *[1] * 55, 3, *[1] * 9, 4]
    long = call("long", *waits, start_s=100)
    report = write(store(tmp_path / "run", [recorded(long, tmp_path)], mask=False))
    assert len(players(report)) == 4
    for start, end, shift, path in players(report):
        samples, _ = audio.read(path)
        assert samples.shape[1] / RATE < 0.6 * long.duration_s
        for at in (start + 0.1, end - 0.1):
            assert samples[:, round((at + shift) * RATE)] * 1000 == pytest.approx(
                [at, -at], abs=0.04
            )


@pytest.mark.parametrize("choice", ["worst", "all"])
def test_masked_numbers_and_key_presses_are_silenced_in_every_file(tmp_path, choice):
    plain = call("a", 3, 1, start_s=57)
    keyed = replace(plain, customer=replace(plain.customer, sounds=(Sound(58, 58.1, "dtmf"),)))
    secrets = [(59.5, 62.5), (58, 58.1)]
    run = store(tmp_path / "run", [recorded(keyed, tmp_path, masked=secrets[:1])], mask=False)
    write(run, audio=choice)
    assert len(clips(run)) == 3
    for clip in clips(run):
        heard = np.abs(clip) * 1000
        assert heard.max() > 57
        for start, end in secrets:
            assert not np.any((heard > start - 0.3) & (heard < end + 0.3))


def test_each_sample_holds_one_side_alone(tmp_path):
    run = store(tmp_path / "run", [recorded(call("a", 1), tmp_path)], mask=False)
    write(run)
    _, customer, agent = clips(run)
    assert (customer[0, 0] * 1000, agent[0, 0] * 1000) == pytest.approx((1, -4), abs=0.04)


def test_a_recording_that_has_gone_costs_only_its_audio(tmp_path):
    run = store(tmp_path / "run", [recorded(call("a", 3), tmp_path)])
    (tmp_path / "0.wav").unlink()
    report = write(run)
    assert "audio of 1 call could not be read again" in text(report, "basis")
    assert "waits 3.00 s" in text(report, "moments")
    assert not players(report)


def test_with_all_audio_a_file_has_the_number_of_its_line(tmp_path):
    records = [record(call("no audio", 1)), recorded(call("heard", 1), tmp_path)]
    report = write(store(tmp_path / "run", records), audio="all")
    (clip,) = report.parent.glob("audio/clip-000002-*.flac")
    assert f'href="audio/{clip.name}"' in report.read_text(encoding="utf-8")


def test_a_page_names_no_file_of_another_runs_audio(tmp_path):
    ours, theirs = (
        store(
            tmp_path / str(start_s), [recorded(call("a", 3, start_s=start_s), tmp_path)], mask=False
        )
        for start_s in (1, 2)
    )
    named = {path.name for *_, path in players(write(ours))}
    write(theirs)
    assert named and named.isdisjoint(path.name for path in theirs.glob("audio/*"))
