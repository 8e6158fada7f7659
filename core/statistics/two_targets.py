"""Runs on the same people with different targets: which is predicted better, and whether each is predicted apart."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.targets import Target
from .differences import FEWEST_PEOPLE, Difference, paired_test
from .divisions.evidence import ALPHA, Evidence, over_people
from .intervals import FOR_FITTING
from .metrics import TITLES, UNDEFINED, Estimate, weighted_metrics
from .predictions import Predictions

# Folds follow the target, so these runs share none, and only people can be resampled. That misses the fitting, and
# more so for few people. This was set in benchmarks/two_targets.py.
_FOR_FEW_PEOPLE = 12


@dataclass(frozen=True)
class Specificity:
    """A run's correlations: with its own target, with the other, and with its own once the other is held constant."""

    target: str
    other: str
    people: int
    with_own: Estimate
    with_other: Estimate
    partial: Estimate

    def to_document(self) -> dict[str, Any]:
        return dict(vars(self))


def scale_free_metric(*targets: Target) -> str | None:
    """What means the same for all of them. A number and a class have nothing of the kind."""
    metrics = {target.association_metric for target in targets}
    return metrics.pop() if len(metrics) == 1 else None


def in_common(first: Predictions, other: Predictions) -> tuple[Predictions, Predictions]:
    return first.select(np.isin(first.people, other.people)), other.select(np.isin(other.people, first.people))


def across_targets(first: Predictions, other: Predictions, metric: str) -> Difference:
    """`other` minus `first`, on the people who have both labels."""
    if not (fitting := scale_free_metric(first.target, other.target)):
        return Difference(metric, reason="They predict different targets.")
    if metric != fitting:
        return Difference(metric, reason=f"They predict different targets, which only {TITLES[fitting]} can compare.")
    first, other = in_common(first, other)
    if first.person_count < FEWEST_PEOPLE:
        return Difference(metric, reason=f"They have fewer than {FEWEST_PEOPLE} people in common.")
    column = first.division.column
    if column != other.division.column or (column and not np.array_equal(first.folds, other.folds)):
        return Difference(metric, reason="They leave out different groups; give both the same leave_out and repeats.")
    if column:
        return paired_test([(-1, first), (1, other)], metric)
    weights = first.weights()
    before, after = (
        weighted_metrics(run.target, run.truth, run.outputs, weights, run.kept_apart)[metric] for run in (first, other)
    )
    if not (evidence := _evidence((after - before).round(12), first, other)):
        return Difference(metric, reason="The metric is undefined for one of them.")
    return Difference(metric, evidence.least, p=evidence.p(), evidence=evidence).at_level(ALPHA)


def specificity(own: Predictions, other: Predictions) -> Specificity:
    """Both predict numbers. Each figure is worked out for each repeat, and then averaged."""
    own, other = in_common(own, other)
    weights = own.weights()

    def correlations(truth: np.ndarray, values: np.ndarray) -> np.ndarray:
        """A row for each repeat. All three are taken within the same folds."""
        folds = [None] * len(values) if own.kept_apart is None else own.folds[:, None]
        pairs = zip(values[:, None], folds, strict=True)
        return np.array([weighted_metrics(own.target, truth, made, weights, within)["r"] for made, within in pairs])

    between = correlations(own.truth, np.broadcast_to(other.truth[:, None], own.outputs.shape))
    with_own, with_other = (correlations(run.truth, own.outputs) for run in (own, other))
    # Nothing is left to correlate where one of the three is another in different units.
    left = (1 - with_other**2) * (1 - between**2)
    partial = (with_own - with_other * between) / np.sqrt(np.where(left > 1e-12, left, np.nan))
    figures = (replace(own, truth=run.truth).metrics()["r"] for run in (own, other))
    widened = _widened(partial.mean(axis=0), own)
    return Specificity(own.target.name, other.target.name, own.person_count, *figures, partial=widened)


def _widened(correlations: np.ndarray, run: Predictions) -> Estimate:
    """A partial correlation is read for whether it excludes 0, so it gets the test's allowance, on Fisher's scale."""
    if not (evidence := _evidence(np.arctanh(correlations.clip(-1 + 1e-12, 1 - 1e-12)), run)):
        return UNDEFINED
    low, high = np.tanh(evidence.interval(ALPHA)).tolist()
    return Estimate(value=float(correlations[0]), low=low, high=high)


def _evidence(values: np.ndarray, *runs: Predictions) -> Evidence | None:
    """From a figure for everyone, followed by its resamples. None where it is undefined."""
    if not np.isfinite(value := float(values[0])):
        return None
    people, takes_turns = runs[0].person_count, any(run.division.takes_turns for run in runs)
    return over_people([value], values[1:], people, FOR_FITTING * (1 + _FOR_FEW_PEOPLE / people) if takes_turns else 1)
