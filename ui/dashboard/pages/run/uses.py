"""The tab that shows what a run's models use."""

from .....core.lab import Lab, Run
from .....core.reporting import explanations
from ...rendering import render
from ...view import Query

TITLE = "What it uses"


def applies(lab: Lab, run: Run) -> bool:
    return run.status == "finished" and not run.is_imported


def show(lab: Lab, run: Run, query: Query) -> str:
    shuffled = "importance" in query or lab.is_quick_to_shuffle(run.id)
    explanation = lab.explain(run.id, importance=shuffled)
    charts = explanations.charts(explanation)
    absences = explanations.absences(explanation)
    return render("run/uses", run=run, charts=charts, shuffled=shuffled, absences=absences)
