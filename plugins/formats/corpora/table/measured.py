"""Finds the features of a study that shares those in place of its recordings: in its table, or in one beside it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from .....core import UserError, shortlist, squash
from ...files import MEDIA, TRANSCRIPTS, is_litter
from ...tables.columns import CONTENTS
from ...tables.labels import FEATURES, LabelTable
from ...tables.opening import PEOPLES_TABLES
from ...tables.shapes import features
from ...tables.sheets import Sheet
from ..entries import Finder

LABEL_TABLES = ("labels", "participants", "metadata")


def with_features(table: LabelTable, path: Path, read: Callable[[Path], Sheet], *, expects_files: bool) -> LabelTable:
    """The table, told which of its columns are features. It is as it was if there are none.

    `expects_files` says that recordings or transcripts lie in its folder, whoever's they are.
    """
    if found := _features_of(table, path.parent, expects_files=expects_files):
        others = _beside(table, path, read, lambda file: file.stem.lower() in LABEL_TABLES)
        both = next(filter(None, (_joined(other, table) for other in others)), None)
        return _marked(both or replace(table, sheet=features.with_ids(table.sheet, table.source)), found, path)
    for other in () if has_contents(table) else _beside(table, path, read, lambda _: True):
        if (found := _features_of(other, path.parent, expects_files=expects_files)) and (both := _joined(table, other)):
            return _marked(both, found, path)
    return table


def has_contents(table: LabelTable) -> bool:
    return bool({*CONTENTS} & {*table.meanings.values()})


def without_absent_files(table: LabelTable, folder: Path) -> LabelTable:
    """Beside a column of files that are there, one of files that are not, such as their first names, is a label."""
    absent, told = _absent(table, folder), set(map(squash, table.given))
    kinds = {meaning for column, meaning in table.meanings.items() if column not in absent}
    if not (names := [c for c in absent if table.meanings[c] in kinds and squash(c) not in (*told, *CONTENTS)]):
        return table
    note = f"Columns none of whose files are there are kept as labels: {shortlist(names)}."
    sheet = replace(table.sheet, notes=[*table.sheet.notes, note])
    return replace(table, sheet=sheet, given={**table.given, **{name: name for name in names}})


def _absent(table: LabelTable, folder: Path) -> list[str]:
    finder, files = Finder(folder), [c for c, meaning in table.meanings.items() if meaning in ("audio", "transcript")]
    return [column for column in files if not _any_is_there(table.sheet.cells(column), finder)]


def _features_of(table: LabelTable, folder: Path, *, expects_files: bool) -> list[str]:
    """The more that speaks for a study of recordings, the surer it must be that numbers are not its labels."""
    told = [column for column, meaning in table.meanings.items() if meaning == FEATURES]
    absent = _absent(table, folder)
    is_recorded = any(meaning in CONTENTS and column not in absent for column, meaning in table.meanings.items())
    found = features.feature_columns(table.sheet, table.unexplained, table.instruments, by_name=is_recorded)
    if is_recorded:
        is_sure = len(features.with_fractions(table.sheet, found)) >= features.FEWEST_BESIDE_RECORDINGS
    else:
        evident = features.named_as_features(found) if expects_files or absent else found
        is_sure = told or len(evident) >= features.FEWEST_FEATURES or len(found) >= features.FEWEST_BESIDE_RECORDINGS
    return told + found if is_sure else told


def _beside(
    table: LabelTable, path: Path, read: Callable[[Path], Sheet], is_wanted: Callable[[Path], bool]
) -> Iterator[LabelTable]:
    for file in sorted(path.parent.iterdir()):
        if file != path and file.suffix.lower() in PEOPLES_TABLES and not is_litter(file.name) and is_wanted(file):
            with suppress(UserError):
                other = replace(table, sheet=read(file), source=file.name, given={})
                _ = other.meanings
                yield other


def _joined(labels: LabelTable, measured: LabelTable) -> LabelTable | None:
    if not (sheet := features.joined(labels.sheet, features.with_ids(measured.sheet, measured.source))):
        return None
    note = f"The labels of {labels.source} are joined to the features of {measured.source}."
    return replace(labels, sheet=replace(sheet, notes=[*sheet.notes, note]), given={**labels.given, **measured.given})


def _any_is_there(files: list[str], finder: Finder) -> bool:
    for cell, suffixes in product(filter(None, files), (MEDIA, TRANSCRIPTS)):
        with suppress(UserError):
            return bool(finder.find(re.split("[;|]", cell)[0].strip(), suffixes))
    return False


def _marked(table: LabelTable, found: list[str], path: Path) -> LabelTable:
    told, sheet = set(map(squash, table.given)), table.sheet
    # The file that a row was measured on is seldom shared with it.
    file = sheet.column_named(features.FILE_COLUMNS)
    unused = [file] if file and (table.meanings[file] not in CONTENTS or file in _absent(table, path.parent)) else []
    unused += [column for column in sheet.columns if squash(column) in features.FRAME_COLUMNS]
    meanings = dict.fromkeys(found, FEATURES) | dict.fromkeys(unused, "ignore")
    meanings = {
        column: own for column, own in meanings.items() if column in sheet.columns and squash(column) not in told
    }
    labels = [column for column in table.unexplained if column not in meanings and column in sheet.columns]
    note = f"{len(found)} columns are read as features ({shortlist(found, 3)})"
    note += f", and these as labels: {shortlist(labels, 12)}." if labels else "."
    return replace(table, sheet=replace(sheet, notes=[*sheet.notes, note]), given=meanings | {**table.given})
