"""The answers that a notebook wants as DataFrames. pandas is slow to import, so only these load it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..catalogue.downloading import open_corpus
from ..data.visits import id_columns
from ..reporting import markers, preview
from ..reporting.clinical import curve_records
from ..reporting.exports import partial_records, records
from ..runs.follow_ups import SHUFFLES, STEPS
from ..support.errors import UserError
from ..workspace.results import finished_run
from .clinical import Clinical
from .markers import Marking
from .reviewing import Reviewing

if TYPE_CHECKING:
    from pandas import DataFrame


def _frame(data: Any, **layout: Any) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(data, **layout)


class Frames(Clinical, Marking, Reviewing):
    def import_corpus(
        self, path: Path | str, name: str, format: str | None = None, *, allow_removal: bool = False, **options: Any
    ) -> "DataFrame":
        """Gives the problems that were found. `options` are the format's, such as `columns` and `speakers`."""
        corpus = self.add_corpus(path, name, format, options, approve=(lambda _: True) if allow_removal else None)
        return _frame(self.problems(corpus), columns=["participant", "message"])

    def get(self, name: str, folder: Path | str | None = None, *, allow_removal: bool = False) -> "DataFrame":
        """Imports an open corpus from its makers, or from a folder of their files. It shows the terms first."""
        print(*preview.terms(open_corpus(self.registry, name)), sep="\n", file=sys.stderr, flush=True)
        return self.import_corpus(self.fetch(name, folder), name, name, allow_removal=allow_removal)

    def people(self, corpus: str) -> "DataFrame":
        people = self.roster(corpus)
        self.record_shown(corpus, [one.id for one in people])
        names = id_columns([one.id for one in people])
        return _frame([{**name, "split": one.split, **one.labels} for name, one in zip(names, people, strict=True)])

    def runs(self) -> "DataFrame":
        return _frame([{"run": run.id, "name": run.name, "status": run.status} for run in self.list_runs()])

    def metrics(self, run: int) -> "DataFrame":
        found = finished_run(self._current, run)
        guessing = _frame(found.guessing or {}).T.get("value")
        visits = {"visits": found.visits} if found.visits else {}
        return _frame(found.metrics or {}).T.assign(guessing=guessing, people=found.people, **visits)

    def predictions(self, run: int) -> "DataFrame":
        return _frame(self._records(run))

    def compare(
        self, runs: Sequence[int] = (), metric: str | None = None, *, study: int | None = None, case: str | None = None
    ) -> "DataFrame":
        """Each of the runs, or of a study's arms, against the first."""
        return _frame(records(self.comparison(runs, metric, study=study, case=case)))

    def effects(self, study: int, metric: str | None = None) -> "DataFrame":
        """The main effects and interactions of a study's grid."""
        compared = self.comparison(metric=metric, study=study)
        if not compared.effects:
            raise UserError(compared.effects_withheld or f"Study {study} has no grid; launch one that has.")
        return _frame([effect.to_document() for effect in compared.effects])

    def partial_correlations(self, runs: Sequence[int] = (), *, study: int | None = None) -> "DataFrame":
        """Of each run's predictions with its own target, given another run's."""
        from pandas import json_normalize

        if not (rows := partial_records(self.comparison(runs, study=study))):
            raise UserError("A partial correlation needs runs that predict different numbers for the same people.")
        return json_normalize(rows, sep="_")

    def audit(self, run: int, shuffles: int = SHUFFLES) -> "DataFrame":
        audit = self.wait(self.start_audit(run, shuffles).id)
        if audit.status != "finished":
            raise UserError(f"The audit {audit.status}: {audit.error}")
        return _frame({key: figures for key, figures in audit.findings.items() if isinstance(figures, dict)}).T

    def learning_curve(self, run: int, steps: int = STEPS) -> "DataFrame":
        """A row for each share of the training people that could be fitted. The others are in `attrs["skipped"]`."""
        job = self.wait(self.start_learning_curve(run, steps).id)
        if job.status != "finished":
            raise UserError(f"The learning curve {job.status}: {job.error}")
        frame = _frame(curve_records(job.findings))
        frame.attrs["skipped"] = job.findings["skipped"]
        return frame

    def markers(self, run: int, covariates: Sequence[str] = (), reference: str | None = None) -> "DataFrame":
        """Each marker against the run's target."""
        return _frame(markers.records(self.associations(run, covariates, reference)))

    def standing(self, run: int, participant: str) -> "DataFrame":
        return _frame([vars(one) for one in self.standings(run, participant)])

    def validity(self, corpus: str) -> "DataFrame":
        from pandas import json_normalize

        documents = (result.to_document() for result in self.validities(corpus))
        return json_normalize([{key: value for key, value in own.items() if key != "points"} for own in documents])
