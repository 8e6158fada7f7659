"""Models that read nothing but what the language model said."""

from collections.abc import Sequence

import numpy as np

from ...core import Example, Fitted, FoldData, Model, State, Target, phq8
from .linear import VectorModel


class _RescaledScore(Fitted):
    parameters = 0

    def __init__(self, fallback: float) -> None:
        self._fallback = fallback

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        scores = (example.assessment.score if example.assessment else None for example in examples)
        return np.array([[self._fallback if score is None else score * phq8.MAXIMUM] for score in scores])

    def state(self) -> State:
        return {"fallback": self._fallback}


class LlmScore(Model):
    """The language model's own score on the PHQ-8's scale, with nothing fitted."""

    name = "llm-score"
    tasks = ("regression",)
    only_targets = ("phq8",)

    def needs_llm(self) -> bool:
        return True

    def fit(self, data: FoldData) -> Fitted:
        return _RescaledScore(float(data.whole.originals().labels.mean()))

    def restore(self, state: State, target: Target) -> Fitted:
        return _RescaledScore(state["fallback"])


class LlmItems(VectorModel):
    """A ridge calibration of the language model's total and item scores. An item that was not discussed is not a 0."""

    name = "llm-items"

    def needs_llm(self) -> bool:
        return True

    def vector(self, example: Example) -> np.ndarray:
        assert example.assessment
        expected = {finding.item: finding.expected for finding in example.assessment.findings}
        return np.array([example.assessment.score, *(expected.get(item.key) for item in phq8.ITEMS)], dtype=float)
