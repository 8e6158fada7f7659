"""How sure a difference between runs is, under each way in which their people can have been divided."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..metrics import is_of_errors

ALPHA = 0.05
# Nadeau and Bengio's variance falls short for few people, and for a metric of association, where each person's label
# meets every other's twice: once in training and once in testing. Both allowances were set in benchmarks/verdicts.py.
FOR_FEW_PEOPLE, FOR_ASSOCIATION = 6, 1.6
# Resampling people misses that they also train the other sites' models. This was set in benchmarks/visits.py.
FOR_PEOPLE_IN_GROUPS = 2
# Nadeau and Bengio's error for five folds over the plain one, for predictions whose training people are not known.
FOR_UNKNOWN_TRAINING = 1.5


@dataclass(frozen=True)
class Evidence:
    """The least and the greatest estimate of a difference, with their standard error and its degrees of freedom."""

    least: float
    greatest: float
    error: float
    freedom: float

    def p(self) -> float:
        from scipy.special import stdtr

        return float(2 * stdtr(self.freedom, -max(self.least, -self.greatest, 0) / max(self.error, 1e-12)))

    def interval(self, alpha: float) -> tuple[float, float]:
        from scipy.special import stdtrit

        margin = float(stdtrit(self.freedom, 1 - alpha / 2)) * self.error
        return self.least - margin, self.greatest + margin


@dataclass(frozen=True)
class Gap:
    """A difference in one metric. `estimates` are the one that is reported, and the one that pools the folds.

    `resampled` gives it in each resample of people, and `by_fold` by repeat and fold.
    """

    metric: str
    people: int
    estimates: Sequence[float]
    resampled: Callable[[], np.ndarray]
    by_fold: Callable[[], np.ndarray]


def over_people(estimates: Sequence[float], resampled: np.ndarray, people: int, widening: float = 1) -> Evidence:
    """A t-test with the variance of a paired bootstrap, times `widening`."""
    error = float(np.nanstd(resampled.round(12)) * np.sqrt(widening * people / (people - 1)))
    return Evidence(min(estimates), max(estimates), error, people - 1)


def over_folds(gap: Gap) -> Evidence | None:
    """Nadeau and Bengio's test. Folds share training people, so a plain t-test over them is far too sure.

    Its error belongs to the mean of the folds' own differences. The pooled difference is another quantity, which can
    also hold how the folds' predictions are offset from one another. A verdict needs both to show it.
    """
    by_fold = gap.by_fold()
    if len(defined := by_fold[np.isfinite(by_fold)].round(12)) < 2:
        return None
    estimates = (*gap.estimates, float(defined.mean()))
    variance = defined.var(ddof=1) * corrected(gap.metric, gap.people, by_fold.shape[1], len(defined))
    return Evidence(min(estimates), max(estimates), float(np.sqrt(variance)), len(defined) - 1)


def over_groups(gap: Gap) -> Evidence | None:
    """Where each fold is a site or its like. Repeats have the same folds, and so add no evidence.

    The variance has two parts: that of drawing people, which is well known even with few sites, and Nadeau and Bengio's
    between the sites, which is not. Satterthwaite's degrees of freedom follow whichever is larger, except for two
    sites, which too often agree by chance.
    """
    by_group = gap.by_fold().mean(axis=0)
    if len(defined := by_group[np.isfinite(by_group)].round(12)) < 2:
        return None
    people = over_people((*gap.estimates, float(defined.mean())), gap.resampled(), gap.people)
    error = error_over_groups(people.error, people.freedom, float(defined.var(ddof=1)), len(defined))
    return Evidence(people.least, people.greatest, *error)


def allowance(metric: str, people: int) -> float:
    return 1 + FOR_FEW_PEOPLE / people if is_of_errors(metric) else FOR_ASSOCIATION


def corrected(metric: str, people: int, folds: int, fits: int) -> float:
    """What the variance of the folds' differences is multiplied by, for that of their mean."""
    return allowance(metric, people) * (1 / fits + 1 / (folds - 1))


def error_over_groups(of_people: float, their_freedom: float, variance: float, groups: int) -> tuple[float, float]:
    """The error and its degrees of freedom, from the error of drawing people and the variance between the groups."""
    within = FOR_PEOPLE_IN_GROUPS * of_people**2 + 1e-24
    between = variance * (1 / groups + 1 / (groups - 1))
    freedom = (within + between) ** 2 / (within**2 / their_freedom + between**2 / (groups - 1))
    return (within + between) ** 0.5, freedom if groups > 2 else 1
