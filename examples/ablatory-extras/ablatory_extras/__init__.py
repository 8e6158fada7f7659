"""A backbone, a fusion and a prompting strategy. torch is imported only when a network is built."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from ablatory.core import Asked, Assessment, Backbone, Fusion, LanguageModel, Question, Strategy, Turn, hookimpl

if TYPE_CHECKING:
    from torch import nn


class Gru(Backbone):
    """A GRU that reads forwards. Padding comes last, so it never reaches a real step."""

    name = "gru"

    layers: int = 1

    def build(self, in_width: int, out_width: int) -> "nn.Module":
        from .networks import ForwardGru

        return ForwardGru(in_width, out_width, self.layers)


class Gated(Fusion):
    """Each step decides how much of the auxiliary feature to let in."""

    name = "gated"

    def build(self, width: int, auxiliary_width: int) -> "nn.Module":
        from .networks import Gate

        return Gate(width, auxiliary_width)


class TurnByTurn(Strategy):
    """Asks of each of the participant's turns whether it sounds low. The lowest is the summary."""

    name = "turn-by-turn"

    question: str = "Does the speaker sound low or unwell? Answer Yes or No."

    def assess(self, turns: Sequence[Turn], model: LanguageModel) -> Assessment:
        texts = [turn.text for turn in turns if turn.role == "participant" and turn.text]
        questions = [
            Question([{"role": "user", "content": f"{text}\n\n{self.question}"}], ["Yes", "No"]) for text in texts
        ]
        low = {index: chances[0] for index, chances in enumerate(model.choose(questions)) if chances}
        return Assessment(
            score=fmean(low.values()) if low else None,
            summary=texts[max(low, key=low.__getitem__)] if low else None,
            failure=None if low else "The model said neither yes nor no.",
            prompts=[list(question.messages) for question in questions],
            questions=[Asked(prompt=index, probabilities={"Yes": yes, "No": 1 - yes}) for index, yes in low.items()],
        )


@hookimpl
def ablatory_backbones() -> list[type[Backbone]]:
    return [Gru]


@hookimpl
def ablatory_fusions() -> list[type[Fusion]]:
    return [Gated]


@hookimpl
def ablatory_strategies() -> list[type[Strategy]]:
    return [TurnByTurn]
