"""What goes wrong, and what the server must not keep, in Chromium."""

import os
import subprocess
from urllib.parse import urlsplit

from callgauge.api.practice import Address
from callgauge.grading.local import EMBEDDING, ENTAILMENT
from callgauge.practice.messages import MAX_ANSWER_CHARS
from callgauge.speech.synthesis import VoiceSpec
from tests.endpoint import Raw, serve
from tests.practice.serving import SCENARIO, held, launched, literal_judge, running
from tests.practice.trainee import answer, expect, finish, lines, press, start

MARKER = "periwinkle zeppelin"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_the_server_writes_nothing_and_a_second_browser_sees_nothing(page, folder, judge, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    places = ("HOME", "USERPROFILE", "XDG_CACHE_HOME", "TMPDIR", "TEMP", "TMP")
    # The customer's models are the one thing that it stores.
    models = {model.variable: str(model.paths()[0].parent) for model in (ENTAILMENT, EMBEDDING)}
    models["CALLGAUGE_CACHE"] = str(cache := tmp_path / "cache")
    options = {"cwd": home, "env": os.environ | dict.fromkeys(places, str(home)) | models}
    with (
        serve(f"What is a {MARKER}?") as model,
        launched(
            folder, "--judge", judge.url, "--customer-url", model.url,
            stderr=subprocess.STDOUT, **options,
        ) as server,
    ):  # fmt: skip
        start(page, server.url)
        answer(page, f"It comes on Friday by {MARKER}.")
        answer(page, f"Delivery is free, {MARKER}.")
        finish(page)
        expect(page.locator(".answer").first).to_contain_text(MARKER)
        assert page.request.post(f"{server.url}api/grade", data={"x": MARKER}).status == 422
        assert page.context.cookies() == []

        with page.context.browser.new_context() as second:
            other, replies = second.new_page(), []
            other.on("response", lambda reply: "/api/" in reply.url and replies.append(reply))
            other.goto(page.url)
            other.get_by_role("link", name="Progress").click()
            expect(other.get_by_text("Take your first call")).to_be_visible()
            assert MARKER not in other.content() + "".join(reply.text() for reply in replies)
        server.terminate()
        assert server.stdout.read() == b""
    assert [path.name for path in cache.iterdir()] == ["judge"]
    assert list(home.rglob("*")) == []
    assert sorted(path.name for path in folder.iterdir()) == ["shop.md", "shop.yaml"]


def test_a_reload_and_a_closed_tab_lose_nothing(page, url):
    start(page, url)
    page.route("**/api/grade", lambda route: None)  # The page goes while this is unanswered.
    answer(page, "It comes on Friday.", graded=False)
    expect(lines(page)).to_have_count(2)
    page.fill("#answer", "Delivery is")
    page.reload()
    expect(page.locator("#answer")).to_have_value("Delivery is")
    expect(page.locator(".waiting")).to_have_count(1)

    tab = page.context.new_page()
    page.close()
    tab.goto(url)
    tab.get_by_role("link", name="A late parcel").click()
    expect(tab.locator(".turn-score")).to_have_text("90 points")
    expect(lines(tab)).to_have_count(2)
    expect(tab.locator("#answer")).to_have_value("Delivery is")


def test_two_tabs_hold_one_conversation(page, url):
    start(page, url)
    tab = page.context.new_page()
    tab.goto(page.url)
    expect(lines(tab)).to_have_count(1)
    answer(page, "It comes on Friday.")
    expect(lines(tab)).to_have_count(2)
    answer(tab, "Delivery is free.")
    expect(page.locator(".turn-score")).to_have_text(["90 points", "100 points"])

    # One tab stores a change to a copy that it took before the other's answer.
    kept = tab.evaluate("""async () => {
        const { all, put } = await import("./history.js");
        const stale = structuredClone(all()[0]);
        stale.turns[1].answer = null;
        put(stale);
        return all()[0].turns[1].answer;
    }""")
    assert kept is None
    expect(tab.locator(".you .bubble")).to_have_count(2)
    tab.reload()
    expect(tab.locator(".you .bubble")).to_have_count(2)


def test_ending_before_the_first_answer_keeps_what_was_written(page, url):
    start(page, url)
    page.fill("#answer", "It comes")
    page.click("#end")
    page.get_by_role("link", name="A late parcel").click()
    expect(page.locator("#answer")).to_have_value("It comes")


def test_many_waiting_grades_and_voices_do_not_hold_up_the_customer(page, folder):
    point = "[{id: a, content: Yes}]"
    more = "".join(f"  - {{id: q{n}, ask: Line {n}, checkpoints: {point}}}\n" for n in range(6))
    (folder / "shop.yaml").write_text(SCENARIO + more, "utf-8")
    with (
        held(literal_judge) as (slow_judge, _),
        held(Raw(400)) as (slow_voice, _),
        running(folder, judge=slow_judge, voice=VoiceSpec(endpoint=slow_voice.url)) as url,
    ):
        start(page, url)
        page.select_option("#voice", "server")
        for n in range(8):  # A browser has six connections.
            answer(page, f"Answer {n}", graded=False)
        expect(lines(page).last).to_have_text("Thank you and goodbye.")
        expect(page.locator(".waiting")).to_have_count(8)
        page.close()


def test_a_restarted_server_goes_on_where_it_stopped(page, folder, judge):
    with running(folder, judge=judge) as url:
        start(page, url)
    answer(page, "It comes on Friday.", graded=False)
    expect(page.locator(".notes")).to_contain_text("not answering")
    with running(folder, judge=judge, address=Address(port=urlsplit(url).port)):
        expect(lines(page)).to_have_count(2)
        expect(page.locator(".turn-score")).to_have_text("90 points")
        expect(page.locator(".notice")).to_have_count(0)


def test_a_suspended_server_is_noticed_and_its_requests_are_made_again(page, url):
    page.clock.install()
    start(page, url)
    page.route("**/api/**", lambda route: None)
    answer(page, "It comes on Friday.", graded=False)
    with page.expect_request("**/api/status"):
        page.clock.fast_forward(2000)
    page.clock.fast_forward(5000)
    expect(page.locator(".notes")).to_contain_text("not answering")
    expect(page.locator(".waiting")).to_contain_text("Waiting for the server")
    page.route("**/api/**", lambda route: route.continue_())
    page.clock.fast_forward(30_000)
    expect(page.locator(".turn-score")).to_have_text("90 points")
    expect(lines(page)).to_have_count(2)


def test_a_failed_grading_is_ungraded_until_it_is_retried(page, folder):
    with serve("no JSON") as judge, running(folder, judge=judge) as url:
        start(page, url)
        answer(page, "It comes on Friday.")
        expect(page.locator(".ungraded")).to_contain_text("Ungraded")
        finish(page)
        expect(page.locator(".overall b")).to_have_text("Ungraded")
        judge.replies = [literal_judge]
        press(page, "Grade again")
        expect(page.locator(".overall b")).to_contain_text("1 of 2 questions graded")


def test_a_judge_that_cannot_load_says_why_and_the_talk_goes_on(page, folder, tmp_path):
    missing = {f"CALLGAUGE_{name}_MODEL": str(tmp_path) for name in ("ENTAILMENT", "EMBEDDING")}
    with launched(folder, env=os.environ | missing) as server:
        start(page, server.url)
        answer(page, "It comes on Friday.")
        expect(page.locator(".notes")).to_contain_text("could not be loaded")
        expect(page.locator(".ungraded")).to_contain_text("The judge is not available.")
        expect(lines(page)).to_have_count(2)
        page.get_by_role("link", name="For trainers").click()
        expect(page.locator(".troubles")).to_contain_text("model.safetensors")


def test_a_refused_microphone_and_an_oversized_answer_leave_the_box_to_type_in(page, url):
    start(page, url)
    press(page, "Speak")
    expect(page.get_by_role("alert")).to_contain_text("please type")
    expect(page.locator("#answer")).to_be_focused()
    long = "가" * (MAX_ANSWER_CHARS + 1)
    page.fill("#answer", long)
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("up to 4,000 characters")
    expect(page.locator("#answer")).to_have_value(long)
    page.locator("#answer").evaluate(r"box => box.value = 'It comes on Friday. \ud83d'")
    press(page, "Send")
    expect(page.locator(".turn-score")).to_have_text("90 points")
    expect(lines(page)).to_have_count(2)


def test_markup_stays_text(page, url, folder):
    text = SCENARIO
    for words in ("A late parcel", "You work for a shop.", "When will it come?", "The day"):
        text = text.replace(words, f'"{MARKUP}"')
    (folder / "shop.yaml").write_text(text, "utf-8")
    guide = f"## when\n\n- {MARKUP}\n- [a link](x.html) ![a picture](x.png)\n"
    (folder / "shop.md").write_text(guide, "utf-8")
    elements = page.locator("main img, main [onerror], main b:text-is('bold'), .guide a")
    start(page, url)
    expect(lines(page)).to_have_text([MARKUP])
    answer(page, f"{MARKUP} It comes on Friday.")
    assert elements.count() == 0
    finish(page)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".answer")).to_have_text(f"{MARKUP} It comes on Friday.")
    expect(page.locator(".guide li")).to_have_text([MARKUP, "a link a picture", "Name the day."])
    assert elements.count() == 0 and page.errors == []


def test_a_browser_that_stores_nothing_says_so_and_still_works(page, url):
    page.add_init_script("delete window.indexedDB; delete window.localStorage")
    start(page, url)
    answer(page, "It comes on Friday.")
    finish(page)
    expect(page.locator(".notes")).to_contain_text("not storing your history")


def test_what_a_full_browser_refused_is_stored_once_there_is_room(page, url):
    start(page, url)
    page.evaluate("""() => {
        const put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function (value) {
            if (JSON.stringify(value).includes("Friday") && !window.hasRoom) {
                throw new DOMException("full", "QuotaExceededError");
            }
            return put.call(this, value);
        };
    }""")
    answer(page, "It comes on Friday.")
    finish(page)
    press(page, "Practise again")
    answer(page, "Soon.")
    expect(page.locator(".notes")).to_contain_text("not storing your history")
    page.evaluate("window.hasRoom = true")
    finish(page)
    expect(page.locator(".notes")).to_be_empty()
    page.goto(f"{url}?reloaded#/progress")
    expect(page.locator(".history li")).to_have_count(2)
