"""One run, in tabs. The address's `tab` names the open one, and only that one is worked out.

A tab is a module of this package with a `show(lab, run, query)`, and has its template in templates/run/.
"""

from types import ModuleType

from .....core.analysis.comparison import published_protocol
from .....core.catalogue import corpus_by_id
from .....core.lab import Lab
from .....core.lab.launches import prepare_added_value
from .....core.lab.results import answer_to
from .....core.runs.follow_ups import start_audit, start_learning_curve
from .....storage.records import Run
from ...rendering import link, parts, render
from ...view import Done, Query, reported, view
from . import clinical, markers, overview, size, uses


def _tabs_of(lab: Lab, run: Run) -> dict[str, tuple[str, ModuleType]]:
    """Those that apply to it, each with its title."""
    tabs = [
        ("Overview", overview, True),
        ("Clinical figures", clinical, run.metrics),
        ("Markers", markers, lab.workspace.runs.has_markers(run.id)),
        ("What it uses", uses, run.status == "finished" and not run.is_imported),
        ("How many people?", size, run.metrics),
    ]
    return {tab.__name__.rpartition(".")[2]: (title, tab) for title, tab, applies in tabs if applies}


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        run = lab.result(query.get("run", ""))
        if run.about_id:
            return render("run/follow_up", run=run, published=published_protocol(run))
        tabs = _tabs_of(lab, run)
        chosen = query["tab"] if query.get("tab") in tabs else next(iter(tabs))
        try:
            content = tabs[chosen][1].show(lab, run, query)
        except Exception as error:
            # The other tabs stay within reach.
            content = parts.problem(reported(error))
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
            tabs={name: title for name, (title, _) in tabs.items()},
            chosen=chosen,
            case=query.get("case"),
            content=content,
        )

    def delete(query: Query) -> str:
        lab.delete_run(query["run"])
        return link("runs")

    def added_value(query: Query) -> str:
        return link("compare", study=prepare_added_value(lab.workspace, run=query["run"]).start().study)

    def classes(query: Query) -> Done:
        lab.clinical(query["run"], query["cases"], query["order"])
        return Done("Kept for every run of this label.", link("run", run=query["run"], tab="clinical"))

    view(
        lab,
        show,
        delete,
        added_value,
        classes,
        audit=lambda query: start_audit(lab.workspace, query["run"]),
        learn=lambda query: start_learning_curve(lab.workspace, query["run"]),
    )
