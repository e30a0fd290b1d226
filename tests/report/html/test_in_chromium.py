import re
import shutil
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from math import dist
from threading import Thread

import numpy as np
import pytest

from callgauge import audio as sound
from callgauge.api.demo import demo
from callgauge.call import Word
from callgauge.runs.run import Failure
from callgauge.suites.analysis.page import write
from tests.browser import browser, page  # noqa: F401
from tests.report.html.drawn import call, record, recorded, store

# ruff: noqa: F811

expect = pytest.importorskip("playwright.sync_api").expect

CELLS_CUT_OFF = """[...document.querySelectorAll("td")].filter((cell) =>
    cell.getBoundingClientRect().right > cell.closest(".card").getBoundingClientRect().right
).map((cell) => cell.textContent)"""
PLACES = "(all) => all.map((one) => one.getBoundingClientRect()).map((box) => [box.x, box.y])"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return demo(out=tmp_path_factory.mktemp("demo") / "통화 #1 100%").report


def until(audio, condition):
    """Wait for the audio element to meet a condition, and return its time then."""
    return audio.evaluate(
        f"""async (audio) => {{
            for (let tries = 0; !({condition}); tries++) {{
                if (tries > 2000) throw new Error("the audio never got there");
                await new Promise((resume) => setTimeout(resume, 10));
            }}
            return audio.currentTime;
        }}"""
    )


def open_slow_reply(page, report):
    page.goto(report.as_uri())
    card = page.locator("#slow_response-1")
    times = [float(card.get_attribute(f"data-{name}")) for name in ("start", "end", "shift")]
    return card, card.locator("audio"), card.get_by_role("slider"), *times


def test_the_demo_shows_its_faults(page, report):
    page.goto(report.as_uri())
    expect(page.locator("h1")).to_have_text(page.locator(".findings h3").first.inner_text())
    expect(page.locator("#findings")).to_contain_text("Something goes wrong 4 times in this call")
    expect(page.locator("#moments .player")).to_have_count(4)
    expect(page.locator("#false_barge_in-1")).to_contain_text("Hello?")
    expect(page.locator("#signals tr", has_text="Hello?")).to_contain_text("A false stop")
    for link in page.locator("a[href^='#']").all():
        expect(page.locator(link.get_attribute("href"))).to_have_count(1)


def test_a_moment_plays_from_disk_and_asks_for_nothing_else(page, report):
    card, audio, slider, start, _, shift = open_slow_reply(page, report)
    card.get_by_role("button", name="Play").click()
    assert until(audio, f"audio.currentTime > {start + shift + 0.3}") < start + shift + 5
    assert float(slider.input_value()) > start
    expect(card.locator(".now")).to_have_count(1)

    other = page.locator("#basis .player").first
    other.get_by_role("button").click()
    until(other.locator("audio"), "audio.currentTime > 0.1")
    assert audio.evaluate("audio => audio.paused")
    assert not page.errors
    assert all(url.startswith(report.parent.as_uri()) for url in page.asked)


