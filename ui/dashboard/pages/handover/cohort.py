"""The part of the Predict page that scores a whole corpus."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from .....core import UserError
from .....core.analysis.cohort import Cohort
from .....core.lab import Lab
from .....core.lab.people import may_show_labels
from .....core.reporting import cohort as wording
from ... import forms
from ...errand import Errand
from ...paging import Paging
from ...rendering import render
from ...view import Query, view
from ..review import blind_choice


@cache
def errand_of(lab: Lab) -> Errand[Cohort]:
    return Errand(lab)


def held_cohort(lab: Lab, number: int) -> Cohort:
    """The `number` is the attempt's, since another tab may have scored another corpus meanwhile."""
    if not (attempt := errand_of(lab).latest()) or attempt.number != number or not attempt.result:
        raise UserError("These predictions are no longer held; score the corpus again.")
    return attempt.result


def build(lab: Lab, models: Callable[[], dict[str, str]]) -> None:
    errand = errand_of(lab)
    # The choices that were last scored, so that a reload shows them above their result.
    scored: Query = {}

    def show(query: Query) -> str:
        attempt, found = errand.latest(), {}
        if made := attempt and attempt.result:
            page = Paging("predict", query, len(made.rows))
            rows = made.rows[page.first : page.stop]
            shown = may_show_labels(lab.workspace, made.corpus.name, [row.id for row in rows if row.truth is not None])
            found = {
                "sections": wording.sections(made),
                "notes": wording.notes(made),
                "cells": wording.prediction_cells(made, rows, labels=shown),
                "hides_labels": not shown and any(row.truth is not None for row in made.rows),
                "blind": lab.workspace.reviews.is_blind(made.corpus.name),
                "page": page,
            }
        corpora = [corpus.name for corpus in lab.corpora()]
        chosen = {"model": query.get("run"), "corpus": None} | (scored if attempt and "run" not in query else {})
        return render("cohort", models=models(), chosen=chosen, corpora=corpora, attempt=attempt, **found)

    def start(query: Query) -> None:
        if not (model := query.get("folder", "").strip() or query.get("model")):
            raise UserError("There is no trained model yet; launch a run first, or give the folder of an export.")
        if not (corpus := query.get("corpus")):
            raise UserError("There is no corpus to score; import one first.")
        features = query.get("features", "").strip() or None
        errand.start(
            lambda report: lab.predict_corpus(
                model, corpus, features=features, labels_shown=False, report=lambda now: report(now["phase"])
            ),
            f"{corpus}, by {'run' if model.isdecimal() else 'the export'} {model}"
            + (f", with the features in {Path(features).name}" if features else ""),
        )
        scored.update(model=query.get("model", ""), corpus=corpus)

    view(show, {"score": start, "stop": lambda _: errand.stop(), **forms.host_actions(lab), **blind_choice(lab)})
