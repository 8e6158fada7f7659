"""One regression on covariates and on what other models predict: least squares, or logistic with balanced classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data.targets import Target
from .covariates import CODING

# A model that is refitted on more people may be bolder than in the inner folds, which a large share would magnify.
# Log-odds get more room, since a penalised classifier's are timid whatever it has found.
_MOST_SHARE = {"regression": 1.5, "classification": 10.0}
_PENALTIES = (0.1, 3.0, 30.0, 1000.0)
_ABSENT = -1e9


@dataclass(frozen=True)
class Blend:
    """`slopes` has a row for each covariate's column, and `shares` a weight for each model's signal.

    A share is never negative: a model that has found nothing predicts unseen people slightly backwards.
    """

    bias: np.ndarray
    slopes: np.ndarray
    shares: np.ndarray

    def outputs(self, columns: np.ndarray, target: Target, signals: np.ndarray | None = None) -> np.ndarray:
        """`signals` run over rows, then outputs, then models."""
        from scipy.special import softmax

        sums = self.bias + columns @ self.slopes + (0 if signals is None else signals @ self.shares)
        return softmax(sums, axis=1) if target.classes else sums


def fit_blend(
    columns: np.ndarray, labels: np.ndarray, target: Target, penalty: float, signals: np.ndarray | None = None
) -> Blend:
    """`penalty` is a ridge penalty on the slopes."""
    from scipy.optimize import minimize

    given = np.zeros((len(labels), target.outputs, 0)) if signals is None else signals
    width, models = target.outputs, given.shape[2]
    centre, scale = (0.0, 1.0) if target.classes else (labels.mean(), labels.std() or 1.0)
    truth, weights = as_outputs((labels - centre) / scale, target), _row_weights(labels, target)[:, None]
    scaled, absent = given / scale, _ABSENT * ~truth.any(axis=0) if target.classes else 0.0

    def unpacked(values: np.ndarray) -> Blend:
        bias, slopes, shares = np.split(values, [width, len(values) - models])
        return Blend(bias + absent, slopes.reshape(-1, width), shares)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        blend = unpacked(values)
        outputs = blend.outputs(columns, target, scaled)
        errors = weights * (outputs - truth)
        by_slope, by_share = columns.T @ errors + penalty * blend.slopes, np.tensordot(errors, scaled, 2)
        total = weights[:, 0] @ _losses(outputs, truth, target) + penalty * np.sum(blend.slopes**2) / 2
        return total, np.concatenate([errors.sum(axis=0), by_slope.ravel(), by_share])

    bounds = [(None, None)] * (width * (1 + columns.shape[1])) + [(0, _MOST_SHARE[target.task])] * models
    best = unpacked(minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B").x)
    return Blend(centre + scale * best.bias, scale * best.slopes, best.shares)


def best_penalty(columns: np.ndarray, labels: np.ndarray, target: Target, folds: Sequence[np.ndarray]) -> float:
    """Chosen for the covariates alone, so that it is the same whichever model joins them."""

    def loss(penalty: float) -> float:
        outputs = np.zeros((len(labels), target.outputs))
        for held in folds:
            outputs[held] = fit_blend(columns[~held], labels[~held], target, penalty).outputs(columns[held], target)
        return float(_row_weights(labels, target) @ _losses(outputs, as_outputs(labels, target), target))

    return min(_PENALTIES, key=loss)


def describe_blend(target: Target, covariates: Sequence[str], folds: int) -> str:
    """How models are joined with each other and with any covariates."""
    said = []
    if covariates and not target.classes:
        said.append(
            "Whenever the model was fitted, that regression was first fitted on the same people, and the model learned "
            "the outcome less the columns times their slopes, held within the outcome's scale if it has one."
        )
    signal = "centred log-probabilities" if target.classes else "prediction less the mean of the values that it learned"
    columns = "on the covariates' columns, with the same penalty, and " * bool(covariates)
    said += [
        f"A model's signal is its {signal}. The fold's training people were dealt into {folds} inner folds, and each "
        "got their signal from a model that was fitted on the others.",
        f"The outcome was then regressed {columns}on each model's signal. A signal's coefficient, its share, was not "
        f"penalised, and was held between 0 and {_MOST_SHARE[target.task]:g}.",
        "That regression predicted the test people, with signals from a model fitted on all the training people.",
    ]
    return " ".join([describe_regression(target)] * bool(covariates) + said)


def describe_regression(target: Target) -> str:
    kind = "logistic regression with each class counting equally" if target.classes else "least-squares regression"
    tried = ", ".join(f"{one:g}" for one in _PENALTIES)
    return (
        f"{CODING} They entered a {kind}, with an intercept and a ridge penalty. That was the best of "
        f"{tried} for the covariates alone, in inner folds of the training people."
    )


def as_outputs(labels: np.ndarray, target: Target) -> np.ndarray:
    """What a perfect model would predict."""
    return np.eye(target.outputs)[labels.astype(int)] if target.classes else labels[:, None]


def _row_weights(labels: np.ndarray, target: Target) -> np.ndarray:
    if not target.classes:
        return np.ones(len(labels))
    _, places, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return len(labels) / (len(sizes) * sizes[places])


def _losses(outputs: np.ndarray, truth: np.ndarray, target: Target) -> np.ndarray:
    if target.classes:
        return -np.log(np.maximum((outputs * truth).sum(axis=1), 1e-300))
    return (outputs - truth)[:, 0] ** 2 / 2
