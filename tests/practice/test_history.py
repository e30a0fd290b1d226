"""What the history shows, and that it stays with its questions, in Chromium."""

import json
import re
from pathlib import Path

from tests.practice.serving import SCENARIO
from tests.practice.trainee import (
    answer,
    await_turn,
    downloaded,
    expect,
    lines,
    press,
    start,
)

# A sheet, and what callgauge 0.2.0 stored in Chromium of four conversations with it: a whole one
# with a retry and a dispute, one ended early, an unfinished one, and a drill with an unsent answer.
STORED = Path(__file__).with_name("stored")
STORE_AS_0_2_0 = """async ({ conversations, localStorage: items }) => {
    Object.assign(localStorage, items);
    const opening = indexedDB.open("callgauge", 1);
    opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("conversations", { keyPath: "id" });
        for (const conversation of conversations) store.put(conversation);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
}"""


def without_ids(value):
    if isinstance(value, dict):
        ids = ("id", "question", "drill", "disputed")
        return {key: without_ids(item) for key, item in value.items() if key not in ids}
    return list(map(without_ids, value)) if isinstance(value, list) else value


def test_history_of_0_2_0_stays_whole_and_with_its_questions(page, url, folder, tmp_path):
    stored = json.loads((STORED / "history-0.2.0.json").read_bytes())
    whole, _, _, drill = (one["id"] for one in stored["conversations"])
    sheet = (STORED / "sheet.csv").read_text("utf-8")
    sheet = sheet.replace("\nWhen will", "\nWho are you?,Name,I am Kim,,\nWhen will")
    sheet = sheet.replace(",The hour,", ",Sorry,I am sorry,,\n,The hour,")
    (folder / "sheet.csv").write_text(sheet, "utf-8")
    page.goto(f"{url}icon.svg")
    page.evaluate(STORE_AS_0_2_0, stored)
    refused = []
    page.on(
        "response", lambda reply: "/api/" in reply.url and not reply.ok and refused.append(reply)
    )

    page.goto(f"{url}#/progress")
    missed = [
        "The hourWhen will it come?missed 2 of the last 3 times",
        "The priceWhat does it cost?missed 1 of the last 2 times",
    ]
    expect(page.locator(".drill li")).to_have_text(missed)
    results = ["Unfinished", "Partial · 1 of 3", "A · 100 points"]
    expect(page.locator(".history .result")).to_have_text(results)
    expect(page.locator(".chart")).to_have_accessible_name("Scores, the oldest first: 100")
    exported = json.loads(downloaded(page, "Export", tmp_path / "history.json").read_bytes())
    assert without_ids(exported["conversations"]) == without_ids(stored["conversations"][:3])

    # A question's id changes with its wording.
    (folder / "sheet.csv").write_text(sheet.replace("it come?", "it arrive?"), "utf-8")
    expect(page.locator(".drill li")).to_have_text([missed[0].replace("come", "arrive"), missed[1]])

    page.goto(f"{url}#/review/{whole}")
    expect(page.locator("[aria-pressed=true]")).to_have_accessible_name("I disagree: The hour")
    press(page, "Try this question again")
    page.keyboard.type("I am sorry.\n")
    chips = page.locator(".turn").first.locator(".attempt").nth(2).locator(".chip")
    expect(chips).to_have_text(["✕ The day", "✓ Sorry", "– The hour"])

    page.goto(f"{url}#/talk/{drill}")
    expect(page.locator("#answer")).to_have_value("It comes on")
    answer(page, "I am sorry. It comes on Friday. It comes by noon.")
    expect(page.locator(".turn-score")).to_have_text("100 points")
    expect(lines(page).last).to_contain_text("What does it cost?")
    assert refused == []


def test_most_missed_has_every_scenario_and_only_points_that_are_left(page, url, folder):
    rows = [f"Why?,Point {letter} holds,yes" for letter in "ABCDEFGHIJ"]
    header = "question,content,required"
    (folder / "many.csv").write_text("\n".join([header, *rows]), "utf-8")
    for scenario in ("many", "shop"):
        start(page, url, scenario)
        answer(page, "Soon.")
    page.get_by_role("link", name="Progress").click()
    expect(page.locator(".drill h3")).to_have_text(["many", "A late parcel"])
    expect(page.locator(".drill summary")).to_have_text("2 more points")

    (folder / "many.csv").write_text("\n".join([header, *rows[8:]]), "utf-8")
    (folder / "shop.yaml").write_text(SCENARIO.replace("id: when", "id: day"), "utf-8")
    expect(page.locator(".drill b")).to_have_text(["Point I holds", "Point J holds", "The day"])


def test_a_review_of_part_of_a_call_with_retries_and_disputes(page, url, tmp_path):
    start(page, url)
    answer(page, "It comes on Friday, so calm down.")
    await_turn(page)
    page.fill("#answer", "It comes on Friday, so calm down.")
    page.reload()
    expect(page.locator("#answer")).to_have_value("It comes on Friday, so calm down.")

    # Whatever lies under the pointer once the review is shown, the second click must not press it.
    page.locator("#end").click()
    page.get_by_role("button", name="Practise again").dispatch_event("click", {"detail": 2})
    expect(page.locator(".overall")).to_contain_text("Partial: 1 of 2 questions graded")
    expect(page.locator(".letter")).to_have_text("1/2")

    for n, text in enumerate(("Soon.", "It comes on Friday."), 2):
        press(page, "Try this question again")
        page.keyboard.type(f"{text}\n")
        expect(page.locator(".score")).to_have_count(n)
        if n == 2:
            page.click("#dispute-0-1-day")
    expect(page.locator(".answer").nth(1)).to_have_text("Soon.")
    page.click("#dispute-0-1-day")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)

    press(page, "Try this question again")
    page.keyboard.type("Never mind")
    press(page, "Cancel")
    page.reload()
    expect(page.locator(".attempt")).to_have_count(3)
    assert page.locator("textarea").count() == 0

    press(page, "I disagree: calm down")
    expect(page.locator(".breach [aria-pressed=true]")).to_have_count(2)
    label = json.loads(downloaded(page, "Save as a file", tmp_path / "labels.jsonl").read_bytes())
    assert (label["checkpoint"], label["hit"]) == ("Do not say “calm down”", True)

    page.click("#language")
    for feedback in (".breach span span", ".points p", ".score span", ".remarks li span"):
        expect(page.locator(feedback).first).to_contain_text(re.compile("[가-힣]"))
    assert page.errors == []


def test_a_close_verdict_and_a_wrong_statement_are_shown_as_such(page, url):
    def doubtful(route):
        grade = route.fetch().json()
        day, text = grade["checkpoints"]
        day |= {"wrong": True, "evidence": "Monday"}
        text |= {"sure": False}
        route.fulfill(json=grade)

    page.route("**/api/grade", doubtful)
    start(page, url)
    answer(page, "It comes on Monday. We will text you.")
    chips = ["! The day", "✓ A text · close call"]
    expect(page.locator(".chip")).to_have_text(chips)
    page.click("#end")
    expect(page.locator("mark.bad")).to_have_text("Monday")
    expect(page.locator(".chip")).to_have_text(chips)
