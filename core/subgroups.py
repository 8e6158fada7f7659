"""A run's metrics by sex, age band and language."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .corpus import Label
from .metrics import Estimate, estimate, resampling_weights, weighted_metrics
from .results import Predictions
from .targets import show_label

_AGE_BANDS = {"under 18": 18, "18 to 39": 40, "40 to 64": 65, "65 and over": np.inf}
_FEWEST_PEOPLE = 3


@dataclass(frozen=True)
class Breakdown:
    """One metric across the groups of one attribute. `gap` is the highest group's value minus the lowest's."""

    attribute: str
    metric: str
    people: dict[str, int]
    groups: dict[str, Estimate]
    gap: Estimate


def break_down(scored: Predictions, labels: Mapping[str, Mapping[str, Label]], metrics: list[str]) -> list[Breakdown]:
    """Attributes with fewer than two groups of some size are left out."""
    breakdowns = []
    for attribute in ("sex", "age", "language"):
        groups = np.array([_group(attribute, labels.get(person, {}).get(attribute)) for person in scored.people])
        names = [name for name in (_AGE_BANDS if attribute == "age" else sorted(set(groups.tolist()))) if name]
        parts = {name: scored.select(groups == name) for name in names if np.sum(groups == name) >= _FEWEST_PEOPLE}
        if len(parts) < 2 or attribute == scored.target.name:
            continue
        resampled = {
            name: weighted_metrics(
                part.target, part.truth, part.outputs, resampling_weights(len(part.people)), auc="auc" in metrics
            )
            for name, part in parts.items()
        }
        for metric in metrics:
            values = {name: figures[metric] for name, figures in resampled.items()}
            ranked = sorted((v for v in values.values() if np.isfinite(v[0])), key=lambda v: v[0])
            gap = estimate(ranked[-1] - ranked[0] if len(ranked) > 1 else np.array([np.nan]))
            sizes = {name: len(part.people) for name, part in parts.items()}
            breakdowns.append(
                Breakdown(attribute, metric, sizes, {name: estimate(v) for name, v in values.items()}, gap)
            )
    return breakdowns


def _group(attribute: str, value: Label | None) -> str:
    if attribute == "age":
        return next((band for band, end in _AGE_BANDS.items() if isinstance(value, int | float) and value < end), "")
    return "" if value is None else show_label(value)
