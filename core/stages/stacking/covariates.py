"""Turns other columns of a corpus, such as age and site, into numbers, as the training people define them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data.corpus import Label
from ...data.targets import show_label
from ...support.errors import UserError
from ..model import Example

# A few whole numbers that many people share are codes, as of sites, between which nothing says that a line holds.
_MOST_CODES, _PEOPLE_A_CODE = 10, 3
CODING = (
    "A covariate that is a number was held within the training people's range and standardised, and gave two columns: "
    f"itself and a quarter of its square. One of text, or of at most {_MOST_CODES} whole numbers, gave an indicator "
    "for each value. All the columns were centred."
)


def are_categories(values: Sequence[Label], people: int) -> bool:
    """`people` counts whose values they are, since an age that one person has at every visit is not shared."""
    if any(isinstance(value, str | bool) for value in values):
        return True
    distinct = set(values)
    return len(distinct) <= min(_MOST_CODES, people / _PEOPLE_A_CODE) and all(float(v) % 1 == 0 for v in distinct)


@dataclass(frozen=True)
class Covariate:
    """A category gives a column for each of its `levels`, and a number gives itself and its square.

    Every column is centred. So zeros, for a value that is unknown or a category that is new, stand for the average.
    """

    name: str
    levels: list[str]
    # A number's least value, greatest value, mean and deviation.
    spread: list[float]
    centre: list[float]

    @classmethod
    def learn(cls, name: str, examples: Sequence[Example]) -> "Covariate":
        having = [example for example in examples if name in example.attributes]
        values = [example.attributes[name] for example in having]
        if are_categories(values, len({example.person for example in having})):
            levels, spread = sorted(set(map(show_label, values))), []
        else:
            known = np.array(values, dtype=float)
            levels, spread = [], np.array([known.min(), known.max(), known.mean(), known.std() or 1]).tolist()
        centre = cls(name, levels, spread, [])._rows(values).sum(axis=0) / max(len(values), 1)
        return cls(name, levels, spread, centre.tolist())

    def columns(self, examples: Sequence[Example]) -> np.ndarray:
        known = [row for row, example in enumerate(examples) if self.name in example.attributes]
        rows, columns = (
            self._rows([examples[row].attributes[self.name] for row in known]),
            np.zeros((len(examples), len(self.centre))),
        )
        columns[known] = (rows - self.centre) * (rows.any(axis=1, keepdims=True) | bool(self.spread))
        return columns

    def caution(self, example: Example) -> str | None:
        if (value := example.attributes.get(self.name)) is None:
            return None
        if not self.spread and show_label(value) not in self.levels:
            return f"No training person had the {self.name} '{show_label(value)}', so their average stands in."
        if self.spread and not self.spread[0] <= float(value) <= self.spread[1]:
            return f"The {self.name} lies outside the training people's range, so the nearest end of it stands in."
        return None

    def _rows(self, values: Sequence[Label]) -> np.ndarray:
        if not self.spread:
            return (np.array([*map(show_label, values)], dtype=str)[:, None] == np.array(self.levels, dtype=str)) * 1.0
        for value in (value for value in values if isinstance(value, str | bool)):
            raise UserError(f"The {self.name} '{show_label(value)}' is not a number, as in training; correct it.")
        low, high, mean, deviation = self.spread
        standard = (np.clip(np.array(values, dtype=float), low, high) - mean) / deviation
        return np.column_stack([standard, standard**2 / 4])


def columns_of(covariates: Sequence[Covariate], examples: Sequence[Example]) -> np.ndarray:
    return np.hstack([np.zeros((len(examples), 0)), *(covariate.columns(examples) for covariate in covariates)])
