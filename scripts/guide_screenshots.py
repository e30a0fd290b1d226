"""Take the guides' pictures, by running their commands. Needs Chromium and a Korean font.

python -m scripts.guide_screenshots              # all; `audit` needs the judge's large model
python -m scripts.guide_screenshots find-faults  # those of one guide

`scripts.practice_screenshots` takes the pictures of `train-agents`.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from callgauge.suites.analysis import page as analysis
from scripts.practice_screenshots import SUFFIXES
from scripts.screenshot import WIDTH, save
from tests.browser import launch
from tests.guides import Reader, keep_only


@contextlib.contextmanager
def opened(url, language="en"):
    """Playwright holds the event loop, so it is open only between the commands."""
    with sync_playwright() as playwright, launch(playwright) as browser:
        view = {"width": WIDTH, "height": 840}
        page = browser.new_page(viewport=view, device_scale_factor=1.25, locale=language)
        page.goto(url)
        yield page


def report(file, name, last, first="body"):
    """A report, from the top of one of its parts to the end of another."""
    with opened(Path(file).resolve().as_uri()) as page:
        top = max(0, page.locator(first).first.bounding_box()["y"] - 10)
        end = page.locator(last).first.bounding_box()
        clip = {"x": 0, "y": top, "width": WIDTH, "height": end["y"] + end["height"] + 10 - top}
        save(page, name, full_page=True, clip=clip)


def find_faults(guide):
    guide.run("callgauge demo")
    guide.run("callgauge analyze")
    with guide.serve("callgauge view") as url:
        for language, suffix in SUFFIXES.items():
            with opened(url, language) as page:
                page.click("a[href*='call=']")
                page.wait_for_selector("#make-test")
                page.wait_for_load_state("networkidle")
                page.keyboard.press("j")
                page.wait_for_timeout(2500)
                save(page, f"guide-view{suffix}")


def in_ci(guide):
    guide.run("callgauge probe", status=1)
    report("runs/faulty/report.html", "guide-probe.png", "#changes")


def replay_a_call(guide):
    guide.run("callgauge probe")
    guide.take("python -m pip")
    guide.run("callgauge replay")
    keep_only("false_barge_in", Path("tests/calls/backchannel-1/replay.yaml"))
    guide.run("callgauge replay", status=1)
    report("runs/replay-faulty/report.html", "guide-replay.png", "#call-1")


def audit(guide):
    guide.run("callgauge demo")
    guide.run("callgauge scenario check")
    guide.run("callgauge analyze")
    for language, suffix in SUFFIXES.items():
        file = analysis.write("runs/audit", language=language)
        report(file, f"guide-audit{suffix}", "#checks", first="#checks")


GUIDES = {
    "find-faults": find_faults,
    "test-in-ci": in_ci,
    "replay-a-call": replay_a_call,
    "audit": audit,
}


def main():
    for name in sys.argv[1:] or GUIDES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            GUIDES[name](Reader(name))


if __name__ == "__main__":
    main()
