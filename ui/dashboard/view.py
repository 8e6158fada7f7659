"""The component that shows a template, and carries out its actions. Its other half is static/view.js."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import gradio as gr

from ...core.support.errors import UserError, explain, log
from ...core.workspace.consent import UnconfirmedHostError
from ...core.workspace.presets import NameInUseError
from .rendering import render


@dataclass(frozen=True)
class Done:
    """What to tell the user after an action, a link to go to, and values to `note` in the tab's draft.

    `afresh` loads the whole document again.
    """

    say: str = ""
    go: str | None = None
    afresh: bool = False
    note: Mapping[str, str] | None = None


Query = dict[str, str]
Show = Callable[[Query], str]
# Takes the clicked element's `data-*` values and its form's fields. It may return a link to go to.
Action = Callable[[Query], Done | str | None]


def view(
    show: Show, actions: Mapping[str, Action] | None = None, *, draft: Query | None = None, later: Show | None = None
) -> gr.HTML:
    """Shows `show(query)` whenever the enclosing page is opened, where `query` is the address's parameters.

    In the HTML, `data-live` asks for a refresh every second, `data-action` names one of `actions`, `data-plot` holds
    a plotly figure, and a control with `data-query` writes its value to the address. Given a `draft` to start from, the
    query is the tab's draft, which controls with `data-value` write to. `later` fills the element with `data-later`, so
    that what is slow holds nothing else up. The `input` event fires as the page opens, with the query as its data.
    """

    def respond(request: dict[str, Any]) -> dict[str, Any]:
        try:
            query = (draft or {}) | request["query"]
            if action := request.get("action"):
                outcome = (actions or {})[action](query)
                return vars(outcome) if isinstance(outcome, Done) else {"go": outcome}
            return {"html": (later if later and request.get("later") else show)(query)}
        except NameInUseError as error:
            return {"ask": f"Replace what is saved as '{error.name}'? Earlier runs keep their results."}
        except Exception as error:
            message, host = reported(error), error.host if isinstance(error, UnconfirmedHostError) else None
            return {"html": render("problem", message=message, host=host), "error": message}

    mount = f"ablatory.mount(element, server, (query) => trigger('input', {{query}}), {int(draft is not None)})"
    return gr.HTML(js_on_load=mount, server_functions=[respond], apply_default_css=False, elem_classes="view")


def reported(error: Exception) -> str:
    """What to tell the user. Anything unforeseen is also logged."""
    if not isinstance(error, UserError):
        log(error)
    return explain(error)
