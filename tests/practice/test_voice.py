"""Speaking and listening: in Chromium with a fake microphone, and the timing on its own."""

import io
import re
import wave
from base64 import b64encode
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

from callgauge import audio
from callgauge.api.practice import Address
from callgauge.audio import pcm
from callgauge.call import Word
from callgauge.live import reference
from callgauge.practice import messages
from callgauge.practice.listening import Heard, listen
from callgauge.speech.recognition import RATE, Recognition, RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec
from tests.browser import find_chromium, launch
from tests.data import dataset
from tests.endpoint import serve
from tests.practice.serving import PATIENCE_S, running
from tests.practice.trainee import answer, expect, finish, lines, press, start

# "Hello, you have reached the customer service line. How can I help you today?"
SPEECH = audio.read(Path(reference.__file__).parent / "data/en/greeting.opus", RATE)[0][0]
LEAD_S = 3
ANSWER = np.pad(SPEECH, (LEAD_S * RATE, RATE))
# A busy machine records more slowly than the clock runs, so the sound itself is counted.
COUNT_SOUND = """
    window.AudioWorkletNode = class extends AudioWorkletNode {
      constructor(context, ...rest) {
        super(context, ...rest);
        window.recordedS = 0;
        window.recorder = this;
        const count = ({ data }) => {
          if (window.recorder === this) window.recordedS += data.length / context.sampleRate;
        };
        this.port.addEventListener("message", count);
      }
    };
"""
# A line begins some time after its sound has been fetched. The microphone's sound is not counted.
COUNT_LINES = """
    window.linesBegun = window.linesEnded = 0;
    const connect = AudioNode.prototype.connect;
    AudioBufferSourceNode.prototype.connect = function (to) {
      if (this.context instanceof AudioContext && to === this.context.destination) {
        window.linesBegun += 1;
        this.addEventListener("ended", () => (window.linesEnded += 1));
      }
      return connect.call(this, to);
    };
"""
# Chromium's fake microphone has a clock of its own, so a busy machine tears its sound. Where the
# words matter, the page opens that microphone but hears a sound on the clock of its own context.
UNTORN = """(base64, sampleRate) => {
    const pcm = new Int16Array(Uint8Array.from(atob(base64), (c) => c.charCodeAt()).buffer);
    AudioContext.prototype.createMediaStreamSource = function (stream) {
      if (stream.getAudioTracks()[0].readyState !== "live") throw new Error("no microphone");
      const buffer = new AudioBuffer({ length: pcm.length, sampleRate });
      buffer.copyToChannel(Float32Array.from(pcm, (sample) => sample / 32768), 0);
      const loopStart = buffer.duration - 0.1; // Its last silence goes on.
      const source = new AudioBufferSourceNode(this, { buffer, loop: true, loopStart });
      source.start();
      return source;
    };
}"""


