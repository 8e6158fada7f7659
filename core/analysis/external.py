"""How well a frozen model does on people from elsewhere, and how those people differ from its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..data.corpus import Participant
from ..runs.training_people import RARE, TrainingPeople, Trait, is_numeric, trait_of, values_of
from ..statistics import clinical
from ..statistics.guessing import guessing_metrics
from ..statistics.metrics import Estimate, estimate
from ..statistics.predictions import Predictions
from ..statistics.resampling import Resamples

_FEWEST_TO_CALIBRATE, _FEWEST_TO_COMPARE = 10, 2


@dataclass
class ExternalValidation:
    """`guessing` knows only the training people's labels. `coverage` is the share whose label lies in their interval.

    `calibration` has a `slope` and an `intercept`: of a number under the target's name, or else of each class.
    """

    people: int = 0
    visits: int | None = None
    metrics: dict[str, Estimate] = field(default_factory=dict)
    guessing: dict[str, Estimate] = field(default_factory=dict)
    calibration: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    coverage: Estimate | None = None
    width: float | None = None


@dataclass(frozen=True)
class Shift:
    """A mean, or a category's share. `standardised` is the difference in pooled standard deviations."""

    name: str
    category: str | None
    training: float
    new: float
    training_people: int
    new_people: int
    difference: Estimate
    standardised: float | None


def validate(scored: Predictions, bounds: np.ndarray, training: TrainingPeople | None) -> ExternalValidation:
    """`bounds` has each row's interval, or NaN."""
    found = ExternalValidation(scored.person_count, scored.visit_count, scored.metrics())
    if training:
        guesses = np.broadcast_to(training.guess, scored.outputs.shape)
        medians = np.full_like(scored.outputs, training.median)
        found.guessing = guessing_metrics(replace(scored, guesses=guesses), medians)
    if scored.person_count >= _FEWEST_TO_CALIBRATE:
        found.calibration = _calibration(scored)
    if np.isfinite(bounds).all():
        inside = (bounds[:, 0] <= scored.truth) & (scored.truth <= bounds[:, 1])
        # The share of everyone that is flagged, which has Wilson's interval and allows for visits.
        found.coverage = clinical.accuracy(np.ones(len(inside)), inside, scored.people)["sensitivity"]
        found.width = float(np.diff(bounds).mean())
    return found


def _calibration(scored: Predictions) -> dict[str, dict[str, Estimate]]:
    target, (outputs,) = scored.target, scored.outputs
    if not target.classes:
        shortfall = clinical.agreement(outputs[:, 0], scored.truth, scored.people).mean_error
        return {target.name: {"slope": _slope(outputs[:, 0], scored.truth, scored.weights()), "intercept": shortfall}}
    lines = {
        name: clinical.calibration(scored.truth == number, scored.probabilities[0, :, number], scored.people)
        for number, name in [*enumerate(target.group_names)][len(target.classes) == 2 :]
    }
    return {name: {"slope": line.slope, "intercept": line.intercept} for name, line in lines.items()}


def _slope(predicted: np.ndarray, truth: np.ndarray, weights: Resamples) -> Estimate:
    """Of the least-squares line of the truth on the prediction."""
    x = predicted - predicted.mean()
    mean_x, mean_y, xx, xy = weights.means(np.column_stack([x, truth, x * x, x * truth])).T
    variance = xx - mean_x**2
    return estimate((xy - mean_x * mean_y) / np.where(variance > 1e-12, variance, np.nan))


def shifts(training: TrainingPeople, people: Sequence[Participant]) -> list[Shift]:
    return [shift for name, before in training.traits.items() for shift in _shifts_in(name, before, people)]


def _shifts_in(name: str, before: Trait, people: Sequence[Participant]) -> Iterator[Shift]:
    values = values_of(people, name)
    if not before.shares:
        values = {person: own for person, own in values.items() if is_numeric({person: own})}
    if len(values) < _FEWEST_TO_COMPARE:
        return
    if not before.shares:
        yield _shift(name, None, before, trait_of(values, None))
        return
    now = trait_of(values, before.shares.keys() - {RARE})
    categories = list(dict.fromkeys([*before.shares, *now.shares]))
    # One of two says it all.
    for category in categories[len(categories) == 2 :]:
        yield _shift(name, category, *(_as_number(trait, category) for trait in (before, now)))


def _as_number(trait: Trait, category: str) -> Trait:
    share = min(trait.shares.get(category, 0.0), 1)
    deviation = np.sqrt(share * (1 - share) * trait.people / (trait.people - 1))
    return Trait(people=trait.people, mean=share, deviation=deviation)


def _shift(name: str, category: str | None, before: Trait, now: Trait) -> Shift:
    """With Welch's interval."""
    from scipy.special import stdtrit

    gap, pooled = now.mean - before.mean, float(np.sqrt((before.deviation**2 + now.deviation**2) / 2))
    counts = np.array([before.people, now.people])
    errors = np.square([before.deviation, now.deviation]) / counts
    margin = 0.0
    if pooled > 1e-9:
        margin = float(stdtrit(errors.sum() ** 2 / (errors**2 / (counts - 1)).sum(), 0.975) * np.sqrt(errors.sum()))
    difference = Estimate(value=gap, low=gap - margin, high=gap + margin)
    standardised = gap / pooled if margin else None
    return Shift(name, category, before.mean, now.mean, before.people, now.people, difference, standardised)
