"""One run: its metrics, plots, people and record."""

from typing import Any

import numpy as np

from ....core import jobs
from ....core.catalogue import corpus_by_id
from ....core.results import Run, find_run, load_predictions, target_of
from ....core.settings import to_yaml
from ....core.workspace import Workspace
from ... import plots
from ..paging import Paging
from ..rendering import link, render
from ..view import Query, view
from .runs import run_actions


def build(workspace: Workspace) -> None:
    def show(query: Query) -> str:
        jobs.mark_dead_runs(workspace)
        run = find_run(workspace, query.get("run", ""))
        folds = workspace.runs.folds(run.id)
        assessed = workspace.assessments.outlines(run.corpus_id, run.scorer) if run.scorer else []
        scores = {row.participant: row.score for row in assessed if row.participant not in run.excluded}
        figures, people = (
            _results(workspace, run) if run.status == "finished" else ({}, [{"id": key} for key in scores])
        )
        figures["Learning curves"] = plots.learning_curves([fold.curve for fold in folds])
        return render(
            "run",
            run=run,
            target=target_of(run),
            corpus=corpus_by_id(workspace, run.corpus_id),
            folds=folds,
            figures={title: figure for title, figure in figures.items() if figure},
            people=people,
            scores=scores,
            paging=Paging("run", query, len(people)),
            recipe=to_yaml(run.recipe),
            provenance=to_yaml(run.provenance),
        )

    def delete(query: Query) -> str:
        jobs.delete(workspace, query["run"])
        return link("runs")

    view(show, {**run_actions(workspace), "delete": delete})


def _results(workspace: Workspace, run: Run) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The figures, and the people with the worst predicted first."""
    predictions = load_predictions(workspace, run)
    target, scored, figures = predictions.target, predictions.scored(), {}
    if scored.people:
        if not target.classes:
            links = [
                link("participant", corpus=run.corpus_id, id=person, scorer=run.scorer) for person in scored.people
            ]
            figures["Truth against prediction"] = plots.truth_against_prediction(scored, links)
        figures["Score distributions"] = plots.score_distributions(scored)
        figures["Confusion matrix"] = plots.confusion_matrix(scored)
    decisions, errors = predictions.decisions(), predictions.errors()
    people = [
        {
            "id": predictions.people[index],
            "truth": target.decode(truth) if np.isfinite(truth := predictions.truth[index]) else "",
            "prediction": target.decode(round(decisions[index], 1)),
        }
        for index in np.argsort(-errors, kind="stable")
    ]
    return figures, people
