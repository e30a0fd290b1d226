"""The customer listens, in the page."""

import re

from tests.practice.serving import SCENARIO, running
from tests.practice.trainee import answer, expect, finish, lines, start

STORY = SCENARIO.replace("customer: {", "customer: {knows: {account number: 4821-3907}, ")


def test_a_greeting_and_a_question_are_answered_and_not_graded(page, folder, judge):
    (folder / "shop.yaml").write_text(STORY, "utf-8")
    with running(folder, judge=judge, builtin=False) as url:
        start(page, url)
        answer(page, "Hello there.")
        answer(page, "Can I have your account number?")
        expect(lines(page).last).to_have_text("4821-3907. When will it come?")
        assert not judge.requests
        answer(page, "Let me check.")
        page.reload()
        answer(page, "It comes on Friday")
        expect(lines(page).last).to_contain_text("What does it cost?")
        expect(page.locator(".feedback")).to_have_count(1)
        finish(page)
        expect(page.locator(".turn h3")).to_have_text(["When will it come?"])


def test_a_call_of_nothing_but_a_greeting_gets_no_score(page, url):
    start(page, url)
    answer(page, "Hello there.")
    expect(lines(page)).to_have_count(2)
    page.click("#end")
    expect(page.locator(".summary, .verdict, .letter").first).to_be_visible()
    expect(page.locator(".turn")).to_have_count(0)


def test_it_presses_on_a_vague_answer_which_is_graded(page, url):
    start(page, url)
    answer(page, "That is hard to say.")
    expect(lines(page).last).to_have_text(re.compile(r".+ When will it come\?"))
    expect(page.locator(".turn-score")).to_have_count(1)
