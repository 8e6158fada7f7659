"""The half of a run that sees labels: one fresh model for each fold."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import change
from ..stages.model import Fitted, FoldData, Labelled, RowSplit, predict
from ..statistics.metrics import LOWER_IS_BETTER, point_metrics
from ..statistics.splits import Fold
from .examples import Examples
from .familiarity import describe_training
from .plan import Plan
from .thresholding import choose_rules

Report = Callable[[float, str], None]


@dataclass(frozen=True)
class FoldResult:
    """`chosen` holds the settings that a search picked."""

    fitted: Fitted
    chosen: dict[str, Any]
    outputs: np.ndarray
    data: FoldData


def labelled(plan: Plan, examples: Examples, people: Sequence[str], copies: Mapping[str, int]) -> Labelled:
    chosen = [e for person in people if person in plan.values for e in examples[person][: 1 + copies.get(person, 0)]]
    return Labelled(chosen, np.array([plan.values[example.participant] for example in chosen]))


def rows_of(plan: Plan, fold: Fold, examples: Examples) -> RowSplit:
    sides = ((fold.train, plan.copies(fold.train)), (fold.validation, {}), (fold.test, {}))
    return RowSplit(*(labelled(plan, examples, people, copies) for people, copies in sides))


def fit_fold(
    plan: Plan, fold: Fold, examples: Examples, registry: Registry, report: Report, everyone: Labelled | None = None
) -> FoldResult:
    rows = rows_of(plan, fold, examples)
    # Seeded by the fold alone, so that a resumed run gives the uninterrupted result.
    seed = int(np.random.SeedSequence([plan.recipe.seed, fold.repeat, fold.number]).generate_state(1)[0] >> 1)
    whole = rows.train + rows.validation if fold.inner_validation else rows.train
    data = FoldData(rows.train, rows.validation, whole, plan.target, plan.recipe.train, seed, report, everyone)
    fitted, chosen = fit(plan.recipe, data, registry)
    outputs = predict(fitted, [examples[person][0] for person in fold.test], plan.target)
    return FoldResult(fitted, chosen, outputs, data)


def fold_record(plan: Plan, fold: Fold, examples: Examples, registry: Registry, report: Report) -> dict[str, Any]:
    """Fit a fold, and give what is kept of it as plain data. Only first-repeat models are saved and explained."""
    began, result = time.perf_counter(), fit_fold(plan, fold, examples, registry, report)
    seconds, fitted, is_first = time.perf_counter() - began, result.fitted, fold.repeat == 0
    held_out = [examples[person][0] for person in fold.test]
    views = {"": fitted.views(held_out)} | {e.participant: fitted.explain(e) for e in held_out if is_first}
    return {
        "chosen": result.chosen,
        "outputs": result.outputs,
        "guess": plan.target.guess(result.data.whole.originals().labels),
        "seconds": seconds,
        "choices": dict(fitted.choices),
        "curve": list(fitted.curve),
        "parameters": fitted.parameters,
        "views": {person: [view.to_document() for view in own] for person, own in views.items() if own},
        "training": describe_training([examples[p][0] for p in fold.train + fold.validation]) if is_first else {},
        "state": fitted.state() if is_first else None,
        "rules": choose_rules(plan, fold, change(plan.recipe, result.chosen, registry).learner(), fitted, result.data),
    }


def fit(recipe: Recipe, data: FoldData, registry: Registry) -> tuple[Fitted, dict[str, Any]]:
    chosen = _search(recipe, data, registry) if recipe.search else {}
    recipe = change(recipe, chosen, registry)
    return recipe.learner().fit(replace(data, schedule=recipe.train)), chosen


def _search(recipe: Recipe, data: FoldData, registry: Registry) -> dict[str, Any]:
    """Every trial learns from `data.train` and is judged on `data.validation`. No test participant is in either."""
    import optuna

    search, metric = recipe.search, data.target.primary_metric
    assert search
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=data.seed))
    for number in range(search.trials):
        data.report(number / (search.trials + 1), f"trial {number + 1} of {search.trials}")
        trial = study.ask()
        candidate = change(recipe, search.suggest(trial), registry)
        fitted = candidate.learner().fit(
            replace(data, whole=data.train, schedule=candidate.train, report=lambda *_: None)
        )
        outputs = predict(fitted, data.validation.examples, data.target)
        figures = point_metrics(data.target, data.validation.labels, outputs[None])
        # UAR is undefined where the validation people are all of one class.
        value = figures[metric] if np.isfinite(figures[metric]) else figures["accuracy"]
        study.tell(trial, -value if metric in LOWER_IS_BETTER else value)
    return study.best_params
