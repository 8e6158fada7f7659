"""The tab that shows what a run's models use."""

from .....core.lab import Lab, Run
from .....core.reporting import explanations
from .... import plots
from ...rendering import render
from ...view import Query

TITLE = "What it uses"
_ROW_PIXELS, _AXIS_PIXELS = 26, 90


def applies(lab: Lab, run: Run) -> bool:
    return run.status == "finished" and not run.is_imported


def show(lab: Lab, run: Run, query: Query) -> str:
    shuffled = "importance" in query or lab.is_quick_to_shuffle(run.id)
    explanation = lab.explain(run.id, importance=shuffled)
    charts = explanations.charts(explanation)
    figures = [
        plots.figure(
            (own := chart.figure())["data"],
            chart.axis,
            **own["layout"],
            height=_AXIS_PIXELS + _ROW_PIXELS * len(chart.dots),
        )
        if chart.dots
        else None
        for chart in charts
    ]
    absences = explanations.absences(explanation)
    return render("run/uses", run=run, charts=charts, figures=figures, shuffled=shuffled, absences=absences)
