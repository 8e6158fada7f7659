"""Serves the dashboard on loopback, with everything that would contact the outside switched off."""

import os
import secrets
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse, PlainTextResponse

from ...core import UserError
from ...core.workspace import Workspace
from . import downloads, media
from .guard import Guard

HOST = "127.0.0.1"
_USUAL_PORTS = range(7860, 7960)


def run_server(workspace: Workspace, port: int | None, announce: Callable[[str], None]) -> None:
    """Calls `announce` with the address, token included, once it answers."""
    listener = _listen(port)
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            announce(f"http://{HOST}:{port}/?token={token}")

    with tempfile.TemporaryDirectory(dir=workspace.subfolder("temporary")) as temporary, suppress(KeyboardInterrupt):
        # Gradio reads these as it is imported.
        os.environ.update(GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=temporary)
        guarded = Guard(_application(workspace), token, f"ablatory-{port}")
        Server(uvicorn.Config(guarded, log_level="warning", timeout_graceful_shutdown=1)).run([listener])


def _listen(port: int | None) -> socket.socket:
    for candidate in _USUAL_PORTS if port is None else [port]:
        with suppress(OSError):
            return socket.create_server((HOST, candidate))
    raise UserError(f"Port {port or _USUAL_PORTS[0]} cannot be opened, and may be in use; choose another with --port.")


def _application(workspace: Workspace) -> FastAPI:
    import gradio as gr

    from .app import STATIC, THEME, build_app

    application = FastAPI(openapi_url=None)
    application.include_router(media.routes(workspace))
    application.include_router(downloads.routes(workspace))
    application.add_exception_handler(UserError, lambda _, error: PlainTextResponse(str(error), 400))
    application.get("/plotly.js")(lambda: FileResponse(str(files("plotly") / "package_data" / "plotly.min.js")))
    styles = "".join(file.read_text(encoding="utf-8") for file in sorted(STATIC.glob("*.css")))
    scripts = "".join(file.read_text(encoding="utf-8") for file in sorted(STATIC.glob("*.js")))
    return gr.mount_gradio_app(
        application,
        build_app(workspace),
        "/",
        server_name=HOST,
        theme=THEME,
        head=f"<style>{styles}</style><script>{scripts}</script>",
        favicon_path=str(STATIC / "icon.svg"),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
    )
