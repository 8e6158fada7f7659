"""Reads a run's results back."""

from dataclasses import replace

import numpy as np

from ...storage.records import Run
from ..data.targets import Target
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import validate
from ..statistics.divisions import Division
from ..statistics.predictions import Predictions
from ..statistics.screening.thresholds import calibrated
from ..support.errors import UserError
from . import Workspace


def find_run(workspace: Workspace, run_id: int | str) -> Run:
    number = str(run_id).strip()
    run = workspace.runs.get(int(number)) if number.isdecimal() and len(number) < 18 else None
    if run is None:
        raise UserError(f"There is no run {run_id}; look its number up in the list.", typed="ablatory runs")
    return run


def finished_run(workspace: Workspace, run_id: int | str) -> Run:
    run = find_run(workspace, run_id)
    if run.status != "finished":
        remedy = "wait for it" if run.is_active else "resume it"
        raise UserError(f"Run {run.id} has not finished (it is {run.status}); {remedy} first.")
    return with_predictions(run)


def with_predictions(run: Run) -> Run:
    """Refuses an audit or a learning curve, which is queued as a run and is only about another."""
    if run.about_id:
        raise UserError(f"Run {run.id} is the {run.kind} of run {run.about_id}; name that run instead.")
    return run


def made_here(run: Run, done: str) -> Run:
    """Refuses another tool's predictions. `done` says what cannot be done with them."""
    if run.is_imported:
        raise UserError(
            f"Run {run.id} holds only another tool's predictions, so it cannot be {done}; choose one made here."
        )
    return run


def is_synthetic(workspace: Workspace, *runs: Run) -> bool:
    """Whether any was trained or tested on a synthetic corpus."""
    corpora = {number for run in runs for number in (run.corpus_id, run.scored_corpus_id)}
    return any(corpus.synthetic for corpus in map(workspace.corpora.get, corpora) if corpus)


def target_of(run: Run) -> Target:
    return Target.model_validate(run.target)


def division_of(run: Run) -> Division:
    return Division.from_document(run.division)


def recipe_of(run: Run, registry: Registry) -> Recipe:
    """With the target that the run had, since a new instrument can change which one is a corpus's standard."""
    made_here(run, "fitted again")
    return validate(Recipe, run.recipe | {"target": run.target["name"], "task": run.target["task"]}, registry)


def load_predictions(workspace: Workspace, run: Run) -> Predictions:
    """The predictions of a run whose folds are all fitted."""
    repeats, people, folds, truth, outputs, guesses = workspace.runs.predictions(run.id)
    count = repeats.count(0)
    own = Predictions(
        target_of(run),
        people[:count],
        np.array(truth[:count], dtype=float),
        np.reshape(folds, (-1, count)),
        np.reshape(outputs, (len(folds) // count, count, -1)),
        np.reshape(guesses, (len(folds) // count, count, -1)),
        division_of(run),
    )
    if not own.target.classes:
        return own
    chances = own.outputs.copy()
    for fold in workspace.runs.folds(run.id):
        rows = fold.repeat, own.folds[fold.repeat] == fold.fold
        chances[rows] = calibrated(own.target, own.outputs[rows], fold.rules)
    return replace(own, chances=chances)
