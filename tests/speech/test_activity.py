"""The detector on calls laid out from the sample call's voices, under what real lines do."""

import numpy as np
import pytest
from scipy.signal import resample_poly

from callgauge import audio, sources
from callgauge.call import Call, spans
from callgauge.sample import RECORDING
from callgauge.speech.activity import SameChannelsError, detect
from callgauge.speech.network import Listener
from callgauge.timing.measure import measure
from tests.speech.laying import (
    RATE,
    SCRIPT,
    add,
    assert_speech,
    clip,
    echo,
    hear,
    kinds,
    laps,
    lay,
    noise,
    tone,
)


@pytest.mark.parametrize("gain_db", [0, -25])
def test_edges_on_a_clean_line_at_any_level(gain_db):
    tracks = lay()
    tracks[0] *= 10 ** (gain_db / 20)
    heard = hear(tracks)
    assert_speech(heard.customer, 0, within=0.03)
    assert_speech(heard.agent, 1, within=0.03)
    assert heard.duration_s == 28


def test_edges_in_noise_and_on_a_constant_offset():
    tracks = lay()
    tracks[0] += noise(-10) + 0.2
    heard = hear(tracks)
    assert_speech(heard.customer, 0, within=0.2)
    assert heard.customer.speech_db - heard.customer.noise_db == pytest.approx(10, abs=4)


@pytest.mark.parametrize(("delay_s", "db"), [(0.06, -12), (0.3, -20), (0.6, -12), (0, -20)])
def test_echo_is_not_speech_and_a_barge_in_under_it_is_found(delay_s, db):
    tracks = lay()
    tracks[0] += echo(tracks[1], delay_s, db)
    heard = hear(tracks)
    assert_speech(heard.customer, 0, within=0.1)
    assert kinds(heard.customer, "echo")[0][0] == pytest.approx(0.5 + delay_s, abs=0.05)


def test_echo_that_no_fixed_filter_can_cancel():
    tracks = lay()
    tracks[0] += resample_poly(echo(tracks[1], 0.15, -15), 3001, 3000)[: tracks.shape[1]]
    speech = spans.merge(hear(tracks).customer.speech, 0.6)
    np.testing.assert_allclose([s.start for s in speech], [4, 8, 10, 14.5, 20.5], atol=0.05)


@pytest.mark.parametrize("first_delay_s", [None, 0.35])
def test_the_speakerphone_may_be_switched_on_or_moved_in_mid_call(first_delay_s):
    script = laps(3)
    tracks, cut = lay(script, seconds=84), 56 * RATE
    if first_delay_s:
        tracks[0, :cut] += echo(tracks[1], first_delay_s, -15)[:cut]
    tracks[0, cut:] += echo(tracks[1], 0.1, -15)[cut:]
    assert_speech(hear(tracks).customer, 0, within=0.1, script=script)


def test_lost_packets_do_not_cut_speech_short():
    tracks = lay()
    tracks[0] += noise(-20)
    tracks[0] *= np.repeat(np.random.default_rng(7).random(1400) > 0.05, 160)
    assert_speech(hear(tracks).customer, 0, within=0.15)


def test_mp3_at_a_telephone_rate_does_not_shorten_latency(tmp_path):
    audio.write(tmp_path / "call.mp3", lay().astype(np.float32), RATE)
    (source,), _ = sources.discover([tmp_path], sources.ReadOptions())
    waits = measure(sources.load(source)).metrics.samples["response_latency_ms"]
    assert waits == pytest.approx([880] * 3, abs=35)


def test_a_channel_of_only_echo_or_noise_is_silent():
    for sound in (lambda agent: echo(agent, 0.2, -12), lambda _: noise(0), np.zeros_like):
        tracks = lay()
        tracks[0] = sound(tracks[1])
        heard = hear(tracks)
        assert (heard.customer.speech, heard.customer.speech_db) == ((), None)
        assert_speech(heard.agent, 1, within=0.03)


def test_a_near_whisper_is_still_speech():
    tracks = lay()
    add(tracks[0], clip("ask") * 10 ** (-25 / 20), 17.5)
    assert_speech(hear(tracks).customer, 0, within=0.08, script=[*SCRIPT, ("ask", 17.5)])


def test_office_sounds_under_the_bot_are_not_speech():
    rng = np.random.default_rng(3)
    tracks = lay()
    for start in rng.uniform(0, 27, 150):
        add(tracks[1], rng.normal(0, 0.03, 200) * np.exp(-np.arange(200) / 40), start)
    for start in rng.uniform(0, 26, 30):
        add(tracks[1], clip("bid") * 0.02, start)
    heard = hear(tracks)
    assert_speech(heard.agent, 1, within=0.35)
    assert not kinds(heard.agent, "music")


def test_a_bang_is_a_noise_and_not_speech():
    tracks = lay()
    add(tracks[0], np.random.default_rng(4).normal(0, 0.2, 2400) * np.linspace(1, 0, 2400), 18.0)
    heard = hear(tracks)
    assert_speech(heard.customer, 0, within=0.03)
    np.testing.assert_allclose(kinds(heard.customer, "noise"), [(18.0, 18.3)], atol=0.04)


def test_keypad_tones_are_a_turn():
    tracks = lay([("reply", 0.5), ("reply", 6.0)], seconds=10)
    keys = [(697, 1209), (941, 1336), (852, 1477), (941, 1209)]
    for index, pair in enumerate(keys):
        add(tracks[0], tone(pair, 0.1), 4 + 0.3 * index)
    heard = hear(tracks)
    assert (heard.customer.speech, len(kinds(heard.customer, "dtmf"))) == ((), 4)
    (event,) = measure(Call("a", 10, heard.customer, heard.agent)).events
    assert (event.kind, event.length_s) == ("response", pytest.approx(1.0, abs=0.02))


