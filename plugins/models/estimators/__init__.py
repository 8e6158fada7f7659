"""Any of scikit-learn's regressors and classifiers, named in a recipe."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

from ....core import Example, Fitted, FoldData, State, Target, Task, UserError, inner_folds
from ..linear import FittedLinear, Linear
from .naming import build, tasks_of, typed

_INNER_FOLDS = 5
# Slopes are averaged over as many people as keep the work to about this many numbers, and at least over a few.
_MOST_NUMBERS, _FEWEST_PEOPLE = 2e7, 10
_NUMBERS_AT_ONCE = 2_000_000
_LEAST_CHANCE = 1e-3


class _FittedEstimator(FittedLinear):
    """`classes` are those that the training people had. With only one of them there is no estimator."""

    _model: "ScikitLearn"

    def _size(self) -> None:
        return None

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        rows = self._rows(examples)
        # Nearest neighbours find out only now that they were given too few people.
        with _refusing(f"{self._model.estimator} could not predict"):
            return self._outputs(rows)

    def _outputs(self, rows: np.ndarray) -> np.ndarray:
        estimator, classes = self._state["estimator"], self._state["classes"]
        if not self._target.classes:
            return np.reshape(estimator.predict(rows), (-1, 1))
        outputs = np.zeros((len(rows), self._target.outputs))
        outputs[:, classes] = _probabilities(estimator, rows, len(classes)) if len(classes) > 1 else 1
        return outputs

    def _slopes(self, rows: np.ndarray) -> np.ndarray:
        """Each person is given another's value of one feature, and a line is fitted to how their output then moves.

        A small step would not do, since a tree is flat between its thresholds.
        """
        named = np.flatnonzero([name is not None for name in self._model.names(self._state["inputs"])])
        width, slopes = rows.shape[1], np.zeros((rows.shape[1], self._target.outputs))
        people = int(max(_FEWEST_PEOPLE, _MOST_NUMBERS / (width * len(named))))
        rows = np.random.default_rng(0).permutation(rows)[:people]
        steps, usual = np.roll(rows, 1, axis=0) - rows, self._sums(rows)
        for columns in np.array_split(named, min(len(named), 1 + rows.size * len(named) // _NUMBERS_AT_ONCE)):
            changed = rows + steps * (columns[:, None] == np.arange(width))[:, None]
            moves = self._sums(changed.reshape(-1, width)).reshape(len(columns), len(rows), -1) - usual
            own = steps.T[columns, :, None]
            slopes[columns] = (moves * own).sum(axis=1) / np.maximum((own**2).sum(axis=1), 1e-12)
        return slopes

    def _sums(self, rows: np.ndarray) -> np.ndarray:
        """On the scale of a linear model's weights."""
        outputs = self._outputs(rows)
        return np.log(np.maximum(outputs, _LEAST_CHANCE)) if self._target.classes else outputs


class ScikitLearn(Linear):
    """Any scikit-learn regressor or classifier, on the standardised features of one encoder or several."""

    name = "sklearn"
    fitted_as = _FittedEstimator

    estimator: str = "RandomForest"
    """A class of scikit-learn's, such as `SVR`. Without `Regressor` or `Classifier` at its end, the target decides."""
    parameters: Annotated[dict[str, Any], AfterValidator(typed)] = Field(default={})
    """The estimator's own options, such as {n_estimators: 300, max_depth: 4}."""

    def possible_tasks(self) -> tuple[Task, ...]:
        """Those for which the estimator exists and takes these parameters."""
        tasks, refusals = [], []
        for task in tasks_of(self.estimator):
            try:
                build(self.estimator, self.parameters, task, 0)
                tasks.append(task)
            except UserError as refusal:
                refusals.append(refusal)
        if not tasks:
            raise refusals[0]
        return tuple(tasks)

    def describe(self, target: Target) -> str:
        estimator = build(self.estimator, self.parameters, target.task, 0)
        said = f"They entered scikit-learn's {type(estimator).__name__}, with its defaults but for any parameters given"
        is_balanced = estimator.get_params().get("class_weight") == "balanced"
        return self.describe_around(f"{said}{', and with each class counting equally' * is_balanced}.", target)

    def check(self) -> None:
        self.possible_tasks()

    def fit_rows(self, rows: np.ndarray, inputs: State, data: FoldData) -> Fitted:
        labels = data.whole.labels.astype(int) if data.target.classes else data.whole.labels
        classes = np.unique(labels).tolist() if data.target.classes else []
        estimator = build(self.estimator, self.parameters, data.target.task, data.seed)
        if "cv" in estimator.get_params(deep=False):
            # Its own folds would part a person's visits and copies.
            count = given if isinstance(given := self.parameters.get("cv"), int) else _INNER_FOLDS
            held = inner_folds(data.whole, data.target, data.seed, count)
            estimator.set_params(cv=[(np.flatnonzero(~own), np.flatnonzero(own)) for own in held])
        with _refusing(f"{self.estimator} could not be fitted"):
            estimator = None if len(classes) == 1 else estimator.fit(rows, labels)
        return self.restore({"inputs": inputs, "estimator": estimator, "classes": classes}, data.target)


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise UserError(f"{what} ({cause}); change it or its parameters.") from None


def _probabilities(estimator: Any, rows: np.ndarray, classes: int) -> np.ndarray:
    """A classifier that gives none gets them from its margins, uncalibrated, or else from its choice."""
    from scipy.special import softmax

    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(rows)
    if not hasattr(estimator, "decision_function"):
        return estimator.predict(rows)[:, None] == estimator.classes_
    margins = estimator.decision_function(rows)
    return softmax(np.column_stack([np.zeros(len(rows)), margins]) if classes == 2 else margins, axis=1)
