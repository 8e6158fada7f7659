"""Who counts as a case, and the rule by which a fold turns its model's output into a flag and a probability."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...data.instrument import Instrument
from ...data.targets import Target
from . import expit, logistic_line, logit

# With fewer cases than this, or fewer others, a chosen threshold would be noise.
FEWEST_OF_EACH = 3


@dataclass(frozen=True)
class Rule:
    """Learnt from `rows` predictions for training people. `threshold` is an output, or None where none was chosen.

    The logit of being a case is `intercept` plus `slope` times the score. Unless it `calibrates`, as those of format 2
    do not, a class's probability is the model's own.
    """

    threshold: float | None
    intercept: float
    slope: float
    rows: int
    calibrates: bool = False


@dataclass(frozen=True)
class Condition:
    """Classes against the rest, or a total at a cut-off or worse. `value` is the class's position, or the cut-off.

    `more` are the positions of further classes that count as cases with it.
    """

    target: Target
    value: float
    more: tuple[int, ...] = ()

    @property
    def positions(self) -> list[int]:
        return [int(self.value), *self.more] if self.target.classes else [0]

    @property
    def name(self) -> str:
        return ",".join(self._classes) if self.target.classes else f"{self.value:g}"

    @property
    def _classes(self) -> list[str]:
        return [self.target.group_names[at] for at in self.positions]

    @property
    def direction(self) -> int:
        """-1 where a low output means trouble."""
        return -1 if self.target.ends and self.target.ends[0] > self.target.ends[1] else 1

    @property
    def title(self) -> str:
        if self.target.classes:
            return f"{self.target.name} is {' or '.join(self._classes)}"
        return f"{self.target.name} is {self.name} or {'more' if self.direction > 0 else 'less'}"

    @property
    def fixed_threshold(self) -> float:
        """The cut-off itself, or a probability of a half. A tie goes to the first class, as a run's decision does."""
        if not self.target.classes:
            return self.value
        return float(np.nextafter(0.5, 1)) if self.value else 0.5

    def cases(self, truth: np.ndarray) -> np.ndarray:
        return np.isin(truth, self.positions) if self.target.classes else self.reaches(truth, self.value)

    def output(self, outputs: np.ndarray) -> np.ndarray:
        """The score of its classes, or the predicted total."""
        return outputs[..., self.positions].sum(axis=-1)

    def reaches(self, output: np.ndarray, threshold: float | np.ndarray) -> np.ndarray:
        return self.direction * output >= self.direction * threshold

    def score(self, output: np.ndarray) -> np.ndarray:
        return logit(output) if self.target.classes else self.direction * output

    def learn(self, truth: np.ndarray, outputs: np.ndarray) -> Rule:
        """Platt's curve, and the threshold at which it gives the average risk.

        If the curve is right, that threshold maximises sensitivity plus specificity. It varies far less between
        samples than the best of all thresholds does.
        """
        cases, scores = self.cases(truth), self.score(self.output(outputs))
        count, others = int(cases.sum()), int((~cases).sum())
        softened = np.where(cases, (count + 1) / (count + 2), 1 / (others + 2))
        (intercept,), (slope,) = logistic_line(softened, scores, np.ones((1, len(cases))))
        average = float(logit(softened.mean()))
        if slope > 1e-9:
            crossing = (average - intercept) / slope
        else:
            # An output that seems to point the wrong way is taken to say nothing.
            intercept, slope, crossing = average, 0.0, scores.mean()
        threshold = float(expit(crossing) if self.target.classes else self.direction * crossing)
        can_choose = min(count, others) >= FEWEST_OF_EACH and np.ptp(scores) > 1e-9
        return Rule(threshold if can_choose else None, float(intercept), float(slope), len(cases), calibrates=True)


def calibrated(target: Target, outputs: np.ndarray, rules: Mapping[str, Any]) -> np.ndarray:
    """The classes' probabilities, from one fold's outputs and its stored rules. Without those, they are its outputs."""
    found = [(one, Rule(**rules[one.name])) for one in conditions_of(target) if one.name in rules]
    if len(found) != len(target.classes) or not all(rule.calibrates for _, rule in found) or not found:
        return outputs
    chances = np.stack([expit(rule.intercept + rule.slope * one.score(one.output(outputs))) for one, rule in found], -1)
    return chances / chances.sum(axis=-1, keepdims=True).clip(1e-300)


def conditions_of(target: Target) -> list[Condition]:
    """Each class, or each cut-off from the mildest on. Any other number has none."""
    if target.classes:
        return [Condition(target, position) for position in range(len(target.classes))]
    tops = [float(top) for top in target.bands.values()][:-1]
    if Condition(target, 0).direction < 0:
        return [Condition(target, top) for top in reversed(tops)]
    # A band ends one point short of the next cut-off, or a hair short on a scale that has fractions.
    return [Condition(target, top + 1 if top.is_integer() else round(top, 6)) for top in tops]


def usual_cut_off(target: Target, instrument: Instrument | None) -> Condition | None:
    """The instrument's first."""
    first = instrument.cut_offs[:1] if instrument else ()
    return None if target.classes else min(conditions_of(target), key=lambda one: one.value not in first, default=None)
