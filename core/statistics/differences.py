"""Whether one set of predictions is better than another on the same people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal

import numpy as np

from .divisions import Division, Imported
from .divisions.evidence import ALPHA, Evidence, Gap
from .metrics import LOWER_IS_BETTER, possible_gap, weighted_metrics
from .predictions import Predictions
from .resampling import Weights
from .screening import CLINICAL, IDEALS, weighted_figure

# However one-sided their errors, fewer people than this give less evidence than ALPHA asks, as tosses of a coin would.
FEWEST_PEOPLE = 6
Verdict = Literal["better", "worse", "cannot tell"]
# Runs, each with the share of its metric that goes into a sum.
Terms = Sequence[tuple[float, Predictions]]


@dataclass(frozen=True)
class Difference:
    """One run's metric minus another's. `reason` says why there is no figure.

    The interval is a 95% one, and excludes 0 exactly when there is a verdict. `evidence` is what both were made from.
    """

    metric: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    reason: str | None = None
    evidence: Evidence | None = None

    @property
    def verdict(self) -> Verdict:
        if self.p is None or self.p >= ALPHA or not self.value:
            return "cannot tell"
        return "better" if (self.value < 0) == (self.metric in LOWER_IS_BETTER) else "worse"

    def at_level(self, alpha: float) -> "Difference":
        """With the interval that fails in this share of studies. An interaction may exceed the metric's range."""
        if not self.evidence:
            return self
        low, high = possible_gap(self.metric, *self.evidence.interval(alpha))
        return replace(self, low=min(low, self.evidence.least), high=max(high, self.evidence.greatest))

    def to_document(self) -> dict[str, float | str | None]:
        return {key: getattr(self, key) for key in ("metric", "value", "low", "high", "p", "reason", "verdict")}


def why_unpaired(first: Predictions, other: Predictions) -> str | None:
    made_here = [run.division.knows_training for run in (first, other)].count(True)
    if (first.target.name, first.target.classes) != (other.target.name, other.target.classes):
        return "They predict different targets."
    if first.people != other.people:
        shared = len(set(first.people) & set(other.people))
        rows = "visits" if first.visit_count or other.visit_count else "people"
        remedy = "; import the file for that run's people, or exclude from that run those whom the file lacks"
        counts = f"{len(first.people)} and {len(other.people)}, {shared} in common"
        return f"They were scored on different {rows} ({counts}){remedy * (made_here == 1)}."
    if not np.array_equal(first.truth, other.truth):
        return "They were scored against different labels."
    if made_here < 2:
        return None
    if (first.is_cross_validated or other.is_cross_validated) and not np.array_equal(first.folds, other.folds):
        return "They have different folds; give both the same protocol, folds, repeats, seed and leave_out."
    return None


def difference(first: Predictions, other: Predictions, metric: str) -> Difference:
    """`other` minus `first`. Both hold only labelled people."""
    return contrast([(-1, first), (1, other)], metric)


def contrast(terms: Terms, metric: str) -> Difference:
    """A difference among any number of runs, such as an interaction. One run alone is tested against 0."""
    first, *others = (run for _, run in terms)
    if reason := next(filter(None, (why_unpaired(first, other) for other in others)), None):
        return Difference(metric, reason=reason)
    return paired_test(terms, metric)


def paired_test(terms: Terms, metric: str, *, of_guessing: bool = False) -> Difference:
    """Of runs that have the same people and folds."""
    # Another tool's predictions are judged on the folds of a run that was made here.
    terms = sorted(terms, key=lambda term: not term[1].division.knows_training)
    first, division = terms[0][1], judging([run for _, run in terms])

    def weighted(weights: Weights, *, pooled: bool = False) -> np.ndarray:
        figures = [
            share * judged_figures(run, metric, weights, run.outputs, None if pooled else run.kept_apart)
            for share, run in terms
        ]
        return np.sum(figures, axis=0)

    def by_fold() -> np.ndarray:
        return np.sum([share * fold_figures(run, metric, first.folds) for share, run in terms], axis=0)

    everyone = np.ones((1, len(first.truth)))
    if not first.people or not np.isfinite(value := _unless_rounding(weighted(everyone)[0])):
        return Difference(metric, reason="The metric is undefined for one of them.")
    if first.person_count < FEWEST_PEOPLE:
        return Difference(metric, value, reason=f"Fewer than {FEWEST_PEOPLE} people cannot show a difference.")
    pooled = _unless_rounding(weighted(everyone, pooled=True)[0])
    estimates = value, pooled if np.isfinite(pooled) else value
    gap = Gap(metric, first.person_count, estimates, lambda: weighted(first.weights())[1:], by_fold)
    if not (evidence := division.test(gap, of_guessing=of_guessing)):
        where = f"within almost every {division.column}" if division.column else "in most folds; use fewer folds"
        return Difference(metric, value, reason=f"The metric is undefined {where}.")
    return Difference(metric, value, evidence=evidence, p=evidence.p()).at_level(ALPHA)


def judging(runs: Sequence[Predictions]) -> Division:
    """The division whose test holds for a difference among these runs."""
    first = max(runs, key=lambda run: run.division.knows_training).division
    return Imported() if not first.takes_turns and any(run.is_cross_validated for run in runs) else first


def _unless_rounding(gap: float) -> float:
    """A network that only repeats its input still differs from it, by the rounding of 32-bit numbers."""
    return 0.0 if abs(gap) < 1e-6 else round(float(gap), 12)


def holm(differences: Sequence[Difference]) -> list[Difference]:
    """Adjust the p-values, so that the chance of any false verdict among them all is at most 5%.

    Each interval is widened by as much as its p-value was raised, so that the two still agree. One without a p-value
    counts as if its p were 1, so giving it one later can only lower the others'.
    """
    tested = sorted((d.p, index) for index, d in enumerate(differences) if d.p is not None)
    adjusted, highest = list(differences), 0.0
    for rank, (p, index) in enumerate(tested):
        highest, gap = max(highest, p * (len(differences) - rank)), differences[index]
        raised = highest / p if p else len(differences) - rank
        adjusted[index] = replace(gap.at_level(ALPHA / raised), p=min(1.0, highest))
    return adjusted


def fold_figures(predictions: Predictions, metric: str, given: np.ndarray | None = None) -> np.ndarray:
    """The metric in each fold of each repeat. In other folds that are `given`, it is the mean of its repeats.

    A repeat can have fewer folds than another, as where few people return for a second visit. Its row ends in NaN.
    """
    if given is not None and not np.array_equal(given, predictions.folds):
        repeats = ((folds, predictions.outputs) for folds in given)
    else:
        repeats = zip(predictions.folds, predictions.outputs[:, None], strict=True)
    rows = [judged_figures(predictions, metric, np.unique(own)[:, None] == own, outputs) for own, outputs in repeats]
    return np.array([*zip_longest(*rows, fillvalue=np.nan)]).T


def judged_figures(
    run: Predictions, metric: str, weights: Weights, outputs: np.ndarray, folds: np.ndarray | None = None
) -> np.ndarray:
    """The metric for each row of weights, or its distance from its ideal where it has one. NaN if the run lacks it."""
    if metric in CLINICAL:
        figures = weighted_figure(metric, run.truth, outputs, weights)
        return np.abs(figures - IDEALS[metric]) if metric in IDEALS else figures
    every = weighted_metrics(run.target, run.truth, outputs, weights, folds, auc=metric == "auc")
    return every.get(metric, np.array([np.nan]))
