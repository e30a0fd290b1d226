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


def save(page, name, **options):
    """A palette makes it a third of the size. This method keeps a card's white from the page's."""
    image = Image.open(io.BytesIO(page.screenshot(**options))).convert("RGB")
    image = image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    image.save(IMAGES / name, optimize=True)


def picture(browser, report, name):
    """The page from its top to the end of its first row of moments."""
    page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5)
    page.goto(report.as_uri())
    card = page.locator("#moments .card").first.bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": card["y"] + card["height"] + 10}
    save(page, name, full_page=True, clip=clip)


def main():
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-m", "callgauge", "demo", "-o", folder], check=True)
        with launch(playwright) as browser:
            for language, name in NAMES.items():
                picture(browser, analysis.write(folder, language=language), name)


if __name__ == "__main__":
    main()
