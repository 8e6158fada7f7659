"""The figures by which a psychometrician judges a score. Arrays go in, and estimates with intervals come out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.targets import Target
from ..data.visits import count_people
from .metrics import UNDEFINED, Estimate, estimate, weighted_metrics, weights_for
from .resampling import Resamples, resampling_weights

FEWEST_PEOPLE = 3
_NUMBER = Target(name="", task="regression")


def _weights(rows: int, people: Sequence[str] | None) -> Resamples:
    """`people` has each row's ID. Without it, each row is a person."""
    return resampling_weights(rows) if people is None else weights_for(people)


def agreement(truth: np.ndarray, scores: np.ndarray, people: Sequence[str] | None = None) -> dict[str, Estimate]:
    """`bias` is the mean error, which is positive where the scores run high."""
    figures = {}
    if (len(truth) if people is None else count_people(people)) >= FEWEST_PEOPLE:
        weights = _weights(len(truth), people)
        figures = weighted_metrics(_NUMBER, truth, scores[None, :, None], weights)
        figures["bias"] = weights.means(scores - truth)
    return {key: estimate(figures[key]) if figures else UNDEFINED for key in ("r", "mae", "ccc", "bias")}


def pearson_p(r: float, people: int) -> float:
    # scipy.stats has this test, and takes longer to import than the page takes to show.
    from scipy.special import betainc

    return float(betainc(people / 2 - 1, 0.5, max(0.0, 1 - r * r)))


def weighted_kappa(first: np.ndarray, second: np.ndarray, people: Sequence[str] | None = None) -> Estimate:
    """Cohen's kappa with quadratic weights, which is the concordance correlation of the two answers."""
    return agreement(first, second, people)["ccc"]


def calibrated(truth: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each fold's scores, through the straight line that fits the other folds' people best."""
    result = np.zeros(len(truth))
    for fold in np.unique(folds):
        x, y = scores[folds != fold], truth[folds != fold]
        slope = np.mean((x - x.mean()) * y) / x.var() if x.var() > 1e-12 else 0.0
        result[folds == fold] = y.mean() + slope * (scores[folds == fold] - x.mean())
    return result


def correlations(scores: np.ndarray, totals: np.ndarray, people: Sequence[str]) -> np.ndarray:
    """Pearson's r, and then its value in each resample. Two of these on the same people can be subtracted."""
    return weighted_metrics(_NUMBER, totals, scores[None, :, None], weights_for(people))["r"]


def cronbach_alpha(answers: np.ndarray, people: Sequence[str] | None = None) -> Estimate:
    """From a row for each person and a column for each item. Two items are compared over the people who have both."""
    known = np.isfinite(answers)
    answers, known = (array[:, known.sum(axis=0) >= FEWEST_PEOPLE] for array in (answers, known))
    rows, items = answers.shape
    if items < 2:
        return UNDEFINED
    weights, values = _weights(rows, people), np.nan_to_num(answers)

    def sums(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (weights @ (first[:, :, None] * second[:, None, :]).reshape(rows, -1)).reshape(-1, items, items)

    with np.errstate(divide="ignore", invalid="ignore"):
        counts = sums(known, known)
        means = sums(values, known) / counts
        covariances = np.ma.masked_invalid(sums(values, values) / counts - means * means.transpose(0, 2, 1))
        within = covariances[:, np.eye(items, dtype=bool)].mean(axis=1)
        between = covariances[:, ~np.eye(items, dtype=bool)].mean(axis=1)
        return estimate(np.ma.filled(items * between / (within + (items - 1) * between), np.nan))


@dataclass(frozen=True)
class RaterAgreement:
    """`same` is the share of identical ratings, and `kappa` is Cohen's."""

    people: int
    same: Estimate
    kappa: Estimate


def between_raters(first: np.ndarray, second: np.ndarray, people: Sequence[str], *, ordered: bool) -> RaterAgreement:
    """`people` says whose each pair of ratings is. `ordered` ratings get quadratic weights."""
    names, whose = np.unique(people, return_inverse=True)
    if len(names) < FEWEST_PEOPLE:
        return RaterAgreement(len(names), UNDEFINED, UNDEFINED)
    values, (rows, columns) = np.unique([first, second], return_inverse=True)
    counts = np.zeros((len(names), len(values), len(values)))
    np.add.at(counts, (whose, rows, columns), 1)
    shares = (resampling_weights(len(names)) @ counts.reshape(len(names), -1)).reshape(-1, *counts.shape[1:])
    shares /= shares.sum(axis=(1, 2), keepdims=True)
    by_chance = shares.sum(axis=2, keepdims=True) * shares.sum(axis=1, keepdims=True)
    gaps = np.subtract.outer(values, values)
    costs = gaps**2 if ordered else gaps != 0
    with np.errstate(divide="ignore", invalid="ignore"):
        kappa = 1 - (shares * costs).sum(axis=(1, 2)) / (by_chance * costs).sum(axis=(1, 2))
    return RaterAgreement(len(names), estimate(np.trace(shares, axis1=1, axis2=2)), estimate(kappa))
