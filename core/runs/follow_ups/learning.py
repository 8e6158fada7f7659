"""A learning curve: a run's folds again, on growing shares of their training people, and scored on the same people."""

from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from ...data.visits import count_people
from ...experiment.examples import Examples
from ...experiment.fitting import fit_fold
from ...experiment.plan import Plan
from ...experiment.progress import Progress
from ...statistics.differences import difference, holm
from ...statistics.splits import FEWEST_TO_TRAIN, Fold, Splitter
from ...support.errors import UserError
from ...workspace import Workspace
from ...workspace.results import Run, load_predictions


def shrunk(plan: Plan, fold: Fold, steps: int) -> list[Fold]:
    """The fold with 1, 2 and up to all of `steps` shares. Each holds the one before, and its part of every stratum.

    An official dev split stays whole, since more training people would not enlarge it.
    """
    splitter = Splitter(plan.values, plan.target, plan.recipe.seed, plan.twins)

    def growing(people: tuple[str, ...], draw: int) -> list[tuple[str, ...]]:
        hands = sorted(splitter.deal(people, steps, (fold.repeat, fold.number, draw)), key=len, reverse=True)
        return [tuple(sorted(person for hand in hands[: step + 1] for person in hand)) for step in range(steps)]

    validation = growing(fold.validation, 5) if fold.inner_validation else [fold.validation] * steps
    return [replace(fold, train=a, validation=b) for a, b in zip(growing(fold.train, 4), validation, strict=True)]


def measure_curve(
    workspace: Workspace, plan: Plan, run: Run, steps: int, examples: Examples, progress: Progress
) -> dict[str, Any]:
    """The last point is the run itself. A share that cannot be fitted is listed under `skipped`, with the reason."""
    whole = load_predictions(workspace, run)
    place, fitted, skipped = {person: index for index, person in enumerate(whole.people)}, [], []
    *smaller, full = zip(*(shrunk(plan, fold, steps) for fold in plan.folds), strict=True)
    progress.begin("Fitting on fewer people", len(smaller) * len(plan.folds))
    for step, folds in enumerate(smaller, 1):
        outputs = np.zeros_like(whole.outputs)
        try:
            _check(plan, folds)
            for fold in folds:
                result = fit_fold(plan, fold, examples, workspace.registry, progress.report)
                outputs[fold.repeat, [place[person] for person in fold.test]] = result.outputs
                progress.advance()
        except UserError as error:
            skipped.append({"share": step / steps, "reason": str(error)})
        else:
            fitted.append((step / steps, folds, replace(whole, outputs=outputs).scored()))
    plan.recipe.model.release()
    if not fitted:
        raise UserError(f"No smaller share of the people could be fitted; use a larger corpus. {skipped[-1]['reason']}")
    gaps = holm([difference(whole.scored(), own, plan.target.primary_metric) for *_, own in fitted])
    points = [
        {
            "share": share,
            "people": fmean(count_people(fold.train + fold.validation * fold.inner_validation) for fold in folds),
            "metrics": own.metrics(),
            "difference": gap and gap.to_document(),
        }
        for (share, folds, own), gap in zip([*fitted, (1.0, full, whole.scored())], [*gaps, None], strict=True)
    ]
    return {"steps": steps, "tested": whole.scored().person_count, "points": points, "skipped": skipped}


def _check(plan: Plan, folds: tuple[Fold, ...]) -> None:
    for fold in folds:
        if count_people(fold.train) < FEWEST_TO_TRAIN:
            raise UserError(f"A fold would have fewer than {FEWEST_TO_TRAIN} people to learn from.")
        if plan.target.classes and len({plan.values[person] for person in fold.train}) < 2:
            raise UserError("A fold would have only one class to learn from.")
