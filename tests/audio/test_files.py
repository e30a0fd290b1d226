import struct

import av
import numpy as np
import pytest

from callgauge import audio
from callgauge.audio import g711, pcm
from callgauge.errors import InputError, UsageError

RATE = 8000
TIME = np.arange(4 * RATE) / RATE
# A sweep on each channel: the left one in the first two seconds, the right one in the last two.
SWEEP = 0.4 * np.sin(2 * np.pi * (300 + 150 * TIME) * TIME)
STEREO = np.stack([SWEEP * (TIME < 2), SWEEP * (TIME >= 2)]).astype(np.float32)


def wav(data, *, tag=1, bits=16, channels=2, rate=RATE, size=None, before=b"", after=b""):
    align = channels * bits // 8
    layout = struct.pack("<HHIIHH", tag, channels, rate, rate * align, align, bits)
    stated = struct.pack("<I", len(data) if size is None else size)
    return b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0" + layout + before + b"data" + stated + data + after


def saved(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name


def encode(path, codec, container=None, samples=STEREO, skip_at=None):
    """Write with FFmpeg directly; `skip_at` leaves a second out of the timestamps there."""
    layout = "stereo" if len(samples) == 2 else "mono"
    with av.open(str(path), "w", format=container) as out:
        stream = out.add_stream(codec, RATE, layout=layout)
        frame = av.AudioFrame.from_ndarray(pcm.to_int16(samples.T).reshape(1, -1), "s16", layout)
        frame.rate, frame.pts = RATE, 0
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            if skip_at and packet.pts * packet.time_base >= skip_at:
                packet.pts = packet.dts = packet.pts + int(1 / packet.time_base)
            out.mux(packet)
    return path


def assert_same_sound(samples, expected=STEREO):
    assert len(samples) == len(expected)
    assert 0 <= samples.shape[1] - expected.shape[1] < 1024
    assert np.std(samples[:, : expected.shape[1]] - expected) < 0.03


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mp3", ".opus", ".ogg", ".webm", ".m4a"])
def test_every_format_comes_back_unshifted(tmp_path, suffix, rate):
    if (suffix, rate) == (".mp3", 8000) and av.__version__.startswith("19."):
        pytest.xfail("under 32 kHz, its FFmpeg writes an encoder delay 529 samples too short")
    path = tmp_path / f"통화 녹음{suffix}"
    blocks = np.array_split(audio.resample(STEREO, RATE, rate), 7, axis=1)
    audio.write_blocks(path, blocks, rate)
    assert_same_sound(audio.read(path, RATE)[0])
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "codec", ["pcm_mulaw", "pcm_alaw", "pcm_u8", "pcm_s24le", "pcm_s32le", "pcm_f32le", "pcm_f64le"]
)
def test_wav_codings(tmp_path, codec):
    assert_same_sound(audio.read(encode(tmp_path / "a.wav", codec))[0])


@pytest.mark.parametrize(
    ("suffix", "codec", "container"),
    [(".wave", "pcm_s16le", "wav"), (".mov", "aac", None), (".3gp", "aac", None)],
)
def test_other_containers(tmp_path, suffix, codec, container):
    assert_same_sound(audio.read(encode(tmp_path / f"a{suffix}", codec, container))[0])


