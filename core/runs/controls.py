"""Fits the cheap controls and the strongest confound on a run's own folds, so that it can be read beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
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
from ..statistics.change import LAST_VISIT, Places, between_people, same_as_last_visit, within_people
from ..statistics.differences import difference, holm, paired_test
from ..statistics.guessing import guess, guessing_metrics
from ..statistics.predictions import Predictions
from ..statistics.splits import Fold
from ..workspace import Workspace


def figures_of(
    scored: Predictions, medians: np.ndarray, controls: Mapping[str, Predictions], places: Places
) -> dict[str, Any]:
    """What a run's record holds of its scores. Guessing is the first control, and a last visit, if any, is one more.

    Each control has its metrics, and the run's Holm-corrected difference from it.
    """
    metric, guessing = scored.target.primary_metric, guessing_metrics(scored, medians)
    gaps = [paired_test([(-1, guess(scored, medians, metric)), (1, scored)], metric, of_guessing=True)]
    gaps += [difference(own, scored, metric) for own in controls.values()]
    rows: list[dict[str, Any]] = [{"name": "guessing", "metrics": guessing}]
    rows += [{"name": name, "metrics": own.metrics()} for name, own in controls.items()]
    last, later = same_as_last_visit(scored, places)
    if later.people:
        gaps.append(difference(last, later, metric))
        counts = {"people": later.person_count, "visits": later.visit_count}
        rows.append({"name": LAST_VISIT, "metrics": last.metrics(), "run_metrics": later.metrics(), **counts})
    return {
        "people": scored.person_count,
        "visits": scored.visit_count,
        "metrics": scored.metrics(),
        "guessing": guessing,
        "controls": [row | {"difference": gap.to_document()} for row, gap in zip(rows, holm(gaps), strict=True)],
        "between_people": between_people(scored, places) if scored.visit_count else None,
        "within_people": within_people(scored, places) if scored.visit_count else None,
    }


def score_beside_controls(
    workspace: Workspace, run_id: int, plan: Plan, examples: Examples, scored: Predictions
) -> dict[str, Any]:
    """`figures_of` a run that was fitted here. A control without input is left out."""
    # The text that the run read, so that nothing is transcribed twice.
    people = [replace(person, recordings=tuple(examples[person.id][0].recordings)) for person in plan.people]
    plan, is_method = replace(plan, people=people, stored=plan.folds), plan.recipe.role == "method"
    cheap = recipes_with(workspace.registry, "role", "cheap control") if is_method else {}
    if is_method and plan.recipe.covariates:
        cheap |= covariates_alone(workspace.registry, plan.recipe.covariates)
    shared, made, more = {key: getattr(plan.recipe, key) for key in SHARED_KEYS} | {"transcriber": None}, {}, {}
    for name, recipe in cheap.items():
        control = replace(plan, recipe=recipe.model_copy(update=shared))
        if can_use(control, workspace.registry) and (plan.recipe.needs_audio() or not recipe.needs_audio()):
            made[name] = _fit(workspace, control, scored)
            lacking = (lack_of(control.recipe, one) or set(recipe.attributes()) - one.labels.keys() for one in people)
            more[name] = {"role": recipe.role, "filled_in": any(lacking)}
    if is_method and plan.recipe.llm:
        made["calibrated language-model score"] = scored.refitted(plan.folds, partial(_calibrated, plan, examples))
    medians = scored.refitted(plan.folds, partial(_training_median, plan))
    figures = figures_of(scored, medians.outputs, made, plan.places)
    figures["controls"] = [control | more.get(control["name"], {}) for control in figures["controls"]]
    if not plan.target.classes:
        made["median"] = medians
    if strongest := _strongest_confound(workspace, plan, scored):
        control, made[control["name"]] = strongest
        figures["controls"].append(control)
    _keep(workspace, run_id, made, scored.people)
    return figures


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
    return plan.target, confounds.strongest_first(confounds.confounds_of(plan, workspace.registry), plan, plan.blank())


def _training_median(plan: Plan, fold: Fold) -> np.ndarray:
    return np.full((len(fold.test), 1), np.median([plan.values[person] for person in fold.learners]))


def _calibrated(plan: Plan, examples: Examples, fold: Fold) -> np.ndarray:
    line = ScoreLine.learn(labelled(plan, examples, fold.learners, {}), plan.target)
    return plan.target.on_scale(line.predict([examples[person][0] for person in fold.test]))


def _fit(workspace: Workspace, control: Plan, like: Predictions) -> Predictions:
    examples = make_examples(Extraction(workspace.cache, Progress(lambda _: None)), control.recipe, control.people, {})
    return like.refitted(
        control.folds, lambda fold: fit_fold(control, fold, examples, workspace.registry, lambda *_: None).outputs
    )
