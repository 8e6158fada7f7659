"""The `ablatory` command. Each module here adds its own commands to the app."""

import gc
import os
import sys

from typer import Typer


def load_app() -> Typer:
    from . import (  # noqa: F401
        clinical,
        comparing,
        corpora,
        deleting,
        launching,
        markers,
        plugins,
        predicting,
        reproducing,
        reviewing,
        runs,
        serving,
    )
    from .app import app

    return app


def main() -> None:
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
