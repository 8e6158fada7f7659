"""The part of the Predict page that scores a whole corpus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from .....core import UserError
from .....core.analysis.cohort import Cohort
from .....core.lab import Lab
from .....core.lab.people import under_shown_names
from .....core.reporting import cohort as wording
from ...background import background
from ...paging import Paging
from ...rendering import render
from ...view import Query, labels_hidden, view


def held_cohort(lab: Lab, number: int) -> Cohort:
    """The `number` is the attempt's, since another tab may have scored another corpus meanwhile."""
    if not (attempt := background(lab.workspace, "cohort").latest()) or attempt.number != number or not attempt.result:
        raise UserError("These predictions are no longer held; score the corpus again.")
    return attempt.result


def build(lab: Lab, models: Callable[[], dict[str, str]]) -> None:
    work = background(lab.workspace, "cohort")

    def show(query: Query) -> str:
        attempt, found = work.latest(), {}
        if made := attempt and attempt.result:
            paging = Paging("predict", query, under_shown_names(lab.workspace, made.corpus.name, made.rows))
            hidden = labels_hidden(lab, made.corpus, [row.id for row in paging.rows if row.truth is not None])
            found = {
                "sections": wording.sections(made),
                "notes": wording.notes(made),
                "cells": wording.prediction_cells(made, paging.rows, labels=not hidden),
                "hidden": hidden if any(row.truth is not None for row in made.rows) else "",
                "paging": paging,
            }
        corpora = [corpus.name for corpus in lab.corpora()]
        chosen = attempt.form if attempt and "run" not in query else {"model": query.get("run")}
        return render("cohort", models=models(), chosen=chosen, corpora=corpora, attempt=attempt, **found)

    def score(query: Query) -> None:
        if not (model := query.get("folder", "").strip() or query.get("model")):
            raise UserError("There is no trained model yet; launch a run first, or give the folder of an export.")
        if not (corpus := query.get("corpus")):
            raise UserError("There is no corpus to score; import one first.")
        features = query.get("features", "").strip() or None
        about = f"{corpus}, by {'run' if model.isdecimal() else 'the export'} {model}"
        about += f", with the features in {Path(features).name}" if features else ""
        scoring = partial(lab.predict_corpus, model, corpus, features=features, labels_shown=False)
        work.start(lambda report: scoring(report=lambda now: report(now["phase"])), about, query)

    view(lab, show, score, stop=work.stop)
