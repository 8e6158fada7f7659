"""Features that another tool measured, from a table."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from ...core import (
    GIVEN_FEATURES,
    NAMING_COLUMNS,
    Encoder,
    Listed,
    Participant,
    RowIndex,
    UserError,
    column_named,
    features_of,
    person_of,
    shortlist,
    squash,
    unknown,
    visit_of,
)
from ..formats.files import File
from ..formats.tables.opening import read_table
from ..formats.tables.shapes.features import BOOKKEEPING, numbers_in
from ..formats.tables.sheets import Sheet

_SPREAD = " (SD)"


@dataclass(frozen=True)
class _Values:
    """`values` has a column for each of `columns`. The `source` is a file's name, and empty for the corpus."""

    source: str
    columns: list[str]
    values: np.ndarray
    unused: list[str]


@dataclass(frozen=True)
class _Numbers(_Values):
    """Those of a sheet, with a row for each of its own."""

    index: RowIndex
    lines: list[int]
    notes: list[str]


class FeatureTable(Encoder):
    """Features of your own, such as openSMILE's or COVAREP's: the corpus's, or a table that is matched by ID."""

    name = "feature-table"
    computes = False

    file: Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())] | None = None
    """A CSV or ARFF file or a workbook, or empty for the features that were imported as the corpus. Several rows for
    one person or visit give each column's mean and deviation."""
    ignore: Annotated[tuple[str, ...], Listed] = ()
    """Columns that are not features."""
    id_column: str = ""
    """The column of IDs or of audio files, where it is not named participant, id, file or the like."""
    visit_column: str = ""
    """The column of visits, where it is not named visit, session or the like."""

    _expected: tuple[str, ...] = ()
    _instead: Path | None = None

    def check(self) -> None:
        if self.file and not self._table.columns:
            raise UserError(f"{self._table.index.source} has no column of numbers to use as a feature; check the file.")

    def expect(self, names: Sequence[str], table: Path | None = None) -> None:
        self._expected, self._instead = tuple(names), table

    def meet(self, people: Sequence[Participant]) -> None:
        if self.file:
            return
        names = features_of(people)
        if strange := [name for name in self.ignore if names and not column_named(names, [name])]:
            raise unknown("feature", strange[0], names)
        names = [name for name in names if squash(name) not in map(squash, self.ignore)]
        held = ([name for own in person.recordings for name in own.features] for person in people)
        has_repeats = any(len(own) > len(set(own)) for own in held)
        self._expected = (*names, *(name + _SPREAD for name in names if has_repeats))

    def feature_names(self) -> Sequence[str]:
        return self._expected or (self._names if self.file else ())

    def lacks(self, person: Participant) -> str | None:
        table, rows = self._rows(person)
        lack = f"features in {table.source}" if table.source else "table of features"
        return None if np.isfinite(table.values[rows]).any() else lack

    def fetch(self, person: Participant) -> np.ndarray:
        table, rows = self._rows(person)
        frames = np.ma.masked_invalid(table.values[rows])
        spreads = np.ma.masked_where(frames.count(axis=0) < 2, frames.std(axis=0))
        # A column that is there and empty is missing, and not absent.
        found = {name + ending: np.nan for name in table.unused for ending in ("", _SPREAD)}
        found |= dict(zip([column + _SPREAD for column in table.columns], spreads.filled(np.nan), strict=True))
        found |= zip(table.columns, frames.mean(axis=0).filled(np.nan), strict=True)
        if (absent := [name for name in self.feature_names() if name not in found]) and table.source:
            raise UserError(
                f"{table.source} lacks features that the model learned from ({shortlist(absent, 4)}); measure "
                "them as they were measured for its run."
            )
        return np.array([[found.get(name, np.nan) for name in self.feature_names()]])

    def remarks(self, people: Sequence[Participant]) -> Sequence[str]:
        if not self.file:
            return ()
        table = self._table
        matched, source = table.index.match(people), table.index.source
        said = [*table.notes, *table.index.strays(matched, table.lines)]
        if len({(person_of(one), rows[0]) for one, rows in matched.items()}) < len(matched):
            said.append(f"{source} does not tell visits apart, so all of a person's visits have the same features.")
        if table.index.has_repeats:
            said.append(f"{source} has several rows for one person or visit; their mean and deviation (SD) are used.")
        elif any(len(rows) > 1 for rows in matched.values()):
            said.append(f"{source} has several files or visits for one person; their mean is used.")
        if table.unused:
            said.append(f"These columns of {source} are not used as features: {shortlist(table.unused)}.")
        if missing := len(people) - len(matched):
            rows = "visits" if any(visit_of(person.id) for person in people) else "people"
            said.append(
                f"{source} has no row for {missing} of the {len(people)} {rows}; the run lists who is left out."
            )
        return said

    @cached_property
    def _names(self) -> list[str]:
        columns = self._table.columns
        spreads = [name + _SPREAD for name in columns if self._table.index.has_repeats]
        return list(dict.fromkeys(columns + spreads))

    @cached_property
    def _table(self) -> _Numbers:
        if self._instead:
            return _read(self._instead, _digest(self._instead), (), self.id_column, self.visit_column)
        assert self.file
        return _read(self.file, _digest(self.file), self.ignore, self.id_column, self.visit_column)

    def _imported(self, person: Participant) -> _Values:
        wanted = set(self._expected)
        names = [name for name in features_of([person]) if name in wanted or not wanted]
        rows = [[own.features.get(name, np.nan) for name in names] for own in person.recordings]
        return _Values("", names, np.array(rows, dtype=float).reshape(len(rows), len(names)), [])

    def _rows(self, person: Participant) -> tuple[_Values, list[int]]:
        """Someone new may come with a table of their own, whose rows are all theirs."""
        given = next(
            (own.precomputed[GIVEN_FEATURES] for own in person.recordings if GIVEN_FEATURES in own.precomputed), None
        )
        if not given and not self.file and not self._instead:
            return self._imported(person), list(range(len(person.recordings)))
        if not given:
            return self._table, self._table.index.rows_of(person)
        sheet = read_table(File.loose(Path(given)), (*NAMING_COLUMNS, *self._expected))
        ids = column_named(sheet.columns, [self.id_column or "participant", "id", "subject", "participant_id"])
        if len({row.cells.get(ids or "") for row in sheet.rows}) > 1:
            raise UserError(f"{Path(given).name} holds several people; give a table of one person's features.")
        columns = [name for name in sheet.columns if name in self._expected]
        index = RowIndex(Path(given).name, ["participant"], [])
        return _numbers(sheet, index, columns), list(range(len(sheet.rows)))


