import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from helpers import command_line, program

expect.set_options(timeout=45_000)
# Most tests are about what the full tables hold, and would otherwise begin with the click that opens them.
OPEN_THE_TABLES = """new MutationObserver(() => document.querySelectorAll("details.tables:not([open])")
    .forEach((own) => (own.open = true))).observe(document, {childList: true, subtree: true});"""


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        others = (shutil.which("chromium-browser"), shutil.which("google-chrome"), playwright.chromium.executable_path)
        path = next((path for path in others if path and Path(path).exists()), None) or program("chromium")
        quiet = ["--disable-background-networking", "--disable-component-update", "--mute-audio"]
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@contextmanager
def serving(workspace, *options):
    """The address of a running dashboard."""
    command = command_line(workspace, "serve", "--no-browser", "--port", 0, "--json", *options)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["address"]
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture
def dashboard(browser):
    """Opens a workspace's dashboard in a page, which may raise no script error and contact nobody else."""

    @contextmanager
    def opened(workspace, link="", *, tables_open=True):
        with serving(workspace) as address, browser.new_context(viewport={"width": 1280, "height": 800}) as context:
            page, faults, home = context.new_page(), [], address.partition("?")[0]
            page.add_init_script(OPEN_THE_TABLES * tables_open)
            page.set_default_timeout(60_000)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("request", lambda r: r.url.startswith((home, "data:", "blob:")) or faults.append(r.url))
            page.goto(address + link)
            yield page
            assert faults == []

    return opened


@pytest.fixture
def screenshot():
    """Saves pictures of pages in $SCREENSHOTS, where that is set, for a person to look at."""

    def save(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.wait_for_timeout(2500)
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    return save
