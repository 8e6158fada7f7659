"""A linear model on a language model's ratings and on its hidden state."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...core import Assessment, Example, Finding, Fitted, FoldData, State, Target, View, refittable
from .linear import FittedLinear, LinearModel, column_statistics, ridge, standardised

# The score gets this much variance, and so does each other block of columns.
_BLOCK_VARIANCE = 4.0
_MOST_SENTENCES = 12
_ABOUT_SENTENCES = (
    "This score is fitted to the training people's totals, and is not the sum of the items. Each row estimates a "
    "sentence's part in it, from the language model's hidden state as it read that sentence. The rows add up to this "
    "person's prediction in the first repeat."
)


class LlmItems(LinearModel):
    """The mean of three fits: a median regression on the language model's score, a ridge regression on its hidden
    state as it answers, and another on its mean hidden state as it reads.

    Where the model gives no state, one ridge reads its item ratings. Classes get one logistic regression on all parts.
    """

    name = "llm-items"
    version = 3

    hidden_state: bool = True
    """Read the hidden state too. A server gives none, and then the ratings alone are calibrated."""

    def needs_llm(self) -> bool:
        return True

    def learn_inputs(self, examples: Sequence[Example]) -> State:
        read = [_assessment(example) for example in examples]
        width = max((one.states.shape[1] for one in read if one.states is not None and self.hidden_state), default=0)
        items = [] if width else list(dict.fromkeys(finding.item for one in read for finding in one.findings))
        shares = np.repeat([1, 1 / max(len(items), 1), 1 / max(width, 1)], [1, len(items), 2 * width])
        inputs = {"items": items, "width": width, "scale": np.sqrt(_BLOCK_VARIANCE * shares)}
        return inputs | column_statistics(_rows(examples, inputs))

    def matrix(self, examples: Sequence[Example], inputs: State) -> np.ndarray:
        return standardised(_rows(examples, inputs), inputs) * inputs["scale"]

    @refittable
    def fit(self, data: FoldData) -> Fitted:
        people = data.whole.originals()
        if data.target.classes:
            return _Traced(self, super().fit(data).state() or {}, data.target, people.examples)
        from sklearn.linear_model import QuantileRegressor

        matrix = self.matrix(people.examples, inputs := self.learn_inputs(people.examples))
        # Through the median, which is what the mean absolute error rewards where totals are skewed.
        line = QuantileRegressor(alpha=0).fit(matrix[:, :1], people.labels)
        fits = [(np.reshape(line.coef_, (1, 1)), np.reshape(line.intercept_, 1))]
        if matrix[:, 1:].any():
            blocks = np.hsplit(matrix[:, 1:], 2 if inputs["width"] else 1)
            fits += [ridge(block, people.labels, people.examples) for block in blocks]
        weights, bias = np.vstack([own for own, _ in fits]) / len(fits), np.mean([own for _, own in fits], axis=0)
        weights = np.pad(weights, ((0, matrix.shape[1] - len(weights)), (0, 0)))
        return _Traced(self, {"inputs": inputs, "weights": weights, "bias": bias}, data.target, people.examples)


class _Traced(FittedLinear):
    """Shares a prediction out among the sentences, by a second ridge from their mean state to the model's output."""

    def __init__(self, model: LlmItems, state: State, target: Target, training: Sequence[Example]) -> None:
        super().__init__(model, state, target)
        self._training = [example for example in training if _assessment(example).states is not None]

    @cached_property
    def _follower(self) -> tuple[State, np.ndarray, np.ndarray]:
        states = np.array([_shares(_assessment(example)) @ _trace(example) for example in self._training])
        statistics = column_statistics(states)
        return statistics, *ridge(standardised(states, statistics), self.predict(self._training)[:, -1], self._training)

    def explain(self, example: Example) -> Sequence[View]:
        passages = _assessment(example).passages
        if not passages or len(self._training) < 2 or self._target.outputs > 2:
            return ()
        statistics, weights, start = self._follower
        parts = _shares(_assessment(example)) * (standardised(_trace(example), statistics) @ weights)[:, 0]
        shown = np.sort(np.argsort(-np.abs(parts))[:_MOST_SENTENCES])
        estimates = np.concatenate([start, start + parts[shown].cumsum(), self.predict([example])[:, -1]])
        estimates = np.clip(estimates, 0, 1) if self._target.classes else self._target.on_scale(estimates)
        names = ["(The training people's average)", *(passages[at].text for at in shown), "(All the rest)"]
        moves = np.diff(estimates.round(2 if self._target.classes else 1), prepend=0).round(2).tolist()
        rows = [{"Sentence": name, "Moved by": move} for name, move in zip(names, moves, strict=True)]
        return [View("What moved the fitted score", _ABOUT_SENTENCES, table=rows)]


def _assessment(example: Example) -> Assessment:
    assert example.assessment
    return example.assessment


def _trace(example: Example) -> np.ndarray:
    states = _assessment(example).states
    assert states is not None
    return states[1:]


def _shares(assessment: Assessment) -> np.ndarray:
    lengths = np.array([len(passage.text) for passage in assessment.passages])
    return lengths / lengths.sum()


def _rating(finding: Finding) -> float | None:
    return next((own for own in (finding.rating, finding.estimate, finding.expected) if own is not None), None)


def _rows(examples: Sequence[Example], inputs: State) -> np.ndarray:
    """An item without a rating is missing, and never a 0."""
    rows = np.full((len(examples), len(inputs["scale"])), np.nan)
    for row, one in zip(rows, map(_assessment, examples), strict=True):
        if one.score is None:
            continue
        ratings = {found.item: _rating(found) for found in one.findings}
        row[: 1 + len(inputs["items"])] = [one.score, *map(ratings.get, inputs["items"])]
        if inputs["width"] and one.states is not None:
            row[-2 * inputs["width"] :] = np.concatenate([one.states[0], _shares(one) @ one.states[1:]])
    return rows
