"""Metrics, for everyone and for each resample of people.

A resample is a row of weights that counts how often each person was drawn, so a thousand resamples
cost a few matrix products. A new metric is a row of `METRICS`, and a formula in `_regression` or `_classification`.
"""

import warnings
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from ..data.targets import Target
from ..data.visits import person_of
from .resampling import Resamples, Weights, blocks_of, resampling_weights
from .screening import CLINICAL, IDEALS, SHARES

# What a metric can come to. That also decides the scale on which it gets its interval.
SHARE, CORRELATION, ERROR, EXPLAINED = (0.0, 1.0), (-1.0, 1.0), (0.0, np.inf), (-np.inf, 1.0)


class Metric(NamedTuple):
    """`guess` is the constant that scores best on it: each fold's training median or mean, or one for everyone."""

    title: str
    range: tuple[float, float]
    guess: Literal["median", "mean", "one"] = "one"


METRICS = {
    "mae": Metric("MAE", ERROR, "median"),
    "rmse": Metric("RMSE", ERROR, "mean"),
    "ccc": Metric("CCC", CORRELATION),
    "r": Metric("r", CORRELATION),
    "r2": Metric("R²", EXPLAINED, "mean"),
    "accuracy": Metric("Accuracy", SHARE),
    "uar": Metric("UAR", SHARE),
    "f1_macro": Metric("Macro F1", SHARE),
    "auc": Metric("AUC", SHARE),
}
TITLES = {name: own.title for name, own in METRICS.items()} | CLINICAL
RANGES = {
    **{name: own.range for name, own in METRICS.items()},
    **dict.fromkeys((*SHARES, "average_precision", "brier"), SHARE),
    **{"youden": CORRELATION, "net_benefit": CORRELATION, "limits_width": ERROR},
}
LOWER_IS_BETTER = (*(name for name in RANGES if RANGES[name] == ERROR), "brier", *IDEALS)


class Estimate(TypedDict):
    """A value with its 95% interval. All three are None where the metric is undefined."""

    value: float | None
    low: float | None
    high: float | None


UNDEFINED = Estimate(value=None, low=None, high=None)
NORMAL = 1.959963984540054
# In smaller folds, a correlation would say little, so they are pooled.
_FEWEST_IN_A_FOLD = 4


def is_of_errors(metric: str) -> bool:
    return metric in METRICS and METRICS[metric].range in (ERROR, EXPLAINED)


def point_metrics(
    target: Target, truth: np.ndarray, outputs: np.ndarray, folds: np.ndarray | None = None
) -> dict[str, float]:
    """Without intervals. An undefined metric is NaN."""
    figures = weighted_metrics(target, truth, outputs, np.ones((1, len(truth))), folds)
    return {name: float(values[0]) for name, values in figures.items() if name in METRICS}


def person_numbers(identifiers: Sequence[str]) -> np.ndarray:
    """For each ID, the number of its person, counted in the order in which they first appear."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(person_of(one), len(numbers)) for one in identifiers], dtype=int)


def weights_for(identifiers: Sequence[str]) -> Resamples:
    """Resamples of people, with a column for each ID. A person's visits are drawn together."""
    numbers = person_numbers(identifiers)
    weights = resampling_weights(len(set(numbers.tolist())))
    return weights if weights.counts.shape[1] == len(numbers) else Resamples(weights.counts, numbers)


def estimate(values: np.ndarray) -> Estimate:
    """A percentile interval, from a figure for everyone that is followed by its resamples."""
    resampled = values[1:][np.isfinite(values[1:])]
    if not np.isfinite(values[0]) or not len(resampled):
        return UNDEFINED
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(value=float(values[0]), low=float(low), high=float(high))


def wilson(value: float, count: float) -> Estimate:
    if not np.isfinite([value, count]).all():
        return UNDEFINED
    pull = NORMAL**2 / count
    centre, margin = value + pull / 2, np.sqrt(max(0, pull * value * (1 - value)) + pull**2 / 4)
    low, high = (centre - margin) / (1 + pull), (centre + margin) / (1 + pull)
    return Estimate(value=float(value), low=float(np.clip(low, 0, value)), high=float(min(max(high, value), 1)))


def weighted_metrics(
    target: Target,
    truth: np.ndarray,
    outputs: np.ndarray,
    weights: Weights,
    folds: np.ndarray | None = None,
    *,
    auc: bool = True,
) -> dict[str, np.ndarray]:
    """Each metric for each row of weights, computed for each repeat and then averaged. AUC is by far the slowest.

    With `folds`, r and AUC are taken within them. A fold's model leans away from its own test people, so pooling the
    folds would put both below chance.
    """
    repeats = []
    with np.errstate(divide="ignore", invalid="ignore"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Mean of empty slice")
        for at, own in enumerate(outputs):
            parts = rows_by_fold(None if folds is None else folds[at])
            blocks = [
                _classification(truth, own, block, parts, auc)
                if target.classes
                else _regression(truth, own, block, parts)
                for block in blocks_of(weights)
            ]
            repeats.append({name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]})
    return {name: np.mean([repeat[name] for repeat in repeats], axis=0) for name in repeats[0]}


