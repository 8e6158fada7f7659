"""Linear models on one fixed vector for each person."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core import Encoder, Example, Fitted, FoldData, Model
from ..encoders.mel import MelStatistics

Vectorise = Callable[[Sequence[Example]], Any]
_PENALTIES = np.logspace(-3, 5, 17)


class FittedLinear(Fitted):
    """Ridge regression with its penalty chosen by leave-one-out, or logistic regression with balanced classes."""

    def __init__(self, vectorise: Vectorise, data: FoldData) -> None:
        from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

        self._vectorise, self._classes = vectorise, len(data.target.classes)
        self._constant = data.target.guess(data.whole.labels) if len(set(data.whole.labels)) == 1 else None
        if self._constant is not None:
            return
        if self._classes:
            self._estimator: Any = LogisticRegression(class_weight="balanced", max_iter=2000)
        else:
            # On originals, since leaving out one copy leaves its twins in.
            originals = data.whole.originals()
            self._estimator = Ridge(RidgeCV(_PENALTIES).fit(vectorise(originals.examples), originals.labels).alpha_)
        self._estimator.fit(vectorise(data.whole.examples), data.whole.labels)
        self.parameters = self._estimator.coef_.size + np.size(self._estimator.intercept_)

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        if self._constant is not None:
            return np.tile(self._constant, (len(examples), 1))
        if not self._classes:
            return self._estimator.predict(self._vectorise(examples))[:, None]
        chances = np.zeros((len(examples), self._classes))
        chances[:, self._estimator.classes_.astype(int)] = self._estimator.predict_proba(self._vectorise(examples))
        return chances


def fit_standardised(vector: Callable[[Example], np.ndarray], data: FoldData) -> FittedLinear:
    """A value that is NaN counts as the training people's mean."""
    rows = np.ma.masked_invalid(np.stack([vector(example) for example in data.whole.originals().examples]).astype(float))
    centre, spread = rows.mean(axis=0).filled(0), rows.std(axis=0).filled(0)
    scale = np.where(spread > 1e-9, spread, np.inf)
    return FittedLinear(lambda examples: np.nan_to_num((np.stack([*map(vector, examples)]) - centre) / scale), data)


class Linear(Model):
    """A linear model on an encoder's features, averaged over time and standardised."""

    name = "linear"

    encoder: Encoder = MelStatistics()

    def needs_llm(self) -> bool:
        return getattr(self.encoder, "reads", None) == "summary"

    def fit(self, data: FoldData) -> Fitted:
        width = next((e.features["encoder"].shape[1] for e in data.whole.examples if e.features), 1)
        absent = np.full((1, width), np.nan)
        return fit_standardised(lambda example: example.features.get("encoder", absent).mean(axis=0), data)
