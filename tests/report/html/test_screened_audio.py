"""What can be understood in a report's clips. A tone stands for speech; a blur holds none of it."""

import numpy as np
import pytest

from callgauge import audio
from callgauge.call import SIDES, Call, Span, Track, Word
from callgauge.privacy.masking import mask_call
from callgauge.runs.run import Run
from callgauge.sources import CallSource
from callgauge.suites.analysis.page import write
from tests.browser import browser, page  # noqa: F401
from tests.report.html.drawn import RATE, record, store

# ruff: noqa: F811

TONE_HZ = 3500
AGENT = (Word(0, 2, "Good morning, how can I help you?"), Word(14, 16, "Let me look that up now."))
CUSTOMER = (
    Word(3, 5, "I would like to pay my bill."),
    Word(7, 11, "I have it here with me in the pocket of my winter coat."),
)


def report(folder, customer=CUSTOMER, agent=AGENT, name="call", choice="all", **fields):
    tracks = (
        Track(tuple(Span(*word[:2]) for word in speech), tuple(words))
        for speech, words in ((CUSTOMER, customer), (AGENT, agent))
    )
    call = Call("a", 18, *tracks)
    times = np.arange(18 * RATE) / RATE
    speaking = [sum((a <= times) & (times < b) for a, b in call.track(s).speech) for s in SIDES]
    # Each side leaks into the other's channel.
    sound = np.array([[0.3, 0.03], [0.03, 0.3]]) @ speaking * np.sin(2 * np.pi * TONE_HZ * times)
    path = folder / f"{name}.wav"
    audio.write(path, sound.astype(np.float32), RATE)
    stored, masked = mask_call(call)
    fields = {"masked": masked, "excluded": None} | fields
    one = record(stored, has_audio=True, origin=CallSource("a", (path,)).to_json(), **fields)
    return write(store(folder / "run", [one]), audio=choice)


def heard(path, start_s, end_s):
    """How a stretch of the whole call's clip sounds, on either channel."""
    part = audio.read(next(path.parent.glob("audio/clip-000001-*")))[0]
    part = part[:, round(start_s * RATE) : round(end_s * RATE)]
    return "clear" if holds_tone(part) else "blurred" if np.abs(part).max() > 0.01 else "silent"


def holds_tone(samples):
    tone = np.exp(2j * np.pi * TONE_HZ * np.arange(samples.shape[1]) / RATE)
    frames = (samples * tone)[:, : samples.shape[1] // 800 * 800].reshape(len(samples), -1, 800)
    return np.abs(frames.mean(axis=2)).max() > 0.005


@pytest.mark.parametrize(
    ("words", "sound"),
    [
        ([CUSTOMER[1]], "clear"),
        ([Word(7, 8, "It is"), Word(8, 9, "4111 1111"), Word(10.5, 11, "1111")], "silent"),
        (
            [Word(7, 8, "It is"), Word(8, 8.5, "[PII]"), Word(8.5, 11, "if I am not wrong")],
            "silent",
        ),
        ([Word(7, 8.5, "my card number is")], "silent"),
        ([Word(7, 9, "I have it here with me")], "blurred"),
        ([Word(7, 9, "I have it here with me"), Word(9, 11, "Okay.")], "blurred"),
        ([Word(7, 9, "I have it here with me"), Word(9, 11, "четыре один один один")], "blurred"),
    ],
)
def test_an_answer_is_heard_only_if_its_words_account_for_it_and_are_harmless(
    tmp_path, words, sound
):
    path = report(tmp_path, [CUSTOMER[0], *words])
    assert heard(path, 7, 11) == sound
    assert heard(path, 0, 2) == heard(path, 14, 16) == "clear"
    assert ("words cover is blurred" in path.read_text("utf-8")) == (sound == "blurred")


@pytest.mark.parametrize("choice", ["worst", "all"])
@pytest.mark.parametrize("words", [((), ()), (CUSTOMER, ()), ((), AGENT)])
def test_without_both_sides_words_no_clip_can_be_understood(tmp_path, words, choice):
    clips = list((report(tmp_path, *words, choice=choice).parent / "audio").iterdir())
    assert len(clips) == 3
    for samples, _ in map(audio.read, clips):
        assert np.abs(samples).max() > 0.1 and not holds_tone(samples)


def test_a_blur_keeps_the_timing(tmp_path):
    path = report(tmp_path, (), ())
    assert [heard(path, *span) for span in ((5.06, 6.96), (7, 7.1), (10.9, 11))] == [
        "silent",
        "blurred",
        "blurred",
    ]


def test_a_record_of_an_earlier_version_is_screened_when_it_is_shown(tmp_path):
    named = CUSTOMER[1]._replace(text="My name is Marla Quintrell and I have it here.")
    run = report(tmp_path).parent
    (old,) = Run.read(run).calls()
    old.pop("excluded", None)
    old["words"]["customer"][1] = named
    path = write(store(tmp_path / "old", [old]), audio="all")
    assert "Quintrell" not in path.read_text("utf-8")
    assert heard(path, 7, 11) == "silent"


def test_a_call_without_words_plays_its_own_file_while_that_is_there(tmp_path, page):
    expect = pytest.importorskip("playwright.sync_api").expect
    path = report(tmp_path, (), (), name="통화 #1")
    for source, note in ((".wav", "the recording itself"), (".flac", "is blurred")):
        page.goto(path.as_uri())
        card = page.locator("#call-1")
        expect(card.locator("li", has_text=note)).to_be_visible()
        expect(card.locator("li.muted:visible")).to_have_count(1)
        card.get_by_role("button", name="Play").click()
        expect(card.locator("time")).to_have_text("0:01")
        assert card.locator("audio").get_attribute("src").endswith(source)
        (tmp_path / "통화 #1.wav").unlink(missing_ok=True)


def test_a_file_named_for_a_phone_number_is_not_linked(tmp_path):
    assert "48273915" not in report(tmp_path, (), (), name="01048273915").read_text("utf-8")
