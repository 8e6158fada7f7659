"""Models that read nothing but what the language model said."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from ...core import SUMMARY_SIMILARITY, Example, Fitted, FoldData, Model, Pretrained, State, Target, View, phq8, text_of
from .linear import VectorModel

if TYPE_CHECKING:
    from .bertscore import BertScorer

_COLUMNS = {"own": "the person's own", "other": "another person's"}


class _RescaledScore(Fitted):
    parameters = 0

    def __init__(self, model: "LlmScore", fallback: float) -> None:
        self._model, self._fallback = model, fallback

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        scores = (example.assessment.score if example.assessment else None for example in examples)
        return np.array([[self._fallback if score is None else score * phq8.MAXIMUM] for score in scores])

    def views(self, held_out: Sequence[Example]) -> Sequence[View]:
        return self._model.summary_views(held_out)

    def state(self) -> State:
        return {"fallback": self._fallback}


class LlmScore(Model):
    """The language model's own score on the PHQ-8's scale, with nothing fitted."""

    name = "llm-score"
    tasks = ("regression",)
    only_targets = ("phq8",)

    bertscore_model: str | None = "FacebookAI/roberta-base"
    """Compares each summary with the person's words, and with someone else's. Empty skips this."""
    bertscore_layer: int = Field(default=10, ge=1)
    """10 suits roberta-base, and 17 roberta-large, which CIEDep-Net's paper used."""

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(self.bertscore_model)] if self.bertscore_model else []

    @cached_property
    def _scorer(self) -> "BertScorer":
        from .bertscore import BertScorer

        return BertScorer(self.bertscore_model or "", self.bertscore_layer)

    def summary_views(self, people: Sequence[Example]) -> list[View]:
        summaries = [
            (person, person.assessment.summary) for person in people if person.assessment and person.assessment.summary
        ]
        if not self.bertscore_model or len(summaries) < 2:
            return []
        from .bertscore import f1

        words, rows = [self._scorer.embed(text_of(person.turns)) for person, _ in summaries], []
        for index, (person, summary) in enumerate(summaries):
            embedded = self._scorer.embed(summary)
            rows.append(
                {
                    "participant": person.participant,
                    "own": f1(embedded, words[index]),
                    "other": f1(embedded, words[index - 1]),
                }
            )
        measures = {
            f"BERTScore against {column} words": fmean(row[key] for row in rows) for key, column in _COLUMNS.items()
        }
        text = "BERTScore is high between any two English texts, so read `own` beside `other`."
        return [View(SUMMARY_SIMILARITY, text, table=rows, measures=measures)]

    def needs_llm(self) -> bool:
        return True

    def fit(self, data: FoldData) -> Fitted:
        return _RescaledScore(self, float(data.whole.originals().labels.mean()))

    def restore(self, state: State, target: Target) -> Fitted:
        return _RescaledScore(self, state["fallback"])


class LlmItems(VectorModel):
    """A ridge calibration of the language model's total and item scores. An item that was not discussed is not a 0."""

    name = "llm-items"

    def needs_llm(self) -> bool:
        return True

    def vector(self, example: Example) -> np.ndarray:
        assert example.assessment
        expected = {finding.item: finding.expected for finding in example.assessment.findings}
        return np.array([example.assessment.score, *(expected.get(item.key) for item in phq8.ITEMS)], dtype=float)
