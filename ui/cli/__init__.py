"""The `ablatory` command. Each module here adds its own commands to the app."""

import os
import sys

from ...core.errors import explain
from . import comparing, corpora, deleting, launching, plugins, predicting, reviewing, runs, serving  # noqa: F401
from .app import app


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        app(prog_name="ablatory")
    except Exception as error:
        if os.environ.get("ABLATORY_DEBUG"):
            raise
        sys.exit(explain(error))
