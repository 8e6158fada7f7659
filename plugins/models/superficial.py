"""Controls that never hear what was said: who the person is, and how long they spoke."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from ...core import Example, Listed, State, Target, text_of, words_in
from .linear import STANDARDISING, LinearModel, column_statistics, describe_regression, standardised


class Attributes(LinearModel):
    """A linear model on other columns of the corpus."""

    name = "attributes"

    columns: Annotated[tuple[str, ...], Listed] = Field(default=("sex",), min_length=1)
    """Numbers are used as they are, and anything else as categories."""

    def describe(self, target: Target) -> str:
        said = "A number was one input, and anything else gave an indicator for each category."
        return f"{said} {STANDARDISING} {describe_regression(target)}"

    def reads_attributes(self) -> Sequence[str]:
        return self.columns

    def learn_inputs(self, examples: Sequence[Example]) -> State:
        held = {(column, value) for example in examples for column, value in example.attributes.items()}
        categories = sorted([column, value] for column, value in held if isinstance(value, str))
        return {"categories": categories, **column_statistics(self._rows(examples, categories))}

    def matrix(self, examples: Sequence[Example], inputs: State) -> np.ndarray:
        return standardised(self._rows(examples, inputs["categories"]), inputs)

    def names(self, inputs: State) -> Sequence[str | None]:
        categorical = {column for column, _ in inputs["categories"]}
        numbers = [None if column in categorical else column for column in self.columns]
        return [*numbers, *(f"{column}: {category}" for column, category in inputs["categories"])]

    def _rows(self, examples: Sequence[Example], categories: list[list[str]]) -> np.ndarray:
        rows = []
        for example in examples:
            values = [example.attributes.get(column, np.nan) for column in self.columns]
            flags = [example.attributes.get(column) == category for column, category in categories]
            rows.append([np.nan if isinstance(value, str) else value for value in values] + flags)
        return np.array(rows, dtype=float)


class Length(LinearModel):
    """A linear model on the interview's duration, and on the participant's speaking time, words and turns."""

    name = "length"
    version = 2

    def describe(self, target: Target) -> str:
        said = "The inputs were the audio's duration, and the participant's speaking time, words and turns."
        return f"{said} {STANDARDISING} {describe_regression(target)}"

    def names(self, inputs: State) -> Sequence[str]:
        return ("duration", "speaking time", "words", "turns")

    def learn_inputs(self, examples: Sequence[Example]) -> State:
        return column_statistics(np.array([*map(_lengths, examples)]))

    def matrix(self, examples: Sequence[Example], inputs: State) -> np.ndarray:
        return standardised(np.array([*map(_lengths, examples)]), inputs)


def _lengths(example: Example) -> list[float]:
    return [
        sum(recording.audio.seconds for recording in example.recordings if recording.audio),
        sum(end - start for recording in example.recordings for start, end in recording.speech_spans),
        len(words_in(text_of(example.turns))),
        sum(turn.role == "participant" for turn in example.turns),
    ]
