"""Linear models on one vector for each person."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from ...core import (
    Encoder,
    Encoders,
    Example,
    Fitted,
    FoldData,
    Model,
    Stacking,
    State,
    Target,
    Terms,
    by_name,
    refittable,
)
from ..encoders.mel import MelStatistics
from .selection import DESCRIPTIONS, Selection, select

_PENALTIES = np.logspace(-3, 5, 17)
# Leaving out one person at a time takes the cube of their number where there are as many columns, as with words.
_MOST_LEFT_OUT_SINGLY, _PARTS = 1000, 5
_FEWEST_KNOWN = 10
_MOST_DEVIATIONS = 5
_USUALLY_KEPT = 10
STANDARDISING = (
    "Each was standardised by the training people's mean and deviation, and held within "
    f"{_MOST_DEVIATIONS} deviations. One that did not vary, or that almost nobody had, was dropped."
)


class FittedLinear(Fitted):
    """Another learner on the same rows replaces `_size`, `_outputs` and `_slopes`."""

    def __init__(self, model: "LinearModel", state: State, target: Target) -> None:
        self._model, self._state, self._target = model, state, target
        self.parameters = self._size()

    def _size(self) -> int | None:
        return self._state["weights"].size + self._state["bias"].size

    def _outputs(self, rows: Any) -> np.ndarray:
        return _outputs(rows, self._state["weights"], self._state["bias"], self._target)

    def _slopes(self, rows: Any) -> np.ndarray:
        """How far each output moves with each column."""
        return self._state["weights"]

    def _rows(self, examples: Sequence[Example]) -> Any:
        return self._model.matrix(examples, self._state["inputs"])

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        return self._outputs(self._rows(examples))

    def terms(self, examples: Sequence[Example]) -> Sequence[Terms]:
        model, inputs = self._model, self._state["inputs"]
        if not (named := {column: name for column, name in enumerate(model.names(inputs)) if name}):
            return []
        weights = self._slopes(rows := self._rows(examples)) * model.scales(inputs)[:, None]
        return [Terms([*named.values()], weights[[*named]], rows[:, [*named]], bool(model.reads_words_of()))]

    def cannot_read(self, example: Example) -> str | None:
        if self._model.reads_words_of() and not abs(self._rows([example])).sum():
            return "it has no word that the training people said"
        return None

    def state(self) -> State:
        return self._state


class LinearModel(Model):
    """Ridge regression with its penalty chosen by cross-validation, or logistic regression with balanced classes."""

    fitted_as: ClassVar[type[FittedLinear]] = FittedLinear

    @abstractmethod
    def learn_inputs(self, examples: Sequence[Example]) -> State:
        """Whatever `matrix` needs to know about the training people."""

    def inputs_from(self, data: FoldData) -> State:
        return self.learn_inputs(data.whole.originals().examples)

    @abstractmethod
    def matrix(self, examples: Sequence[Example], inputs: State) -> Any:
        """A row for each example."""

    def names(self, inputs: State) -> Sequence[str | None]:
        """For each column of `matrix`, its name, or None where it means nothing by itself."""
        return ()

    def scales(self, inputs: State) -> np.ndarray:
        """For each column of `matrix`, the unit in which its weight is given."""
        return np.ones(1)

    def fit(self, data: FoldData) -> Fitted:
        inputs = self.inputs_from(data)
        return self.fit_rows(self.matrix(data.whole.examples, inputs), inputs, data)

    def fit_rows(self, rows: Any, inputs: State, data: FoldData) -> Fitted:
        """From the `matrix` of `data.whole`. Another learner replaces this, and names its own class in `fitted_as`."""
        labels, target = data.whole.labels, data.target
        penalty = 1.0 if target.classes else _ridge_penalty(rows, labels, data.whole.examples)
        solve = partial(_logistic, target.outputs) if target.classes else _ridge

        def without(left_out: np.ndarray) -> np.ndarray:
            # The penalty shrinks with the rows, so that the outputs spread as widely as the whole model's do.
            kept = np.flatnonzero(~left_out)
            solved = solve(rows[kept], labels[kept], penalty * (len(kept) / len(left_out)))
            return _outputs(rows[np.flatnonzero(left_out)], *solved, target)

        weights, bias = solve(rows, labels, penalty)
        fitted = self.restore({"inputs": inputs, "weights": weights, "bias": bias}, target)
        fitted.without, fitted.choices = without, {} if target.classes else {"penalty": penalty}
        return fitted

    def restore(self, state: State, target: Target) -> Fitted:
        return self.fitted_as(self, state, target)


def ridge(matrix: Any, labels: np.ndarray, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the bias. The penalty is chosen by leaving out one person at a time, or a fifth of very many."""
    return _ridge(matrix, labels, _ridge_penalty(matrix, labels, examples))


def describe_regression(target: Target) -> str:
    if target.classes:
        return (
            "They entered a logistic regression with an intercept and an L2 penalty (C = 1), in which each class "
            "counted equally."
        )
    return (
        f"They entered a ridge regression with an intercept. Its penalty was the best of {len(_PENALTIES)} values from "
        f"{_PENALTIES[0]:g} to {_PENALTIES[-1]:g}, evenly spaced on a log scale, by the squared error when one "
        f"training person is left out at a time (in {_PARTS} parts, for the words of over "
        f"{_MOST_LEFT_OUT_SINGLY} texts)."
    )


