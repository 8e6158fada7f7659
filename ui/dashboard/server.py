"""Serves the dashboard, with everything that would contact the outside switched off."""

import os
import signal
import socket
import ssl
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from types import FrameType

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse, PlainTextResponse
from threadpoolctl import threadpool_limits

from ...core import UserError
from ...core.lab import Lab
from ...core.workspace.scratch import scratch_folder
from . import downloads, entries, manual, media
from .guard import LOOPBACK, Guard, Keys

_USUAL_PORTS = range(7860, 7960)
_SHORTEST_PASSWORD = 8


@dataclass(frozen=True)
class Dashboard:
    """`one_time_address` is for handing to a browser."""

    address: str
    one_time_address: str
    thread: threading.Thread


@contextmanager
def serving(
    lab: Lab, host: str, port: int | None, password: str | None, certificate: Path | None
) -> Iterator[Dashboard]:
    """Answers from another thread until the block ends. Ctrl-C, a closed terminal and SIGTERM all end it tidily."""
    if host not in LOOPBACK and len(password or "") < _SHORTEST_PASSWORD:
        raise UserError(
            f"Other machines could reach the dashboard on {host}, so it needs a password; put one of "
            f"{_SHORTEST_PASSWORD} characters or more in $ABLATORY_PASSWORD."
        )
    if host not in LOOPBACK and not certificate:
        raise UserError(
            f"On {host}, the password and the transcripts would cross the network unencrypted; give a --certificate, "
            "or leave --host out and use an SSH tunnel."
        )
    listener, keys = _listen(host, port), Keys(password)
    port = int(listener.getsockname()[1])
    home = f"{'https' if certificate else 'http'}://{socket.gethostname() if host == '0.0.0.0' else host}:{port}"
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, _as_interrupt)
    # A page's products are small, and threads that wait for cores which a run holds would take seconds.
    threadpool_limits(1, "blas")
    with scratch_folder(lab.workspace) as scratch, suppress(KeyboardInterrupt):
        # Gradio reads the first as it is imported, and an upload lies in the second while it arrives.
        os.environ["GRADIO_TEMP_DIR"] = tempfile.tempdir = str(scratch)
        os.environ.pop("GRADIO_ALLOWED_PATHS", None)
        server = _server(Guard(entries.for_its_reviewer(_application(lab, host), lab), keys, host, port), certificate)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            while not server.started and thread.is_alive():
                thread.join(0.01)
            yield Dashboard(f"{home}/?token={keys.token}", f"{home}/?token={keys.ticket}", thread)
        finally:
            server.should_exit = True
            thread.join()


def _as_interrupt(number: int, frame: FrameType | None) -> None:
    """Does what Ctrl-C does at this moment, which with a window open is to close it."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(number, frame)


def _listen(host: str, port: int | None) -> socket.socket:
    for candidate in _USUAL_PORTS if port is None else [port]:
        with suppress(OSError):
            return socket.create_server((host, candidate))
    raise UserError(
        f"Port {port or _USUAL_PORTS[0]} of {host} cannot be opened; check that this is an IPv4 address of this "
        "machine, or choose another --port."
    )


def _server(app: Guard, certificate: Path | None) -> uvicorn.Server:
    settings = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1, ssl_certfile=certificate)
    try:
        settings.load()
    except (ssl.SSLError, FileNotFoundError):
        raise UserError(f"{certificate} must be a PEM file with a certificate and its key; check it.") from None
    return uvicorn.Server(settings)


def _state(lab: Lab) -> dict[str, int | bool]:
    """What every tab watches: deletions, after which it starts afresh, and whether there is anything to review."""
    has_readings = any(lab.workspace.assessments.scorers(corpus.id) for corpus in lab.corpora())
    return {"withdrawals": len(lab.workspace.corpora.withdrawn()), "has_readings": has_readings}


def _application(lab: Lab, host: str) -> FastAPI:
    import gradio as gr

    from .app import STATIC, THEME, build_app

    application = FastAPI(openapi_url=None)
    for part in (media, downloads, entries):
        application.include_router(part.routes(lab))
    application.include_router(manual.routes())
    application.add_exception_handler(UserError, lambda _, error: PlainTextResponse(str(error), 400))
    application.get("/plotly.js")(lambda: FileResponse(str(files("plotly") / "package_data" / "plotly.min.js")))
    application.get("/workspace")(lambda: _state(lab))
    styles = "".join(file.read_text(encoding="utf-8") for file in sorted(STATIC.glob("*.css")))
    scripts = "".join(file.read_text(encoding="utf-8") for file in sorted(STATIC.rglob("*.js")))
    return gr.mount_gradio_app(
        application,
        build_app(lab),
        "/",
        server_name=host,
        theme=THEME,
        head=f"<style>{styles}</style><script>{scripts}</script>",
        favicon_path=str(STATIC / "icon.svg"),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
    )
