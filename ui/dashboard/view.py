"""The component that shows a template, and carries out its actions. Its other half is static/view.js."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import gradio as gr

from ...core.catalogue import corpus_by_id
from ...core.lab import Lab
from ...core.lab.people import may_show_labels
from ...core.reporting import wording
from ...core.support.errors import UserError, explain, log
from ...core.workspace.consent import UnconfirmedHostError
from ...core.workspace.presets import NameInUseError
from ...storage.records import StoredCorpus
from .rendering import link, parts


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
# Takes the clicked element's `data-*` values and its form's fields. It may return a `Done`, or a link to go to.
Action = Callable[[Query], object]


def view(
    lab: Lab, show: Show, *own: Action, draft: Query | None = None, later: Show | None = None, **named: Action
) -> gr.HTML:
    """Shows `show(query)` whenever the enclosing page is opened, where `query` is the address's parameters.

    In the HTML, `data-live` asks for a refresh every second, `data-plot` holds a plotly figure, and a control with
    `data-query` writes its value to the address. `data-action` names an action: one of the page's `own` functions, one
    that is `named`, or one that all pages share. Given a `draft` to start from, the query is the tab's draft, which
    controls with `data-value` write to. `later` fills the element with `data-later`, so that what is slow holds nothing
    else up. The `input` event fires as the page opens, with the query as its data.
    """
    actions = _shared_actions(lab) | {action.__name__: action for action in own} | named

    def respond(request: dict[str, Any]) -> dict[str, Any]:
        try:
            query = (draft or {}) | request["query"]
            if action := request.get("action"):
                outcome = actions[action](query)
                return vars(outcome) if isinstance(outcome, Done) else {"go": isinstance(outcome, str) and outcome}
            return {"html": (later if later and request.get("later") else show)(query)}
        except NameInUseError as error:
            return {"ask": f"Replace what is saved as '{error.name}'? Earlier runs keep their results."}
        except Exception as error:
            message, host = reported(error), error.host if isinstance(error, UnconfirmedHostError) else None
            return {"html": parts.problem(message, host), "error": message}

    mount = f"ablatory.mount(element, server, (query) => trigger('input', {{query}}), {int(draft is not None)})"
    return gr.HTML(js_on_load=mount, server_functions=[respond], apply_default_css=False, elem_classes="view")


def _shared_actions(lab: Lab) -> dict[str, Action]:
    def erase_person(query: Query) -> Done:
        corpus = corpus_in(lab, query)
        erased = lab.delete_participant(corpus.name, query["person"], rerun="rerun" in query)
        # Pages that are not showing, and the tab's drafts, may still hold them.
        return Done(wording.after_erasure("The participant", erased), link("corpus", corpus=corpus.id), afresh=True)

    return {
        "allow": lambda query: lab.allow_host(query["host"]),
        "blind": lambda query: lab.choose_blind(corpus_in(lab, query), query["blind"] == "True"),
        "cancel": lambda query: lab.cancel(query["run"]),
        "resume": lambda query: lab.resume(query["run"]),
        "erase_person": erase_person,
    }


def corpus_in(lab: Lab, query: Query) -> StoredCorpus:
    """An address names a corpus by the number of its import."""
    return corpus_by_id(lab.workspace, query.get("corpus", ""))


def labels_hidden(lab: Lab, corpus: StoredCorpus, people: Iterable[str]) -> str:
    """The notice that stands in place of these people's labels. If it is empty, they count as shown."""
    if may_show_labels(lab.workspace, corpus.name, people):
        return ""
    return parts.labels_hidden(corpus, lab.workspace.reviews.is_blind(corpus.name))


def reported(error: Exception) -> str:
    """What to tell the user. Anything unforeseen is also logged."""
    if not isinstance(error, UserError):
        log(error)
    return explain(error)
