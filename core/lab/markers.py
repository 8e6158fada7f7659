"""Markers against the target and for one person, and predictions that another tool made."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...storage.records import Run
from ..analysis import markers
from ..analysis.markers import Markers, Standing
from ..reporting import markers as reporting
from ..runs import imported
from ..support.errors import UserError
from ..workspace.results import finished_run
from .corpora import WhichCorpus
from .results import Results
from .runs import RunNumber

_MOST_RUNS = 12


class Marking(Results):
    def has_markers(self, run: Run) -> bool:
        return self.workspace.runs.has_markers(run.id)

    def associations(
        self, run: RunNumber, covariates: Sequence[str] | str = (), reference: str | None = None
    ) -> Markers:
        """Each of the run's markers against its target, adjusted for these labels. Classes differ from `reference`."""
        return markers.associate(
            self.workspace, self.find_run(run), [covariates] if isinstance(covariates, str) else covariates, reference
        )

    def export_associations(
        self, run: RunNumber, file: Path | str, covariates: Sequence[str] = (), reference: str | None = None
    ) -> None:
        self.export_table(run, reporting.records(self.associations(run, covariates, reference)), file)

    def runs_with_markers(self, corpus: WhichCorpus, participant: str) -> list[Run]:
        """The newest that measured whoever has this ID."""
        return self.workspace.runs.measuring(self.corpus(corpus).id, participant, _MOST_RUNS)

    def standings(self, run: RunNumber, participant: str) -> list[Standing]:
        """Where one person, or one visit, stands on each of the run's markers. This shows no label."""
        found = self.find_run(run)
        return markers.stand(
            self.workspace, found, self.participant(self.corpus_numbered(found.corpus_id), participant).id
        )

    def import_predictions(
        self,
        file: Path | str,
        corpus: WhichCorpus,
        name: str = "",
        target: str | None = None,
        *,
        like: RunNumber | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> int:
        """Stores another tool's predictions as a run, and gives its number.

        `like` is a run whose target and people to take. `columns` says what a column holds, where its name does not.
        """
        stored, model = self.corpus(corpus), finished_run(self._current, like) if like else None
        if model and self.corpus_numbered(model.scored_corpus_id).name != stored.name:
            raise UserError(f"Run {model.id} was not scored on {stored.name}; name a run that was.")
        by_meaning = {meaning.strip().lower(): column for column, meaning in (columns or {}).items()}
        path = Path(file).expanduser()
        return imported.import_predictions(
            self.workspace, stored, path, name.strip(), target or None, model, by_meaning
        ).id
