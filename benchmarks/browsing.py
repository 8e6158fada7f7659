"""A browser, and a dashboard to point it at."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@contextmanager
def serving(command: list[str]) -> Iterator[str]:
    """The address that the command prints, as `serve --json` does."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["address"]
        finally:
            server.kill()
