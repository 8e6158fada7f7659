"""How many people a run needs: its learning curve, and the smallest difference that its corpus could detect."""

from .....core import Target, UserError
from .....core.lab import Lab
from .....core.reporting.plots.clinical import learning_curve
from .....core.statistics.metrics import TITLES
from .....storage.records import Run
from ...rendering import render
from ...view import Query

_RIVALS_OFFERED = 50


def show(lab: Lab, run: Run, query: Query) -> str:
    metrics = {name: TITLES[name] for name in run.metrics or {}}
    metric = query["metric"] if query.get("metric") in metrics else Target.model_validate(run.target).primary_metric
    job, figure = lab.workspace.runs.latest_about(run.id, "learning curve"), None
    if job and job.status == "finished":
        figure = learning_curve(job.findings, metric, (run.guessing or {}).get(metric, {}).get("value"))
    others = lab.workspace.runs.newest(_RIVALS_OFFERED, corpus_id=run.corpus_id, status="finished", about_id=None)
    rivals = {one.id: f"{one.name} (run {one.id})" for one in others if one.id != run.id and one.target == run.target}
    try:
        found, problem = lab.detectable(run.id, metric, query.get("against")), None
    except UserError as error:
        found, problem = None, str(error)
    return render(
        "run/size",
        metrics=metrics,
        metric=metric,
        job=job,
        is_imported=run.is_imported,
        figure=figure,
        rivals=rivals,
        against=query.get("against", ""),
        found=found,
        problem=problem,
    )
