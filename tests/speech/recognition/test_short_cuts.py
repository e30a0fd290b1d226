"""The parts of Whisper that we run ourselves: merging frames, the beam search and word times."""

import numpy as np
import pytest

from callgauge.speech.recognition.alignment import token_ends
from callgauge.speech.recognition.merging import merge_alike, thin_silence
from callgauge.speech.recognition.search import Search

END = 3


def test_silence_is_thinned_and_every_frame_of_sound_is_kept():
    silent = np.array([False] * 3 + [True] * 5 + [False] * 2 + [True] * 21)
    assert thin_silence(silent).tolist() == [1, 1, 1, 2, 3, 1, 1, 2, 4, 7, 7, 1]


def test_like_neighbours_merge_into_their_weighted_mean():
    frames = np.array([[9, 0, 0], [8, 0, 0], [0, 9, 0], [0, 0, 9], [0, 0, 9]], np.float32)
    merged, sizes = merge_alike(frames, np.array([3, 1, 1, 1, 1]), 3)
    assert sizes.tolist() == [4, 1, 2]
    assert merged.tolist() == [[8.75, 0, 0], [0, 9, 0], [0, 0, 9]]


def test_a_few_large_features_do_not_decide_what_merges():
    first, second = np.random.default_rng(0).normal(size=(2, 64))
    frames = np.array([first, first, second, second], np.float32)
    frames[:, :2] = [[30, -30], [-30, 30], [-30, 30], [30, -30]]
    assert merge_alike(frames, np.ones(4, int), 2)[1].tolist() == [2, 2]
    assert merge_alike(frames, np.ones(4, int), 3)[1].tolist() != [1, 2, 1]


@pytest.mark.parametrize("count", [1, 7, 40])
def test_merging_loses_no_frame(count):
    frames = np.random.default_rng(0).normal(size=(40, 8)).astype(np.float32)
    merged, sizes = merge_alike(frames, np.ones(40, int), count)
    assert (len(merged), sizes.sum()) == (count, 40)
    assert sizes @ merged == pytest.approx(frames.sum(axis=0), abs=1e-4)


def test_a_token_ends_where_attention_moves_on():
    attention = np.full((4, 2, 80), 0.001)
    for token, (start, end) in enumerate([(0, 10), (10, 45), (45, 60), (60, 80)]):
        attention[token, :, start:end] = 1
    assert token_ends(attention) == pytest.approx([10, 45, 60], abs=1)


def test_a_text_that_stops_early_is_not_spread_over_the_rest_of_the_sound():
    attention = np.random.default_rng(0).random((4, 3, 800)) * 1e-4
    attention[2, :, 100:] *= 5
    for token, (start, end) in enumerate([(0, 10), (10, 45), (45, 60), (60, 80)]):
        attention[token, :, start:end] += np.linspace(0.5, 1, end - start)
    assert token_ends(attention) == pytest.approx([10, 45, 60], abs=1)


@pytest.mark.parametrize(("tokens", "frames"), [(0, 5), (6, 1), (6, 3)])
def test_every_token_gets_a_time_however_few_the_frames(tokens, frames):
    ends = token_ends(np.random.default_rng(0).random((tokens + 1, 2, frames)))
    assert len(ends) == tokens and ends == sorted(ends) and all(0 <= end < frames for end in ends)


def searched(chances, limit=10):
    """The best text, where `chances` gives those of the next token after a text."""
    search = Search(END, limit)
    while search.beams:
        logprobs = np.log(np.array([chances(beam.tokens) for beam in search.beams]) + 1e-9)
        search.advance(range(len(logprobs)), logprobs, logprobs)
    assert len(search.best.looks) == len(search.best.tokens) + 1
    return search.best.tokens


def test_a_close_second_choice_wins_by_what_follows_it():
    table = {(): [0.55, 0.45, 0, 0], (0,): [0.3, 0.3, 0.4, 0], (1,): [0, 0, 1, 0]}
    assert searched(lambda text: table.get(text, [0, 0, 0, 1])) == (1, 2)


def test_a_text_goes_on_past_a_likelier_early_end():
    table = {(): [1, 0, 0, 0], (0,): [0, 0.4, 0, 0.6], (0, 1): [0, 0, 1, 0]}
    assert searched(lambda text: table.get(text, [0, 0, 0, 1])) == (0, 1, 2)


def test_a_loop_stops_at_the_limit():
    assert searched(lambda text: [1, 0, 0, 0], limit=5) == (0,) * 5
