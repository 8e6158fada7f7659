"""What finished runs found: comparing, auditing and exporting them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from ...storage.records import Output, Run
from ..analysis import comparison as comparing
from ..analysis.clinical import screening_records
from ..analysis.comparison import Comparison
from ..data.corpus import Label
from ..data.instrument import Instrument
from ..reporting import answer, exports
from ..reporting.answer import Answer
from ..runs import follow_ups
from ..runs.launching import Started
from ..runs.trained import load_trained
from ..statistics.predictions import Predictions
from ..statistics.subgroups import Breakdown, break_down, group_records
from ..support.errors import UserError
from ..support.saving import save
from ..support.spreadsheets import to_csv
from ..workspace.account import Account, account_of
from ..workspace.results import finished_run, is_synthetic, load_predictions
from .runs import RunNumber, Runs

_NO_SCORE = "The language model gave no score; where it is used, the training mean stands in."


class Results(Runs):
    def outputs(self, run: RunNumber) -> Predictions:
        return load_predictions(self.workspace, finished_run(self._current, run))

    def llm_scores(self, run: Run) -> tuple[Instrument | None, dict[str, float | None]]:
        """What the run's language model has scored so far, and on which instrument."""
        scorer = self.workspace.assessments.scorer(run.scorer)
        read = self.workspace.assessments.scores_in(run)
        scores = {participant: score for participant, score in read.items() if participant not in run.excluded}
        return scorer and Instrument.model_validate(scorer.instrument), scores

    def subgroups(self, run: Run, scored: Predictions, metrics: list[str]) -> list[Breakdown]:
        people = self.workspace.corpora.people(run.scored_corpus_id)
        return break_down(scored, {person.id: person.labels for person in people}, metrics)

    def test_scorings(self, corpus: str) -> int:
        return self.workspace.runs.test_scorings(corpus)

    def comparison(
        self,
        runs: Sequence[RunNumber] = (),
        metric: str | None = None,
        *,
        study: int | str | None = None,
        case: str | None = None,
        all_scored: bool = False,
    ) -> Comparison:
        """Each of the runs, or of a study's arms, against the first. `all_scored` refuses runs that have no metrics."""
        if study:
            return comparing.compare_study(self._current, study, metric, case)
        for run in map(self.find_run, runs if all_scored else ()):
            if not run.metrics:
                raise UserError(f"Run {run.id} has no metrics (it is {run.status}); compare runs that were scored.")
        return comparing.compare_runs(self._current, runs, metric, case)

    def result(self, run: RunNumber) -> Run:
        """The run, with the verdicts that its studies give it against its controls."""
        return comparing.as_studies_judge(self.workspace, self.find_run(run))

    def answer(self, about: Run | Comparison) -> Answer | None:
        """How well, against what, and what stands in the way. None until it has been scored."""
        if isinstance(about, Run):
            return answer.of_run(about, synthetic=is_synthetic(self.workspace, about)) if about.metrics else None
        is_settled = about.scored and not any(entry.run.is_active for entry in about.entries)
        return answer.of_comparison(self.workspace, about) if is_settled else None

    def arms(self, started: Started) -> dict[str, Run]:
        """Each arm's result so far. Nothing was computed for an arm that another run answers."""
        arms = {name: replace(self.result(run.id), name=name) for name, run in started.runs.items()}
        for name in started.reused:
            steps = [
                s | {"seconds": 0.0, "computed": 0, "cached": s["computed"] + s["cached"]} for s in arms[name].steps
            ]
            arms[name] = replace(arms[name], steps=steps)
        return arms

    def account(self, run: Run) -> Account:
        return account_of(run)

    def published_protocol(self, run: Run) -> str:
        return comparing.published_protocol(run)

    def published_figures(self, comparison: Comparison) -> list[dict[str, Any]]:
        return comparing.published_figures(self.workspace, comparison)

    def start_audit(self, run: RunNumber, shuffles: int = follow_ups.SHUFFLES) -> Run:
        return follow_ups.start_audit(self._current, run, shuffles)

    def latest_audit(self, run: int) -> Run | None:
        return self._current.runs.latest_about(run, "leak audit")

    def export(self, run: RunNumber, *, predictions: Path | str | None = None, model: Path | str | None = None) -> None:
        """Writes the run's predictions as a CSV file, its trained models as a folder, or both."""
        found = finished_run(self._current, run)
        if not (predictions or model):
            flags = "--predictions FILE.csv`, `--model DIR`, `--folds FILE.csv` or `--bundle FILE"
            raise UserError("Say what to write.", typed=flags)
        if predictions:
            save(Path(predictions), to_csv(self._records(run, self._marks(run))))
        if model:
            load_trained(self.workspace, found.id).standing_alone(self.workspace).export(Path(model))

    def export_table(self, run: RunNumber, rows: Sequence[dict[str, Any]], file: Path | str) -> None:
        """Writes rows that came from the run as a CSV file, each marked if it is synthetic or another tool's."""
        marks = self._marks(run)
        save(Path(file), to_csv([row | marks for row in rows]))

    def export_comparison(self, comparison: Comparison, file: Path | str, *, participants: bool = False) -> None:
        """The file's ending chooses its format. Only a paper with `participants` names anyone."""
        suffix = Path(file).suffix.lower()[1:]
        if participants and (reference := comparison.reference) and reference.predictions:
            self.record_shown(self.corpus_numbered(reference.run.scored_corpus_id), reference.predictions.people)
        save(Path(file), exports.export(self.workspace, comparison, suffix, participants=participants))

    def _marks(self, run: RunNumber) -> dict[str, bool]:
        marks = {"synthetic": True} if is_synthetic(self.workspace, found := self.find_run(run)) else {}
        return marks | ({"checked_for_leakage": False} if found.is_imported else {})

    def _records(self, run: RunNumber, marks: dict[str, bool] | None = None) -> list[dict[str, Any]]:
        """Each person's predictions beside their label, and then all else that the run's figures are made from."""
        outputs, found = self.outputs(run), self.find_run(run)
        self.record_shown(self.corpus_numbered(found.scored_corpus_id), outputs.people)
        scores, records = self.llm_scores(found)[1], outputs.records()
        notes = [_NO_SCORE if scores.get(person, 0) is None else "" for person in outputs.people]
        records = [row | {"note": note} for row, note in zip(records, cycle(notes))] if any(notes) else records
        screened = screening_records(outputs, self.workspace.runs.folds(found.id))
        labels = {person.id: person.labels for person in self.workspace.corpora.people(found.scored_corpus_id)}
        rivals = [_rivals(row, outputs.target.classes) for row in self.workspace.runs.outputs(found.id)]
        parts = zip(records, screened, rivals, cycle(group_records(outputs, labels)), strict=False)
        return [row | (marks or {}) | flags | others | groups for row, flags, others, groups in parts]


def _rivals(row: Output, classes: Sequence[Label]) -> dict[str, float]:
    """What guessing and each control predicted for the same person."""
    names = {"guess": row.guess} | {f"control_{name}": own for name, own in row.controls.items()}
    endings = [f"_{one}" for one in classes] or [""]
    return {name + ending: value for name, own in names.items() for ending, value in zip(endings, own, strict=True)}
