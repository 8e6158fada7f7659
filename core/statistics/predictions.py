"""What a run predicted for each person, in each repeat."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.targets import Target
from ..data.visits import count_people, count_visits, id_columns
from .divisions import Division
from .intervals import resample
from .metrics import Estimate, person_numbers, weights_for
from .resampling import Resamples
from .splits import Fold

# A division of no particular kind is whatever the folds show.
_AS_THE_FOLDS_SHOW = Division()


@dataclass(frozen=True)
class Predictions:
    """Arrays run over repeats, then rows, then outputs. `truth` is NaN for a row with no label.

    `people` has each row's ID, which is a visit's where there are visits. `person_count` counts people.
    For classes, `outputs` are the model's own scores, and `chances` the probabilities that were calibrated from them.
    """

    target: Target
    people: list[str]
    truth: np.ndarray
    folds: np.ndarray
    outputs: np.ndarray
    guesses: np.ndarray
    division: Division = _AS_THE_FOLDS_SHOW
    chances: np.ndarray | None = None

    def __post_init__(self) -> None:
        if type(self.division) is Division:
            shown = replace(self.division, folds=len(np.unique(self.folds[0])), repeats=len(self.folds))
            object.__setattr__(self, "division", shown)

    @property
    def probabilities(self) -> np.ndarray:
        return self.outputs if self.chances is None else self.chances

    @property
    def kept_apart(self) -> np.ndarray | None:
        """The folds within which r and AUC are taken."""
        return None if self.division.earlier else self.folds

    @property
    def is_cross_validated(self) -> bool:
        return len(np.unique(self.folds[0])) > 1

    @property
    def person_count(self) -> int:
        return count_people(self.people)

    @property
    def visit_count(self) -> int | None:
        return count_visits(self.people)

    def weights(self) -> Resamples:
        """A row for everyone, and then one for each resample of people. A column counts how often its row was drawn."""
        return weights_for(self.people)

    def metrics(self) -> dict[str, Estimate]:
        """Of rows that all have a label."""
        return {name: found for name, (found, _) in self.resampled().items()}

    def resampled(self) -> dict[str, tuple[Estimate, np.ndarray]]:
        """Each metric, beside its value for everyone and in each resample."""
        turns = self.division.takes_turns
        return resample(self.target, self.truth, self.outputs, self.people, self.kept_apart, takes_turns=turns)

    def only_guesses(self) -> bool:
        return np.allclose(self.target.decide(self.outputs), self.target.decide(self.guesses))

    def select(self, kept: np.ndarray) -> "Predictions":
        people = np.array(self.people, dtype=object)[kept].tolist()
        arrays = {name: getattr(self, name)[:, kept] for name in ("folds", "outputs", "guesses")}
        chances = None if self.chances is None else self.chances[:, kept]
        return replace(self, people=people, truth=self.truth[kept], chances=chances, **arrays)

    def refitted(self, folds: Iterable[Fold], predict: Callable[[Fold], np.ndarray]) -> "Predictions":
        """Another model's, of the same rows and repeats. `predict` gives a row for each of a fold's test people."""
        outputs, rows = np.zeros_like(self.outputs), {person: row for row, person in enumerate(self.people)}
        for fold in (fold for fold in folds if fold.repeat < len(outputs)):
            wanted = [person in rows for person in fold.test]
            outputs[fold.repeat, [rows[person] for person in fold.test if person in rows]] = predict(fold)[wanted]
        return replace(self, outputs=outputs, chances=None)

    def one_visit_each(self) -> "Predictions":
        """A visit of each person, drawn by chance, for whatever needs rows that are independent."""
        order = np.random.default_rng(0).permutation(len(self.people))
        return self.select(np.sort(order[np.unique(person_numbers(self.people)[order], return_index=True)[1]]))

    def scored(self) -> "Predictions":
        return self.select(np.isfinite(self.truth))

    def decisions(self) -> np.ndarray:
        """One encoded value for each person, from their repeats' mean output."""
        return self.target.decide(self.outputs.mean(axis=0))

    def errors(self) -> np.ndarray:
        """How wrong each person's prediction is: the distance, or the probability withheld from the true class."""
        outputs = self.outputs.mean(axis=0)
        if not self.target.classes:
            return np.abs(outputs[:, 0] - self.truth)
        given = outputs[np.arange(len(outputs)), np.nan_to_num(self.truth).astype(int)]
        return np.where(np.isfinite(self.truth), 1 - given, np.nan)

    def records(self) -> list[dict[str, Any]]:
        rows, names = [], id_columns(self.people)
        for repeat, outputs in enumerate(self.outputs):
            for index, (person, output) in enumerate(zip(names, outputs, strict=True)):
                truth = self.truth[index]
                chances = zip(self.target.classes, self.probabilities[repeat, index].tolist(), strict=False)
                scores = zip(self.target.classes, output.tolist(), strict=False)
                rows.append(
                    {
                        **person,
                        "repeat": repeat,
                        "fold": int(self.folds[repeat, index]),
                        "truth": self.target.decode(truth) if np.isfinite(truth) else None,
                        "prediction": self.target.decode(float(self.target.decide(output))),
                        **{f"probability_{name}": chance for name, chance in chances},
                        **{f"score_{name}": score for name, score in scores},
                    }
                )
        return rows
