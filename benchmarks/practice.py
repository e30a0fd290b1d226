"""How soon the practice page is usable, and how it serves a class.

    python -m benchmarks.practice [TRAINEES]

It runs the real command on loopback, with the local judge, whose models must have been downloaded.
"""

import asyncio
import sys
import time
from dataclasses import asdict
from random import Random

import httpx2
import numpy as np
from playwright.sync_api import sync_playwright

from callgauge.customer import Cue, Exchange
from callgauge.grading.passages import sentences
from callgauge.scenario import builtin_scenarios
from tests.browser import launch
from tests.practice.serving import launched

STARTS = 5
INTERVAL_S = 30
DURATION_S = 90
POLL_S = 1.5  # As the page does.
LOADING_LIMIT_S = 60
# It runs inside the page, so that the browser's remote control is not part of the time.
EAGER_TRAINEE = """
window.spoken = new Promise((resolve) => {
  const watch = (selector, act) => {
    const found = document.querySelector(selector);
    requestAnimationFrame(() => (found ? act(found) : watch(selector, act)));
  };
  watch("#start-billing-en", (button) => button.click());
  watch(".transcript li .bubble", () => resolve(Date.now()));
  setTimeout(() => resolve(Infinity), 20000);
});
"""


def start_up(browser):
    """Seconds from the command until a scenario has been chosen and its customer has spoken."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(EAGER_TRAINEE)
        started = time.time()
        with launched() as server:
            page.goto(server.url, wait_until="commit")
            return page.evaluate("spoken") / 1000 - started


def answer_to(question, chance):
    """The guide's answer, half the time less a sentence: a missed point costs the judge more."""
    parts = [sentence.text for sentence in sentences(question.example)]
    if chance.random() < 0.5:
        parts.pop(chance.randrange(len(parts)))
    return " ".join(parts)


async def timed(client, route, body, times):
    started = time.perf_counter()
    reply = (await client.post(f"api/{route}", json=body)).raise_for_status()
    times.append(time.perf_counter() - started)
    return reply


async def trainee(client, scenario, chance, lines, grades):
    """Join at any moment and any question, and answer at a steady pace."""
    answers = [answer_to(question, chance) for question in scenario.questions]
    history = [
        asdict(Exchange(Cue("question", question.ask, question.id), question.ask, answer))
        for question, answer in zip(scenario.questions, answers, strict=True)
    ]
    first = chance.randrange(len(answers))

    async def answer(turn, at_s):
        await asyncio.sleep(at_s)
        n = (first + turn) % len(answers)
        talk = {"scenario": scenario.id, "seed": 0, "history": history[: n + 1]}
        attempt = {"scenario": scenario.id, "question": scenario.questions[n].id}
        attempt |= {"answer": answers[n], "earlier": answers[:n]}
        _, grade = await asyncio.gather(
            timed(client, "customer", talk, lines), timed(client, "grade", attempt, grades)
        )
        assert grade.json()["score"] is not None

    async def poll():
        await asyncio.sleep(chance.uniform(0, POLL_S))
        for _ in range(int(DURATION_S / POLL_S) - 1):
            await asyncio.gather(client.get("api/status"), asyncio.sleep(POLL_S))

    times = np.arange(chance.uniform(0, INTERVAL_S), DURATION_S, INTERVAL_S)
    await asyncio.gather(poll(), *(answer(turn, at_s) for turn, at_s in enumerate(times)))


async def serve_class(url, trainees):
    early, lines, grades = [], [], []
    async with httpx2.AsyncClient(base_url=url, timeout=60, trust_env=False) as client:
        started = time.perf_counter()
        while (await client.get("api/status")).json()["services"]["judge"]["state"] != "ready":
            assert time.perf_counter() - started < LOADING_LIMIT_S, "the judge did not load"
            talk = {"scenario": "billing-en", "seed": 0, "history": []}
            await timed(client, "customer", talk, early)
            await asyncio.sleep(0.1)
        print(f"the judge loads in {time.perf_counter() - started:.1f} s")
        scenarios = builtin_scenarios()
        await asyncio.gather(
            *(
                trainee(client, scenarios[n % len(scenarios)], Random(n), lines, grades)
                for n in range(trainees)
            )
        )
    show("the customer's line, while the judge loads (target 100 ms)", early)
    show(f"the customer's line, with {trainees} trainees (target 1,500 ms)", lines)
    show(f"a grade, with {trainees} trainees (target 3,000 ms at p95)", grades)


def show(name, seconds):
    p50, p95, worst = 1000 * np.percentile(seconds, (50, 95, 100))
    print(f"{name}: n {len(seconds)}, p50 {p50:,.0f}, p95 {p95:,.0f}, max {worst:,.0f} ms")


def main(trainees="20"):
    with sync_playwright() as playwright, launch(playwright) as browser:
        starts = [start_up(browser) for _ in range(STARTS)]
    show("from the command to the customer's first line (target 2,000 ms)", starts)
    with launched() as server:
        asyncio.run(serve_class(server.url, int(trainees)))


if __name__ == "__main__":
    main(*sys.argv[1:])
