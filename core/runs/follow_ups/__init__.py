"""Work that fits a finished run again to learn about it. Each is queued, resumed and cancelled as a run is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ....storage.records import Kind
from ... import jobs
from ...experiment.audit import Audit
from ...experiment.examples import Examples
from ...experiment.plan import Plan
from ...experiment.progress import Progress
from ...support.errors import UserError
from ...workspace import Workspace
from ...workspace.results import Run, find_run, finished_run, made_here
from ..replanning import plan_to_fit_again
from .learning import measure_curve

SHUFFLES, STEPS = 5, 5
_COPIED = ("corpus_id", "test_corpus_id", "recipe", "target", "division", "excluded")


@dataclass
class FollowUp:
    """`job` is its own record, whose `findings` start as what it was asked for. `plan` is that of the run."""

    kind: ClassVar[Kind]

    workspace: Workspace
    job: Run
    plan: Plan
    progress: Progress

    @classmethod
    def start(cls, workspace: Workspace, run: Run, **asked: Any) -> Run:
        """One that is already under way is given back in place of a second."""
        if not run.metrics:
            raise UserError(f"Run {run.id} has no metrics for a {cls.kind}; choose a run that was scored.")
        earlier = workspace.runs.latest_about(run.id, cls.kind)
        if earlier and earlier.is_active and earlier.findings == asked:
            return earlier
        plan_to_fit_again(workspace, run)
        copied = {key: getattr(run, key) for key in _COPIED}
        job = Run(
            **copied, kind=cls.kind, name=f"{cls.kind.capitalize()} of {run.name}", about_id=run.id, findings=asked
        )
        return jobs.start(workspace, [job])[0]

    def copies(self) -> dict[str, int]:
        """How many augmented copies of each person it needs."""
        return self.plan.copies_needed()

    def find(self, examples: Examples) -> dict[str, Any]:
        raise NotImplementedError


class LeakAudit(FollowUp):
    kind = "leak audit"

    @cached_property
    def _audit(self) -> Audit:
        return Audit(self.plan, self.job.findings["shuffles"], self.workspace.registry, self.progress)

    def copies(self) -> dict[str, int]:
        return self._audit.copies()

    def find(self, examples: Examples) -> dict[str, Any]:
        return self._audit.measure(examples)


class LearningCurve(FollowUp):
    kind = "learning curve"

    def find(self, examples: Examples) -> dict[str, Any]:
        run = find_run(self.workspace, self.job.about_id or 0)
        return measure_curve(self.workspace, self.plan, run, self.job.findings["steps"], examples, self.progress)


FOLLOW_UPS = {own.kind: own for own in (LeakAudit, LearningCurve)}


def start_audit(workspace: Workspace, run_id: int | str, shuffles: int = SHUFFLES) -> Run:
    run = made_here(finished_run(workspace, run_id), "audited")
    honest = {name: estimate["value"] for name, estimate in (run.metrics or {}).items()}
    return LeakAudit.start(workspace, run, shuffles=shuffles, honest=honest)


def start_learning_curve(workspace: Workspace, run_id: int | str, steps: int = STEPS) -> Run:
    if not 2 <= steps <= 20:
        raise UserError(f"A learning curve cannot have {steps} steps; give from 2 to 20.")
    return LearningCurve.start(workspace, made_here(finished_run(workspace, run_id), "fitted again"), steps=steps)
