"""A run as a screening test, and as a measurement."""

from .....core.catalogue import corpus_by_id
from .....core.lab import Lab
from .....core.reporting.plots.clinical import clinical_plots
from .....storage.records import Run
from ...rendering import render
from ...view import Query


def show(lab: Lab, run: Run, query: Query) -> str:
    found = lab.clinical(run.id, query.get("case"))
    test, figures = found.screening, clinical_plots(found, points=True)
    # A blind reviewer could find a person by their score.
    if lab.workspace.reviews.is_blind(corpus_by_id(lab.workspace, run.scored_corpus_id).name):
        figures.pop("Bland-Altman plot", None)
    choices = found.conditions | {test.case: test.title} if test else {"": "(choose)"} | found.conditions
    return render("run/clinical", run=run, found=found, test=test, choices=choices, figures=figures)
