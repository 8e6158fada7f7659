"""One regression on covariates and on what other models predict: least squares, or logistic with balanced classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data.targets import Target
from .covariates import CODING

# A model that is refitted on more people may be bolder than in the inner folds, which a large share would magnify.
# Log-odds get more room, since a penalised classifier's are timid whatever it has found.
_MOST_SHARE = {"regression": 1.5, "classification": 10.0}
_ABSENT = -1e9


@dataclass(frozen=True)
class Blend:
    """`slopes` has a row for each covariate's column, and `shares` a weight for each model's signal.

    A share is never negative: a model that has found nothing predicts unseen people slightly backwards.
    """

    bias: np.ndarray
    slopes: np.ndarray
    shares: np.ndarray

    def outputs(self, columns: np.ndarray, signals: np.ndarray, target: Target) -> np.ndarray:
        """`signals` run over rows, then outputs, then models."""
        from scipy.special import softmax

        sums = self.bias + columns @ self.slopes + signals @ self.shares
        return softmax(sums, axis=1) if target.classes else sums


def fit_blend(columns: np.ndarray, signals: np.ndarray, labels: np.ndarray, target: Target, penalty: float) -> Blend:
    """`penalty` is a ridge penalty on the slopes."""
    from scipy.optimize import minimize

    width, models = target.outputs, signals.shape[2]
    centre, scale = (0.0, 1.0) if target.classes else (labels.mean(), labels.std() or 1.0)
    truth, weights = as_outputs((labels - centre) / scale, target), row_weights(labels, target)[:, None]
    signals, absent = signals / scale, _ABSENT * ~truth.any(axis=0) if target.classes else 0.0

    def unpacked(values: np.ndarray) -> Blend:
        bias, slopes, shares = np.split(values, [width, len(values) - models])
        return Blend(bias + absent, slopes.reshape(-1, width), shares)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        blend = unpacked(values)
        outputs = blend.outputs(columns, signals, target)
        errors = weights * (outputs - truth)
        by_slope, by_share = columns.T @ errors + penalty * blend.slopes, np.tensordot(errors, signals, 2)
        total = weights[:, 0] @ losses(outputs, truth, target) + penalty * np.sum(blend.slopes**2) / 2
        return total, np.concatenate([errors.sum(axis=0), by_slope.ravel(), by_share])

    bounds = [(None, None)] * (width * (1 + columns.shape[1])) + [(0, _MOST_SHARE[target.task])] * models
    best = unpacked(minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B").x)
    return Blend(centre + scale * best.bias, scale * best.slopes, best.shares)


def describe_blend(target: Target, covariates: Sequence[str], penalties: Sequence[float], folds: int) -> str:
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
    return " ".join([describe_regression(target, penalties)] * bool(covariates) + said)


def describe_regression(target: Target, penalties: Sequence[float]) -> str:
    kind = "logistic regression with each class counting equally" if target.classes else "least-squares regression"
    return (
        f"{CODING} They entered a {kind}, with an intercept and a ridge penalty. That was the best of "
        f"{', '.join(f'{one:g}' for one in penalties)} for the covariates alone, in inner folds of the training people."
    )


def as_outputs(labels: np.ndarray, target: Target) -> np.ndarray:
    """What a perfect model would predict."""
    return np.eye(target.outputs)[labels.astype(int)] if target.classes else labels[:, None]


def row_weights(labels: np.ndarray, target: Target) -> np.ndarray:
    if not target.classes:
        return np.ones(len(labels))
    _, places, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return len(labels) / (len(sizes) * sizes[places])


def losses(outputs: np.ndarray, truth: np.ndarray, target: Target) -> np.ndarray:
    if target.classes:
        return -np.log(np.maximum((outputs * truth).sum(axis=1), 1e-300))
    return (outputs - truth)[:, 0] ** 2 / 2
