"""Work that fits a finished run again to learn about it. Each is queued, resumed and cancelled as a run is."""

from typing import Any

from ...storage.records import Kind
from .. import jobs
from ..support.errors import UserError
from ..workspace import Workspace
from ..workspace.results import Run, finished_run, made_here
from .replanning import plan_to_fit_again

SHUFFLES, STEPS = 5, 5
_COPIED = ("corpus_id", "test_corpus_id", "recipe", "target", "division", "excluded")


def start_audit(workspace: Workspace, run_id: int | str, shuffles: int = SHUFFLES) -> Run:
    run = made_here(finished_run(workspace, run_id), "audited")
    honest = {name: estimate["value"] for name, estimate in (run.metrics or {}).items()}
    return _start(workspace, "leak audit", run, shuffles=shuffles, honest=honest)


def start_learning_curve(workspace: Workspace, run_id: int | str, steps: int = STEPS) -> Run:
    if not 2 <= steps <= 20:
        raise UserError(f"A learning curve cannot have {steps} steps; give from 2 to 20.")
    return _start(workspace, "learning curve", made_here(finished_run(workspace, run_id), "fitted again"), steps=steps)


def _start(workspace: Workspace, kind: Kind, run: Run, **asked: Any) -> Run:
    """Its findings start as what was `asked`. One that is already under way is given back in place of a second."""
    if not run.metrics:
        raise UserError(f"Run {run.id} has no metrics for a {kind}; choose a run that was scored.")
    earlier = jobs.up_to_date(workspace).runs.latest_about(run.id, kind)
    if earlier and earlier.is_active and earlier.findings == asked:
        return earlier
    plan_to_fit_again(workspace, run)
    copied = {key: getattr(run, key) for key in _COPIED}
    job = Run(**copied, kind=kind, name=f"{kind.capitalize()} of {run.name}", about_id=run.id, findings=asked)
    return jobs.start(workspace, [job])[0]