def test_a_beep_is_neither_speech_nor_a_noise():
    tracks = lay()
    add(tracks[0], tone([1000], 0.4), 18.0)
    heard = hear(tracks)
    assert_speech(heard.customer, 0, within=0.03)
    np.testing.assert_allclose(kinds(heard.customer, "beep"), [(18.0, 18.4)], atol=0.02)
    assert not kinds(heard.customer, "noise")


@pytest.mark.parametrize("hertz", [(440, 480), (425,), (400, 450)])
def test_ring_tone_opens_the_call(hertz):
    tracks = lay([("pitch", 6.0), ("bid", 7.0)], seconds=14)
    for start in (0, 3):
        add(tracks[1], tone(hertz, 1.0), start)
    heard = hear(tracks)
    np.testing.assert_allclose(kinds(heard.agent, "ring"), [(0, 1), (3, 4)], atol=0.03)
    found = measure(Call("a", 14, heard.customer, heard.agent)).events
    assert [event.kind for event in found] == ["uninterruptible"]


def tune(seconds, level):
    notes = 220 * 2 ** (np.random.default_rng(5).choice([0, 2, 4, 7, 9, 12], seconds * 2) / 12)
    fade = np.exp(-np.arange(RATE // 2) / 3000)
    return np.concatenate([tone([f, 1.5 * f, 2 * f, 3 * f], 0.5, level) * fade for f in notes])


def plucked(seconds, level):
    """Eight short notes a second, over a hi-hat."""
    rng = np.random.default_rng(5)
    notes = 330 * 2 ** (rng.choice([0, 2, 4, 7, 9, 12], seconds * 8) / 12)
    fade = np.exp(-np.arange(RATE // 8) / 300)
    played = (tone([f, 2 * f], 0.125, level) + rng.normal(0, level / 4, RATE // 8) for f in notes)
    return np.concatenate([note * fade for note in played])


@pytest.mark.parametrize("music", [tune(10, 0.04), plucked(10, 0.1)], ids=["slow", "plucked"])
def test_hold_music_is_found(music):
    tracks = lay([("reply", 0.5), ("ask", 4.0), ("reply", 6.0), ("reply", 22.0)])
    add(tracks[1], music, 10)
    heard = hear(tracks)
    np.testing.assert_allclose(kinds(heard.agent, "music"), [(10, 20)], atol=0.6)
    assert heard.untrusted is None


def test_typing_while_the_bot_thinks_is_no_music():
    rng = np.random.default_rng(7)
    tracks = lay([("reply", 0.5), ("ask", 4.0), ("reply", 6.0), ("reply", 22.0)])
    for at in 10 + np.cumsum(rng.gamma(4, 0.03, 80)):
        ring = tone(rng.uniform(400, 1700, 3), 0.05, 0.1) + rng.normal(0, 0.1, 400)
        add(tracks[1], ring * np.exp(-np.arange(400) / 80), at)
    assert not kinds(hear(tracks).agent, "music")


@pytest.mark.parametrize("under", [tune(28, 0.008), tone(range(180, 1200, 60), 28, 0.002)])
def test_music_or_buzz_under_the_whole_call_is_no_hold_music(under):
    tracks = lay([("reply", 0.5), ("ask", 4.0), ("reply", 6.0), ("reply", 22.0)])
    tracks[1] += under
    heard = hear(tracks)
    assert not kinds(heard.agent, "music")
    assert [round(s.start) for s in spans.merge(heard.agent.speech, 0.6)][1:] == [6, 22]


def test_a_long_call_has_no_seams():
    script = laps(9)
    heard = hear(lay(script, seconds=252))
    assert_speech(heard.customer, 0, within=0.03, script=script)
    assert_speech(heard.agent, 1, within=0.03, script=script)


def test_one_mix_on_both_channels_is_refused():
    mix = lay().sum(axis=0)
    with pytest.raises(SameChannelsError):
        hear(np.stack([mix, 0.5 * mix]))


@pytest.mark.parametrize("samples", [0, 1, 100, 5000])
def test_a_tiny_recording_holds_nothing(samples):
    heard = hear(np.random.default_rng(6).normal(0, 0.01, (2, samples)))
    assert (heard.customer.speech, heard.duration_s) == ((), round(samples / RATE, 3))


def test_a_live_stream_is_heard_alike_in_any_pieces():
    sound = lay()[0, : 6 * RATE].astype(np.float32)
    whole, listener = Listener().feed(sound), Listener()
    pieces = [p for piece in np.array_split(sound, 301) for p in listener.feed(piece)]
    np.testing.assert_allclose(pieces, whole, atol=1e-3)
    assert max(whole[:120]) < 0.5 < min(whole[130:140])


@pytest.mark.parametrize("seed", range(40))
def test_any_scrap_of_a_call_is_read(seed):
    rng = np.random.default_rng(seed)
    rows, rate = audio.read(RECORDING, 8000)
    length = int(rate * rng.choice([0.01, 0.3, 2, 8]))
    scrap = np.stack([np.roll(row, rng.integers(len(row)))[:length] for row in rows])
    scrap[seed % 2, : rng.integers(length)] = 0
    scrap[seed % 2] += np.roll(scrap[1 - seed % 2], rng.integers(4000)) * rng.choice([0, 0.3])
    heard = detect(audio.ArrayAudio(*scrap, rate))
    spoken = heard.customer.speech + heard.agent.speech
    assert all(0 <= start < end <= heard.duration_s for start, end in spoken)
