"""Fits the cheap controls and the strongest confound on a run's own folds, so that it can be read beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..catalogue import load_people
from ..data.targets import Target
from ..experiment import confounds
from ..experiment.examples import Examples, make_examples
from ..experiment.extraction import Extraction
from ..experiment.fitting import fit_fold, labelled
from ..experiment.plan import Plan, can_use, lack_of, make_plan
from ..experiment.progress import Progress
from ..recipes.settings import covariates_alone, recipes_with
from ..recipes.study import SHARED_KEYS
from ..stages.calibration import ScoreLine
from ..statistics.change import LAST_VISIT, Places, same_as_last_visit
from ..statistics.differences import difference, holm, paired_test
from ..statistics.guessing import guess, guessing_metrics
from ..statistics.metrics import Estimate
from ..statistics.predictions import Predictions
from ..workspace import Workspace


def measure_controls(
    workspace: Workspace, run_id: int, plan: Plan, examples: Examples, own: Predictions
) -> list[dict[str, Any]]:
    """Each control's metrics, and the run's Holm-corrected difference from it. Those without input are left out."""
    # The text that the run read, so that nothing is transcribed twice.
    people = [replace(person, recordings=tuple(examples[person.id][0].recordings)) for person in plan.people]
    scored, metric = own.scored(), plan.target.primary_metric
    medians = replace(own, outputs=_training_medians(plan, own)).scored().outputs
    rows = [("guessing", guess(scored, medians, metric), guessing_metrics(scored, medians))]
    cheap = recipes_with(workspace.registry, "role", "cheap control") if plan.recipe.role == "method" else {}
    if plan.recipe.role == "method" and plan.recipe.covariates:
        cheap |= covariates_alone(workspace.registry, plan.recipe.covariates)
    more: dict[str, dict[str, Any]] = {}
    for name, recipe in cheap.items():
        shared = {key: getattr(plan.recipe, key) for key in SHARED_KEYS}
        control = replace(plan, recipe=recipe.model_copy(update=shared | {"transcriber": None}), people=people)
        if can_use(control, workspace.registry) and (plan.recipe.needs_audio() or not recipe.needs_audio()):
            fitted = replace(own, outputs=_fit(workspace, control, own)).scored()
            rows.append((name, fitted, fitted.metrics()))
            lacking = (lack_of(control.recipe, one) or set(recipe.attributes()) - one.labels.keys() for one in people)
            more[name] = {"role": recipe.role, "filled_in": any(lacking)}
    if plan.recipe.role == "method" and plan.recipe.llm:
        fitted = replace(own, outputs=_calibrated_scores(plan, examples, own)).scored()
        rows.append(("calibrated language-model score", fitted, fitted.metrics()))
    controls = [control | more.get(control["name"], {}) for control in judged_against(rows, scored, plan.places)]
    made = {name: predicted for name, predicted, _ in rows[1:]}
    if not plan.target.classes:
        made["median"] = replace(scored, outputs=medians)
    if strongest := _strongest_confound(workspace, replace(plan, people=people), scored):
        control, made[control["name"]] = strongest
        controls.append(control)
    _keep(workspace, run_id, made, scored.people)
    return controls


def _keep(workspace: Workspace, run_id: int, made: Mapping[str, Predictions], people: Sequence[str]) -> None:
    places = {person: at for at, person in enumerate(people)}
    rows = [row for row in workspace.runs.outputs(run_id) if row.participant in places]
    kept = (
        {name: own.outputs[row.repeat, places[row.participant]].tolist() for name, own in made.items()} for row in rows
    )
    workspace.runs.save(*(replace(row, controls=own) for row, own in zip(rows, kept, strict=True)))


def _strongest_confound(
    workspace: Workspace, plan: Plan, scored: Predictions
) -> tuple[dict[str, Any], Predictions] | None:
    """Its verdict stands apart from Holm's family. Being picked as the strongest already makes it hard to beat."""
    if not (found := confounds.confounds_of(plan, workspace.registry)):
        return None
    name, *_ = checked = [*confounds.strongest_first(found, plan, scored)]
    fitted = confounds.predicted_by(found[name], plan, scored)
    about = {"name": name, "checked": checked, "method": confounds.METHOD} | confounds.beyond(found[name], plan, scored)
    gap = difference(fitted, scored, plan.target.primary_metric).to_document()
    return {"name": f"{name} alone", "metrics": fitted.metrics(), "difference": gap, "confound": about}, fitted


