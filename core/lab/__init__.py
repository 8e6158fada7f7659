"""Ablatory from Python: one method for each thing that a researcher does, in the order of a study."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...storage.records import Run, Scorer, StoredCorpus, Study
from .. import catalogue, jobs
from ..analysis import comparison as comparing
from ..analysis import explaining, markers, raters, review
from ..analysis.case import Case, open_case
from ..analysis.clinical import ClinicalFigures, clinical_figures
from ..analysis.cohort import Cohort, predict_corpus
from ..analysis.comparison import Comparison
from ..analysis.course import Course, course_of, visits_of
from ..analysis.predicting import Prediction, features_for, predict_files
from ..analysis.prompting import Trial
from ..analysis.raters import Disagreement, Raters
from ..analysis.review_changes import ITEM, Change
from ..analysis.sample_size import Detectable, detectable
from ..analysis.validity import validities
from ..catalogue import downloading, withdrawal
from ..catalogue.preview import Look, look
from ..contracts import Outcome, check_by_name
from ..data.visits import id_columns
from ..experiment.given_folds import fold_rows
from ..experiment.progress import Progress
from ..recipes.registry import Registry
from ..reporting import explanations, exports, preview
from ..reporting.clinical import curve_records
from ..reporting.markers import records as marker_records
from ..runs import erasure, follow_ups, imported
from ..runs.launching import Launch, Started, prepare_demo
from ..runs.replanning import folds_of
from ..runs.trained import load_trained
from ..stages.stage import Stage
from ..support.errors import UserError
from ..support.saving import save
from ..support.spreadsheets import to_csv
from ..workspace import Workspace, cases, consent, presets, scaffolds, scratch
from ..workspace.results import find_run, finished_run, is_synthetic, made_here
from . import launches, people, results
from .display import for_a_notebook
from .launches import Changes

# These are slow to import, so only the methods that need them do.
if TYPE_CHECKING:
    from pandas import DataFrame

    from ..handover.manifest import Bundle
    from ..handover.reproducing import Reproduction

File = Path | str
RunNumber = int | str
# A name stands for the latest import under it.
WhichCorpus = str | StoredCorpus


class Lab:
    """A corpus is known by its name, and a run by its number. `changes` take the keys that `--set` does.

    A `scorer` is the start of a scorer's key. Without one, the corpus's newest is meant.
    """

    def __init__(self, workspace: File | None = None, *, reviewer: str = "") -> None:
        self.workspace = Workspace(workspace, reviewer.strip())
        self.folder = self.workspace.folder
        scratch.sweep(self.workspace)

    # Bringing a study in

    def preview(
        self,
        path: File,
        name: str = "",
        format: str | None = None,
        options: Mapping[str, Any] | None = None,
        report: Callable[[str], None] | None = None,
    ) -> Look:
        """What importing would give, with nothing stored and nobody's labels shown."""
        name = name.strip() or catalogue.name_for(self.workspace, path)
        return look(self.workspace, path, name, format, options or {}, report)

    def import_corpus(
        self, path: File, name: str, format: str | None = None, *, allow_removal: bool = False, **options: Any
    ) -> "DataFrame":
        """Gives the problems that were found. `options` are the format's, such as `columns` and `speakers`."""
        approve = (lambda _: True) if allow_removal else None
        corpus = catalogue.import_corpus(self.workspace, path, name, format, options, approve=approve)
        return _frame(people.problems_of(self.workspace, corpus), columns=["participant", "message"])

    def get(self, name: str, folder: File | None = None, *, allow_removal: bool = False) -> "DataFrame":
        """Imports an open corpus from its makers, or from a folder of their files. It shows the terms first."""
        print(*preview.terms(downloading.open_corpus(self.registry, name)), sep="\n", file=sys.stderr, flush=True)
        path = downloading.fetch(self.registry, name, folder)
        return self.import_corpus(path, name, name, allow_removal=allow_removal)

    def corpora(self) -> list[StoredCorpus]:
        return self.workspace.corpora.latest()

    def corpus(self, corpus: WhichCorpus) -> StoredCorpus:
        found = catalogue.find_corpus(self.workspace, corpus) if isinstance(corpus, str) else corpus
        return for_a_notebook(self.workspace, found)

    def people(self, corpus: WhichCorpus) -> "DataFrame":
        found = people.roster(self.workspace, stored := self.corpus(corpus))
        self.workspace.reviews.reveal(stored.name, ids := [one.id for one in found])
        named = zip(id_columns(ids), found, strict=True)
        return _frame([{**name, "split": one.split, **one.labels} for name, one in named])

    def relocate(self, corpus: WhichCorpus, path: File) -> None:
        catalogue.relocate(self.workspace, self.corpus(corpus), path)

    def swap_roles(
        self, corpus: WhichCorpus, participant: str, recording: int = 1, speaker: str | None = None
    ) -> StoredCorpus:
        """Makes `speaker` the participant. Without one, it undoes a swap, or takes the other who says most."""
        return catalogue.swap_roles(self.workspace, self.corpus(corpus), participant, recording - 1, speaker)

    # Running methods

    def run(self, recipe: File, corpus: str, changes: Changes = None, *, wait: bool = True, force: bool = False) -> int:
        run = launches.announce_and_start(launches.prepare_run(self.workspace, recipe, corpus, changes), force).first
        return self._finished(run, f"Run {run.id}").id if wait else run.id

    def study(
        self, study: File, corpus: str, changes: Changes = None, *, wait: bool = True, force: bool = False
    ) -> dict[str, int]:
        """Gives each arm's run. A failed arm raises nothing, and `compare` shows its status."""
        started = self._launch(launches.prepare_study(self.workspace, study, corpus, changes), wait, force)
        return {name: run.id for name, run in started.runs.items()}

    def demo(self, changes: Changes = None, *, wait: bool = True, force: bool = False) -> int | None:
        """Imports the synthetic corpus as `demo`, runs the demo study on it, and gives that study's number."""
        return self._launch(prepare_demo(self._current, changes or {}), wait, force).study

    def added_value(
        self,
        corpus: str | None = None,
        covariates: Sequence[str] | str = (),
        changes: Changes = None,
        *,
        recipe: File | None = None,
        run: RunNumber | None = None,
        force: bool = False,
    ) -> int | None:
        """Runs the study of what speech adds to covariates, and gives its number, for `compare(study=...)`."""
        launch = launches.prepare_added_value(self.workspace, corpus, covariates, changes, recipe=recipe, run=run)
        return self._launch(launch, True, force).study

    def prefetch(self, recipe: File, changes: Changes = None) -> dict[str, Path]:
        """Downloads the recipe's models, for English and for each corpus that it can read. Gives their folders."""
        return launches.prefetch(self.workspace, launches.changed_recipe(self.registry, recipe, changes))

    def runs(self) -> "DataFrame":
        return _frame([{"run": run.id, "name": run.name, "status": run.status} for run in self._current.runs.newest()])

    def studies(self, limit: int | None = None) -> list[tuple[Study, int, int]]:
        """Newest first, each with how many arms it has and how many of those have finished."""
        return self._current.runs.studies(limit)

    def wait(self, run: RunNumber) -> Run:
        while (found := find_run(self._current, run)).is_active:
            time.sleep(0.1)
        return found

    def cancel(self, run: RunNumber) -> Run:
        return jobs.cancel(self._current, run)

    def resume(self, run: RunNumber) -> Run:
        return jobs.resume(self._current, run)

    # Reading and comparing the results

    def result(self, run: RunNumber) -> Run:
        """The run, with the verdicts that its studies give it against its controls."""
        return for_a_notebook(self.workspace, comparing.as_studies_judge(self.workspace, find_run(self._current, run)))

    def metrics(self, run: RunNumber) -> "DataFrame":
        found = finished_run(self._current, run)
        guessing = _frame(found.guessing or {}).T.get("value")
        visits = {"visits": found.visits} if found.visits else {}
        return _frame(found.metrics or {}).T.assign(guessing=guessing, people=found.people, **visits)

    def predictions(self, run: RunNumber) -> "DataFrame":
        return _frame(results.prediction_records(self.workspace, finished_run(self._current, run), {}))

    def comparison(
        self,
        runs: Sequence[RunNumber] = (),
        metric: str | None = None,
        *,
        study: int | str | None = None,
        case: str | None = None,
    ) -> Comparison:
        """Each of the runs, or of a study's arms, against the first. `export_comparison` takes it."""
        if study:
            return for_a_notebook(self.workspace, comparing.compare_study(self._current, study, metric, case))
        if isinstance(runs, int | str):
            raise UserError(f"Give the runs as a list, such as [1, 2], or a study as study={runs}.")
        return for_a_notebook(self.workspace, comparing.compare_runs(self._current, runs, metric, case))

    def compare(
        self, runs: Sequence[int] = (), metric: str | None = None, *, study: int | None = None, case: str | None = None
    ) -> "DataFrame":
        """That comparison's table."""
        return _frame(exports.records(self.comparison(runs, metric, study=study, case=case)))

    def effects(self, study: int, metric: str | None = None) -> "DataFrame":
        """The main effects and interactions of a study's grid."""
        compared = self.comparison(metric=metric, study=study)
        if not compared.effects:
            raise UserError(compared.effects_withheld or f"Study {study} has no grid; launch one that has.")
        return _frame([effect.to_document() for effect in compared.effects])

    def partial_correlations(self, runs: Sequence[int] = (), *, study: int | None = None) -> "DataFrame":
        """Of each run's predictions with its own target, given another run's."""
        from pandas import json_normalize

        if not (rows := exports.partial_records(self.comparison(runs, study=study))):
            raise UserError("A partial correlation needs runs that predict different numbers for the same people.")
        return json_normalize(rows, sep="_")

    def clinical(self, run: RunNumber, case: cases.Case = None, order: Sequence[str] | str = ()) -> ClinicalFigures:
        """`case` is the cut-off, or the classes, that make someone a case. Otherwise it is the usual one.

        `order` names the classes from the best off to the worst. It is kept with the corpus, and so is a `case` that
        comes with it, or that is the first to be named where there is no usual one.
        """
        found = finished_run(self._current, run)
        if order or (case and found.target["classes"] and not cases.find_condition(self.workspace, found)):
            cases.keep_meaning(self.workspace, found, case, order)
        return clinical_figures(self.workspace, found, case)

    def markers(
        self, run: RunNumber, covariates: Sequence[str] | str = (), reference: str | None = None
    ) -> "DataFrame":
        """Each of the run's markers against its target, adjusted for these labels. Classes differ from `reference`."""
        covariates = [covariates] if isinstance(covariates, str) else covariates
        found = markers.associate(self.workspace, find_run(self._current, run), covariates, reference)
        return _frame(marker_records(found))

    def standing(self, run: RunNumber, participant: str) -> "DataFrame":
        """Where one person, or one visit, stands on each of the run's markers. This shows no label."""
        return _frame([*map(vars, results.standings(self.workspace, find_run(self._current, run), participant))])

    def explain(self, run: RunNumber, *, importance: bool = True) -> explaining.Explanation:
        """The weights of words or named features with their stability, and each input's permutation importance."""
        found = made_here(finished_run(self._current, run), "explained")
        with erasure.minding_deletions(self.workspace, list({found.corpus_id, found.scored_corpus_id})):
            return explaining.explain(self.workspace, found, importance=importance)

    def audit(self, run: RunNumber, shuffles: int = follow_ups.SHUFFLES) -> "DataFrame":
        audit = self._finished(follow_ups.start_audit(self.workspace, run, shuffles), "The audit")
        return _frame({key: figures for key, figures in audit.findings.items() if isinstance(figures, dict)}).T

    def learning_curve(self, run: RunNumber, steps: int = follow_ups.STEPS) -> "DataFrame":
        """A row for each share of the training people that could be fitted. The others are in `attrs["skipped"]`."""
        curve = self._finished(follow_ups.start_learning_curve(self.workspace, run, steps), "The learning curve")
        frame = _frame(curve_records(curve.findings))
        frame.attrs["skipped"] = curve.findings["skipped"]
        return frame

    def detectable(self, run: RunNumber, metric: str | None = None, against: RunNumber | None = None) -> Detectable:
        """The smallest difference from the run that would be found 80% of the time. `against` is a rival to measure."""
        rival = finished_run(self._current, against) if against else None
        return detectable(self.workspace, finished_run(self._current, run), metric, rival)

    def import_predictions(
        self,
        file: File,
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
        if model and catalogue.corpus_by_id(self.workspace, model.scored_corpus_id).name != stored.name:
            raise UserError(f"Run {model.id} was not scored on {stored.name}; name a run that was.")
        meanings = {meaning.strip().lower(): column for column, meaning in (columns or {}).items()}
        path = Path(file).expanduser()
        run = imported.import_predictions(self.workspace, stored, path, name.strip(), target or None, model, meanings)
        return run.id

    # Reviewing a language model

    def choose_blind(self, corpus: WhichCorpus, blind: bool = True) -> None:
        """The choice is kept. While it is blind, the pages and the queue hide people's labels."""
        self.workspace.reviews.choose(self.corpus(corpus).name, blind)

    def queue(
        self, corpus: WhichCorpus, scorer: str = "", *, order: str = "", only: str = "all", search: str = ""
    ) -> review.Queue:
        found = review.queue(self.workspace, *self._scored(corpus, scorer), order, only, search)
        labelled = [entry.participant for entry in found.entries if entry.truth is not None]
        self.workspace.reviews.reveal(self.corpus(corpus).name, labelled)
        return found

    def review(
        self,
        corpus: WhichCorpus,
        participant: str,
        verdict: str | None = None,
        *,
        items: Mapping[str, int | str | None] | None = None,
        note: str | None = None,
        scorer: str = "",
    ) -> None:
        """Changes only what is given. An empty verdict, answer or note clears it."""
        fields = {"verdict": verdict, "note": note} | {ITEM + key: own for key, own in (items or {}).items()}
        changes = (Change(field, str(value)) for field, value in fields.items() if value is not None)
        people.enter_review(self.workspace, self.corpus(corpus), participant, scorer, *changes)

    def undo_review(self, corpus: WhichCorpus, participant: str, scorer: str = "") -> None:
        people.enter_review(self.workspace, self.corpus(corpus), participant, scorer, Change("undo"))

    def reveal(self, corpus: WhichCorpus, participant: str, scorer: str = "") -> Case:
        """Shows one person's labels. In a blind review, the verdict must be in."""
        stored = self.corpus(corpus)
        case = open_case(self.workspace, stored, participant, scorer and self._scored(stored, scorer)[1].key)
        if case.blind and not (case.review and case.review.verdict):
            raise UserError("In a blind review, labels are shown only after a verdict; give yours first.")
        self.workspace.reviews.reveal(stored.name, [catalogue.load_person(self.workspace, stored.id, participant).id])
        return open_case(self.workspace, stored, participant, case.scorer.key if case.scorer else "")

    def course(self, corpus: WhichCorpus, participant: str) -> Course:
        """One person's labels, scores and predictions at each of their visits."""
        stored = self.corpus(corpus)
        return course_of(self.workspace, stored, visits_of(self.workspace, stored, participant))

    def raters(self, corpus: WhichCorpus, scorer: str = "") -> Raters:
        """How far the reviewers agree with each other and with the model."""
        return raters.measure_raters(self.workspace, *self._scored(corpus, scorer))

    def disagreements(self, corpus: WhichCorpus, scorer: str = "") -> list[Disagreement]:
        """One is settled by a review under the name `settled`."""
        return raters.disagreements(self.workspace, *self._scored(corpus, scorer))

    def claim_reviews(self, corpus: WhichCorpus) -> None:
        """What was entered and shown with no reviewer named becomes this reviewer's."""
        name, store = self.corpus(corpus).name, self.workspace.reviews
        if not store.reviewer:
            raise UserError("No reviewer is named; give the name under which to keep those reviews.")
        with self.workspace.database.writing():
            own, unnamed = (
                {(r.participant, r.scorer) for r in store.everyones(name, reviewer=who)} for who in (store.reviewer, "")
            )
            if both := own & unnamed:
                raise UserError(
                    f"{len(both)} of the unnamed reviews are of people whom {store.reviewer} has also reviewed; claim "
                    "them under another name, so that neither is lost."
                )
            store.claim(name)

    def validity(self, corpus: WhichCorpus) -> "DataFrame":
        from pandas import json_normalize

        documents = (result.to_document() for result in validities(self.workspace, self.corpus(corpus)))
        return json_normalize([{key: value for key, value in own.items() if key != "points"} for own in documents])

    def try_prompt(self, corpus: WhichCorpus, participant: str, recipe: str, changes: Changes = None) -> Trial:
        """It is asked about the instrument that a run on this corpus would score by default."""
        llm = launches.language_model(self.registry, recipe, changes)
        return launches.prepare_trial(self.workspace, llm, self.corpus(corpus), participant)

    def save_strategy(self, name: str, recipe: str, changes: Changes = None, *, replace: bool = False) -> None:
        strategy = launches.language_model(self.registry, recipe, changes).strategy
        presets.save_preset(self.workspace, name, strategy, replace=replace)

    def allow_host(self, host: str, *, allowed: bool = True) -> None:
        consent.confirm_host(self.workspace, host, allowed=allowed)

    # Writing up and handing over

    def export(
        self, run: RunNumber, *, predictions: File | None = None, model: File | None = None, folds: File | None = None
    ) -> None:
        """`predictions` is a CSV file, `model` a folder, and `folds` a CSV file that a recipe's `folds_file` takes."""
        found = finished_run(self._current, run)
        if not (predictions or model or folds):
            flags = "--predictions FILE.csv`, `--model DIR`, `--folds FILE.csv` or `--bundle FILE"
            raise UserError("Say what to write.", typed=flags)
        if folds:
            save(Path(folds), to_csv(fold_rows(folds_of(self.workspace, found))))
        if predictions:
            marks = results.marks_of(self.workspace, found)
            save(Path(predictions), to_csv(results.prediction_records(self.workspace, found, marks)))
        if model:
            load_trained(self.workspace, found.id).standing_alone(self.workspace).export(Path(model))

    def export_markers(
        self, run: RunNumber, file: File, covariates: Sequence[str] = (), reference: str | None = None
    ) -> None:
        found = find_run(self._current, run)
        rows = marker_records(markers.associate(self.workspace, found, covariates, reference))
        results.export_table(self.workspace, found, rows, Path(file))

    def export_views(
        self, run: RunNumber, folder: File, explanation: explaining.Explanation | None = None
    ) -> list[Path]:
        """Writes the explanation, and what each fold's model shows of itself, as tables and figures."""
        found = finished_run(self._current, run)
        views = {
            f"Repeat {row.repeat}, fold {row.fold}: {view['title']}": view
            for row in self.workspace.runs.views(found.id, "")
            for view in row.views
        }
        drawn = explanations.charts(explanation or self.explain(found.id))
        synthetic = is_synthetic(self.workspace, found)
        return explanations.write_folder(Path(folder).expanduser(), drawn, views, synthetic=synthetic)

    def export_comparison(self, comparison: Comparison, file: File, *, participants: bool = False) -> None:
        """The file's ending chooses its format. Only a paper with `participants` names anyone."""
        if not isinstance(comparison, Comparison):
            raise UserError("This needs a comparison, such as lab.comparison([1, 2]), and not its table or its runs.")
        suffix = Path(file).suffix.lower()[1:]
        if participants and (reference := comparison.reference) and reference.predictions:
            corpus = catalogue.corpus_by_id(self.workspace, reference.run.scored_corpus_id)
            self.workspace.reviews.reveal(corpus.name, reference.predictions.people)
        save(Path(file), exports.export(self.workspace, comparison, suffix, participants=participants))

    def export_reviews(self, corpus: WhichCorpus, file: File) -> None:
        """A named rater gets other raters' reviews only of the people whom they have rated."""
        reviews = raters.reviews_to_export(self.workspace, stored := self.corpus(corpus))
        save(Path(file), to_csv(*review.review_table(self.workspace, stored, reviews)))

    def export_bundle(self, file: File, *, study: int | str | None = None, run: RunNumber | None = None) -> "Bundle":
        """Writes all that it takes to rerun a study, or one run, apart from the corpus."""
        from ..handover.archive import to_bytes
        from ..handover.packing import pack

        if bool(study) == bool(run):
            raise UserError("A bundle is of one study or one run; name one of the two.")
        # A plugin's file may have been edited since it was loaded, and it is the file that is handed on.
        self.workspace.rescan_plugins()
        bundle = pack(self.workspace, self.comparison([run] if run else [], study=study), study)
        save(Path(file), to_bytes(bundle))
        return bundle

    def open_bundle(self, file: File) -> "Bundle":
        """Reads it, and runs nothing of it."""
        from ..handover.archive import read_bundle

        return read_bundle(Path(file).expanduser())

    def reproduce(
        self,
        bundle: "Bundle | File",
        corpus: str,
        test_corpus: str | None = None,
        *,
        trust_plugins: bool = False,
        use_cache: bool = False,
        local: Mapping[str, File] | None = None,
        changes: Changes = None,
        force: bool = False,
        report: Callable[[str], None] = lambda _: None,
    ) -> "Reproduction":
        """Computes every arm again. `report` hears of the phase twice a second, and stops it all by raising."""
        from ..handover.reproducing import reproduce
        from ..handover.rerunning import Request

        bundle = self.open_bundle(bundle) if isinstance(bundle, Path | str) else bundle
        paths = {name: Path(path) for name, path in (local or {}).items()}
        request = Request(use_cache, force, paths, changes or {}, report)
        corpora = [corpus, *filter(None, [test_corpus])]
        with erasure.minding_deletions(self.workspace, [self.corpus(name).id for name in corpora]):
            return reproduce(self.workspace, bundle, corpora, request, trust_plugins=trust_plugins)

    def predict(
        self,
        model: int | File,
        audio: File | None = None,
        transcript: File | None = None,
        fold: int | None = None,
        *,
        text: str = "",
        swap_roles: bool = False,
        voices: int | None = None,
        image: File | None = None,
        features: File | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> Prediction:
        """`model` is a run, or the folder of an export. `labels` give its covariates, such as age.

        `voices` says whether one or two people speak in audio without a transcript. None goes by the model's corpus.
        """
        trained = load_trained(self._current, model)
        files = {"audio": audio, "transcript": transcript, "image": image, "features": features}
        return predict_files(
            self.workspace, trained, files, fold, labels, text=text, swap_roles=swap_roles, voices=voices
        )

    def predict_corpus(
        self,
        model: int | File,
        corpus: WhichCorpus,
        fold: int | None = None,
        *,
        features: File | None = None,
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
        with erasure.minding_deletions(self.workspace, [stored.id]):
            cohort = predict_corpus(self.workspace, trained, stored, fold, Progress(report))
        if labels_shown:
            self.workspace.reviews.reveal(stored.name, [row.id for row in cohort.rows if row.truth is not None])
        return cohort

    # Extending and tidying up

    @property
    def registry(self) -> Registry:
        return self.workspace.registry

    def new_plugin(self, kind: str, name: str, package: Path | None = None) -> list[Path]:
        """Writes a small working plugin, and gives its files."""
        return scaffolds.write_plugin(self.workspace, kind, name, package)

    def check_plugin(self, name: str, kind: str | None = None, changes: Changes = None) -> dict[str, list[Outcome]]:
        return check_by_name(self.workspace, name, kind, changes)

    def register_model(self, name: str, loader: str, model: str, *, replace: bool = False) -> Stage:
        return presets.register_model(self.workspace, name, loader, model, replace=replace)

    def prune_cache(self, *, everything: bool = False) -> int:
        """Gives the bytes that were freed."""
        before = self.workspace.cache.size()
        erasure.prune_cache(self._current, everything=everything)
        return before - self.workspace.cache.size()

    def delete_run(self, run: RunNumber) -> None:
        jobs.delete(self._current, run)

    def delete_participant(
        self, corpus: str, participant: str, *, with_runs: bool = True, rerun: bool = False
    ) -> erasure.Erased:
        return erasure.erase_participant(self._current, corpus, participant, with_runs=with_runs, rerun=rerun)

    def delete_corpus(self, corpus: str) -> erasure.Erased:
        return erasure.erase_corpus(self._current, corpus)

    def readmit(self, corpus: str, participant: str) -> None:
        withdrawal.readmit(self.workspace, corpus, participant)

    @property
    def _current(self) -> Workspace:
        return jobs.up_to_date(self.workspace)

    def _launch(self, launch: Launch, wait: bool, force: bool) -> Started:
        started = launches.announce_and_start(launch, force)
        for run in started.runs.values() if wait else ():
            self.wait(run.id)
        return started

    def _finished(self, run: Run, title: str) -> Run:
        if (ended := self.wait(run.id)).status != "finished":
            raise UserError(f"{title} {ended.status}: {ended.error}")
        return ended

    def _scored(self, corpus: WhichCorpus, key: str) -> tuple[StoredCorpus, Scorer]:
        stored = self.corpus(corpus)
        return stored, review.choose_scorer(self.workspace, stored, key)


def _frame(data: Any, **layout: Any) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(data, **layout)
