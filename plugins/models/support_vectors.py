"""A support vector machine, kept as plain arrays."""

import numpy as np
from pydantic import Field

from ...core import Encoders, Fitted, FoldData, State, Target
from ..encoders.egemaps import EGeMaps
from .linear import FittedLinear, Linear


class _FittedMachine(FittedLinear):
    """Linear in its likeness to each training person."""

    def _size(self) -> int:
        return int(np.count_nonzero(self._state["weights"])) + self._state["bias"].size

    def _likeness(self, rows: np.ndarray) -> np.ndarray:
        from sklearn.metrics.pairwise import rbf_kernel

        return rbf_kernel(rows, self._state["rows"])

    def _outputs(self, rows: np.ndarray) -> np.ndarray:
        return super()._outputs(self._likeness(rows))

    def _slopes(self, rows: np.ndarray) -> np.ndarray:
        """The gradient of the machine's output, averaged over the rows."""
        likeness, known, weights = self._likeness(rows), self._state["rows"], self._state["weights"]
        towards = known * likeness.sum(axis=0)[:, None] - likeness.T @ rows
        return 2 * towards.T @ weights / rows.size


class SupportVectors(Linear):
    """An RBF support vector machine on an encoder's features. Its class probabilities are not calibrated."""

    name = "svm"
    fitted_as = _FittedMachine

    encoder: Encoders = EGeMaps()
    """The features that it learns from: one encoder, or a list of them."""
    cost: float = Field(default=10.0, gt=0)
    """The machine's C."""

    def describe(self, target: Target) -> str:
        machine = (
            "a support vector classifier for each class against the rest, with both sides counting equally"
            if target.classes
            else "a support vector regression (epsilon = 0.1)"
        )
        kernel = f"It had an RBF kernel, a gamma of 1 over the number of features, and C = {self.cost:g}."
        return self.describe_around(f"They entered {machine}. {kernel}", target)

    def fit_rows(self, rows: np.ndarray, inputs: State, data: FoldData) -> Fitted:
        from sklearn.svm import SVC, SVR

        labels = data.whole.labels
        weights, bias = np.zeros((len(rows), data.target.outputs)), np.zeros(data.target.outputs)
        for column in range(data.target.outputs):
            if not data.target.classes:
                machine = SVR(C=self.cost, gamma="auto").fit(rows, labels)
            elif 0 < np.mean(labels == column) < 1:
                machine = SVC(C=self.cost, gamma="auto", class_weight="balanced").fit(rows, labels == column)
            else:
                bias[column] = 0 if column in labels else -1e9
                continue
            weights[machine.support_, column], bias[column] = np.ravel(machine.dual_coef_), machine.intercept_[0]
        return self.restore({"inputs": inputs, "rows": rows, "weights": weights, "bias": bias}, data.target)
