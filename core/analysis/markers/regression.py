"""Least squares of one marker on the target and covariates, with errors that allow for unequal spread and visits."""

from dataclasses import dataclass

import numpy as np

from ...statistics.divisions.evidence import ALPHA

FEWEST_PEOPLE = 10
_FEWEST_SPARE, _FEWEST_IN_A_CLASS = 5, 3


@dataclass(frozen=True)
class Slope:
    """`scale` turns it into standard deviations of the marker. `reason` says why there is none."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    scale: float = 1.0
    reason: str | None = None


def slopes(
    marker: np.ndarray, target: np.ndarray, covariates: np.ndarray, people: np.ndarray, *, classes: bool
) -> list[Slope]:
    """One for each column of `target`: a number, or a flag for each class but the first.

    `people` numbers each row's person. Errors are HC3 where each has one row, and clustered by person otherwise.
    """
    from scipy.special import stdtr, stdtrit

    _, owners = np.unique(people, return_inverse=True)
    count, rows = len(set(owners.tolist())), len(marker)
    if reason := _why_none(marker, target, owners, count, classes=classes):
        return [Slope(reason=reason)] * target.shape[1]
    others = _basis(np.column_stack([np.ones(rows), covariates]))
    design = _basis(np.column_stack([others, target]))
    rank = design.shape[1]
    if rank < others.shape[1] + target.shape[1]:
        return [Slope(reason="The covariates leave nothing of the target to explain.")] * target.shape[1]
    if count - rank < _FEWEST_SPARE:
        return [Slope(reason="There are too few people for these covariates.")] * target.shape[1]
    centred = marker - marker.mean()
    if np.allclose(others @ (others.T @ centred), centred, rtol=0, atol=1e-9 * centred.std()):
        return [Slope(reason="Already held by the covariates.")] * target.shape[1]
    # What each row's marker adds to each slope, once the covariates are taken out of the target.
    shares = np.linalg.pinv(target - others @ (others.T @ target))
    values, residuals = shares @ centred, centred - design @ (design.T @ centred)
    if count == rows:
        leverage = np.square(design).sum(axis=1)
        variances, freedom = np.square(shares * residuals / np.maximum(1 - leverage, 1e-6)).sum(axis=1), rows - rank
    else:
        sums = np.array([np.bincount(owners, own * residuals) for own in shares])
        variances, freedom = np.square(sums).sum(axis=1) * count / (count - 1) * (rows - 1) / (rows - rank), count - 1
    errors, reach = np.maximum(np.sqrt(variances), 1e-300), stdtrit(freedom, 1 - ALPHA / 2)
    scale = float((1 if classes else target.std(ddof=1)) / marker.std(ddof=1))
    figures = [values, values - reach * errors, values + reach * errors, 2 * stdtr(freedom, -np.abs(values) / errors)]
    return [Slope(value, low, high, p, scale) for value, low, high, p in np.transpose(figures).tolist()]


def _why_none(marker: np.ndarray, target: np.ndarray, owners: np.ndarray, count: int, *, classes: bool) -> str | None:
    if not count:
        return "Could be measured for nobody."
    if count < FEWEST_PEOPLE:
        return f"Known for fewer than {FEWEST_PEOPLE} people."
    if not np.ptp(marker):
        return "The same for everyone."
    groups = [*(target.T > 0), ~target.any(axis=1)] if classes else []
    if any(len(set(owners[members].tolist())) < _FEWEST_IN_A_CLASS for members in groups):
        return f"A class has fewer than {_FEWEST_IN_A_CLASS} people."
    return None


def _basis(columns: np.ndarray) -> np.ndarray:
    """Orthonormal, so that a covariate that repeats another does no harm."""
    from scipy.linalg import orth

    return orth(columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300), rcond=1e-9)
