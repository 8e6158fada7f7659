"""Carries out one stored run, from downloads to metrics. Whatever is already done is skipped."""

import time
from collections import defaultdict
from dataclasses import asdict, replace
from functools import partial
from statistics import fmean
from typing import Any

from ...storage.cache import fingerprint
from ...storage.records import SplitScoring
from ..catalogue import corpus_by_id, load_people
from ..experiment.audit import Audit
from ..experiment.examples import Examples, make_examples
from ..experiment.extraction import Extraction
from ..experiment.fitting import fold_record
from ..experiment.learning_curve import measure_curve
from ..experiment.members import fetched
from ..experiment.plan import Plan, make_plan
from ..experiment.preflight import models_needed
from ..experiment.progress import Progress
from ..experiment.provenance import account_of_fitting, device_used, provenance
from ..recipes.recipe import Recipe
from ..support.errors import UserError, shortlist
from ..workspace import Workspace
from ..workspace.account import account_of_data
from ..workspace.consent import require_consent
from ..workspace.results import Run, find_run, load_predictions, recipe_of
from .controls import score_beside_controls
from .dispatch import Dispatcher
from .recorder import Recorder
from .replanning import plan_to_fit_again


class Pipeline:
    def __init__(self, workspace: Workspace, run: Run) -> None:
        self._workspace, self._run = workspace, run
        self._began = time.monotonic() - run.seconds
        self._progress = Progress(lambda progress: self._store(progress=progress))
        test_people = load_people(workspace, run.test_corpus_id) if run.test_corpus_id else []
        recipe = recipe_of(run, workspace.registry)
        require_consent(workspace, recipe)
        # Once a fold has been fitted, or a run is being audited, its replies and its members must stay as they were.
        self._retry, is_here = not run.about_id and not workspace.runs.folds(run.id), recipe.execution.where == "here"
        self._extraction = Extraction(workspace.cache, self._progress, retry=self._retry and is_here)
        if self._retry:
            recipe = self._with_members_that_can_be_had(recipe)
        people = (load_people(workspace, run.corpus_id), test_people)
        self._make_plan = partial(make_plan, recipe, workspace.registry, *people)
        about = run.about_id and find_run(workspace, run.about_id)
        self._plan, self._filtered = plan_to_fit_again(workspace, about) if about else self._make_plan(), []
        self._dispatcher = None if is_here else Dispatcher(workspace, run.id, self._plan, people, self._progress)

    def carry_out(self) -> None:
        plan, run, registry = self._plan, self._run, self._workspace.registry
        made_with = provenance(plan.recipe, registry, self._fetch_models()) | self._account({})
        if not run.provenance:
            self._store(provenance=made_with)
        audit = Audit(plan, run.findings["shuffles"], registry, self._progress) if run.kind == "leak audit" else None
        copies = audit.copies() if audit else plan.copies_needed()
        steps_elsewhere = self._dispatcher and self._dispatcher.extract(copies, retry=self._retry)
        recorder = Recorder(self._workspace, run, plan)
        self._store(transcriber=recorder.transcriber, scorer=recorder.scorer)
        examples = make_examples(self._extraction, plan.recipe, plan.people, copies, recorder)
        self._extraction.steps = steps_elsewhere or self._extraction.steps
        if not plan.stored and (filtered := recorder.filtered()):
            plan = self._leave_out(filtered, recorder)
        self._store(excluded=plan.excluded)
        self._forget_stale_folds(made_with, recorder)
        results: dict[str, Any]
        if audit:
            results = {"findings": run.findings | audit.measure(examples)}
        elif run.about_id:
            whole = load_predictions(self._workspace, find_run(self._workspace, run.about_id)).scored()
            results = {
                "findings": measure_curve(plan, whole, run.findings["steps"], examples, registry, self._progress)
            }
        else:
            results = self._fit(recorder, examples)
        if any(one.split == plan.sides[one.id] == "test" for one in plan.people if one.id in plan.values):
            corpus = corpus_by_id(self._workspace, run.scored_corpus_id)
            self._workspace.runs.save(SplitScoring(corpus=corpus.name, run_id=run.id))
        if recorder.could_do_better():
            results["fingerprint"] = None
        results["notices"] = [*run.notices, *recorder.notices()]
        made_with |= {"device": device_used(), **self._account(examples)}
        self._store(**results, status="finished", progress=None, provenance=made_with)

    def _account(self, examples: Examples) -> dict[str, Any]:
        of_data = account_of_data(self._workspace, (self._run.corpus_id, self._run.scored_corpus_id), self._plan.target)
        return {"account": of_data | account_of_fitting(self._plan, examples)}

    def _leave_out(self, filtered: list[str], recorder: Recorder) -> Plan:
        """The folds are drawn anew, and are those of any other run that excludes the same people."""
        # A twin who was in no fold has not been read, and must not take the other's place.
        twins = {one for group in self._plan.twins if set(group) & set(filtered) for one in group}
        self._filtered = sorted({*filtered, *(twins & self._plan.excluded.keys())})
        try:
            self._plan = recorder.plan = self._make_plan(filtered=self._filtered)
            _ = self._plan.folds
        except UserError:
            raise UserError(
                f"The server's content filter refused the texts of {shortlist(filtered)}, which leaves too few people; "
                "use a model without a filter."
            ) from None
        return self._plan

    def _forget_stale_folds(self, made_with: dict[str, Any], recorder: Recorder) -> None:
        """Folds that were fitted by another version of a plugin, or on other inputs, are not mixed with the rest."""
        plan, run = self._plan, self._run
        target = plan.target.model_dump(mode="json")
        encoders = [encoder.identity() for encoder in plan.recipe.encoders_for(plan.people).values()]
        parts = (made_with["plugins"], made_with["models"], target, encoders, recorder.digest(), *plan.given_digest())
        inputs = fingerprint(*parts, *self._filtered)
        if inputs != run.provenance.get("inputs"):
            self._workspace.runs.forget_folds(run.id)
        if run.provenance and run.provenance["plugins"] != made_with["plugins"]:
            self._store(fingerprint=None)
        # A run that an earlier release began is scored by this one.
        division = run.division if plan.stored else plan.division.to_document()
        self._run = replace(run, target=target, division=division)
        self._store(target=target, division=division, provenance=made_with | {"inputs": inputs})

    def _store(self, **values: Any) -> None:
        values |= {
            "seconds": time.monotonic() - self._began,
            "steps": [asdict(step) for step in self._extraction.steps],
        }
        self._workspace.runs.update(self._run.id, ["running"], **values)

    def _with_members_that_can_be_had(self, recipe: Recipe) -> Recipe:
        found, run = fetched(recipe, self._progress), self._run
        if found.notices:
            # A later launch may reach the model, so this run must not answer for it.
            self._store(recipe=found.recipe.settings(), notices=[*found.notices, *run.notices], fingerprint=None)
            self._run = find_run(self._workspace, run.id)
        return found.recipe

    def _fetch_models(self) -> dict[str, str]:
        revisions = {}
        for model in models_needed(self._plan):
            if not model.is_downloaded():
                self._progress.begin(f"Fetching {model.name}", 0)
            revisions[model.name] = model.revision()
        return revisions

    def _fit(self, recorder: Recorder, examples: Examples) -> dict[str, Any]:
        plan, workspace = self._plan, self._workspace
        recorder.measured(examples)
        finished = {(fold.repeat, fold.fold) for fold in workspace.runs.folds(self._run.id)}
        self._progress.begin("Fitting", len(plan.folds))
        left = [index for index, fold in enumerate(plan.folds) if (fold.repeat, fold.number) not in finished]
        for _ in finished:
            self._progress.advance(skipped=True)
        here = (
            (n, fold_record(plan, plan.folds[n], examples, workspace.registry, self._progress.report)) for n in left
        )
        for index, record in self._dispatcher.fit(left, self._filtered) if self._dispatcher else here:
            recorder.fitted(plan.folds[index], record)
            self._progress.advance()
        plan.recipe.model.release()
        results: dict[str, Any] = {"people": 0, "measures": self._measures()}
        if (scored := load_predictions(workspace, self._run).scored()).people:
            self._progress.begin("Fitting the controls", 0)
            results |= score_beside_controls(workspace, self._run.id, plan, examples, scored)
        return results

    def _measures(self) -> dict[str, float]:
        by_name = defaultdict(list)
        for row in self._workspace.runs.views(self._run.id, ""):
            for view in row.views:
                for name, value in view["measures"].items():
                    by_name[name] += [] if value is None else [value]
        return {name: fmean(values) for name, values in by_name.items() if values}
