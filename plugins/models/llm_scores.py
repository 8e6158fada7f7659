"""The model that is nothing but the language model's own score."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field

from ...core import Example, Fitted, FoldData, Languages, Model, Pretrained, State, Target, View, refittable
from ..readability import able_to_read

if TYPE_CHECKING:
    from .bertscore import BertScorer

_ENGLISH = "FacebookAI/roberta-base"
_MULTILINGUAL = {"bertscore_model": "google-bert/bert-base-multilingual-cased", "bertscore_layer": 9}


class _RescaledScore(Fitted):
    parameters = 0

    def __init__(self, model: "LlmScore", fallback: float, target: Target) -> None:
        assert target.ends
        self._model, self._fallback, self._ends = model, fallback, target.ends

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        scores = (example.assessment.score if example.assessment else None for example in examples)
        return np.array(
            [[self._fallback if score is None else np.interp(score, (0, 1), self._ends)] for score in scores]
        )

    def views(self, held_out: Sequence[Example]) -> Sequence[View]:
        return self._model.summary_views(held_out)

    def state(self) -> State:
        return {"fallback": self._fallback}


class LlmScore(Model):
    """The language model's own score on the target's scale, with nothing fitted."""

    name = "llm-score"
    tasks = ("regression",)
    needs_scale = True

    bertscore_model: str | None = _ENGLISH
    """Compares each summary with the person's words, and with someone else's. Empty skips this."""
    bertscore_layer: int = Field(default=10, ge=1)
    """10 suits roberta-base, and 17 roberta-large, which CIEDep-Net's paper used."""

    def for_languages(self, languages: Languages) -> Self:
        if self.bertscore_model == _ENGLISH and languages.codes not in ([], ["en"]):
            return self.model_copy(update=_MULTILINGUAL)
        return able_to_read(self, "bertscore_model", languages) if self.bertscore_model else self

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(self.bertscore_model)] if self.bertscore_model else []

    def check(self) -> None:
        for model in self.pretrained():
            model.check_layer(self.bertscore_layer)

    @cached_property
    def _scorer(self) -> "BertScorer":
        from .bertscore import BertScorer

        return BertScorer(self.bertscore_model or "", self.bertscore_layer)

    def summary_views(self, people: Sequence[Example]) -> list[View]:
        summaries = [(one, one.assessment.summary) for one in people if one.assessment and one.assessment.summary]
        if not self.bertscore_model or len({one.person for one, _ in summaries}) < 2:
            return []
        return [self._scorer.view_of(summaries)]

    def needs_llm(self) -> bool:
        return True

    @refittable
    def fit(self, data: FoldData) -> Fitted:
        return _RescaledScore(self, float(data.whole.originals().labels.mean()), data.target)

    def restore(self, state: State, target: Target) -> Fitted:
        return _RescaledScore(self, state["fallback"], target)