def rows_by_fold(folds: np.ndarray | None) -> list[np.ndarray]:
    """The rows of each fold, or none where the folds are to be pooled."""
    if folds is None or not 1 < len(numbers := np.unique(folds)) <= len(folds) / _FEWEST_IN_A_FOLD:
        return []
    return [np.flatnonzero(folds == number) for number in numbers]


def _means(weights: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    sums = weights @ np.column_stack([np.ones(weights.shape[1]), *columns])
    return sums[:, 1:] / sums[:, :1]


def _regression(
    truth: np.ndarray, outputs: np.ndarray, weights: np.ndarray, parts: Sequence[np.ndarray]
) -> dict[str, np.ndarray]:
    """`ccc_in_folds` is the CCC that goes with r within the folds."""
    error = outputs[:, 0] - truth
    absolute, squared, bias = _means(weights, np.abs(error), error**2, error).T
    variance_x, variance_y, covariance = _moments(truth, outputs[:, 0], weights)
    spread, distance = np.sqrt(variance_x * variance_y), variance_x + variance_y + bias**2
    r = _r_within(truth, outputs[:, 0], weights, parts) if parts else covariance / spread
    return {
        "mae": absolute,
        "rmse": np.sqrt(squared),
        "ccc": 2 * covariance / distance,
        "r": r,
        "r2": 1 - squared / variance_x,
        "ccc_in_folds": 2 * np.nan_to_num(r) * spread / distance,
    }


def _moments(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The two variances and the covariance."""
    # Centred first, so that the moments below do not cancel.
    x, y = x - x.mean(), y - y.mean()
    mean_x, mean_y, xx, yy, xy = _means(weights, x, y, x * x, y * y, x * y).T
    variance_x, variance_y = _variance(xx, mean_x), _variance(yy, mean_y)
    return variance_x, variance_y, np.where(variance_x * variance_y > 0, xy - mean_x * mean_y, 0.0)


def _r_within(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray, parts: Sequence[np.ndarray]) -> np.ndarray:
    """The mean of the folds' r, by their sizes. A fold whose predictions are all the same counts as 0."""
    x, y = np.zeros((2, len(truth)))
    varied = [rows for rows in parts if np.ptp(truth[rows]) > 0]
    telling = [rows for rows in varied if np.ptp(predicted[rows]) > 1e-9 * np.abs(predicted[rows]).max()]
    if not telling:
        return np.full(len(weights), 0.0 if varied else np.nan)
    for rows in telling:
        x[rows], y[rows] = ((own[rows] - own[rows].mean()) / own[rows].std() for own in (truth, predicted))
    variance_x, variance_y, covariance = _moments(x, y, weights)
    return covariance / np.sqrt(variance_x * variance_y) * sum(map(len, telling)) / sum(map(len, varied))


def _variance(mean_square: np.ndarray, mean: np.ndarray) -> np.ndarray:
    variance = mean_square - mean**2
    return np.where(variance > 1e-12 * mean_square, variance, 0.0)


def _classification(
    truth: np.ndarray, outputs: np.ndarray, weights: np.ndarray, parts: Sequence[np.ndarray], auc: bool
) -> dict[str, np.ndarray]:
    classes = np.arange(outputs.shape[1])
    actual, chosen = truth[:, None] == classes, outputs.argmax(axis=1)[:, None] == classes
    hits, support, predicted = np.split(_means(weights, actual & chosen, actual, chosen), 3, axis=1)
    figures = {
        "accuracy": hits.sum(axis=1),
        "uar": np.where((support > 0).sum(axis=1) > 1, np.nanmean(hits / support, axis=1), np.nan),
        "f1_macro": np.nanmean(2 * hits / (support + predicted), axis=1),
    }
    if auc:
        scored = classes[1:] if len(classes) == 2 else classes
        areas = [_area_under_curve(actual[:, c], outputs[:, c], weights, parts) for c in scored]
        figures["auc"] = np.nanmean(areas, axis=0)
    return figures


def _area_under_curve(
    positive: np.ndarray, scores: np.ndarray, weights: np.ndarray, parts: Sequence[np.ndarray]
) -> np.ndarray:
    """The chance that a positive outscores a negative of its own fold, or of any where no fold has both."""
    mixed = [rows for rows in parts if 0 < positive[rows].sum() < len(rows)] or [np.arange(len(scores))]
    wins, pairs = np.sum(
        [_wins(rows[positive[rows]], rows[~positive[rows]], scores, weights) for rows in mixed], axis=0
    )
    return wins / pairs


def _wins(positives: np.ndarray, negatives: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """The pairs in which the positive is ahead, ties counting half, and all the pairs."""
    negatives = negatives[np.argsort(scores[negatives])]
    below = np.pad(np.cumsum(weights[:, negatives], axis=1), ((0, 0), (1, 0)))
    left, right = (np.searchsorted(scores[negatives], scores[positives], side=side) for side in ("left", "right"))
    own = weights[:, positives]
    return [(own * (below[:, left] + below[:, right]) / 2).sum(axis=1), own.sum(axis=1) * below[:, -1]]


def possible_gap(metric: str, low: float, high: float) -> tuple[float, float]:
    """Two figures can differ by no more than their metric's range."""
    lowest, highest = RANGES.get(metric, (-np.inf, np.inf))
    return float(max(low, lowest - highest)), float(min(high, highest - lowest))


def is_better(metric: str, value: float, other: float) -> bool:
    return value < other if metric in LOWER_IS_BETTER else value > other
