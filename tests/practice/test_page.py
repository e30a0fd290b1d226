"""The whole path, in Chromium."""

import json
import os
import threading

from huggingface_hub.constants import HF_HOME

from callgauge.grading.calibration import read_labels
from callgauge.models.cache import cache_dir
from callgauge.models.endpoint import Endpoint
from callgauge.scenario import load_scenario
from tests.endpoint import Raw, serve
from tests.practice.serving import PATIENCE_S, SCENARIO, held, launched, literal_judge, running
from tests.practice.trainee import answer, downloaded, expect, finish, lines, press, start


def test_a_conversation_its_review_a_retry_and_a_dispute(page, url, tmp_path):
    start(page, url)
    expect(page.locator(".hints li")).to_have_text(["Name the day.", "Be exact."])
    answer(page, "Soon. We will text you.")
    expect(page.locator(".hints li")).to_have_text(["Name the price."])
    expect(page.locator(".feedback .chip")).to_have_text(["✕ The day", "✓ A text"])
    answer(page, "Delivery is free, so calm down.")
    expect(lines(page).nth(2)).to_contain_text("Which day?")
    answer(page, "It comes on Friday.")
    expect(page.locator(".over")).to_be_visible()
    expect(lines(page).last).to_have_text("Thank you and goodbye.")
    finish(page)

    expect(page.locator(".letter")).to_have_text("C")  # 100 points, capped by the breach
    expect(page.locator(".screen .notice").first).to_contain_text("calm down")
    expect(page.locator(".summary")).to_contain_text("not a rank")
    first = page.locator(".turn").first
    expect(first.locator("mark")).to_have_text(["We will text you"])
    expect(first.locator(".score b")).to_have_text("10 points")
    first.locator("summary").click()
    expect(first.locator(".guide strong")).to_have_text("exact")

    press(page, "Try this question again")
    page.keyboard.type("It comes on Friday.\n")
    expect(first.locator(".score b")).to_have_text(["10 points", "90 points"])
    left, right = (attempt.bounding_box() for attempt in first.locator(".attempt").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]

    press(page, "I disagree: The day")
    (label,) = read_labels(downloaded(page, "Save as a file", tmp_path / "labels.jsonl"))
    assert label[1:] == (
        "en",
        "When will it come?",
        "Soon. We will text you.",
        "It comes on Friday",
        True,
        (),
    )
    assert page.errors == []
    assert all(asked.startswith((url, "blob:")) for asked in page.asked)


def test_korean_by_keyboard_with_the_local_judge_which_writes_nothing(page, tmp_path):
    scenario = load_scenario("billing-ko")
    # The models stay where they are. Libraries take their own places from these.
    places = dict.fromkeys(("XDG_CACHE_HOME", "TMPDIR", "TEMP", "TMP"), str(tmp_path))
    models = {"CALLGAUGE_CACHE": str(cache_dir()), "HF_HOME": HF_HOME}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    with launched("--language", "ko", cwd=tmp_path, env=inherited | models | places) as server:
        page.goto(server.url)
        expect(page.locator("html")).to_have_attribute("lang", "ko")
        expect(page.locator(".scenario")).to_have_count(4)
        for _ in range(7):
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(lines(page)).to_have_count(1)
        expect(page.locator("#answer")).to_be_focused()
        expect(page.get_by_role("log")).to_contain_text(scenario.customer.opening)

        page.keyboard.insert_text(scenario.questions[0].example)
        input_method = page.context.new_cdp_session(page)
        composing = {"text": "끝", "selectionStart": 1, "selectionEnd": 1}
        input_method.send("Input.imeSetComposition", composing)
        input_method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
        input_method.send("Input.insertText", {"text": "끝"})
        assert page.locator(".you").count() == 0
        page.keyboard.press("Enter")
        expect(page.locator(".you .bubble")).to_have_text(scenario.questions[0].example + "끝")
        page.click("#end")
        expect(page.locator(".letter")).to_have_text("1/5", timeout=600_000)  # It may download.
        expect(page.locator("h1")).to_be_focused()
        expect(page.locator("mark").first).to_contain_text("죄송합니다")
    assert page.errors == []
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_grading_never_holds_up_the_customer_and_scores_can_wait(page, folder):
    with held(literal_judge) as (judge, release), running(folder, judge=judge) as url:
        start(page, url)
        press(page, "Hide")
        expect(page.locator(".hints li")).to_have_count(0)
        answer(page, "Soon.", graded=False)
        answer(page, "Delivery is free.", graded=False)
        expect(lines(page).last).to_have_text("Thank you and goodbye.")
        expect(page.locator(".waiting")).to_have_count(2)
        page.uncheck("#scores")
        release()
        expect(lines(page).last).to_contain_text("Which day?")
        assert page.locator(".chip, .turn-score").count() == 0
        assert "required" not in page.get_by_role("log").inner_text()
        finish(page)
        expect(page.locator(".score b")).to_have_text(["0 points", "100 points"])