def tone(seconds):
    """A WAV file that stands for a line of the customer's."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        wav.writeframes(pcm.encode(0.1 * np.sin(np.arange(int(seconds * RATE)) / 8)))
    return file.getvalue()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """A browser whose microphone, each time that it is opened, hears `ANSWER`."""
    from playwright.sync_api import sync_playwright

    if find_chromium() is None:
        pytest.skip("no browser on PATH")
    sound = tmp_path_factory.mktemp("microphone") / "answer.wav"
    audio.write(sound, ANSWER, RATE)
    flags = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={sound}%noloop",
    )
    with sync_playwright() as playwright, launch(playwright, *flags) as browser:
        yield browser


def play_into_microphone(page, samples):
    """Each recording hears exactly `samples`, however busy the machine is."""
    page.add_init_script(COUNT_SOUND)
    page.add_init_script(f"({UNTORN})('{b64encode(pcm.encode(samples)).decode()}', {RATE})")


def speak(page):
    expect(page.locator(".microphone")).to_have_text("Done speaking")
    page.wait_for_function(f"() => window.recordedS > {LEAD_S + len(SPEECH) / RATE}")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Correct anything")
    page.evaluate("window.recordedS = 0")


def test_a_spoken_conversation(page, folder, judge, monkeypatch):
    whisper = RecognizerSpec("tiny")
    whisper.prepare()
    stored = []
    monkeypatch.setattr(
        "callgauge.speech.synthesis.synthesized.remember", lambda *entry: stored.append(entry)
    )
    with (
        serve(tone(0.3), tone(2 * PATIENCE_S)) as voice,
        running(
            folder, judge=judge, recognizer=whisper, voice=VoiceSpec(endpoint=voice.url, name="a")
        ) as url,
    ):
        play_into_microphone(page, ANSWER)
        page.add_init_script("localStorage['callgauge.1.settings'] = '{\"voice\": \"server\"}'")
        page.add_init_script(COUNT_LINES)
        start(page, url)
        page.wait_for_function("() => window.linesEnded === 1")
        press(page, "Speak")
        speak(page)
        heard = page.input_value("#answer")
        assert "customer service line" in heard.lower() and "help you today" in heard
        page.keyboard.type(" It comes on Friday.\n")

        # The microphone now opens by itself. It is opened again once the line is surely playing.
        expect(page.locator(".microphone")).to_have_text("Done speaking")
        page.keyboard.press("Escape")
        page.wait_for_function("() => window.linesBegun === 2")
        press(page, "Speak")
        speak(page)
        page.keyboard.type(" Delivery is free.\n")
        expect(lines(page)).to_have_count(3)
        finish(page)
    expect(page.locator(".answer").first).to_have_text(f"{heard} It comes on Friday.")
    expect(page.locator(".timed").first).to_contain_text("answered after")
    expect(page.locator(".timed").last).to_have_text("talked over the customer")
    expect(page.locator(".tiles dd").last).to_have_text("1 of 2")
    assert [request.json["input"] for request in voice.requests][:2] == [
        "When will it come?",
        "What does it cost?",
    ]
    assert stored == []


def test_a_korean_answer_is_heard_and_graded(page, folder, judge):
    # "6시에 저희 집으로 오세요."
    clip = dataset("deeply-korean-read") / "audio/sub100100a00078.wav"
    play_into_microphone(page, np.pad(audio.read(clip, RATE)[0][0], RATE // 2))
    (folder / "예약.csv").write_text("질문,항목,내용\n어디로 갈까요?,장소,집으로 오세요\n", "utf-8")
    with running(folder, judge=judge, recognizer=RecognizerSpec("base"), language="ko") as url:
        page.add_init_script("localStorage['callgauge.1.settings'] = '{\"voice\": \"off\"}'")
        start(page, url, "예약")
        page.click(".microphone")
        page.wait_for_function("() => window.recordedS > 3")
        page.keyboard.press("Enter")
        expect(page.locator("#answer")).to_have_value(re.compile("집으로 오세요"))
        page.keyboard.press("Enter")
        # Only the customer's next line settles that it was an answer.
        expect(lines(page)).to_have_count(2)
        expect(page.locator(".feedback .chip")).to_have_text("✓ 장소")


def test_a_recording_outlasts_the_server_and_the_page(page, folder, judge):
    page.add_init_script(COUNT_SOUND)
    options = {"judge": judge, "recognizer": RecognizerSpec(lambda *_: "It comes on Friday.")}
    with running(folder, **options) as url:
        start(page, url)
        press(page, "Speak")
        page.wait_for_function(f"() => window.recordedS > {LEAD_S + 1}")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Your recording is kept")
    page.goto("about:blank")
    with running(folder, address=Address(port=urlsplit(url).port), **options):
        page.goto(url)
        page.get_by_role("link", name="A late parcel").click()
        expect(page.locator("#answer")).to_have_value("It comes on Friday.")
        page.reload()
        expect(page.locator(".microphone")).to_have_text("Speak")
        expect(page.locator("#answer")).to_have_value("It comes on Friday.")


def test_only_a_voice_on_the_device_is_used_and_a_long_recording_stops(
    page, folder, judge, monkeypatch
):
    monkeypatch.setattr(messages, "MAX_RECORDING_S", 1)
    page.add_init_script("""
        window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
        speechSynthesis.getVoices = () => [
          { name: "cloud", lang: "en-US", localService: false },
          { name: "other language", lang: "enm-GB", localService: true, default: true },
          { name: "novelty", lang: "en-US", localService: true },
          { name: "local", lang: "en_GB", localService: true, default: true },
        ];
        speechSynthesis.speak = (line) => { document.title = `${line.voice.name}: ${line.text}`; };
    """)
    with running(folder, judge=judge, recognizer=RecognizerSpec(lambda *_: "")) as url:
        start(page, url)
        press(page, "Speak")
        expect(page.get_by_role("alert")).to_contain_text("so it has stopped")
        page.keyboard.type("It comes on Friday.\n")
        expect(page).to_have_title("local: What does it cost?")


def test_a_slow_recogniser_can_be_given_up_on(page, url):
    page.add_init_script(COUNT_SOUND)
    page.route("**/api/microphone", lambda route: route.fulfill(body="null"))
    page.route("**/api/hear", lambda route: None)
    start(page, url)
    press(page, "Speak")
    page.wait_for_function("() => window.recordedS > 0.1")
    page.keyboard.type("\nIt comes on Friday.\n")
    expect(page.get_by_role("alert")).to_contain_text("Esc cancels")
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    expect(page.locator(".you .bubble")).to_have_text("It comes on Friday.")


def test_the_microphone_is_closed_again_if_the_server_is_away(page, folder, judge):
    page.add_init_script("MediaStreamTrack.prototype.stop = () => (document.title = 'closed')")
    with running(folder, judge=judge) as url:
        start(page, url)
    press(page, "Speak")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(page).to_have_title("closed")


class Hears:
    def __init__(self, *words):
        self.words = tuple(Word(*word) for word in words)

    def recognize(self, utterances, language):
        return (Recognition(self.words) for _ in utterances)


@pytest.mark.parametrize(
    ("start_s", "end_s", "response_ms", "talked_over"),
    [
        (0.2, 1.8, 1200, False),
        (-9.0, -4.0, 7000, False),  # The microphone was opened after the line had ended.
        (0.5, 5.0, None, True),
    ],
)
def test_an_answer_is_timed_against_the_line(start_s, end_s, response_ms, talked_over):
    recognizer = Hears((3.0, 3.4, "Hello,"), (3.5, 3.7, "you"))
    found = listen(ANSWER, recognizer, "en", Heard("When will it come?", start_s, end_s))
    assert (found.text, found.talked_over) == ("Hello, you", talked_over)
    assert found.response_ms == (response_ms and pytest.approx(response_ms, abs=60))


def test_a_line_that_was_only_read_gives_no_timing():
    found = listen(ANSWER, Hears((3.0, 3.4, "Hello")), "en", None)
    assert (found.text, found.response_ms, found.talked_over) == ("Hello", None, None)


def test_the_customers_voice_in_the_microphone_is_neither_answer_nor_talk_over():
    recognizer = Hears((3.0, 3.4, "When"), (3.4, 3.7, "will"), (3.7, 4.0, "it"), (6, 7, "Friday."))
    found = listen(ANSWER, recognizer, "en", Heard("When will it come?", 2.9, 4.5))
    assert (found.text, found.response_ms, found.talked_over) == ("Friday.", None, None)


def test_a_voice_that_cannot_be_had_is_turned_off(page, folder, judge):
    with running(folder, judge=judge, voice=VoiceSpec(name="nobody")) as url:
        start(page, url)
        page.select_option("#voice", "server")
        answer(page, "It comes on Friday.")
        plain = "The customer's voice is not available, so it is now off."
        expect(page.get_by_role("alert")).to_have_text(plain)
        expect(page.locator("#voice")).to_have_value("off")
        page.get_by_role("link", name="For trainers").click()
        expect(page.locator(".troubles")).to_contain_text("no local voice 'nobody'")
