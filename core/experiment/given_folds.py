"""Folds as a table: writing a run's, and reading those that a recipe names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from ..data.matching import column_named
from ..data.visits import id_columns, visit_id
from ..recipes.registry import Registry
from ..statistics.divisions.given import SIDES, GivenFolds
from ..statistics.splits import Fold
from ..support.errors import UserError
from ..support.spreadsheets import as_written

_COLUMNS = ("participant", "fold", "repeat", "side", "visit")
# What R, pandas, Stata, scikit-learn and spreadsheets write where someone has no fold.
_NO_VALUE = re.compile(r"(?i)[#<]?n/?a>?|nan|null|none|missing|[-–—.?]?|-[\d.]+|#.+[!?]")


def fold_rows(folds: Iterable[Fold]) -> list[dict[str, Any]]:
    places = [
        (person, {"repeat": fold.repeat, "fold": fold.number, "side": side})
        for fold in folds
        for side, people in (
            ("train", fold.train),
            ("validation" if fold.inner_validation else "dev", fold.validation),
            ("test", fold.test),
        )
        for person in people
    ]
    names = id_columns([person for person, _ in places])
    return [name | place for name, (_, place) in zip(names, places, strict=True)]


def read_folds(file: Path, registry: Registry) -> GivenFolds:
    """Without a `side` column, a row says in which fold someone is tested, and they train in the repeat's others."""
    rows = _rows(file, registry)
    repeats, numbers = (_counted({row.get(column, "") for row in rows}) for column in ("repeat", "fold"))
    places: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    for row in rows:
        person = visit_id(as_written(row["participant"]), as_written(row.get("visit", "")))
        side = row.get("side", "test").lower()
        if side not in SIDES:
            raise UserError(f"{file.name} puts {person} on the side '{side}'; choose from {', '.join(SIDES)}.")
        if places[repeats[row.get("repeat", "")], numbers[row["fold"]]].setdefault(person, side) != side:
            raise UserError(f"{file.name} puts {person} on two sides of fold {row['fold']}; keep one.")
    if "side" in rows[0]:
        return GivenFolds(name=file.name, places=dict(places))
    everyone = {person: "train" for sides in places.values() for person in sides}
    return GivenFolds(name=file.name, places={place: everyone | tested for place, tested in places.items()})


def _rows(file: Path, registry: Registry) -> list[dict[str, str]]:
    if not file.is_file():
        raise UserError(f"There is no file of folds at {file}; put it back, or check the path.")
    table = registry.open_table(file, _COLUMNS)
    columns = {name: column for name in _COLUMNS if (column := column_named(table.columns, [name]))}
    if [*columns][:2] != ["participant", "fold"] or not table.rows:
        raise UserError(f"{file.name} needs the columns participant and fold, and a row for each person; add them.")
    rows = [{name: cells.get(column, "") for name, column in columns.items()} for cells in table.rows]
    for name in [name for name in columns if name != "visit"]:
        cells = [row[name] if name == "participant" else unicodedata.normalize("NFKC", row[name]) for row in rows]
        is_numbered = name in ("fold", "repeat") and 2 * sum(_plain(cell).isdecimal() for cell in cells) > len(cells)
        for line, row, cell in zip(table.lines, rows, cells, strict=True):
            is_odd = name != "participant" and (
                _NO_VALUE.fullmatch(cell) or (is_numbered and not _plain(cell).isdecimal())
            )
            if is_odd or not cell:
                held = f", only '{cell}'" * bool(cell)
                raise UserError(f"Line {line} of {file.name} has no {name}{held}; fill it in, or remove the line.")
            # A file that was put together from several may write one fold as 1, 01 and 1.0.
            row[name] = _plain(cell) if name in ("fold", "repeat") else cell
    return rows


def _plain(name: str) -> str:
    return number[1] if (number := re.fullmatch(r"0*(\d+)(\.0*)?", name)) else name


def _counted(names: Collection[str]) -> dict[str, int]:
    ordered: Sequence[str] = sorted(names, key=lambda name: (len(name) if name.isdecimal() else 0, name))
    return {name: number for number, name in enumerate(ordered)}
