"""A run's clinical figures, and how many people it needs."""

from collections.abc import Sequence

from ...storage.records import Run
from ..analysis.clinical import ClinicalFigures, clinical_figures
from ..analysis.sample_size import Detectable, detectable
from ..runs import follow_ups
from ..workspace.cases import Case, find_condition, keep_meaning
from ..workspace.results import finished_run
from .runs import RunNumber, Runs


class Clinical(Runs):
    def clinical(self, run: RunNumber, case: Case = None, order: Sequence[str] | str = ()) -> ClinicalFigures:
        """`case` is the cut-off, or the classes, that make someone a case. Otherwise it is the usual one.

        `order` names the classes from the best off to the worst. It is kept with the corpus, and so is a `case` that
        comes with it, or that is the first to be named where there is no usual one.
        """
        found = finished_run(self._current, run)
        if order or (case and found.target["classes"] and not find_condition(self.workspace, found)):
            keep_meaning(self.workspace, found, case, order)
        return clinical_figures(self.workspace, found, case)

    def detectable(self, run: RunNumber, metric: str | None = None, against: RunNumber | None = None) -> Detectable:
        """The smallest difference from the run that would be found 80% of the time. `against` is a rival to measure."""
        rival = finished_run(self._current, against) if against else None
        return detectable(self.workspace, finished_run(self._current, run), metric, rival)

    def start_learning_curve(self, run: RunNumber, steps: int = follow_ups.STEPS) -> Run:
        return follow_ups.start_learning_curve(self._current, run, steps)

    def latest_learning_curve(self, run: int) -> Run | None:
        return self._current.runs.latest_about(run, "learning curve")
