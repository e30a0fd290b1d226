"""The scenario editor, in Chromium."""

from callgauge.scenario import load_scenario
from tests.practice.serving import SCENARIO
from tests.practice.trainee import downloaded, expect, press


def test_a_scenario_is_written_tried_saved_and_practised(page, url, folder):
    page.goto(f"{url}#/trainer")
    press(page, "Start writing")
    page.get_by_label("Title").fill("Lost card")
    page.get_by_label("The customer asks", exact=True).fill("I lost my card.")
    press(page, "Save")
    point = page.get_by_label("The point to make")
    expect(point).to_be_focused()
    expect(point).to_have_accessible_description("Please fill this in.")
    point.fill("It is blocked")
    page.fill("#trial", "It is frozen.")
    press(page, "Grade")
    expect(page.locator(".score b")).to_have_text("0 points")
    point.fill("It is frozen")
    expect(page.locator(".score b")).to_have_text("100 points")

    press(page, "+ Add a detail")
    page.keyboard.type("card number")
    page.get_by_label("They say").fill("0042")
    press(page, "Remove: Question 1")
    press(page, "Undo removal")
    page.get_by_role("link", name="For trainers").click()
    page.reload()
    page.get_by_role("link", name="Lost card").click()
    press(page, "Save")
    press(page, "Practise it")
    expect(page.locator(".bubble").first).to_contain_text("I lost my card.")
    saved = load_scenario(folder / "lost-card.yaml")
    assert saved.questions[0].checkpoints[0].content == "It is frozen"
    assert saved.customer.knows == {"card number": "0042"}


def test_a_faulty_file_is_explained_mended_and_downloaded(page, url, folder, tmp_path):
    (folder / "요금.csv").write_text("질문,내용\n언제 와요?,금요일에 온다\n얼마예요?,\n", "utf-8")
    page.set_extra_http_headers({"Via": "1.1 proxy"})
    page.goto(f"{url}#/trainer")
    fault = "요금.csv, row 3: this question has no checkpoints. Under '내용', write a point"
    expect(page.locator(".faults")).to_contain_text(fault)
    press(page, "Edit: 요금.csv")
    expect(page.get_by_text("cannot save to the server")).to_be_visible()
    press(page, "Download")
    expect(page.locator("[aria-invalid=true]")).to_be_focused()
    page.keyboard.type("무료다")
    file = downloaded(page, "Download", tmp_path / "요금.yaml")
    assert load_scenario(file).questions[1].checkpoints[0].content == "무료다"
    assert page.locator("#save").count() == 0


def test_a_file_that_changed_meanwhile_is_not_replaced_unasked(page, url, folder):
    page.goto(f"{url}#/trainer")
    press(page, "Edit: A late parcel")
    page.get_by_label("Title").fill("Mine")
    (folder / "shop.yaml").write_text(SCENARIO.replace("A late parcel", "Theirs"), "utf-8")
    press(page, "Save")
    press(page, "Save mine as a new scenario")
    expect(page.locator(".status")).to_have_text("Saved as mine.yaml")
    assert load_scenario(folder / "shop.yaml").title == "Theirs"
