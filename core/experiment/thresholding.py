"""Chooses a fold's thresholds, from predictions for training people by models that were not fitted to them.

Other folds' predictions would be free, but their models were trained on this fold's test people.
"""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np

from ..stages.model import Fitted, FoldData, Model
from ..stages.stacking import Stacking
from ..statistics.screening.thresholds import conditions_of
from ..statistics.splits import Fold
from ..support.errors import UserError
from .plan import Plan

_INNER_FOLDS, _FEWEST_IN_EACH = 3, 3
# Further inner folds would cost more than they add.
_ENOUGH_ROWS = 150


def choose_rules(plan: Plan, fold: Fold, model: Model | Stacking, fitted: Fitted, data: FoldData) -> dict[str, Any]:
    """A rule for each of the target's conditions, by name, unless the model has no such predictions to give."""
    conditions = conditions_of(plan.target)
    # A model that refuses so few people has still made its predictions, so the run goes on with fixed thresholds.
    with suppress(UserError):
        if conditions and (parts := _held_back(plan, fold, model, fitted, data)):
            truth, outputs = (np.concatenate(column) for column in zip(*parts, strict=True))
            if outputs.shape == (len(truth), plan.target.outputs) and np.isfinite(outputs).all():
                return {one.name: asdict(one.learn(truth, plan.target.on_scale(outputs))) for one in conditions}
    return {}


def _held_back(
    plan: Plan, fold: Fold, model: Model | Stacking, fitted: Fitted, data: FoldData
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Labels beside outputs, in parts."""
    if model.spares_validation() or not fold.inner_validation:
        return [(data.validation.labels, np.asarray(fitted.predict(data.validation.examples), dtype=float))]
    if not fitted.without:
        return []
    rows = [example.participant for example in data.whole.examples]
    parts, originals = [], np.array([example.copy == 0 for example in data.whole.examples])
    inner = plan.splitter.inner_folds(rows, _INNER_FOLDS, (fold.repeat, fold.number, 3))
    if len(inner) < _INNER_FOLDS or min(originals[left_out].sum() for left_out in inner) < _FEWEST_IN_EACH:
        return []
    for left_out in inner:
        outputs = np.asarray(fitted.without(left_out), dtype=float)
        parts.append((data.whole.labels[left_out & originals], outputs[originals[left_out]]))
        if sum(len(labels) for labels, _ in parts) >= _ENOUGH_ROWS:
            break
    return parts
