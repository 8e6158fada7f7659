"""Features that another tool measured, from a table."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from ..formats.tables.cells import numbers_in
from ..formats.tables.columns import is_bookkeeping
from ..formats.tables.opening import read_table
from ..formats.tables.sheets import Sheet

_SPREAD = " (SD)"


@dataclass(frozen=True)
class _Numbers:
    """`values` has a column for each of `columns`. The `source` is a file's name, and empty for the corpus."""

    source: str
    columns: list[str]
    values: np.ndarray
    unused: Sequence[str] = ()
    # Of a file: each row's line, and what the user should know of its numbers.
    lines: Sequence[int] = ()
    notes: Sequence[str] = ()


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
        if self.file and not self._names:
            raise UserError(f"{self._table[0].source} has no column of numbers to use as a feature; check the file.")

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
        table = self._of(person)
        lack = f"features in {table.source}" if table.source else "table of features"
        return None if np.isfinite(table.values).any() else lack

    def fetch(self, person: Participant) -> np.ndarray:
        table = self._of(person)
        frames = np.ma.masked_invalid(table.values)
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
        table, index = self._table
        matched, source = index.match(people), table.source
        said = [*table.notes, *index.strays(matched, table.lines)]
        if len({(person_of(one), rows[0]) for one, rows in matched.items()}) < len(matched):
            said.append(f"{source} does not tell visits apart, so all of a person's visits have the same features.")
        if index.has_repeats:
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
        table, index = self._table
        return list(dict.fromkeys(table.columns + [name + _SPREAD for name in table.columns if index.has_repeats]))

    @cached_property
    def _table(self) -> tuple[_Numbers, RowIndex]:
        if not (path := self._instead or self.file) or not path.is_file():
            raise UserError(f"There is no table of features at {path}; check the path.")
        digest = hashlib.sha256(File.loose(path).read()).hexdigest()
        return _read(path, digest, () if self._instead else self.ignore, self.id_column, self.visit_column)

    def _of(self, person: Participant) -> _Numbers:
        """Someone new may come with a table of their own, whose rows are all theirs."""
        if given := next(filter(None, (own.precomputed.get(GIVEN_FEATURES) for own in person.recordings)), None):
            sheet = read_table(file := File.loose(Path(given)), (*NAMING_COLUMNS, *self._expected))
            ids = sheet.column_named([self.id_column or "participant", "id", "subject", "participant_id"])
            if len(set(sheet.cells(ids))) > 1:
                raise UserError(f"{file.name} holds several people; give a table of one person's features.")
            return _numbers(sheet, file.name, [name for name in sheet.columns if name in self._expected], ids)
        if self.file or self._instead:
            table, index = self._table
            return replace(table, values=table.values[index.rows_of(person)])
        wanted = set(self._expected)
        names = [name for name in features_of([person]) if name in wanted or not wanted]
        rows = [[own.features.get(name, np.nan) for name in names] for own in person.recordings]
        return _Numbers("", names, np.array(rows, dtype=float).reshape(len(rows), len(names)))


@lru_cache(maxsize=2)
def _read(path: Path, _digest: str, ignore: tuple[str, ...], ids: str, visits: str) -> tuple[_Numbers, RowIndex]:
    sheet = read_table(File.loose(path), (*NAMING_COLUMNS, *filter(None, (ids, visits))))
    if not sheet.rows:
        raise UserError(f"{path.name} has no rows under its header; check the file.")
    index = RowIndex(path.name, sheet.columns, [row.cells for row in sheet.rows], ids, visits)
    if strange := [name for name in ignore if not sheet.column_named([name])]:
        raise unknown("column", strange[0], sheet.columns)
    skipped = {*map(squash, (*ignore, index.id_column, index.visit_column or "participant"))}
    wanted = [name for name in sheet.columns if squash(name) not in skipped and not is_bookkeeping(name)]
    return _numbers(sheet, path.name, wanted, index.id_column), index


def _numbers(sheet: Sheet, source: str, wanted: Sequence[str], ids: str) -> _Numbers:
    notes: list[str] = []
    columns = numbers_in(sheet, wanted, source, notes.append)
    values = np.array([*columns.values()], dtype=float).reshape(len(columns), len(sheet.rows)).T
    unused = [name for name in sheet.columns if name not in columns and name not in (ids, "visit")]
    return _Numbers(source, list(columns), np.ascontiguousarray(values), unused, [r.line for r in sheet.rows], notes)
