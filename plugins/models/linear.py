"""Linear models on one vector for each person."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core import Encoder, Example, Fitted, FoldData, Model, State, Target
from ..encoders.mel import MelStatistics

_PENALTIES = np.logspace(-3, 5, 17)


class FittedLinear(Fitted):
    def __init__(self, model: "LinearModel", state: State, target: Target) -> None:
        self._model, self._state, self._target = model, state, target
        self.parameters = state["weights"].size + state["bias"].size

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        from scipy.special import softmax

        outputs = self._model.matrix(examples, self._state["inputs"]) @ self._state["weights"] + self._state["bias"]
        return softmax(outputs, axis=1) if self._target.classes else outputs

    def state(self) -> State:
        return self._state


class LinearModel(Model):
    """Ridge regression with its penalty chosen by leave-one-out, or logistic regression with balanced classes."""

    @abstractmethod
    def learn_inputs(self, examples: Sequence[Example]) -> State:
        """Whatever `matrix` needs to know about the training people."""

    @abstractmethod
    def matrix(self, examples: Sequence[Example], inputs: State) -> Any:
        """A row for each example."""

    def fit(self, data: FoldData) -> Fitted:
        inputs = self.learn_inputs(data.whole.originals().examples)
        weights, bias = (_logistic if data.target.classes else _ridge)(self.matrix(data.whole.examples, inputs), data)
        return self.restore({"inputs": inputs, "weights": weights, "bias": bias}, data.target)

    def restore(self, state: State, target: Target) -> Fitted:
        return FittedLinear(self, state, target)


def _ridge(matrix: Any, data: FoldData) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import Ridge, RidgeCV

    # The penalty is chosen on originals, since leaving out one copy leaves its twins in.
    originals = np.flatnonzero([example.copy == 0 for example in data.whole.examples])
    penalty: Any = RidgeCV(_PENALTIES).fit(matrix[originals], data.whole.labels[originals]).alpha_
    ridge = Ridge(penalty).fit(matrix, data.whole.labels)
    return np.reshape(ridge.coef_, (-1, 1)), np.reshape(ridge.intercept_, 1)


def _logistic(matrix: Any, data: FoldData) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import LogisticRegression

    seen = np.unique(data.whole.labels).astype(int)
    weights, bias = np.zeros((matrix.shape[1], data.target.outputs)), np.full(data.target.outputs, -1e9)
    bias[seen] = 0
    if len(seen) > 1:
        logistic = LogisticRegression(class_weight="balanced", max_iter=2000).fit(matrix, data.whole.labels)
        # Two classes come as one column: the second's logit against the first's 0.
        scored = seen[-len(logistic.coef_) :]
        weights[:, scored], bias[scored] = logistic.coef_.T, logistic.intercept_
    return weights, bias


def column_statistics(rows: np.ndarray) -> State:
    known = np.ma.masked_invalid(rows.astype(float))
    spread = known.std(axis=0).filled(0)
    return {"centre": known.mean(axis=0).filled(0), "factor": (spread > 1e-9) / np.maximum(spread, 1e-9)}


def standardised(rows: np.ndarray, statistics: State) -> np.ndarray:
    """A value that is NaN becomes the training people's mean."""
    return np.nan_to_num((rows - statistics["centre"]) * statistics["factor"])


class VectorModel(LinearModel):
    """A linear model on standardised numbers."""

    @abstractmethod
    def vector(self, example: Example) -> np.ndarray | Sequence[float]:
        """A single NaN stands for a whole vector that is missing."""

    def learn_inputs(self, examples: Sequence[Example]) -> State:
        return column_statistics(self._rows(examples))

    def matrix(self, examples: Sequence[Example], inputs: State) -> np.ndarray:
        return standardised(self._rows(examples), inputs)

    def _rows(self, examples: Sequence[Example]) -> np.ndarray:
        return np.stack(np.broadcast_arrays(*map(self.vector, examples)))


class Linear(VectorModel):
    """A linear model on an encoder's features, averaged over time and standardised."""

    name = "linear"

    encoder: Encoder = MelStatistics()
    """The features that it learns from."""

    def encoders(self) -> dict[str, Encoder]:
        return {self.encoder.name: self.encoder}

    def needs_llm(self) -> bool:
        return getattr(self.encoder, "reads", None) == "summary"

    def vector(self, example: Example) -> np.ndarray:
        return example.features.get(self.encoder.name, np.full((1, 1), np.nan)).mean(axis=0)
