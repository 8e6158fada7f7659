"""The command that opens the dashboard."""

from typing import Annotated

import typer

from .app import Invocation, command


@command("serve")
def serve(
    call: Invocation,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Otherwise the first free one from 7860.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in your browser.")] = True,
) -> None:
    """Open the dashboard. Runs carry on after it is closed."""
    import webbrowser

    from ..dashboard.server import run_server

    def announce(address: str) -> None:
        call.answer({"address": address}, f"Ablatory is at {address}")
        if browser:
            webbrowser.open(address)

    run_server(call.workspace, port, announce)
