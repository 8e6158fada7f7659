"""One run, in tabs. The address's `tab` names the open one, and only that one is worked out.

A tab is a module of this package that is listed in `_TABS`, with its template in templates/run/. It has a `TITLE`,
`applies(lab, run)`, which must be cheap, `show(lab, run, query)`, and optionally `actions(lab)`.
"""

from .....core.analysis.comparison import published_protocol
from .....core.catalogue import corpus_by_id
from .....core.lab import Lab
from .....core.lab.launches import prepare_added_value
from .....core.lab.results import answer_to
from .....core.reporting import clinical as phrasing
from ...rendering import link, render
from ...view import Query, reported, view
from ..review import blind_choice
from ..runs import run_actions
from . import clinical, markers, overview, size, uses

_TABS = [
    overview,
    clinical,
    markers,
    uses,
    size,
]


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        run = lab.result(query.get("run", ""))
        if run.about_id:
            return render("run/follow_up", run=run, published=published_protocol(run), phrasing=phrasing)
        tabs = {tab.__name__.rpartition(".")[2]: tab for tab in _TABS if tab.applies(lab, run)}
        chosen = query["tab"] if query.get("tab") in tabs else next(iter(tabs))
        try:
            content = tabs[chosen].show(lab, run, query)
        except Exception as error:
            # The other tabs stay within reach.
            content = render("problem", message=reported(error))
        scored_corpus = corpus_by_id(lab.workspace, run.scored_corpus_id)
        return render(
            "run/frame",
            run=run,
            answer=answer_to(lab.workspace, run),
            target=run.target,
            corpus=corpus_by_id(lab.workspace, run.corpus_id),
            scored_corpus=scored_corpus,
            scorings=lab.workspace.runs.test_scorings(scored_corpus.name),
            studies=lab.workspace.runs.studies_of(run.id),
            tabs={name: tab.TITLE for name, tab in tabs.items()},
            chosen=chosen,
            case=query.get("case"),
            content=content,
        )

    def delete(query: Query) -> str:
        lab.delete_run(query["run"])
        return link("runs")

    def added_value(query: Query) -> str:
        return link("compare", study=prepare_added_value(lab.workspace, run=query["run"]).start().study)

    of_tabs = {name: action for tab in _TABS if hasattr(tab, "actions") for name, action in tab.actions(lab).items()}
    view(show, {**run_actions(lab), **blind_choice(lab), **of_tabs, "delete": delete, "adds": added_value})
