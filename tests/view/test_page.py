from tests.browser import browser, page  # noqa: F401
from tests.view.serving import running, store, varied

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_reviewer_finds_a_call_hears_its_fault_and_marks_it(page, record, tmp_path):  # noqa: F811
    calls = [varied(record, MARKUP, f"refund {MARKUP}", [900, 2500], metadata={MARKUP: MARKUP})]
    store(tmp_path / "r", [*calls, varied(record, "quick", None, [900])])
    page.set_viewport_size({"width": 390, "height": 800})
    fits = "document.documentElement.scrollWidth <= innerWidth"
    with running(tmp_path / "r") as client:
        page.goto(client.url)
        page.fill("#search", "refund")
        page.keyboard.press("Enter")
        page.wait_for_selector("mark")
        assert page.evaluate(fits)
        page.click("a.name")
        page.wait_for_selector("[data-peaks]")
        assert page.inner_text("h1") == MARKUP and page.evaluate(fits)
        page.keyboard.press("j")
        page.wait_for_selector(".transcript [aria-current]")
        assert 7.5 <= page.evaluate("document.querySelector('audio').currentTime") < 14.6
        page.keyboard.press("w")
        page.wait_for_selector("#wrong[aria-pressed=true]")
        page.reload()
        page.wait_for_selector("#wrong[aria-pressed=true]")
        for tab, selector in {"Review": "text=1 wrong", "Trends": "svg", "Runs": ".chip"}.items():
            page.click(f"header >> text={tab}")
            page.wait_for_selector(selector)
            assert page.evaluate(fits) and not page.query_selector("img")
    assert page.errors == [] and all(url.startswith(client.url) for url in page.asked)


def test_a_point_of_a_trend_leads_to_no_call_outside_the_dates_chosen(page, record, tmp_path):  # noqa: F811
    store(tmp_path / "r", [varied(record, f"2026-03-0{day}") for day in range(2, 7)])
    with running(tmp_path / "r") as client:
        page.goto(f"{client.url}#/trends?by=week&from=2026-03-03&to=2026-03-04")
        page.click("td a")
        page.wait_for_selector("a.name")
        assert page.locator("a.name").all_inner_texts() == ["2026-03-03", "2026-03-04"]
