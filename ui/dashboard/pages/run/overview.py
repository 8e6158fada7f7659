"""A run's first tab: its metrics, plots, people and record."""

from dataclasses import replace
from typing import Any

import numpy as np

from .....core.analysis.comparison import published_protocol
from .....core.catalogue import corpus_by_id
from .....core.data.visits import visit_id, visit_of
from .....core.lab import Lab
from .....core.lab.results import llm_scores, subgroups_of
from .....core.reporting import tables
from .....core.statistics.predictions import Predictions
from .....core.support.yaml_text import to_yaml
from .....core.workspace.account import account_of
from .....core.workspace.results import load_predictions
from .....storage.records import Run
from ... import plots
from ...paging import Paging
from ...rendering import link, render
from ...view import Query, labels_hidden


def show(lab: Lab, run: Run, query: Query) -> str:
    folds, views = lab.workspace.runs.folds(run.id), lab.workspace.runs.views(run.id, "")
    instrument, scores = llm_scores(lab.workspace, run)
    scored_corpus, fold = corpus_by_id(lab.workspace, run.scored_corpus_id), query.get("fold", "")
    blind = lab.workspace.reviews.is_blind(scored_corpus.name)
    figures, people, breakdowns, hidden = {}, [{"id": person} for person in scores], [], ""
    if run.status == "finished":
        predictions = load_predictions(lab.workspace, run)
        hidden = labels_hidden(lab, scored_corpus, predictions.people)
        figures, people = _figures(run, predictions.scored(), blind), [] if hidden else _worst_first(predictions)
        metrics = ["uar", "f1_macro"] if predictions.target.classes else ["mae", "ccc"]
        breakdowns = subgroups_of(lab.workspace, run, predictions.scored(), metrics)
    figures["Learning curves"] = plots.learning_curves([fold.curve for fold in folds])
    return render(
        "run/overview",
        run=run,
        folds=folds,
        views=views,
        view_row=int(fold) if fold.isdecimal() and int(fold) < len(views) else 0,
        breakdowns=breakdowns,
        by_visit=tables.between_and_within(run),
        last_visit=tables.against_last_visit(run),
        audit=lab.workspace.runs.latest_about(run.id, "leak audit"),
        published=published_protocol(run),
        figures=figures,
        hidden=hidden,
        scores=scores,
        instrument=instrument,
        paging=Paging("run", query, people, size=15),
        recipe=to_yaml(run.recipe),
        account=account_of(run),
        provenance=to_yaml({key: own for key, own in run.provenance.items() if key != "account"}),
    )


def _figures(run: Run, scored: Predictions, blind: bool | None) -> dict[str, Any]:
    """Until labels are to be shown, points have no names. A blind reviewer could find a person by their score."""
    if not scored.people:
        return {}
    links = [link("participant", corpus=run.scored_corpus_id, id=person, scorer=run.scorer) for person in scored.people]
    if blind is None:
        scored, links = replace(scored, people=[visit_id("Someone", visit_of(one)) for one in scored.people]), []
    has_points = not (blind or scored.target.classes)
    return {
        "Truth against prediction": plots.truth_against_prediction(scored, links) if has_points else None,
        "Score distributions": plots.score_distributions(scored),
        "Confusion matrix": plots.confusion_matrix(scored),
    }


def _worst_first(predictions: Predictions) -> list[dict[str, Any]]:
    target, decisions = predictions.target, predictions.decisions()
    return [
        {
            "id": predictions.people[index],
            "truth": target.decode(truth) if np.isfinite(truth := float(predictions.truth[index])) else "",
            "prediction": target.decode(round(float(decisions[index]), 1)),
        }
        for index in np.argsort(-predictions.errors(), kind="stable")
    ]