def test_a_model_plays_the_customer_and_the_script_stands_in(page, folder, judge):
    def piece(text, finish_reason=None):
        choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish_reason}
        return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()

    may_finish = threading.Event()

    class Held(list):
        def __iter__(self):
            yield piece("Where is")
            may_finish.wait(PATIENCE_S)
            yield piece(" my parcel?", "stop")

    first = Raw(body=Held(), headers={"Content-Type": "text/event-stream"})
    with (
        serve("Hello.", first, Raw(400)) as model,
        running(folder, judge=judge, customer=Endpoint(model.url)) as url,
    ):
        # A server's first reply is held back whole, to see whether it reasons aloud.
        assert "".join(Endpoint(model.url).stream([])) == "Hello."
        page.goto(url)
        expect(page.locator(".privacy")).to_contain_text(f"{model.url}, {judge.url}")
        page.click("#start-shop")
        expect(page.locator(".bubble")).to_have_text("Where is")
        may_finish.set()
        answer(page, "It comes on Friday.")
        expect(lines(page)).to_have_text(["Where is my parcel?", "What does it cost?"])
        expect(page.locator(".transcript")).to_contain_text("this line is the script's")
        assert "Where is my parcel?" in judge.requests[0].prompt


def test_progress_a_drill_and_moving_the_history(page, url, tmp_path):
    for second in ("It is cheap.", "Delivery is free."):
        start(page, url)
        answer(page, "It comes on Friday.")
        answer(page, second)
        finish(page)
    page.get_by_role("link", name="Progress").click()
    expect(page.locator(".chart")).to_have_accessible_name("Scores, the oldest first: 45, 95")
    expect(page.locator(".drill li")).to_have_text(
        ["The priceWhat does it cost?missed 1 of the last 2 times"]
    )

    archive = downloaded(page, "Export", tmp_path / "history.json")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete everything")
    expect(page.locator(".note")).to_contain_text("has been deleted")
    page.reload()
    expect(page.get_by_text("Take your first call")).to_be_visible()

    whole = archive.read_text("utf-8")
    # The same conversations from another browser: saved later with an answer less, or another one.
    behind = json.loads(whole)
    behind["conversations"][0]["updated"] += 1
    del behind["conversations"][0]["turns"][1:]
    forked = whole.replace("It is cheap.", "It is dear.")
    copies = json.loads(whole.replace("It is cheap.", "It is much."))
    copies["conversations"] += json.loads(whole.replace("It is cheap.", "No."))["conversations"]
    for text, message in (
        (whole[:-9], "not a history"),
        (whole.replace('"version":1', '"version":2'), "newer callgauge"),
        (whole.replace('"retries":[]', '"retries":7', 1), "is damaged"),
        ("\ufeff" + whole, "Imported 2 conversations"),
        (whole, "Imported 0 conversations"),
        (json.dumps(behind), "Imported 0 conversations"),
        (forked, "Imported 1 conversation."),
        (forked, "Imported 0 conversations"),
        (json.dumps(copies), "Imported 2 conversations"),
    ):
        file = {"name": "h.json", "mimeType": "application/json", "buffer": text.encode()}
        page.locator(".note").evaluate("note => note.replaceChildren()")
        page.set_input_files("[type=file]", file)
        expect(page.locator(".note")).to_contain_text(message)
    expect(page.locator(".history li")).to_have_count(5)

    press(page, "Drill this question")
    answer(page, "Delivery is free.")
    expect(lines(page)).to_have_text(["What does it cost?", "Thank you and goodbye."])
    assert page.errors == []


def test_a_trainer_edits_a_scenario_and_tries_an_answer(page, url, folder):
    page.goto(f"{url}#/trainer")
    page.fill("#trial", "It comes on Monday.")
    press(page, "Grade")
    expect(page.locator(".score b")).to_have_text("0 points")
    (folder / "shop.yaml").write_text(SCENARIO.replace("Friday", "Monday"), "utf-8")
    expect(page.locator(".score b")).to_have_text("90 points")
    (folder / "shop.yaml").write_text(SCENARIO.replace("id: cost", "id: when"), "utf-8")
    expect(page.locator(".faults")).to_contain_text("shop.yaml, line 15: duplicate id 'when'")
    expect(page.locator(".score b")).to_have_text("90 points")


def test_each_screen_fits_a_phone_and_names_its_controls_in_both_languages(page, url):
    page.set_viewport_size({"width": 320, "height": 640})
    start(page, url)
    answer(page, "x" * 300)

    def check():
        for _ in ("en", "ko"):
            assert page.evaluate("document.documentElement.scrollWidth") <= 320
            tree = page.locator("body").aria_snapshot().splitlines()
            unnamed = ("button", "textbox", "combobox", "checkbox", "link", "img")
            assert not [line for line in tree if line.strip(" -:") in unnamed]
            page.click("#language")

    check()
    for part in (lines(page).last, page.locator(".hints li"), page.locator("#answer")):
        expect(part).to_be_in_viewport(ratio=1)
    answer(page, "Delivery is free.")
    finish(page)
    check()
    for place, sign in (("progress", ".chart"), ("", ".scenario"), ("trainer", "#trial")):
        page.goto(f"{url}#/{place}")
        page.wait_for_selector(sign)
        check()
    page.click("#copy")
    page.wait_for_selector("#save")
    check()
    assert page.errors == []


def test_the_theme_follows_the_device_until_one_is_chosen(page, url):
    page.goto(url)
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 246, 243)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 27)")
    press(page, "Theme: auto")
    press(page, "Theme: dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 246, 243)")
