"""The smallest true difference that would get a verdict four times in five, under the test in `differences.py`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .differences import judged_figures, judging
from .divisions.evidence import ALPHA, FOR_UNKNOWN_TRAINING, corrected, error_over_groups
from .predictions import Predictions

POWER = 0.8
_QUANTILES = 200


@dataclass(frozen=True)
class Design:
    """`folds` is 1 for a fixed test set, and where they are unknown. `by_group` says that each is a site."""

    people: int
    folds: int
    repeats: int
    by_group: bool = False
    unknown_folds: bool = False

    @classmethod
    def of(cls, *runs: Predictions) -> "Design":
        """Of a comparison among these."""
        division, people = judging(runs), runs[0].person_count
        if not division.knows_training:
            return cls(people, 1, 1, unknown_folds=True)
        return cls(people, division.folds if division.takes_turns else 1, division.repeats, bool(division.column))


def smallest_difference(metric: str, spread: float, design: Design) -> float | None:
    """`spread` is the standard deviation that a difference would have if it were measured on one person.

    The estimate then varies by spread / √people. It must exceed a hurdle, which varies too, since the test estimates
    its own error.
    """
    from scipy.optimize import brentq
    from scipy.special import ndtr

    if design.people < 2 or not spread > 0:
        return None
    hurdles = _hurdles(metric, design)
    size: Any = brentq(lambda size: ndtr(size - hurdles).mean() - POWER, 0, hurdles.max() + 5)
    return float(size * spread / np.sqrt(design.people))


def _hurdles(metric: str, design: Design) -> np.ndarray:
    """Equally likely ones, in units of the estimate's own error. A fold's variance is `folds` times the estimate's."""
    from scipy.special import chdtri, stdtrit

    people, folds = design.people, design.folds
    freedom = people - 1 if folds == 1 else folds - 1 if design.by_group else folds * design.repeats - 1
    variances = folds * chdtri(freedom, (np.arange(_QUANTILES) + 0.5) / _QUANTILES) / freedom
    if design.by_group:
        errors, freedom = np.array([error_over_groups(1, people - 1, own, folds) for own in variances]).T
    else:
        errors = np.sqrt(variances * (corrected(metric, people, folds, freedom + 1) if folds > 1 else 1))
    return stdtrit(freedom, 1 - ALPHA / 2) * errors * (FOR_UNKNOWN_TRAINING if design.unknown_folds else 1)


def spread_between(first: Predictions, other: Predictions, metric: str) -> float:
    """Measured on two paired runs."""
    return _spread(_resampled(other, metric) - _resampled(first, metric), first)


def spread_from_a_rival(own: Predictions, metric: str, likeness: float) -> float:
    """The rival's figure varies between samples of people as much as the run's does, with this correlation."""
    return _spread(_resampled(own, metric), own) * float(np.sqrt(2 * (1 - likeness)))


def _resampled(own: Predictions, metric: str) -> np.ndarray:
    """A fold's figure comes from one repeat, whereas a fixed test set's is the mean of them all."""
    weights = own.weights()
    repeats = own.outputs[:, None] if own.is_cross_validated else own.outputs[None]
    return np.array([judged_figures(own, metric, weights, outputs)[1:] for outputs in repeats])


def _spread(resampled: np.ndarray, own: Predictions) -> float:
    variances = np.ma.masked_invalid(resampled.round(12)).var(axis=1).filled(np.nan)
    return float(np.sqrt(variances.mean() * own.person_count))
