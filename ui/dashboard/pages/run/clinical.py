"""A run as a screening test, and as a measurement."""

from .....core.lab import Lab, Run
from .....core.reporting import clinical as phrasing
from .... import clinical_plots as plots
from ...rendering import link, render
from ...view import Action, Done, Query

TITLE = "Clinical figures"


def applies(lab: Lab, run: Run) -> bool:
    return bool(run.metrics)


def show(lab: Lab, run: Run, query: Query) -> str:
    found, figures = lab.clinical(run.id, query.get("case")), {}
    if (test := found.screening) and 0 < test.cases < found.rows:
        figures["precision"] = plots.precision_recall(test.precision_recall, test.cases / found.rows)
        if test.calibration and test.decision_curve:
            figures["calibration"] = plots.calibration(test.calibration)
            figures["decision"] = plots.decision_curve(test.decision_curve)
    # A blind reviewer could find a person by their score.
    if found.agreement and not lab.is_blind(lab.corpus_numbered(run.scored_corpus_id)):
        figures["agreement"] = plots.bland_altman(found, found.agreement)
    choices = found.conditions | {test.case: test.title} if test else {"": "(choose)"} | found.conditions
    return render("run/clinical", run=run, found=found, test=test, choices=choices, figures=figures, phrasing=phrasing)


def actions(lab: Lab) -> dict[str, Action]:
    def classes(query: Query) -> Done:
        lab.clinical(query["run"], query["cases"], query["order"])
        return Done("Kept for every run of this label.", link("run", run=query["run"], tab="clinical"))

    return {"classes": classes}
