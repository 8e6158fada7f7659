"""The figures that a clinical journal asks for, from plain arrays, with 95% intervals.

`cases` is true for each row that has the condition. What was predicted has a value for each row, or a row of those for
each repeat. `people` has each row's ID, so that a person's visits count once. Without it, each row is a person.
`takes_turns` says that the predictions come from a cross-validation, for which the intervals are then widened.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.visits import count_people
from . import screening
from .intervals import FOR_FITTING
from .metrics import NORMAL, RANGES, UNDEFINED, Estimate, person_numbers, weights_for, wilson
from .resampling import Resamples, resampling_weights
from .screening import CHANCE, FLAGGED, LIMITS, RISKS, SCORE, SHARES, expit, logit, weighted_figure

People = Sequence[str] | None
AT_A_THRESHOLD = (*SHARES, "youden")
_ROWS_IN_A_BIN, _MOST_BINS, _MOST_POINTS = 20, 10, 200


@dataclass(frozen=True)
class Point:
    """A point of a curve, with the interval of its height."""

    x: float
    y: Estimate


@dataclass(frozen=True)
class PrecisionRecall:
    """The curve is precision against recall, from the strictest threshold to the loosest."""

    average_precision: Estimate
    curve: list[Point]


@dataclass(frozen=True)
class Calibration:
    """The intercept is fitted with the slope held at 1. The curve is the share of cases against their probability."""

    slope: Estimate
    intercept: Estimate
    brier: Estimate
    curve: list[Point]


@dataclass(frozen=True)
class DecisionCurve:
    """Net benefit against the risk at which one acts: by the model, and on everyone. Acting on nobody gives 0."""

    mean: Estimate
    model: list[Point]
    everyone: list[Point]


@dataclass(frozen=True)
class Agreement:
    """Bland and Altman's. An error is the prediction less the truth, and 95% of errors lie between the two limits."""

    mean_error: Estimate
    lower_limit: Estimate
    upper_limit: Estimate
    limits_width: Estimate


def accuracy(
    cases: np.ndarray, flagged: np.ndarray, people: People = None, takes_turns: bool = False
) -> dict[str, Estimate]:
    """Sensitivity, specificity, the predictive values and Youden's J."""
    return {name: measure(name, cases, _outputs(flagged), people, takes_turns) for name in AT_A_THRESHOLD}


def precision_recall(
    cases: np.ndarray, scores: np.ndarray, people: People = None, takes_turns: bool = False
) -> PrecisionRecall:
    """The curve pools the repeats, and has at most 200 of the thresholds, evenly spread."""
    cases, scores, persons = np.asarray(cases, float), np.atleast_2d(scores), person_numbers(_ids(cases, people))
    thresholds = np.unique(scores)[::-1] if cases.any() else np.array([])
    drawn = np.linspace(0, len(thresholds) - 1, min(len(thresholds), _MOST_POINTS)).round().astype(int)
    flags = ((scores >= threshold).mean(axis=0) for threshold in thresholds[drawn])
    curve = [Point(float(own @ cases / cases.sum()), share_of(own * cases, own, persons)) for own in flags]
    return PrecisionRecall(measure("average_precision", cases, _outputs(scores), people, takes_turns), curve)


