"""A run's metrics by sex, age band, language, and the column that it left out in turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..data.corpus import Label
from ..data.targets import show_label
from ..data.visits import person_of
from . import clinical
from .metrics import UNDEFINED, Estimate, estimate, possible_gap
from .predictions import Predictions
from .screening import CLINICAL

_AGE_BANDS = {"under 18": 18, "18 to 39": 40, "40 to 64": 65, "65 and over": np.inf}
_FEWEST_PEOPLE = 3

# Each group's people, in the order in which the groups are shown.
Grouping = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Breakdown:
    """One metric across the groups of one attribute. `gap` is the highest group's value minus the lowest's."""

    attribute: str
    metric: str
    people: dict[str, int]
    groups: dict[str, Estimate]
    gap: Estimate


def break_down(
    scored: Predictions,
    labels: Mapping[str, Mapping[str, Label]],
    metrics: list[str],
    more: Mapping[str, Grouping] | None = None,
) -> list[Breakdown]:
    """Attributes with fewer than two groups of some size are left out. `bias`, the mean error, is a metric here too."""
    groupings = {name: grouping_by(name, labels) for name in _attributes(scored)}
    breakdowns = []
    for attribute, grouping in {**groupings, **(more or {})}.items():
        parts = {name: scored.select(np.isin(scored.people, people)) for name, people in grouping.items() if people}
        parts = {name: part for name, part in parts.items() if part.person_count >= _FEWEST_PEOPLE}
        if len(parts) < 2:
            continue
        measured = {name: _measured(part, metrics) for name, part in parts.items()}
        sizes = {name: part.person_count for name, part in parts.items()}
        for metric in metrics:
            groups = {name: figures[metric][0] for name, figures in measured.items()}
            gap = _gap(metric, [figures[metric][1] for figures in measured.values()], [*sizes.values()])
            breakdowns.append(Breakdown(attribute, metric, sizes, groups, gap))
    return breakdowns


def _measured(part: Predictions, metrics: list[str]) -> dict[str, tuple[Estimate, np.ndarray]]:
    """Each metric, with its value in each resample."""
    if set(metrics) <= CLINICAL.keys():
        arrays = (part.truth, part.outputs, part.people)
        turns = part.division.takes_turns
        return {name: (clinical.measure(name, *arrays, turns), clinical.resampled(name, *arrays)) for name in metrics}
    bias = part.weights().means(part.decisions() - part.truth)
    return part.resampled() | {"bias": (estimate(bias), bias)}


def thirds_of_length(words: Mapping[str, int]) -> Grouping:
    """People by how many words they said."""
    cuts = np.quantile([*words.values()], [1 / 3, 2 / 3]) if words else []
    thirds = [[person for person, count in words.items() if np.searchsorted(cuts, count) == n] for n in range(3)]
    return {
        f"{min(map(words.__getitem__, own))} to {max(map(words.__getitem__, own))} words": own for own in thirds if own
    }


def _gap(metric: str, resampled: Sequence[np.ndarray], sizes: Sequence[int]) -> Estimate:
    """The two groups are picked for being far apart, so the interval is one that holds for every pair at once.

    It is Welch's, on each group's bootstrap error, with Bonferroni's correction for the pairs.
    """
    from scipy.special import stdtrit

    defined = [
        (own[0], np.nanvar(own[1:]), size) for own, size in zip(resampled, sizes, strict=True) if np.isfinite(own[0])
    ]
    if len(defined) < 2:
        return UNDEFINED
    pairs = len([*combinations(defined, 2)])
    values, variances, people = np.array([min(defined), max(defined)]).T
    # A group whose resamples all agree is not thereby known exactly, so none is taken to be steadier than the average.
    typical = np.average([variance * size for _, variance, size in defined], weights=[size for *_, size in defined])
    variances = np.maximum(variances * people, typical) / (people - 1) + 1e-24
    freedom = variances.sum() ** 2 / (variances**2 / (people - 1)).sum()
    margin, gap = stdtrit(freedom, 1 - 0.025 / pairs) * np.sqrt(variances.sum()), values[1] - values[0]
    low, high = possible_gap(metric, gap - margin, gap + margin)
    return Estimate(value=float(gap), low=low, high=high)


def group_records(predictions: Predictions, labels: Mapping[str, Mapping[str, Label]]) -> list[dict[str, str]]:
    """For each row, the subgroup that it counts in, of each kind that anyone has."""
    columns = {}
    for name in _attributes(predictions):
        if any(name in labels.get(person, {}) for person in predictions.people):
            groups = grouping_by(name, labels).items()
            columns[f"group_{name}"] = {person: group for group, people in groups for person in people}
    return [{column: own.get(person, "") for column, own in columns.items()} for person in predictions.people]


def _attributes(predictions: Predictions) -> list[str]:
    names = dict.fromkeys(("sex", "age", "language", predictions.division.column))
    return [name for name in names if name and name != predictions.target.name]


def grouping_by(attribute: str, labels: Mapping[str, Mapping[str, Label]]) -> Grouping:
    """Someone who has a birthday between two visits stays in the band in which they began."""
    values = {one: own[attribute] for one, own in labels.items() if attribute in own}
    if attribute == "age":
        ages = sorted((age, person_of(one)) for one, age in values.items() if not isinstance(age, str))
        youngest = {person: age for age, person in reversed(ages)}
        values = {one: youngest.get(person_of(one)) for one in labels}
    groups = {one: _group(attribute, values.get(one)) for one in labels}
    names = _AGE_BANDS if attribute == "age" else sorted(set(groups.values()) - {""})
    return {name: [person for person in groups if groups[person] == name] for name in names}


def _group(attribute: str, value: Label | None) -> str:
    if attribute == "age":
        return next((band for band, end in _AGE_BANDS.items() if isinstance(value, int | float) and value < end), "")
    return "" if value is None else show_label(value)
