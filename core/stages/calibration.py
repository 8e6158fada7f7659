"""A language model's score, calibrated: the least that any recipe with a language model should achieve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..data.targets import Target
from .model import Example, Labelled
from .stacking.blending import Blend, fit_blend

# Keeps a logistic line finite where the score parts the classes.
_PENALTY_FOR_CLASSES = 0.01


@dataclass(frozen=True)
class ScoreLine:
    """A straight line from the score to the target, or a logistic one to classes. `usual` stands in for no score."""

    bias: np.ndarray
    slope: np.ndarray
    usual: float
    target: Target

    @classmethod
    def learn(cls, people: Labelled, target: Target) -> Self:
        scores = _scores(people.examples)
        usual = float(np.nanmean(scores)) if np.isfinite(scores).any() else 0.0
        penalty = _PENALTY_FOR_CLASSES * bool(target.classes)
        line = fit_blend(np.nan_to_num(scores - usual), people.labels, target, penalty)
        return cls(line.bias - usual * line.slopes[0], line.slopes[0], usual, target)

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        line = Blend(self.bias, self.slope[None], np.zeros(0))
        return line.outputs(np.nan_to_num(_scores(examples), nan=self.usual), self.target)


def _scores(examples: Sequence[Example]) -> np.ndarray:
    return np.array([[example.assessment and example.assessment.score] for example in examples], dtype=float)
