"""Follows the tutorial in a new workspace, and saves its pictures: python scripts/make_pictures.py

It needs Chromium and the `test` extra, and takes as long as the demo does. With $ABLATORY_CACHE set to a cache that
holds the demo's features, it loads no pretrained model.
"""

import io
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
WIDTH, HEIGHT = 1200, 760
_DEMO_MILLISECONDS = 30 * 60 * 1000


def follow_tutorial(page: Page) -> Iterator[tuple[str, int]]:
    """Stops at each picture, and gives its name and its height."""
    shown, menu = page.locator(".page:visible"), page.locator(".menu")
    expect(shown.locator("[data-later] p")).to_be_visible()
    yield "welcome", 620

    shown.get_by_role("button", name="Run the demo").last.click()
    expect(shown.get_by_text("Bundle for a reviewer")).to_be_visible(timeout=_DEMO_MILLISECONDS)
    expect(shown.locator(".badge.failed")).to_have_count(0)
    yield "comparison", HEIGHT

    menu.get_by_role("link", name="Runs").click()
    for run in (4, 5):
        shown.get_by_label(f"Compare run {run}").check()
    shown.get_by_role("button", name="Compare the ticked runs").click()
    expect(shown.locator("table.comparison a")).to_have_count(2)
    shown.get_by_text("The full tables").click()
    yield "two-runs", 640

    shown.locator("table.comparison a").first.click()
    expect(shown.get_by_text("The full tables: every metric")).to_be_visible()
    yield "run", HEIGHT

    menu.get_by_role("link", name="Review").click()
    page.locator("#page-review").get_by_role("button", name="Review blind").click()
    shown.locator("table.queue a").first.click()
    expect(shown.get_by_alt_text("Spectrogram")).to_have_js_property("complete", True)
    yield "blind-review", HEIGHT

    shown.get_by_label("Agree").check()
    expect(shown.get_by_role("status")).to_have_text("Saved, blind")
    shown.get_by_role("button", name="Show it").click()
    expect(shown.locator("#true-total")).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    yield "participant", HEIGHT


def main() -> None:
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as workspace, sync_playwright() as playwright:
        serve = ["serve", "--no-browser", "--port", "0", "--json", "--workspace", workspace]
        with subprocess.Popen([sys.executable, "-P", "-m", "ablatory.ui", *serve], stdout=subprocess.PIPE) as server:
            try:
                quiet = ["--disable-background-networking", "--disable-component-update"]
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
                page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
                page.goto(json.loads(server.stdout.readline())["address"])
                for name, height in follow_tutorial(page):
                    expect(page.locator(".page:visible [data-plot]:empty")).to_have_count(0)
                    # A palette makes the file a third of the size.
                    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop((0, 0, WIDTH, height))
                    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURES / f"{name}.png", optimize=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