def test_a_click_seeks_and_playing_stops_where_the_moment_ends(page, report):
    card, audio, slider, start, end, shift = open_slow_reply(page, report)
    slider.click(position={"x": slider.bounding_box()["width"] * 0.95, "y": 50})
    assert float(slider.input_value()) == pytest.approx(start + 0.95 * (end - start), abs=0.1)
    card.get_by_role("button", name="Play").click()
    stopped = until(audio, f"audio.paused && audio.currentTime >= {end + shift}")
    assert stopped < end + shift + 2
    expect(card.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")


def test_the_keyboard_is_enough(page, report):
    card, audio, slider, start, _, shift = open_slow_reply(page, report)
    card.get_by_role("button", name="Play").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert float(slider.input_value()) == pytest.approx(start + 2)
    page.keyboard.press("Space")
    until(audio, f"!audio.paused && audio.currentTime > {start + shift + 2}")
    page.keyboard.press("Space")
    until(audio, "audio.paused")


def test_a_page_forwarded_alone_says_that_its_audio_is_missing(page, report, tmp_path):
    shutil.copy(report, tmp_path)
    page.goto((tmp_path / report.name).as_uri())
    expect(page.get_by_role("status")).to_contain_text("without its own audio folder")
    last = page.locator("#moments .player").last
    last.get_by_role("button", name="Play").click()
    expect(last.get_by_text("not beside the page")).to_be_visible()
    expect(last.locator(".tracks svg")).to_be_visible()


def test_a_server_that_sends_only_whole_files_plays_the_moment_too(page, tmp_path):
    late = recorded(call("late", *[1] * 30, 3), tmp_path)
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, (2, round(late["duration_s"] * 8000)))
    sound.write(tmp_path / "0.wav", noise, 8000)
    write(store(tmp_path / "run", [late], mask=False))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "run")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/report.html")
            card = page.locator("#slow_response-1")
            at = sum(float(card.get_attribute(f"data-{name}")) for name in ("start", "shift"))
            # As on a second visit, the file is in the browser's cache.
            card.locator("audio").evaluate("async (audio) => (await fetch(audio.src)).blob()")
            card.get_by_role("button", name="Play").click()
            heard = until(card.locator("audio"), "audio.played.length && !audio.seeking")
        finally:
            server.shutdown()
    assert 200 < at <= heard < at + 5
    assert not page.errors


def test_another_recording_where_the_original_lay_is_not_played(page, tmp_path):
    report = write(store(tmp_path / "run", [recorded(call("a", 3), tmp_path)]))
    page.goto(report.as_uri())
    expect(page.locator("#slow_response-1")).to_have_class(re.compile("original"))
    sound.write(tmp_path / "0.wav", np.zeros((2, 8000 * 30)), 8000)
    page.reload()
    page.locator("#slow_response-1").get_by_role("button", name="Play").click()
    until(page.locator("#slow_response-1 audio"), "audio.currentTime > 0.3")
    expect(page.locator(".original")).to_have_count(0)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_nothing_is_hidden_on_a_phone_or_on_paper(page, tmp_path, language):
    calls = [call(name, *[2.5] * 20, metadata={"to": name}) for name in "abc"]
    store(tmp_path, map(record, calls), by=["to"])
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(write(tmp_path, language=language).as_uri())
    assert not re.search(
        "IPU|p9[059]|SNR|Talking Turns|말차례|에이전트|상담 측", page.inner_text("main")
    )
    assert page.locator("td").count() == page.locator("td:visible").count()
    assert page.evaluate(CELLS_CUT_OFF) == []
    expect(page.locator("#segments td").nth(2)).to_have_attribute("data-label", re.compile("95%"))
    pins = page.locator("#call-1 .pin circle").evaluate_all(PLACES)
    assert len(pins) == 20 and min(dist(*pair) for pair in combinations(pins, 2)) >= 17

    expect(page.locator("#moments .player:visible")).to_have_count(1)
    page.set_viewport_size({"width": 1200, "height": 700})
    page.emulate_media(media="print")
    expect(page.locator("#moments .player:visible")).to_have_count(3)
    assert page.evaluate(CELLS_CUT_OFF) == []
    page.emulate_media(media="screen")
    expect(page.locator("#moments .player:visible")).to_have_count(1)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_users_text_stays_text_and_fits_a_phone(page, tmp_path, language):
    markup = "\"'></title></script><i id=planted>{{ 7*7 }}{n}</i>" + "x" * 90
    plain = call(markup, 3, notes=(markup,), metadata={markup: markup})
    worded = replace(plain, customer=replace(plain.customer, words=(Word(1, 3, markup),)))
    store(tmp_path, [record(worded)], by=[markup], failed=[Failure(markup, markup)])
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(write(tmp_path, language=language).as_uri())
    expect(page.locator("html")).to_have_attribute("lang", language)
    expect(page.locator("#planted")).to_have_count(0)
    for section in ("moments", "segments", "calls", "basis", "failed"):
        expect(page.locator(f"#{section}")).to_contain_text(markup)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not page.errors
