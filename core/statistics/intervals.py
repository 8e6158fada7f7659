"""The 95% intervals of a run's own metrics. They allow for the fitting, and stay within what is possible."""

from typing import NamedTuple

import numpy as np

from ..data.targets import Target
from .metrics import (
    CORRELATION,
    EXPLAINED,
    METRICS,
    NORMAL,
    SHARE,
    UNDEFINED,
    Estimate,
    estimate,
    person_numbers,
    rows_by_fold,
    weighted_metrics,
    weights_for,
    wilson,
)
from .resampling import RESAMPLES

# In a cross-validation each person's label also trains the models that predict the others, which resampling the
# predictions cannot see. That can double a metric's variance, so a single repeat's is added to it, though less of
# it the stronger r is. This and the next two were set in benchmarks/intervals.py.
FOR_FITTING = 2
# A few people seldom include the rare extreme numbers, so their own spread is too small.
_FOR_FEW_PEOPLE = 14
# The variance of each error's logarithm, times the people, is at least that of normal errors. A single large error
# moves the RMSE most, so its least is higher where there are few people.
_LEAST_VARIANCE, _FOR_UNSEEN_TAILS = {"mae": np.pi / 2 - 1, "rmse": 0.5}, 20
_LARGEST_CORRELATION = 1 - 1e-12


class _Sample(NamedTuple):
    """`rarest` counts the people of the smallest class, or everyone where the target is a number."""

    people: int
    folds: int
    rarest: int
    is_constant: bool
    takes_turns: bool


def evaluate(target: Target, truth: np.ndarray, outputs: np.ndarray) -> dict[str, Estimate]:
    """On a fixed test set, each of whose rows is a person."""
    return {name: own for name, (own, _) in resample(target, truth, outputs, [*map(str, range(len(truth)))]).items()}


def resample(
    target: Target,
    truth: np.ndarray,
    outputs: np.ndarray,
    people: list[str],
    folds: np.ndarray | None = None,
    *,
    takes_turns: bool = False,
) -> dict[str, tuple[Estimate, np.ndarray]]:
    """Each metric of `outputs` (repeats x rows x outputs), beside its value for everyone and in each resample."""
    weights, persons = weights_for(people), person_numbers(people)
    repeats = [
        weighted_metrics(target, truth, outputs[[at]], weights, None if folds is None else folds[[at]])
        for at in range(len(outputs))
    ]
    figures = {name: np.mean([own[name] for own in repeats], axis=0) for name in repeats[0]}
    classes = [truth == one for one in np.unique(truth)] if target.classes else [slice(None)]
    sample = _Sample(
        people=len(set(persons.tolist())),
        folds=max(1, len(rows_by_fold(None if folds is None else folds[0]))),
        rarest=min(len(set(persons[rows].tolist())) for rows in classes),
        is_constant=not np.ptp(outputs, axis=1).any(),
        takes_turns=takes_turns,
    )
    found = {}
    for name in [name for name in figures if name in METRICS]:
        values, also = figures[name], figures["ccc_in_folds" if name == "ccc" else name][0]
        of_fitting = np.mean([_variance(own[name]) for own in repeats]) * (1 - values[0] ** 2 if name == "r" else 1)
        variance = _variance(values) + (float(of_fitting) if takes_turns else 0)
        own = _interval(name, values[0], also, variance, sample)
        if name in _LEAST_VARIANCE and target.ends and own["high"]:
            own["high"] = min(own["high"], float(np.ptp(np.r_[target.ends, truth, outputs.ravel()])))
        found[name] = own, values
    return found


def _variance(values: np.ndarray) -> float:
    defined = values[1:][np.isfinite(values[1:])]
    return float(defined.var()) if len(defined) else np.nan


def _interval(metric: str, value: float, also: float, variance: float, sample: _Sample) -> Estimate:
    """A t interval, on a scale on which the metric is unbounded. It also holds that of the estimate `also`."""
    from scipy.special import stdtrit

    if not np.isfinite([value, variance]).all():
        return UNDEFINED
    if sample.people < 2 or (sample.is_constant and variance < 1e-20):
        return estimate(np.array([value, value]))
    quantile, scale = stdtrit(sample.people - 1, 0.975), METRICS[metric].range
    if scale == SHARE:
        # Wilson's, for the count that the variance amounts to. Resamples that all agree leave one person's doubt.
        doubt = 1 / (sample.rarest + 2)
        count = (value * (1 - value) + doubt) / (variance + doubt / sample.rarest)
        return wilson(value, count * (NORMAL / quantile) ** 2)
    quantile *= np.sqrt(1 + _FOR_FEW_PEOPLE / sample.people)
    if scale != CORRELATION:
        size = max(1 - value if scale == EXPLAINED else value, 1e-12)
        least = _LEAST_VARIANCE.get(metric, 0) / sample.people
        if metric == "rmse":
            least *= (1 + _FOR_UNSEEN_TAILS / sample.people) * (FOR_FITTING if sample.takes_turns else 1)
        error = np.sqrt(max(variance / size**2, least))
        low, high = size * np.exp(np.array([-1, 1]) * min(quantile * error, 10))
        low, high = (1 - high, 1 - low) if scale == EXPLAINED else (low, high)
    else:
        error = np.sqrt(variance) / (1 - value**2) if abs(value) < 1 - 1e-9 else 0
        if metric == "r" and error:
            # A correlation in few people is too near 0, and is never surer than one of normal numbers.
            also = value * (1 + (1 - value**2) / (2 * (max(2, sample.people / sample.folds) - 1)))
            error = max(error, 1 / np.sqrt(max(1, sample.people - 2 * sample.folds - 1)))
        centres = np.arctanh(np.clip(sorted([value, also]), -_LARGEST_CORRELATION, _LARGEST_CORRELATION))
        low, high = np.tanh(centres + np.array([-1, 1]) * quantile * error)
    return Estimate(value=float(value), low=float(min(low, value)), high=float(max(high, value)))


def describe_intervals(*, takes_turns: bool, earlier: bool) -> str:
    if earlier:
        return (
            "Metrics were computed for each repeat on all its folds together, and averaged. They have 95% percentile "
            f"intervals from {RESAMPLES} bootstrap resamples of people, which do not allow for the fitting."
        )
    within = (
        " Pooling folds would bias r and AUC, so r is the mean of the folds' own, weighted by their sizes, and the AUC "
        "counts only pairs within a fold, unless folds average fewer than four people."
    )
    enlarged = " To allow for the fitting, that of a single repeat was added to it, for r times 1 − r²."
    return (
        f"Metrics were computed for each repeat and averaged.{within * takes_turns} They have 95% t intervals: on "
        "Fisher's scale for r and CCC, on logarithms for the errors and 1 − R², and in Wilson's form for classes. "
        "The interval of an error ends at the width of the scale, where that is known. "
        f"The variance is that of {RESAMPLES} bootstrap resamples of people, times 1 + {_FOR_FEW_PEOPLE} / people "
        "where the outcome is a number."
    ) + (enlarged if takes_turns else " It holds for the models that were fitted.")