def calibration(
    cases: np.ndarray, chances: np.ndarray, people: People = None, takes_turns: bool = False
) -> Calibration:
    """The curve's bins hold equal numbers of rows."""
    cases, chances, persons = np.asarray(cases, float), np.atleast_2d(chances), person_numbers(_ids(cases, people))
    count = int(np.clip(len(cases) // _ROWS_IN_A_BIN, 3, _MOST_BINS))
    bins = np.searchsorted(np.quantile(chances, np.arange(1, count) / count), chances)
    members = [bins == number for number in np.unique(bins)]
    curve = [Point(float(chances[own].mean()), share_of(own.mean(0) * cases, own.mean(0), persons)) for own in members]
    names = ("calibration_slope", "calibration_intercept", "brier")
    slope, intercept, brier = (measure(name, cases, _outputs(chances), people, takes_turns) for name in names)
    return Calibration(slope, intercept, brier, curve)


def decision_curve(
    cases: np.ndarray, chances: np.ndarray, people: People = None, takes_turns: bool = False
) -> DecisionCurve:
    cases, chances, ids = np.asarray(cases, float), np.atleast_2d(chances), _ids(cases, people)
    weights = weights_for(ids)

    def curve(own: np.ndarray) -> list[Point]:
        heights = weights.means(screening.benefits(cases, own, RISKS).mean(axis=0))
        return [Point(float(risk), _symmetric(column, ids)) for risk, column in zip(RISKS, heights.T, strict=True)]

    mean = measure("net_benefit", cases, _outputs(chances), people, takes_turns)
    return DecisionCurve(mean, curve(chances), curve(np.ones((1, len(cases)))))


def agreement(truth: np.ndarray, predicted: np.ndarray, people: People = None, takes_turns: bool = False) -> Agreement:
    truth, outputs, ids = np.asarray(truth, float), _outputs(predicted), _ids(truth, people)
    mean, width = (measure(name, truth, outputs, ids, takes_turns) for name in screening.AGREEMENT)
    limits = (_studentised(truth, outputs, ids, 1, side * LIMITS) for side in (-1, 1))
    lower, upper = (_widened("limit", own, takes_turns) for own in limits)
    return Agreement(mean, lower, upper, width)


def measure(
    metric: str, truth: np.ndarray, outputs: np.ndarray, people: People = None, takes_turns: bool = False
) -> Estimate:
    """One of `screening.CLINICAL`, from outputs as that module takes them."""
    return _widened(
        metric, _on_a_fixed_set(metric, np.asarray(truth, float), outputs, _ids(truth, people)), takes_turns
    )


def _widened(metric: str, plain: Estimate, takes_turns: bool) -> Estimate:
    value, *_ = numbers = _numbers(plain)
    stretched = value + (numbers - value) * np.sqrt(FOR_FITTING if takes_turns else 1)
    return _between(*stretched.clip(*RANGES.get(metric, (-np.inf, np.inf))))


def _on_a_fixed_set(metric: str, truth: np.ndarray, outputs: np.ndarray, ids: Sequence[str]) -> Estimate:
    if metric in SHARES:
        hits, among = (own.mean(axis=0) for own in screening.counted(metric, truth, outputs[..., FLAGGED]))
        value = weighted_figure(metric, truth, outputs, np.ones((1, len(truth))))[0]
        return share_of(hits, among, person_numbers(ids), value)
    if metric == "youden":
        return _youden(truth, outputs, ids)
    if metric == "limits_width":
        return _studentised(truth, outputs, ids, 0, 2 * LIMITS)
    values = resampled(metric, truth, outputs, ids)
    if metric == "average_precision":
        return _average_precision(values, truth, ids)
    if metric == "brier" and 0 < values[0] < 1:
        margins = (_numbers(_symmetric(values, ids)) - values[0]) / (values[0] * (1 - values[0]))
        # On logits, since a few confident mistakes give it a long upper tail.
        return _between(values[0], *expit(np.log(values[0] / (1 - values[0])) + margins[1:]))
    return _symmetric(values, ids)


def resampled(metric: str, truth: np.ndarray, outputs: np.ndarray, people: Sequence[str]) -> np.ndarray:
    """The metric for everyone, and then in each resample of people."""
    weights = weights_for(people)
    if not metric.startswith("calibration"):
        return weighted_figure(metric, truth, outputs, weights)
    return np.mean([_one_step(metric, truth, logit(own[:, CHANCE]), weights) for own in outputs], axis=0)


def guessing(cases: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """The outputs of flagging as many people at random, and of giving everyone the share of cases as their risk."""
    outputs = np.zeros((1, len(cases), 3))
    outputs[..., SCORE], outputs[..., FLAGGED], outputs[..., CHANCE] = 0, np.mean(flagged), np.mean(cases)
    return outputs


def _ids(rows: np.ndarray, people: People) -> Sequence[str]:
    return [*map(str, range(len(rows)))] if people is None else people


def _outputs(values: np.ndarray) -> np.ndarray:
    """The one thing that a metric reads, in whichever place it looks."""
    return np.repeat(np.atleast_2d(np.asarray(values, float))[..., None], 3, axis=2)


def _between(value: float, low: float, high: float) -> Estimate:
    is_defined = np.isfinite([value, low, high]).all()
    return Estimate(value=float(value), low=float(low), high=float(high)) if is_defined else UNDEFINED


def _numbers(own: Estimate) -> np.ndarray:
    return np.array([own["value"], own["low"], own["high"]], dtype=float)


def share_of(hits: np.ndarray, among: np.ndarray, persons: np.ndarray, value: float | None = None) -> Estimate:
    """Wilson's interval, since a bootstrap of ten cases that were all found would claim certainty.

    Visits of one person say less than as many people would, so the count is divided by the design effect.
    """
    if not among.sum() > 0:
        return UNDEFINED
    share = hits.sum() / among.sum()
    # Where all the rows agree, a person's visits are taken to say no more than one of them.
    residuals = hits - share * among if 0 < share < 1 else among
    effect = (np.bincount(persons, residuals) ** 2).sum() / max((residuals**2).sum(), 1e-300)
    people = len(np.unique(persons[among > 0]))
    if 0 < share < 1 and people < np.count_nonzero(among):
        effect *= _for_few(people)
    return wilson(share if value is None else value, among.sum() / max(effect, 1))


def _youden(cases: np.ndarray, outputs: np.ndarray, people: Sequence[str]) -> Estimate:
    """Newcombe's interval, from the two shares' margins. They are correlated where a person is a case only at times."""
    values, lows, highs = np.column_stack([_numbers(measure(share, cases, outputs, people)) for share in SHARES[:2]])
    counts = (screening.counted(share, cases, outputs[..., FLAGGED].mean(axis=0)) for share in SHARES[:2])
    first, second = (
        np.bincount(person_numbers(people), hits - value * among)
        for (hits, among), value in zip(counts, values, strict=True)
    )
    correlation = first @ second / max(float(np.linalg.norm(first) * np.linalg.norm(second)), 1e-12)
    below, above = (
        np.sqrt(max(0, own @ own + 2 * correlation * own.prod())) for own in (values - lows, highs - values)
    )
    value = values.sum() - 1
    return _between(value, value - below, value + above)


def _average_precision(values: np.ndarray, cases: np.ndarray, people: Sequence[str]) -> Estimate:
    """Wilson's, for the count that the bootstrap's spread amounts to. A percentile interval sits too high."""
    if not np.isfinite(value := min(values[0], 1)):
        return UNDEFINED
    variance, with_it = np.nanvar(values[1:]), len(np.unique(person_numbers(people)[cases == 1]))
    if variance < 1e-12:
        return wilson(value, with_it)
    return wilson(value, min(value * (1 - value) / (variance * _for_few(with_it)), len(cases)))


def _for_few(people: int) -> float:
    """How much a variance is enlarged when it was estimated on this many people."""
    from scipy.special import stdtrit

    return (stdtrit(people - 1, 0.975) / NORMAL) ** 2 * people / (people - 1) if people > 2 else 1


def _symmetric(values: np.ndarray, people: Sequence[str]) -> Estimate:
    """A t interval on the bootstrap's standard error."""
    if not len(defined := values[1:][np.isfinite(values[1:])]):
        return UNDEFINED
    margin = NORMAL * np.sqrt(defined.var() * _for_few(count_people(people)))
    return _between(values[0], values[0] - margin, values[0] + margin)


def _studentised(
    truth: np.ndarray, outputs: np.ndarray, people: Sequence[str], means: float, deviations: float
) -> Estimate:
    """So many mean errors plus so many of their standard deviations, with a bootstrap t interval.

    Each resample is measured in its own standard error, which allows for errors that are skewed or heavy-tailed.
    """
    mean, width = (weighted_figure(name, truth, outputs, np.ones((1, len(truth))))[0] for name in screening.AGREEMENT)
    value, persons = means * mean + deviations * width / (2 * LIMITS), person_numbers(people)
    sums = np.column_stack([np.bincount(persons, ((outputs[..., 0] - truth - mean) ** n).mean(0)) for n in range(3)])
    weights = resampling_weights(len(sums))
    rows, first, second = (weights @ sums).T
    with np.errstate(divide="ignore", invalid="ignore"):
        centre, deviation = first / rows, np.sqrt(second / rows - (first / rows) ** 2)
        # A person's pull on the figure is a weighted sum of their count, their errors and their squared errors.
        half = deviations / (2 * deviation)
        pull = np.column_stack([half * (centre**2 - deviation**2) - means * centre, means - 2 * half * centre, half])
        products = (weights @ (sums[:, :, None] * sums[:, None]).reshape(-1, 9)).reshape(-1, 3, 3)
        errors = np.sqrt(np.einsum("ri,rij,rj->r", pull, products, pull)) / rows
        figures = means * centre + deviations * deviation
        ratios = (figures[1:] - figures[0]) / errors[1:]
    if not len(ratios := ratios[np.isfinite(ratios) & (errors[1:] > 1e-6 * errors[0])]):
        return _between(value, value, value)
    low, high = value - np.percentile(ratios, [97.5, 2.5]) * errors[0]
    return _between(value, min(low, value), max(high, value))


def _one_step(metric: str, cases: np.ndarray, logits: np.ndarray, weights: Resamples) -> np.ndarray:
    """Each resample takes one Newton step from everyone's fit, which is quick and cannot fail to converge."""
    everyone = np.ones((1, len(cases)))
    if metric == "calibration_slope":
        (intercept,), (value,) = screening.logistic_line(cases, logits, everyone)
        design, fitted = np.column_stack([logits, np.ones(len(cases))]), expit(intercept + value * logits)
    else:
        (value,) = screening.logistic_shift(cases, logits, everyone)
        design, fitted = np.ones((len(cases), 1)), expit(value + logits)
    if not np.isfinite(value):
        return np.full(len(weights.counts), np.nan)
    pulls = np.linalg.pinv((design.T * fitted * (1 - fitted)) @ design) @ design.T
    # A row draws the fit towards itself, which hides some of its residual.
    leverage = fitted * (1 - fitted) * (pulls * design.T).sum(axis=0)
    influence = pulls[0] * (cases - fitted) / np.maximum(1 - leverage, 0.1)
    return value + weights @ influence - influence.sum()
