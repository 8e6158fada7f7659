"""What a run predicts: any numeric or class column of a corpus."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from ..support.errors import UserError, shortlist, unknown
from .corpus import Label
from .instrument import Instrument

Task = Literal["regression", "classification"]

STANDARD_CLASSES = ("depressed", "mci")
_MOST_NUMBERED_CLASSES = 10


class Target(BaseModel, frozen=True):
    """Models see a class as its position in `classes`. `ends` are a scale's best and worst values, where known."""

    name: str
    task: Task
    classes: tuple[Label, ...] = ()
    bands: dict[str, float] = {}
    ends: tuple[float, float] | None = None

    @property
    def primary_metric(self) -> str:
        return "mae" if self.task == "regression" else "uar"

    @property
    def association_metric(self) -> str:
        """It asks only whether predictions go with the truth."""
        return "r" if self.task == "regression" else "auc"

    @property
    def outputs(self) -> int:
        return len(self.classes) or 1

    @property
    def group_names(self) -> list[str]:
        return [show_label(value) for value in self.classes] or list(self.bands)

    def encode(self, label: Label) -> float:
        return float(self.classes.index(label) if self.classes else label)

    def decode(self, value: float) -> Label:
        return self.classes[int(value)] if self.classes else float(value)

    def decide(self, outputs: np.ndarray) -> np.ndarray:
        """A model's outputs, in the last dimension, as one encoded value."""
        return outputs.argmax(axis=-1) if self.classes else outputs[..., 0]

    def on_scale(self, values: np.ndarray) -> np.ndarray:
        return np.clip(values, min(self.ends), max(self.ends)) if self.ends else values

    def groups(self, values: np.ndarray) -> np.ndarray | None:
        """Each value's class or severity band, where the target has either."""
        if self.classes:
            return values.astype(int)
        return np.searchsorted(list(self.bands.values())[:-1], values) if self.bands else None

    def guess(self, values: np.ndarray) -> np.ndarray:
        """What knowing only these labels would answer: their mean, or the share of each class."""
        if self.classes:
            return np.bincount(values.astype(int), minlength=self.outputs) / len(values)
        return np.array([values.mean()])


def show_label(value: Label) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def label_names(labels: Iterable[Mapping[str, Label]]) -> list[str]:
    return list(dict.fromkeys(name for row in labels for name in row))


def numeric_target(name: str, instruments: Collection[Instrument]) -> Target:
    owner = next((one for one in instruments if name in one.ranges), None)
    if owner and owner.name == name:
        return Target(name=name, task="regression", bands=owner.groups(), ends=owner.ends)
    return Target(name=name, task="regression", ends=owner and owner.ranges[name])


def check_ranges(who: str, labels: Mapping[str, Label], instruments: Collection[Instrument]) -> None:
    for instrument in instruments:
        for name, (low, high) in instrument.ranges.items():
            value = labels.get(name, low)
            if isinstance(value, str | bool) or not low <= value <= high:
                raise UserError(
                    f"{who} has a {name} of '{show_label(value)}', which is not a number from {low:g} to {high:g}; "
                    f"correct it, leave it empty, or rename the column if it is not the {instrument.title}."
                )


def choose_target(
    labels: Sequence[Mapping[str, Label]], name: str | None, tasks: Sequence[Task], instruments: Collection[Instrument]
) -> Target:
    """The named column, or the corpus's standard one, in a form among `tasks`."""
    names = label_names(labels)
    if name is None:
        by_task = {"regression": [one.name for one in instruments], "classification": STANDARD_CLASSES}
        standard = [column for task in tasks for column in by_task[task] if column in names]
        if not standard and len(names) != 1:
            remedy = f"choose one of {shortlist(names, 20)}" if names else "import it with a label column"
            raise UserError(f"This corpus has no standard target; {remedy}.")
        name = (standard or names)[0]
    # An import writes a column's name in lower case.
    if name not in names and (name := name.lower()) not in names:
        raise unknown("label", name, names)
    values = {row[name] for row in labels if name in row}
    if len(values) < 2:
        raise UserError(f"Everyone has the same '{name}', so there is nothing to predict; choose another target.")
    numeric = not any(isinstance(value, bool | str) for value in values)
    two_valued = len(values) == 2 and not any(name in one.ranges for one in instruments)
    if numeric and "regression" in tasks and not (two_valued and "classification" in tasks):
        # The corpus may have been imported before its instrument was added.
        for value in (min(values), max(values)):
            check_ranges("Someone", {name: value}, instruments)
        return numeric_target(name, [one.as_cut_in(labels) if one.name == name else one for one in instruments])
    if "classification" not in tasks:
        raise UserError(f"'{name}' is not a number, so it cannot be a regression target; choose another target.")
    if numeric and (len(values) > _MOST_NUMBERED_CLASSES or any(one.name == name for one in instruments)):
        raise UserError(
            f"'{name}' is a score, and each of its {len(values)} values would become a class; predict it as a number, "
            f"or choose a label that holds classes{', such as depressed' * ('depressed' in names)}."
        )
    if len(values) > max(2, sum(name in row for row in labels) // 2):
        raise UserError(
            f"'{name}' has {len(values)} different values ({shortlist(sorted(map(show_label, values)), 4)}), too many "
            "to be classes; choose another target, or correct the entries that are not numbers."
        )
    return Target(name=name, task="classification", classes=tuple(sorted(values)))
