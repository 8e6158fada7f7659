"""`auto` against FLAML, on the same folds and features. It needs `pip install "flaml[automl]"`."""

import importlib.util
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.class_weight import compute_sample_weight
from threadpoolctl import threadpool_limits

from ablatory.core.experiment.fitting import rows_of
from ablatory.core.lab import Lab
from ablatory.core.statistics.differences import difference
from ablatory.core.statistics.predictions import Predictions

from .auto import Problem, figures
from .inputs import Inputs, MissingInputError
from .open_corpora import import_corpora

_QUESTIONS = (("feelings", "phq9"), ("mmpsy", "phq9"), ("minsk-als", "als"))
# FLAML searches for as long as it is told to: here twice as long as `auto` takes, and five times.
_BUDGETS = (2, 5)


def measure(inputs: Inputs) -> Iterator[str]:
    if not importlib.util.find_spec("flaml"):
        raise MissingInputError("the package flaml")
    import flaml.automl  # noqa: F401 - so that its import is not timed

    lab = Lab(folder := inputs.workspace or inputs.scratch)
    import_corpora(lab, inputs, folder)
    for corpus, target in _QUESTIONS:
        problem = Problem.of(lab, corpus, target)
        with threadpool_limits(1):
            began = time.process_time()
            ours, seconds = problem.fitted()["auto"], time.process_time() - began
            yield f"{corpus}, {target}: auto has {figures(ours)} in {seconds:.1f} s"
            for times in _BUDGETS:
                began = time.process_time()
                theirs, spent = _flaml(problem, times * seconds), time.process_time() - began
                verdict = difference(theirs, ours, ours.target.primary_metric).verdict
                yield f"{corpus}, {target}: FLAML has {figures(theirs)} in {spent:.1f} s; auto is: {verdict}"


def _flaml(problem: Problem, seconds: float) -> Predictions:
    """It gets each member's matrix once, side by side: standardised features, and the words' TF-IDF weights."""
    from flaml import AutoML

    plan, stacking, by_fold = problem.plan, problem.plan.recipe.learner(), []
    members = {tuple(stacking.features[name].values()): name for name in stacking.members}.values()
    for fold in plan.folds:
        rows = rows_of(plan, fold, problem.examples)
        train, blocks = rows.train + rows.validation, []
        for name in members:
            model, sides = stacking.members[name], [stacking.seen_by(name, own.examples) for own in (train, rows.test)]
            learned = model.learn_inputs(sides[0])
            blocks.append([model.matrix(side, learned) for side in sides])
        known, tested = (_joined(side) for side in zip(*blocks, strict=True))
        search = AutoML(task=plan.target.task, n_jobs=1, seed=fold.number, verbose=0)
        options = {"metric": "mae"}
        if plan.target.classes:
            options = {"sample_weight": compute_sample_weight("balanced", train.labels)}
        with _on_the_processor_clock():
            search.fit(known, train.labels, time_budget=seconds / len(plan.folds), **options)
        by_fold.append(search.predict_proba(tested) if plan.target.classes else search.predict(tested)[:, None])
    return problem.predictions(by_fold)


def _joined(blocks: Any) -> Any:
    return sparse.hstack(blocks, format="csr") if any(map(sparse.issparse, blocks)) else np.hstack(blocks)


def _on_the_processor_clock() -> Any:
    """FLAML's budget is wall-clock time, of which a busy machine would give it only a part."""
    from unittest.mock import patch

    return patch("time.time", time.process_time)