def _digest(path: Path) -> str:
    if not path.is_file():
        raise UserError(f"There is no table of features at {path}; check the path.")
    return hashlib.sha256(File.loose(path).read()).hexdigest()


@lru_cache(maxsize=2)
def _read(path: Path, _digest: str, ignore: tuple[str, ...], ids: str, visits: str) -> _Numbers:
    sheet = read_table(File.loose(path), (*NAMING_COLUMNS, *filter(None, (ids, visits))))
    if not sheet.rows:
        raise UserError(f"{path.name} has no rows under its header; check the file.")
    index = RowIndex(path.name, sheet.columns, [row.cells for row in sheet.rows], ids, visits)
    for name in ignore:
        if not column_named(sheet.columns, [name]):
            raise unknown("column", name, sheet.columns)
    skipped = BOOKKEEPING | {*map(squash, (*ignore, index.id_column, index.visit_column or "participant"))}
    return _numbers(sheet, index, [name for name in sheet.columns if squash(name) not in skipped])


def _numbers(sheet: Sheet, index: RowIndex, wanted: Sequence[str]) -> _Numbers:
    notes: list[str] = []
    columns = numbers_in(sheet, wanted, index.source, notes.append)
    values = np.array([*columns.values()], dtype=float).reshape(len(columns), len(sheet.rows)).T
    unused = [name for name in sheet.columns if name not in columns and name not in (index.id_column, "visit")]
    return _Numbers(index.source, list(columns), values, unused, index, [row.line for row in sheet.rows], notes)
