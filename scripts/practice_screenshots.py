"""Take the pictures of the practice page. Needs Chromium and a Korean font.

python -m scripts.practice_screenshots
"""

from playwright.sync_api import expect, sync_playwright

from callgauge.grading.passages import sentences
from callgauge.scenario import load_scenario
from scripts.screenshot import WIDTH, save
from tests.browser import launch
from tests.practice.serving import launched

SUFFIXES = {"en": ".png", "ko": ".ko.png"}
PATIENCE_MS = 300_000


def send(page, box, text):
    expect(page.locator("[type=submit]")).to_have_attribute("aria-disabled", "false")
    page.fill(box, text)
    page.press(box, "Enter")
    expect(page.locator(".waiting")).to_have_count(0, timeout=PATIENCE_MS)


def pictures(page, language):
    """A conversation whose first answer has no apology, and its review with that tried again."""
    scenario = load_scenario("billing", language)
    first, second = (question.example for question in scenario.questions[:2])
    page.click(f"#start-{scenario.id}")
    notice, apology, *_ = sentences(first)
    send(page, "#answer", first[: notice.end] + first[apology.end :])
    send(page, "#answer", second)
    expect(page.locator(".loading")).to_have_count(0, timeout=PATIENCE_MS)
    save(page, f"practice{SUFFIXES[language]}")
    page.click("#end")
    page.locator(".retry").first.click()
    page.fill("#retry-1", first)
    page.press("#retry-1", "Enter")
    expect(page.locator(".turn").first.locator(".score")).to_have_count(2, timeout=PATIENCE_MS)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    card = page.locator(".turn").first.bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": card["y"] + card["height"] + 10}
    save(page, f"practice-review{SUFFIXES[language]}", full_page=True, clip=clip)


def editor(page, language):
    """A copy of a built-in scenario, with its example answer tried."""
    page.click("nav a[href='#/trainer']")
    page.select_option("#original", f"billing-{language}")
    page.click("#copy")
    page.click(".trial .add")
    expect(page.locator(".trial .score")).to_be_attached(timeout=PATIENCE_MS)
    page.locator(".question").first.evaluate("card => scrollTo(0, card.offsetTop - 60)")
    save(page, f"practice-editor{SUFFIXES[language]}")


def main():
    with launched() as server, sync_playwright() as playwright, launch(playwright) as browser:
        for language in SUFFIXES:
            view = {"width": WIDTH, "height": 880}
            page = browser.new_page(viewport=view, device_scale_factor=1.5, locale=language)
            page.goto(server.url)
            pictures(page, language)
            editor(page, language)


if __name__ == "__main__":
    main()
