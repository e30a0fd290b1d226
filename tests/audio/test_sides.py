import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callgauge.audio import ArrayAudio, Channel, FileAudio, clips, open_audio, resample, write
from callgauge.errors import InputError

RATE = 8000
NOISE = (np.random.default_rng(0).integers(-9000, 9000, (2, 40 * RATE)) / 32768).astype(np.float32)


def whole(audio, rate=RATE):
    return np.concatenate(list(audio.blocks(rate)), axis=1)


def test_the_shorter_array_ends_in_silence():
    samples = whole(ArrayAudio(NOISE[0], NOISE[1, :100], RATE))
    assert np.array_equal(samples[0], NOISE[0])
    assert np.array_equal(samples[1], np.pad(NOISE[1, :100], (0, NOISE.shape[1] - 100)))


def test_resampling_in_blocks_has_no_seams():
    assert np.allclose(
        whole(ArrayAudio(*NOISE, RATE), 16000), resample(NOISE, RATE, 16000), atol=1e-4
    )


def test_the_customer_may_be_on_the_right(tmp_path):
    write(tmp_path / "a.wav", NOISE, RATE)
    file = open_audio(tmp_path / "a.wav")
    audio = pickle.loads(pickle.dumps(FileAudio(Channel(file, 1), Channel(file, 0))))
    assert np.array_equal(whole(audio), NOISE[::-1])


def test_two_files_are_joined_at_their_offset(tmp_path):
    write(tmp_path / "a.wav", NOISE[0], RATE)
    write(tmp_path / "b.flac", NOISE[1, 2 * RATE :], RATE)
    late = Channel(open_audio(tmp_path / "b.flac"), offset_s=2)
    expected = NOISE.copy()
    expected[1, : 2 * RATE] = 0
    assert np.array_equal(whole(FileAudio(Channel(open_audio(tmp_path / "a.wav")), late)), expected)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(-2, 45), st.integers(0, 30)), max_size=6))
def test_clips_are_slices_of_the_whole(stretches):
    spans = sorted((start, start + length) for start, length in stretches)
    audio = ArrayAudio(*NOISE, RATE)
    both, agent = clips(audio, None, spans, RATE), clips(audio, "agent", spans, RATE)
    for (start, end), two, one in zip(spans, both, agent, strict=True):
        expected = NOISE[:, max(0, start) * RATE : max(0, end) * RATE]
        assert np.array_equal(two, expected)
        assert np.array_equal(one, expected[1])


def compressed(path):
    write(path, NOISE, RATE)
    return FileAudio(Channel(file := open_audio(path), 0), Channel(file, 1))


def test_a_compressed_call_reads_its_file_again_only_beyond_its_opening(tmp_path):
    audio = compressed(path := tmp_path / "a.flac")
    assert np.allclose(whole(audio, 16000), resample(NOISE, RATE, 16000), atol=1e-4)
    for _ in range(2):
        next(audio.blocks(RATE))[:] = 0
        assert np.array_equal(whole(audio), NOISE)
    path.unlink()
    assert np.array_equal(
        next(clips(audio, None, [(29, 30)], RATE)), NOISE[:, 29 * RATE : 30 * RATE]
    )
    with pytest.raises(InputError):
        next(clips(audio, None, [(39, 40)], RATE))


def test_many_calls_that_were_read_hold_one_opening_and_pickle_none(tmp_path):
    file = compressed(tmp_path / "a.flac").customer.file
    calls = [FileAudio(Channel(file, n % 2), Channel(file, 1 - n % 2)) for n in range(8)]
    tracemalloc.start()
    for n, audio in enumerate(calls):
        assert np.array_equal(whole(audio), NOISE[::-1] if n % 2 else NOISE)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < NOISE.nbytes
    assert len(pickle.dumps(calls)) < 2000


def test_a_long_call_is_never_in_memory(tmp_path):
    with (tmp_path / "a.ulaw").open("wb") as file:
        file.truncate(1800 * RATE)
    file = open_audio(tmp_path / "a.ulaw")
    audio = FileAudio(Channel(file), Channel(file, offset_s=600))
    tracemalloc.start()
    lengths = [len(clip) for clip in clips(audio, "agent", [(1, 2), (2399, 2500)], RATE)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert lengths == [RATE, RATE]
    assert peak < 15e6