def measure_confounds(
    workspace: Workspace, corpus_id: int, target: str | None
) -> tuple[Target, dict[str, Predictions]]:
    """What each confound predicts by itself in the usual cross-validation, the strongest first."""
    blank = next(iter(covariates_alone(workspace.registry, ()).values())).model_copy(update={"target": target})
    plan = make_plan(blank, workspace.registry, load_people(workspace, corpus_id))
    folds = {person: fold.number for fold in plan.folds if not fold.repeat for person in fold.test}
    truth, nothing = np.array([plan.values[person] for person in folds]), np.zeros((1, len(folds), plan.target.outputs))
    like = Predictions(plan.target, [*folds], truth, np.array([[*folds.values()]]), nothing, nothing, plan.division)
    return plan.target, confounds.strongest_first(confounds.confounds_of(plan, workspace.registry), plan, like)


def judged_against(
    rows: Sequence[tuple[str, Predictions, dict[str, Estimate]]], scored: Predictions, places: Places
) -> list[dict[str, Any]]:
    """From each control's name, predictions and metrics, guessing first. A last visit, if any, is one more."""
    metric = scored.target.primary_metric
    guessed, *others = (predicted for _, predicted, _ in rows)
    gaps = [paired_test([(-1, guessed), (1, scored)], metric, of_guessing=True)]
    gaps += [difference(predicted, scored, metric) for predicted in others]
    controls: list[dict[str, Any]] = [{"name": name, "metrics": metrics} for name, _, metrics in rows]
    last, later = same_as_last_visit(scored, places)
    if later.people:
        gaps.append(difference(last, later, metric))
        counts = {"people": later.person_count, "visits": later.visit_count}
        controls.append({"name": LAST_VISIT, "metrics": last.metrics(), "run_metrics": later.metrics(), **counts})
    return [control | {"difference": gap.to_document()} for control, gap in zip(controls, holm(gaps), strict=True)]


def _training_medians(plan: Plan, own: Predictions) -> np.ndarray:
    medians = np.zeros_like(own.outputs)
    for fold in plan.folds:
        people = fold.train + fold.validation * fold.inner_validation
        medians[fold.repeat, np.isin(own.people, fold.test)] = np.median([plan.values[person] for person in people])
    return medians


def _calibrated_scores(plan: Plan, examples: Examples, own: Predictions) -> np.ndarray:
    outputs = np.zeros_like(own.outputs)
    for fold in plan.folds:
        training = labelled(plan, examples, fold.train + fold.validation * fold.inner_validation, {})
        held = np.flatnonzero(np.isin(own.people, fold.test))
        predicted = ScoreLine.learn(training, plan.target).predict([examples[own.people[at]][0] for at in held])
        outputs[fold.repeat, held] = plan.target.on_scale(predicted)
    return outputs


def _fit(workspace: Workspace, control: Plan, own: Predictions) -> np.ndarray:
    examples = make_examples(Extraction(workspace.cache, Progress(lambda _: None)), control.recipe, control.people, {})
    outputs, place = np.zeros_like(own.outputs), {person: index for index, person in enumerate(own.people)}
    for fold in control.folds:
        result = fit_fold(control, fold, examples, workspace.registry, lambda *_: None)
        outputs[fold.repeat, [place[person] for person in fold.test]] = result.outputs
    return outputs
