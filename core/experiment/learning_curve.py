"""A learning curve: a run's folds again, on growing shares of their training people, and scored on the same people."""

from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from ..data.visits import count_people
from ..recipes.registry import Registry
from ..statistics.differences import difference, holm
from ..statistics.predictions import Predictions
from ..statistics.splits import FEWEST_TO_TRAIN, Fold
from ..support.errors import UserError
from .examples import Examples
from .fitting import fit_fold
from .plan import Plan
from .progress import Progress


def shrunk(plan: Plan, fold: Fold, steps: int) -> list[Fold]:
    """The fold with 1, 2 and up to all of `steps` shares. Each holds the one before, and its part of every stratum.

    An official dev split stays whole, since more training people would not enlarge it.
    """

    def growing(people: tuple[str, ...], draw: int) -> list[tuple[str, ...]]:
        hands = sorted(plan.splitter.deal(people, steps, (fold.repeat, fold.number, draw)), key=len, reverse=True)
        return [tuple(sorted(person for hand in hands[: step + 1] for person in hand)) for step in range(steps)]

    validation = growing(fold.validation, 5) if fold.inner_validation else [fold.validation] * steps
    return [replace(fold, train=a, validation=b) for a, b in zip(growing(fold.train, 4), validation, strict=True)]


def measure_curve(
    plan: Plan, whole: Predictions, steps: int, examples: Examples, registry: Registry, progress: Progress
) -> dict[str, Any]:
    """The last point is the run's own `whole`. A share that cannot be fitted is under `skipped`, with the reason."""

    def outputs(fold: Fold) -> np.ndarray:
        result = fit_fold(plan, fold, examples, registry, progress.report)
        progress.advance()
        return result.outputs

    fitted, skipped = [], []
    *smaller, full = zip(*(shrunk(plan, fold, steps) for fold in plan.folds), strict=True)
    progress.begin("Fitting on fewer people", len(smaller) * len(plan.folds))
    for step, folds in enumerate(smaller, 1):
        try:
            _check(plan, folds)
            fitted.append((step / steps, folds, whole.refitted(folds, outputs)))
        except UserError as error:
            skipped.append({"share": step / steps, "reason": str(error)})
    plan.recipe.model.release()
    if not fitted:
        raise UserError(f"No smaller share of the people could be fitted; use a larger corpus. {skipped[-1]['reason']}")
    gaps = holm([difference(whole, own, plan.target.primary_metric) for *_, own in fitted])
    points = [
        {
            "share": share,
            "people": fmean(count_people(fold.learners) for fold in folds),
            "metrics": own.metrics(),
            "difference": gap and gap.to_document(),
        }
        for (share, folds, own), gap in zip([*fitted, (1.0, full, whole)], [*gaps, None], strict=True)
    ]
    return {"steps": steps, "tested": whole.person_count, "points": points, "skipped": skipped}


def _check(plan: Plan, folds: tuple[Fold, ...]) -> None:
    for fold in folds:
        if count_people(fold.train) < FEWEST_TO_TRAIN:
            raise UserError(f"A fold would have fewer than {FEWEST_TO_TRAIN} people to learn from.")
        if plan.target.classes and len({plan.values[person] for person in fold.train}) < 2:
            raise UserError("A fold would have only one class to learn from.")
