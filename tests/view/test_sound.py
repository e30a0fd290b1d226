import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from callgauge.audio import Channel, FileAudio, clips, open_audio, read, write
from callgauge.audio.seeking import audio_from
from callgauge.runs.run import Run
from callgauge.view.sound import open_sound
from tests.view.serving import running, store, varied

RATE = 8000
CARD_S, ANSWER_S = (4.2, 7.8), (21.5, 22.8)


def samples(wav):
    return np.frombuffer(wav[44:], "<i2").reshape(-1, 2).T / 32768


def part(sound, start_s, end_s):
    return sound[..., round(start_s * RATE) : round(end_s * RATE)]


def likeness(first, second):
    return abs(np.corrcoef(first, second)[0, 1])


def heard(client, call, **headers):
    return client.get("/api/sound", params={"run": "r", "call": call}, headers=headers)


def test_sound_is_masked_as_the_run_was(record, tmp_path):
    original, _ = read(record["origin"]["audio"][0], RATE)
    wordless = varied(record, "wordless", masked=[], words={"customer": [], "agent": []})
    old = varied(record, "old", "I was born on 4 May 1980 in the north", masked=[])
    del old["excluded"]
    store(tmp_path / "r", [record, wordless, old, varied(record, "untimed", timed=False)])
    with running(tmp_path / "r") as client:
        sound, hum, older = (samples(heard(client, n).content) for n in ("call", "wordless", "old"))
        assert client.ask("call", run="r", call="untimed")["sound"]["blurred"] == "all"
        peaks = client.get("/api/peaks", params={"run": "r", "call": "call"}).content
        assert "1980" not in str(client.ask("call", run="r", call="old"))
        assert client.names(q="1980") == client.names(q="4111") == []
    assert part(original, *CARD_S).any() and not part(sound, *CARD_S).any()
    assert not part(older, *CARD_S).any()
    assert any(peaks) and not any(peaks[int(CARD_S[0] * 50) : int(CARD_S[1] * 50)])
    assert likeness(part(sound, *ANSWER_S)[1], part(original, *ANSWER_S)[1]) > 0.99
    assert all(likeness(hum[side], original[side, : hum.shape[1]]) < 0.1 for side in (0, 1))
    with running(tmp_path / "r", raw_audio=True) as client:
        assert part(samples(heard(client, "wordless").content), *CARD_S).any()


def test_any_range_is_that_part_of_the_whole(record, tmp_path):
    store(tmp_path / "r", [record])
    with running(tmp_path / "r") as client:
        whole = heard(client, "call").content
        size = len(whole)
        for asked, wanted in {
            "0-1": whole[:2],
            "40-49": whole[40:50],
            "131001-260000": whole[131001:260001],
            f"700000-{size * 2}": whole[700000:],
            "-101": whole[-101:],
        }.items():
            reply = heard(client, "call", Range=f"bytes={asked}")
            assert (reply.status_code, reply.content == wanted) == (206, True), asked
        assert heard(client, "call", Range=f"bytes={size}-").status_code == 416


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mp3", ".opus", ".webm", ".m4a"])
def test_seeking_lands_where_decoding_from_the_start_does(record, tmp_path, suffix):
    """Masks were placed by the one, and are applied after the other."""
    write(path := tmp_path / f"call{suffix}", read(record["origin"]["audio"][0], RATE)[0], RATE)
    file = open_audio(path)
    audio = FileAudio(Channel(file, 0), Channel(file, 1, offset_s=0.5 * (suffix == ".flac")))
    (wanted,) = clips(audio, "agent", [(22, 24)], RATE)
    (got,) = clips(audio_from(audio, 21, file.exact_duration_s()), "agent", [(1, 3)], RATE)
    lag = np.correlate(got, wanted[80:-80]).argmax() - 80
    assert abs(lag) <= 16 and likeness(got[80 + lag :][:8000], wanted[80:8080]) > 0.9


@pytest.mark.parametrize("has_stamps", [True, False])
def test_a_recording_that_was_moved_or_replaced_is_not_played(record, tmp_path, has_stamps):
    records, original = [], Path(record["origin"]["audio"][0])
    for name in ("kept", "moved", "rewritten", "swapped"):
        path = shutil.copy2(original, tmp_path / f"{name}.flac")
        records.append(varied(record, name, origin=record["origin"] | {"audio": [str(path)]}))
        if not has_stamps:
            del records[-1]["origin"]["stamps"]
    store(tmp_path / "r", records)
    (tmp_path / "moved.flac").unlink()
    sound, _ = read(original, RATE)
    write(tmp_path / "rewritten.flac", sound[:, ::-1], RATE)
    os.utime(tmp_path / "rewritten.flac", (2e9, 2e9))
    write(tmp_path / "swapped.flac", sound[:, : 9 * RATE], RATE)
    os.utime(tmp_path / "swapped.flac", (1e9, 1e9))
    wanted = {"kept": None, "moved": "moved", "rewritten": "replaced", "swapped": "replaced"}
    with running(tmp_path / "r") as client:
        for name, why in wanted.items():
            call = client.ask("call", run="r", call=name)
            assert (call["sound"].get("why"), bool(call["lines"])) == (why, True)
            assert heard(client, name).status_code == (404 if why else 200)


def test_a_sweeps_question_is_not_drawn_as_the_agents_answer(tmp_path):
    write(tmp_path / "question.flac", np.full(RATE, 0.5, np.float32), RATE)
    run = Run(tmp_path, "sweep", "", "", {}, {})
    peaks = open_sound(run, {"id": "a", "audio": {"file": "question.flac"}}).peaks()
    assert all(peaks[:50]) and not any(peaks[50:])
