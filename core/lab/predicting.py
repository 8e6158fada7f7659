"""Scoring a new recording, or a whole corpus, with a trained model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..analysis.cohort import Cohort, predict_corpus
from ..analysis.predicting import Prediction, features_for, predict_files
from ..experiment.progress import Progress
from ..runs.erasure import minding_deletions
from ..runs.trained import load_trained
from ..support.saving import save
from ..support.spreadsheets import to_csv
from .corpora import Corpora, WhichCorpus


class Predicting(Corpora):
    def labels_wanted(self, model: int | Path | str) -> list[str]:
        """The columns, such as covariates, that the model reads beside a recording."""
        return load_trained(self._current, model).recipe(self.registry).attributes()

    def predict(
        self,
        model: int | Path | str,
        audio: Path | str | None = None,
        transcript: Path | str | None = None,
        fold: int | None = None,
        *,
        text: str = "",
        swap_roles: bool = False,
        voices: int | None = None,
        image: Path | str | None = None,
        features: Path | str | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> Prediction:
        """`model` is a run, or the folder of an export. `labels` give its covariates, such as age.

        `voices` says whether one or two people speak in audio without a transcript. None goes by the model's corpus.
        """
        trained, files = load_trained(self._current, model), {"audio": audio, "transcript": transcript, "image": image}
        files |= {"features": features}
        return predict_files(
            self.workspace, trained, files, fold, labels, text=text, swap_roles=swap_roles, voices=voices
        )

    def predict_corpus(
        self,
        model: int | Path | str,
        corpus: WhichCorpus,
        fold: int | None = None,
        *,
        features: Path | str | None = None,
        labels_shown: bool = True,
        report: Callable[[dict[str, Any]], None] = lambda _: None,
    ) -> Cohort:
        """Everyone's prediction, and the validation on new people who have labels. Nothing is fitted.

        A page that asks before it shows any label passes `labels_shown=False`. `report` hears of progress.
        `features` is this corpus's table, for a model of a table of features.
        """
        trained, stored = load_trained(self._current, model), self.corpus(corpus)
        if features:
            trained = replace(trained, table=Path(features).expanduser().absolute())
            features_for(trained.recipe(self.registry), trained.table)
        with minding_deletions(self.workspace, [stored.id]):
            cohort = predict_corpus(self.workspace, trained, stored, fold, Progress(report))
        if labels_shown:
            self._record_labels_of(cohort)
        return cohort

    def export_cohort(self, cohort: Cohort, file: Path | str, *, labels: bool = True) -> None:
        """Writes the predictions as a CSV file."""
        if labels:
            self._record_labels_of(cohort)
        save(Path(file), to_csv(cohort.records(labels=labels)))

    def _record_labels_of(self, cohort: Cohort) -> None:
        self.record_shown(cohort.corpus, [row.id for row in cohort.rows if row.truth is not None])