@pytest.mark.parametrize(
    ("magic", "speech_bytes", "noise_type", "rate"),
    [(b"#!AMR\n", 12, 8, 8000), (b"#!AMR-WB\n", 17, 9, 16000)],
)
def test_amrs_pauses_are_silence_of_their_length(tmp_path, magic, speech_bytes, noise_type, rate):
    speech = (b"\x04" + b"\x5a" * speech_bytes) * 25
    pause = bytes([noise_type << 3 | 4, 0, 0, 0, 0, 0]) + b"\x7c" * 49
    path = saved(tmp_path, "a.amr", magic + (pause + speech) * 2 + pause)
    (samples,), _ = audio.read(path)
    heard = [bool(half.any()) for half in samples.reshape(-1, rate // 2)]
    assert heard == [False, False, True] * 2 + [False, False]
    assert audio.open_audio(path).duration_s == pytest.approx(4, abs=0.03)


def test_vox_is_adpcm_at_8_khz_unless_told(tmp_path):
    # Each code 3 steps up by 7/8 of the smallest step, which is 16 of 2048.
    path = saved(tmp_path, "a.vox", b"\x33\xbb" * 3000)
    (samples,), rate = audio.read(path)
    assert (len(samples), rate) == (12000, 8000)
    assert list(samples[:4] * 2048) == [14, 28, 14, 0]
    assert audio.open_audio(path, "vox:6000").duration_s == 2


def test_gsm_with_and_without_a_header(tmp_path):
    layout = struct.pack("<HHIIHHHH", 49, 1, RATE, 1625, 65, 0, 2, 320)
    never_closed = b"RIFF\0\0\0\0WAVEfmt \x14\0\0\0" + layout + b"data\0\0\0\0" + bytes(65 * 25)
    assert audio.read(saved(tmp_path, "a.WAV", never_closed))[0].shape == (1, RATE)
    frames = (b"\xd0" + bytes(32)) * 50
    assert audio.read(saved(tmp_path, "a.gsm", frames + b"\xd0"))[0].shape == (1, RATE)


@pytest.mark.parametrize("law", ["mulaw", "alaw"])
def test_g711_agrees_with_ffmpeg_on_every_code(tmp_path, law):
    codes = bytes(range(256))
    header = struct.pack(">4s5I", b".snd", 24, 256, 1 if law == "mulaw" else 27, RATE, 1)
    levels = g711.decode(codes, law)
    assert np.array_equal(levels, audio.read(saved(tmp_path, "a.au", header + codes))[0][0])
    assert np.array_equal(g711.decode(g711.encode(levels, law), law), levels)


def test_g711_silence_and_clipping():
    samples = np.array([0, 2, -2], np.float32)
    assert g711.encode(samples) == b"\xff\x80\x00"
    assert g711.encode(samples, "alaw") == b"\xd5\xaa\x2a"


@pytest.mark.parametrize("size", [0, 4000, 10**7, 0xFFFFFFFF])
@pytest.mark.parametrize(("tag", "bits"), [(1, 16), (3, 32)])
def test_a_wrong_length_is_repaired_with_a_note(tmp_path, size, tag, bits):
    data = pcm.encode(STEREO.T) if tag == 1 else STEREO.T.tobytes()
    path = saved(tmp_path, "a.wav", wav(data + b"\0", tag=tag, bits=bits, size=size))
    assert_same_sound(audio.read(path)[0])
    assert "wrong length" in audio.open_audio(path).notes[0]


@pytest.mark.parametrize("after", [b"LIST\xe8\x03\0\0" + b"x" * 1000, b"TAG" + b"x" * 125])
def test_chunks_around_the_sound_are_not_sound(tmp_path, after):
    data = wav(pcm.encode(STEREO.T), before=b"junk\x03\0\0\0abc\0", after=after)
    file = audio.open_audio(saved(tmp_path, "a.wav", data))
    assert (file.duration_s, file.notes) == (4, ())


@pytest.mark.parametrize(
    ("name", "encoding", "data", "shape"),
    [
        ("a.ulaw", None, g711.encode(STEREO[0]), (1, 8000)),
        ("a.al", None, g711.encode(STEREO[0], "alaw"), (1, 8000)),
        ("a.sln16", None, pcm.encode(STEREO[0]), (1, 16000)),
        ("a.pcm", "mu-law", g711.encode(STEREO[0]), (1, 8000)),
        ("a.raw", "s16le:8000:2", pcm.encode(STEREO.T), (2, 8000)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_headerless_files(tmp_path, name, encoding, data, shape):
    file = audio.open_audio(saved(tmp_path, name, data), encoding)
    assert (file.channels, file.rate) == shape
    assert_same_sound(np.concatenate(list(file.blocks()), axis=1), STEREO[: shape[0]])


@pytest.mark.parametrize("encoding", ["mp3", "s16le:0", "s16le:8k", "alaw:8000:2:2", "alaw:5"])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(UsageError, match="CODING"):
        audio.open_audio(saved(tmp_path, "a.raw", bytes(10)), encoding)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.wav", b"", "empty"),
        ("a.wav", b"<html>Access denied</html>", "not an audio file"),
        ("a.mp3", b"<html>Access denied</html>" * 50, "not an audio file"),
        ("a.wav", wav(b"")[:30], "header is damaged"),
        ("a.wav", wav(b""), "no sound"),
        ("a.wav", wav(bytes(800), channels=0), "header is damaged"),
        ("a.wav", wav(bytes(800), rate=1), "sample rate of 1 Hz"),
        ("a.wav", wav(bytes(800), tag=0x7777), "not an audio file"),
        ("a.wav", wav(np.full(800, np.nan, "<f4").tobytes(), tag=3, bits=32), "NaN"),
        ("a.raw", bytes(800), "--encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_with_their_cause(tmp_path, name, data, cause):
    with pytest.raises(InputError, match=cause) as caught:
        audio.read(saved(tmp_path, name, data))
    assert caught.value.source == str(tmp_path / name)


@pytest.mark.parametrize("suffix", [".flac", ".opus", ".webm", ".mp3"])
def test_a_cut_file_gives_what_it_holds_and_a_torn_one_is_refused(tmp_path, suffix):
    noise = np.random.default_rng(0).normal(0, 0.1, (2, 12 * RATE)).astype(np.float32)
    audio.write(tmp_path / f"a{suffix}", noise, RATE)
    data = (tmp_path / f"a{suffix}").read_bytes()
    third = len(data) // 3
    samples, _ = audio.read(saved(tmp_path, f"cut{suffix}", data[: 2 * third]), RATE)
    assert 6.5 < samples.shape[1] / RATE < 8.5
    torn = data[:third] + np.random.default_rng(1).bytes(5000) + data[third + 5000 :]
    with pytest.raises(InputError, match="damaged"):
        audio.read(saved(tmp_path, f"torn{suffix}", torn))


def test_a_gap_in_timestamps_is_silence(tmp_path):
    samples, _ = audio.read(encode(tmp_path / "a.webm", "libopus", skip_at=1.5), RATE)
    assert np.flatnonzero(abs(samples[1]) > 0.2)[0] / RATE == pytest.approx(3, abs=0.01)


def test_over_six_hours_is_refused_from_the_header(tmp_path):
    with (tmp_path / "a.wav").open("wb") as file:
        file.write(wav(b"", tag=7, bits=8, channels=1, rate=4000))
        file.truncate(4000 * (6 * 3600 + 1))
    with pytest.raises(InputError, match="over 6 hours"):
        audio.open_audio(tmp_path / "a.wav")


@pytest.mark.parametrize("name", ["list.wav", "list.m3u8", "list.ffconcat"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_does_not_open_other_files(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    audio.write("other.mp3", STEREO, RATE)
    with pytest.raises(InputError, match="not an audio file"):
        audio.read(saved(tmp_path, name, text.encode()))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def blocks():
        yield STEREO
        raise InputError("source.wav", "damaged")

    path = saved(tmp_path, "a.wav", b"old")
    with pytest.raises(InputError):
        audio.write_blocks(path, blocks(), RATE)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("stated", [32_000, 0, 800])
@pytest.mark.parametrize("bits", [16, 32])
def test_rf64_is_read_whole_whatever_length_it_states(tmp_path, stated, bits):
    layout = struct.pack("<IHHIIHH", 16, 1, 2, 8000, 2000 * bits, bits // 4, bits)
    sizes = struct.pack("<IQQQI", 28, 0, stated, 0, 0)
    header = b"RF64\xff\xff\xff\xffWAVEds64" + sizes + b"fmt " + layout + b"data\xff\xff\xff\xff"
    (tmp_path / "a.wav").write_bytes(header + bytes(32_000))
    file = audio.open_audio(tmp_path / "a.wav")
    assert (file.exact_duration_s(), bool(file.notes)) == (16 / bits, stated != 32_000)


def test_tags_in_cp949_do_not_matter(tmp_path):
    audio.write(tmp_path / "a.flac", np.zeros(8000), 8000)
    data = (tmp_path / "a.flac").read_bytes()
    assert b"encoder=Lavf" in data
    (tmp_path / "a.flac").write_bytes(data.replace(b"=Lavf", "=상담".encode("cp949")))
    assert audio.open_audio(tmp_path / "a.flac").exact_duration_s() == 1
