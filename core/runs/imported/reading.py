"""What the columns and cells of a file of predictions stand for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...data.corpus import Label
from ...data.instrument import Instrument
from ...data.matching import NAMING_COLUMNS, column_named
from ...data.targets import Target, Task, choose_target, label_names, show_label
from ...stages.kinds import WholeTable
from ...support.errors import UserError, shortlist, unknown
from ...support.spreadsheets import squash

_NAMES = {
    "prediction": "prediction predictions predicted pred y_pred y_hat predicted_label predicted_class pred_class",
    "probability": "probability prob proba y_prob y_proba pred_prob predicted_probability y_score",
    "truth": "truth y_true true actual observed obs",
    "fold": "fold cv_fold",
    "repeat": "repeat repetition seed",
}
EXPECTED = (*NAMING_COLUMNS, *" ".join(_NAMES.values()).split())
_BEFORE_A_CLASS = ("probability", "proba", "prob", "pred", "p")
_YES_AND_NO = {True: ("true", "yes", "y", "1"), False: ("false", "no", "n", "0")}
# Probabilities may have been rounded to two places.
_ROUNDING = 0.03


@dataclass
class Reader:
    """`given` says which column holds what, where its name does not."""

    source: str
    table: WholeTable
    given: Mapping[str, str]
    columns: dict[str, str | None] = field(init=False)

    def __post_init__(self) -> None:
        for meaning, column in self.given.items():
            if meaning not in (*_NAMES, "participant", "visit"):
                raise unknown("meaning of a column", meaning, (*_NAMES, "participant", "visit"))
            if not column_named(self.table.columns, [column]):
                raise unknown("column", column, self.table.columns)
        self.columns = {
            meaning: column_named(self.table.columns, [self.given[meaning]] if meaning in self.given else names.split())
            for meaning, names in _NAMES.items()
        }

    def cell(self, row: int, meaning: str) -> str:
        return self.table.rows[row].get(self.columns[meaning] or "", "").removeprefix("'")

    def target(
        self, labels: Mapping[int, Mapping[str, Label]], name: str | None, known: Collection[Instrument]
    ) -> Target:
        """The one that is named, or that the file's truth equals, or else the standard one. `labels` are by row."""
        everyone, names = list(labels.values()), label_names(labels.values())
        if name is None and (stated := {row: cell for row in labels if (cell := self.cell(row, "truth"))}):
            agreeing = {
                one: sum(one in labels[row] and self.means(cell, labels[row][one]) for row, cell in stated.items())
                for one in names
            }
            best = [one for one in names if agreeing[one] == max(agreeing.values()) > len(stated) / 2]
            name = best[0] if len(best) == 1 else None
        numbers = [self.table.number(cell) for row in labels if (cell := self.cell(row, "prediction"))]
        named_classes = any(squash(column).startswith(("prob", "predprob")) for column in self.table.columns)
        in_classes = named_classes or all(number is None or 0 <= number <= 1 for number in numbers)
        forms: tuple[Task, ...] = ("classification", "regression") if in_classes else ("regression", "classification")
        target = choose_target(everyone, name, forms, known)
        if not target.classes and named_classes:
            return choose_target(everyone, target.name, ("classification",), known)
        return target

    def means(self, cell: str, label: Label) -> bool:
        number = self.table.number(cell)
        if isinstance(label, bool):
            return (cell.lower() if number is None else f"{number:g}") in _YES_AND_NO[label]
        if isinstance(label, str):
            return cell.casefold() == label.casefold()
        return number is not None and bool(np.isclose(number, label, rtol=1e-5, atol=1e-3))

    def chances(self, target: Target) -> dict[int, str]:
        """The columns that hold probabilities, by class."""
        found, starts = {}, _BEFORE_A_CLASS
        # Ablatory's own file has both, and its predictions follow the scores.
        if all(f"{start}_{one}" in self.table.columns for start in ("score", "probability") for one in target.classes):
            starts = ("score",)
        for column in self.table.columns:
            for start in starts:
                if (key := squash(column)).startswith(start):
                    rest = key.removeprefix(start)
                    own = (at for at, one in enumerate(target.classes) if self.means(rest, _squashed(one)))
                    found |= dict.fromkeys(own, column)
        if not found and (lone := self.columns["probability"]) and target.classes:
            if not _is_yes_or_no(target):
                if self.columns["prediction"]:
                    return {}
                raise UserError(
                    f"{self.source} does not say which class '{lone}' is of; name it after one, as in "
                    f"probability_{show_label(target.classes[-1])}."
                )
            found = {1: lone}
        if found and len(found) < target.outputs - 1:
            raise UserError(f"{self.source} has probabilities for only some classes; give a column for each.")
        return found

    def outputs(self, rows: Sequence[int], target: Target) -> tuple[dict[int, np.ndarray], list[str]]:
        """What each row predicts, unless it is empty, and what the user should know of how that was read."""
        chances, column, notices = self.chances(target), self.columns["prediction"], []
        if not chances and not column:
            raise UserError(
                f"None of the columns of {self.source} ({shortlist(self.table.columns)}) is named prediction; rename "
                "one, or say which it is."
            )
        filled = [row for row in rows if self.cell(row, "prediction")]
        if not target.classes:
            return {row: np.array([self._number(row, column or "")]) for row in filled}, notices
        numbers = [self.table.number(self.cell(row, "prediction")) for row in filled]
        if not chances and _is_yes_or_no(target) and any(number and 0 < number < 1 for number in numbers):
            chances, filled = {1: column or ""}, []
            notices.append(f"'{column}' is read as the probability that {target.name} is {target.group_names[1]}.")
        decided = {row: self._class(row, target) for row in filled}
        if not chances:
            notices.append("The file has classes without probabilities, so its AUC and calibration say little.")
            return {row: np.eye(target.outputs)[own] for row, own in decided.items()}, notices
        given = (row for row in rows if any(self.table.rows[row].get(column) for column in chances.values()))
        outputs = {row: self._probabilities(row, chances, target.outputs) for row in given}
        if differing := sum(row in outputs and outputs[row].argmax() != own for row, own in decided.items()):
            notices.append(
                f"In {differing} of its rows '{column}' is not the likeliest class. The likeliest is scored."
            )
        return outputs, notices

    def fault(self, row: int, column: str | None, remedy: str) -> UserError:
        cell = self.table.rows[row].get(column or "", "")[:40]
        return UserError(f"Line {self.table.lines[row]} of {self.source} has '{cell}' as {column}; {remedy}.")

    def _number(self, row: int, column: str) -> float:
        number = self.table.number(self.table.rows[row].get(column, "").removeprefix("'"))
        if number is None or not np.isfinite(number):
            raise self.fault(row, column, "write a number, or leave the row empty")
        return float(number)

    def _class(self, row: int, target: Target) -> int:
        for place, label in enumerate(target.classes):
            if self.means(self.cell(row, "prediction"), label):
                return place
        classes = shortlist(target.group_names)
        raise self.fault(
            row, self.columns["prediction"], f"write a class of {target.name} ({classes}), or name the target"
        )

    def _probabilities(self, row: int, chances: Mapping[int, str], classes: int) -> np.ndarray:
        known = {place: self._number(row, column) for place, column in chances.items()}
        for place, chance in known.items():
            if not 0 <= chance <= 1:
                raise self.fault(row, chances[place], "write a probability from 0 to 1")
        whole = np.array([known.get(place, max(0, 1 - sum(known.values()))) for place in range(classes)])
        if abs(whole.sum() - 1) > _ROUNDING:
            raise UserError(
                f"The probabilities in line {self.table.lines[row]} of {self.source} do not add up to 1; correct them."
            )
        return whole / whole.sum()


def _squashed(label: Label) -> Label:
    return squash(label) if isinstance(label, str) else label


def _is_yes_or_no(target: Target) -> bool:
    return target.classes == (False, True)
