"""The `ablatory` command. Each module here adds its own commands to the app."""

import gc
import io
import os
import sys

from typer import Typer


def load_app() -> Typer:
    from . import corpora, deleting, handing_over, plugins, results, reviewing, running, serving  # noqa: F401
    from .app import app

    return app


def main() -> None:
    # Windows writes to a file or a pipe in a code page, which lacks most languages' letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    # Importing makes much that lasts and no garbage, and searching it for some would take a third of a short command.
    gc.disable()
    from ...core.support.errors import UserError, explain

    app = load_app()
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    try:
        app(prog_name="ablatory")
    except Exception as error:
        if os.environ.get("ABLATORY_DEBUG"):
            raise
        typed = isinstance(error, UserError) and error.typed
        sys.exit(f"{explain(error).removesuffix('.')}, with `{typed}`." if typed else explain(error))
    finally:
        gc.freeze()