def _ridge_penalty(matrix: Any, labels: np.ndarray, examples: Sequence[Example]) -> float:
    from sklearn.linear_model import RidgeCV

    # On originals, since leaving out one copy leaves its twins in.
    judged = [row for row, example in enumerate(examples) if example.copy == 0]
    people = [examples[row].person for row in judged]
    if not isinstance(matrix, np.ndarray) and len(people) > _MOST_LEFT_OUT_SINGLY and len(set(people)) >= _PARTS:
        penalty: Any = penalty_by_parts(matrix[judged], labels[judged], people)
    elif 1 < len(set(people)) < len(people):
        errors = errors_without_each_person(matrix[judged], labels[judged], people, _PENALTIES)
        penalty = _PENALTIES[errors.argmin()]
    else:
        penalty = RidgeCV(_PENALTIES).fit(matrix[judged], labels[judged]).alpha_
    return float(penalty)


def _ridge(matrix: Any, labels: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import Ridge

    fitted = Ridge(penalty).fit(matrix, labels)
    return np.reshape(fitted.coef_, (-1, 1)), np.reshape(fitted.intercept_, 1)


def penalty_by_parts(matrix: Any, labels: np.ndarray, people: Sequence[str]) -> float:
    """The best by cross-validation. Small penalties are slow to fit, so they are tried only while the error falls."""
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GroupKFold, cross_val_predict

    parts = [*GroupKFold(_PARTS, shuffle=True, random_state=0).split(labels, groups=people)]
    errors = {}
    for penalty in _PENALTIES[::-1]:
        errors[penalty] = np.mean((cross_val_predict(Ridge(penalty), matrix, labels, cv=parts) - labels) ** 2)
        if errors[penalty] > 1.01 * min(errors.values()):
            break
    return min(errors, key=errors.__getitem__)


def errors_without_each_person(matrix: Any, labels: np.ndarray, people: Sequence[str], penalties: Any) -> np.ndarray:
    """Ridge's mean squared error at each penalty, with a person's rows left out together, and without refitting."""
    if isinstance(matrix, np.ndarray):
        basis, singular, _ = np.linalg.svd(matrix - matrix.mean(axis=0, dtype=float), full_matrices=False)
        spread = singular**2
    else:
        gram = (matrix.astype(float) @ matrix.T).toarray()
        spread, basis = np.linalg.eigh(gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean())
    _, owners, sizes = np.unique(people, return_inverse=True, return_counts=True)
    order, centred, errors = np.argsort(owners, kind="stable"), labels - labels.mean(), np.zeros(len(penalties))
    for size in np.unique(sizes):
        rows = order[sizes[owners[order]] == size].reshape(-1, size)
        own = basis[rows]
        for at, penalty in enumerate(penalties):
            shrunk = own * (spread / (spread + penalty))
            leverage = shrunk @ own.swapaxes(1, 2) + 1 / len(labels)
            residuals = centred[rows] - shrunk @ (centred @ basis)
            errors[at] += (np.linalg.solve(np.eye(size) - leverage, residuals[..., None]) ** 2).sum()
    return errors / len(labels)


def _logistic(classes: int, matrix: Any, labels: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import LogisticRegression

    seen = np.unique(labels).astype(int)
    weights, bias = np.zeros((matrix.shape[1], classes)), np.full(classes, -1e9)
    bias[seen] = 0
    if len(seen) > 1:
        logistic = LogisticRegression(C=1 / penalty, class_weight="balanced", max_iter=2000).fit(matrix, labels)
        # Two classes come as one column: the second's logit against the first's 0.
        scored = seen[-len(logistic.coef_) :]
        weights[:, scored], bias[scored] = logistic.coef_.T, logistic.intercept_
    return weights, bias


def _outputs(matrix: Any, weights: np.ndarray, bias: np.ndarray, target: Target) -> np.ndarray:
    from scipy.special import softmax

    outputs = matrix @ weights + bias
    return softmax(outputs, axis=1) if target.classes else outputs


def column_statistics(rows: np.ndarray) -> State:
    """A column that only a few of the people have is given no weight, since its spread could be anything."""
    known = np.ma.masked_invalid(rows.astype(float))
    spread = known.std(axis=0).filled(0)
    usable = (spread > 1e-9) & (known.count(axis=0) >= min(_FEWEST_KNOWN, 0.8 * len(rows)))
    return {"centre": known.mean(axis=0).filled(0), "factor": usable / np.maximum(spread, 1e-9)}


def standardised(rows: np.ndarray, statistics: State) -> np.ndarray:
    """A value that is NaN becomes the training people's mean.

    A column that hardly varied in training can put a new person thousands of deviations out, where nothing was learned.
    Every value is therefore held within a few.
    """
    return np.nan_to_num((rows - statistics["centre"]) * statistics["factor"]).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


class Linear(LinearModel):
    """A linear model on the features of one encoder or several, averaged over time and standardised."""

    name = "linear"

    encoder: Encoders = MelStatistics()
    """The features that it learns from: one encoder, or a list of them."""
    fusion: Literal["early", "late"] = "early"
    """With several encoders, `early` fits one model on all their features, and `late` joins a model of each."""
    select: Selection | None = None
    """Narrow the features down inside each fold: to the `strongest` one by one, to those that a `lasso` takes up
    first, or to principal `components`."""
    keep: int = Field(default=_USUALLY_KEPT, ge=1)
    """The most features or components that `select` keeps."""
    # In late fusion, the one encoder that this copy reads.
    _inputs: dict[str, Encoder] | None = None

    def settings(self, *, defaults: bool = True) -> dict[str, Any]:
        unused = () if isinstance(self.encoder, tuple) or self.fusion == "late" else ("fusion",)
        unused += () if self.select or self.keep != _USUALLY_KEPT else ("select", "keep")
        return {key: value for key, value in super().settings(defaults=defaults).items() if key not in unused}

    def encoders(self) -> dict[str, Encoder]:
        return self._inputs or by_name(self.encoder if isinstance(self.encoder, tuple) else [self.encoder])

    def describe(self, target: Target) -> str:
        return self.describe_around(describe_regression(target), target)

    def describe_around(self, learner: str, target: Target) -> str:
        """With the sentences on what happens before and after the learner."""
        said = f"The features were averaged over a person's time steps and recordings. {STANDARDISING}"
        if self.select:
            learner = f"{DESCRIPTIONS[self.select].format(count=self.keep)} {learner}"
        if late := self._late():
            return f"{said} Each encoder's features had a model of their own. {learner} {late.describe(target)}"
        joined = " The encoders' features were joined, and scaled so that each encoder had the same total variance."
        return f"{said}{joined * (len(self.encoders()) > 1)} {learner}"

    def needs_llm(self) -> bool:
        return any(getattr(encoder, "reads", None) == "summary" for encoder in self.encoders().values())

    def chooses_features(self) -> bool:
        return bool(self.select)

    def inputs_from(self, data: FoldData) -> State:
        inputs = super().inputs_from(data)
        if not self.select:
            return inputs
        judges = data.everyone or data.whole.originals()
        rows = self.matrix(judges.examples, self.learn_inputs(judges.examples))
        return inputs | select(self.select, self.keep, rows, judges.labels, data.target)

    def learn_inputs(self, examples: Sequence[Example]) -> State:
        blocks = [column_statistics(_mean_rows(examples, name)) for name in self.encoders()]
        return {"blocks": blocks} if len(blocks) > 1 else blocks[0]

    def matrix(self, examples: Sequence[Example], inputs: State) -> np.ndarray:
        known = zip(self.encoders(), inputs.get("blocks", [inputs]), strict=True)
        rows = np.hstack([standardised(_mean_rows(examples, name), own) for name, own in known])
        rows = rows[:, inputs.get("kept", slice(None))] * self.scales(inputs)
        return rows @ inputs["axes"] if "axes" in inputs else rows

    def scales(self, inputs: State) -> np.ndarray:
        """For each column. Every encoder gets the same total variance, or a wide one would drown a narrow one."""
        widths = np.array([len(own["centre"]) for own in inputs.get("blocks", [inputs])])
        return np.sqrt(widths.mean() / widths).repeat(widths)[inputs.get("kept", slice(None))]

    def names(self, inputs: State) -> Sequence[str | None]:
        if "axes" in inputs:
            return ()
        names, encoders = [], self.encoders()
        for (key, encoder), own in zip(encoders.items(), inputs.get("blocks", [inputs]), strict=True):
            prefix, given = f"{key}: " * bool(len(encoders) > 1 or self._inputs), encoder.feature_names()
            # A feature that was not measured, or never varied, has no weight to show.
            is_named = len(given) == len(own["centre"])
            names += [prefix + given[at] if is_named and factor else None for at, factor in enumerate(own["factor"])]
        return [names[column] for column in inputs.get("kept", range(len(names)))]

    def fit(self, data: FoldData) -> Fitted:
        if late := self._late():
            return late.fit(data)
        # Thresholds need predictions for people who had no part in the choice of features either, so only a plain
        # linear fit can keep its inputs for them.
        is_plain = not self.select and self.fitted_as is FittedLinear
        return super().fit(data) if is_plain else refittable(LinearModel.fit)(self, data)

    def restore(self, state: State, target: Target) -> Fitted:
        return late.restore(state, target) if (late := self._late()) else super().restore(state, target)

    def _late(self) -> Stacking | None:
        if self.fusion == "early" or len(encoders := self.encoders()) == 1:
            return None
        members = {name: self.model_copy() for name in encoders}
        for name, member in members.items():
            member._inputs = {name: encoders[name]}
        return Stacking(members)


def _mean_rows(examples: Sequence[Example], name: str) -> np.ndarray:
    missing = np.full((1, 1), np.nan)
    return np.stack(np.broadcast_arrays(*(example.features.get(name, missing).mean(axis=0) for example in examples)))
