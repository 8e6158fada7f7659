"""Narrows standardised features down to a few, as judged by the people that it is given."""

import warnings
from typing import Literal

import numpy as np

from ...core import State, Target

Selection = Literal["strongest", "lasso", "components"]
# As shares of the least penalty at which the LASSO keeps nothing.
_PENALTIES = np.geomspace(0.95, 0.01, 50)
DESCRIPTIONS: dict[Selection, str] = {
    "strongest": "The {count} that correlated most with the training people's outcome were kept.",
    "lasso": "A LASSO was fitted to the training people's outcome, or to an indicator of each class, and its penalty "
    "was lowered until it took up {count} features. At most that many were kept, by the size of their weights.",
    "components": "They were replaced by their first {count} principal components among the training people.",
}


def select(how: Selection, count: int, rows: np.ndarray, labels: np.ndarray, target: Target) -> State:
    """The columns that are `kept`, or the `axes` of the principal components."""
    from sklearn.decomposition import PCA

    if how == "components":
        return {"axes": np.asarray(PCA(min(count, *rows.shape), random_state=0).fit(rows).components_).T}
    truth = labels[:, None] == np.unique(labels) if target.classes else labels[:, None]
    truth = (truth - truth.mean(axis=0)) / np.maximum(truth.std(axis=0), 1e-9)
    strengths = _by_lasso(rows, truth, count) if how == "lasso" else _by_correlation(rows, truth)
    best = np.argsort(-strengths, kind="stable")[: np.clip(np.count_nonzero(strengths), 1, count)]
    return {"kept": np.sort(best)}


def _by_correlation(rows: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.linalg.norm(rows.T @ truth, axis=1) / np.maximum(rows.std(axis=0), 1e-9)


def _by_lasso(rows: np.ndarray, truth: np.ndarray, count: int) -> np.ndarray:
    """The size of each weight, once the penalty has fallen far enough to let in that many features."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import MultiTaskLasso

    lasso, greatest = MultiTaskLasso(warm_start=True), np.linalg.norm(rows.T @ truth, axis=1).max() / len(rows)
    weights = np.zeros(rows.shape[1])
    # Only the order of the weights matters, and that settles long before their values do.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for share in _PENALTIES if greatest else ():
            weights = np.linalg.norm(lasso.set_params(alpha=share * greatest).fit(rows, truth).coef_, axis=0)
            if np.count_nonzero(weights) >= count:
                break
    return weights
