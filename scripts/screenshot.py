"""Take the README's pictures of the demo report. Needs Chromium and a Korean font.

python -m scripts.screenshot
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from callgauge.suites.analysis import page as analysis
from tests.browser import launch

IMAGES = Path(__file__).parent.parent / "docs" / "images"
NAMES = {"en": "report.png", "ko": "report.ko.png"}
WIDTH = 1080
# Enough for text and flat colours, at a third of the size.
COLOURS = 128


def picture(browser, report):
    """The page from its top to the end of its first row of moments."""
    page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5)
    page.goto(report.as_uri())
    card = page.locator("#moments .card").first.bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": card["y"] + card["height"] + 10}
    image = Image.open(io.BytesIO(page.screenshot(full_page=True, clip=clip)))
    return image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def main():
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-m", "callgauge", "demo", "-o", folder], check=True)
        with launch(playwright) as browser:
            for language, name in NAMES.items():
                report = analysis.write(folder, language=language)
                picture(browser, report).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    main()
