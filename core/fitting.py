"""The half of a run that sees labels: one fresh model for each fold."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .errors import UserError
from .model import Example, Fitted, FoldData, Labelled
from .plan import Plan
from .splits import Fold

# Each person's original, and then their augmented copies.
Examples = Mapping[str, Sequence[Example]]


@dataclass(frozen=True)
class FoldResult:
    fitted: Fitted
    outputs: np.ndarray
    guess: np.ndarray
    seconds: float


def fold_data(plan: Plan, fold: Fold, examples: Examples, report: Callable[[float, str], None]) -> FoldData:
    def labelled(people: Sequence[str], copies: Mapping[str, int]) -> Labelled:
        chosen = [example for person in people for example in examples[person][: 1 + copies.get(person, 0)]]
        return Labelled(chosen, np.array([plan.values[example.participant] for example in chosen]))

    train, validation = labelled(fold.train, plan.copies(fold)), labelled(fold.validation, {})
    # Seeded by the fold alone, so that a resumed run gives the uninterrupted result.
    seed = int(np.random.SeedSequence([plan.recipe.seed, fold.repeat, fold.number]).generate_state(1)[0] >> 1)
    whole = train + validation if fold.inner_validation else train
    return FoldData(train, validation, whole, plan.target, plan.recipe.train, seed, report)


def fit_fold(plan: Plan, fold: Fold, examples: Examples, report: Callable[[float, str], None]) -> FoldResult:
    began = time.perf_counter()
    data = fold_data(plan, fold, examples, report)
    fitted = plan.recipe.model.fit(data)
    outputs = np.asarray(fitted.predict([examples[person][0] for person in fold.test]), dtype=float)
    name, shape = plan.recipe.model.name, (len(fold.test), plan.target.outputs)
    if outputs.shape != shape:
        raise UserError(f"The model {name} must predict an array of shape {shape}, not {outputs.shape}.")
    if not np.isfinite(outputs).all():
        raise UserError(f"The model {name} predicted values that are not finite; lower its learning rate.")
    return FoldResult(fitted, outputs, plan.target.guess(data.whole.originals().labels), time.perf_counter() - began)
