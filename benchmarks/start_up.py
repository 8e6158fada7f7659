"""From starting the program to a page that can be clicked, against the least Gradio application."""

import sys
import time
from collections.abc import Iterator
from statistics import median

from .browsing import chromium, serving
from .inputs import Inputs
from .timing import Timed, ablatory, command_line

_BARE = """
import json, gradio as gr
with gr.Blocks(analytics_enabled=False) as app:
    gr.Button("Run the demo").click(lambda: "Hello", None, gr.Textbox())
_, address, _ = app.launch(server_name="127.0.0.1", quiet=True, prevent_thread_lock=True, ssr_mode=False)
print(json.dumps({"address": address}), flush=True)
app.block_thread()
"""


def measure(inputs: Inputs) -> Iterator[str]:
    ablatory(inputs.scratch, "runs")
    commands = command_line(inputs.scratch, "serve", "--no-browser", "--json"), [sys.executable, "-c", _BARE]
    seconds = [], []
    with chromium() as browser:
        for _ in range(5):
            for command, own in zip(commands, seconds, strict=True):
                page, began = browser.new_page(), time.perf_counter()
                with serving(command) as address:
                    page.goto(address, wait_until="commit")
                    page.wait_for_function(
                        "[...document.querySelectorAll('button')].some((b) => b.innerText == 'Run the demo')"
                    )
                    own.append(time.perf_counter() - began)
                    page.close()
    ours, bare = (Timed(median(own), None) for own in seconds)
    yield f"{ours.seconds / bare.seconds:.2f} times as long ({ours.seconds:.1f} s against {bare.seconds:.1f} s)"
