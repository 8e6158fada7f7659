"""The tab that shows what a run's models use."""

from .....core.lab import Lab
from .....core.reporting import explanations
from .....core.workspace.account import account_of
from .....storage.records import Run
from ...rendering import render
from ...view import Query


def show(lab: Lab, run: Run, query: Query) -> str:
    account = account_of(run)
    # A network's permutation importance can take minutes.
    shuffled = "importance" in query or (account.is_stored and not account.is_network)
    explanation = lab.explain(run.id, importance=shuffled)
    charts, absences = explanations.charts(explanation), explanations.absences(explanation)
    return render("run/uses", run=run, charts=charts, shuffled=shuffled, absences=absences)
