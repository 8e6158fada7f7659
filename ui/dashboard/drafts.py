"""What has been typed into a page's form. Its browser tab keeps it, so that it survives a reload.

A page's `input` event has the draft in its query, under whatever the address itself says.
"""

import json
from collections.abc import Callable
from typing import Any

import gradio as gr
from gradio.events import Dependency

from .view import QUIETLY, explained

Draft = dict[str, Any]


def keep(component: Any, key: str) -> None:
    component.change(None, component, js=_noting(component, key))


def keep_result(computed: Dependency, carrier: gr.Textbox, key: str, listener: str | None = None) -> None:
    """For what an event works out on the server, and puts in a hidden box. Inside a form, name the listener."""
    computed.success(None, carrier, js=_noting(carrier, key), key=listener)


def kept_textbox(page: gr.HTML, key: str, **options: Any) -> gr.Textbox:
    box = gr.Textbox(**options)

    def refill(event: gr.EventData, typed: str) -> Any:
        return gr.skip() if typed or not event.query.get(key) else event.query[key]

    page.input(refill, box, box, **QUIETLY)
    keep(box, key)
    return box


def refill_on_change(source: Any, refill: Callable[[Any, Draft], Any], outputs: Any, also_on: Any = None) -> None:
    """For controls whose choices depend on another's value. `refill` is given that value and the draft."""
    gr.on(
        [control.change for control in (source, also_on) if control],
        explained(lambda value, draft: refill(value, json.loads(draft))),
        [source, gr.Textbox(visible=False)],
        outputs,
        js=f"(value) => [value, JSON.stringify(ablatory.draft('{_page_of(source)}'))]",
        **QUIETLY,
    )


def _noting(component: Any, key: str) -> str:
    return f"(value) => ablatory.note('{_page_of(component)}', '{key}', value)"


def _page_of(block: Any) -> str:
    return block.elem_id.removeprefix("page-") if (block.elem_id or "").startswith("page-") else _page_of(block.parent)
