"""Finds the features of a study that shares those in place of its recordings: in its table, or in one beside it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .....core import UserError, shortlist, squash
from ...files import MEDIA, is_litter
from ...tables.columns import CONTENTS
from ...tables.labels import FEATURES, LabelTable
from ...tables.opening import PEOPLES_TABLES
from ...tables.shapes import features
from ...tables.sheets import Sheet
from ..entries import Finder

LABEL_TABLES = ("labels", "participants", "metadata")


def with_features(table: LabelTable, path: Path, read: Callable[[Path], Sheet]) -> LabelTable:
    """The table, told which of its columns are features. It is as it was if there are none."""
    if found := _features_of(table):
        others = _beside(table, path, read, lambda file: file.stem.lower() in LABEL_TABLES)
        both = next(filter(None, (_joined(other, table) for other in others)), None)
        return _marked(both or replace(table, sheet=features.with_ids(table.sheet, table.source)), found, path)
    for other in () if has_contents(table) else _beside(table, path, read, lambda _: True):
        if (found := _features_of(other)) and (both := _joined(table, other)):
            return _marked(both, found, path)
    return table


def has_contents(table: LabelTable) -> bool:
    return bool({*CONTENTS} & {*table.meanings.values()})


def _features_of(table: LabelTable) -> list[str]:
    """Beside recordings, a few numbers are labels, whatever they are called."""
    told = [column for column, meaning in table.meanings.items() if meaning == FEATURES]
    is_measured = len(features.named_as_features(table.unexplained)) >= features.FEWEST_BESIDE_RECORDINGS
    if has_contents(table) and not is_measured:
        return told
    found = told + features.feature_columns(table.sheet, table.unexplained, table.instruments)
    return found if told or len(found) >= features.FEWEST_FEATURES else []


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


def _any_is_there(recordings: list[str], finder: Finder) -> bool:
    for cell in filter(lambda cell: cell.lower().endswith(MEDIA), recordings):
        with suppress(UserError):
            return bool(finder.find(cell, MEDIA))
    return False


def _marked(table: LabelTable, found: list[str], path: Path) -> LabelTable:
    told, sheet = set(map(squash, table.given)), table.sheet
    # The file that a row was measured on is seldom shared with it.
    file = sheet.column_named(features.FILE_COLUMNS)
    unused = [file] if file and not _any_is_there(sheet.cells(file), Finder(path.parent)) else []
    unused += [column for column in sheet.columns if squash(column) in features.FRAME_COLUMNS]
    meanings = dict.fromkeys(found, FEATURES) | dict.fromkeys(unused, "ignore")
    meanings = {
        column: own for column, own in meanings.items() if column in sheet.columns and squash(column) not in told
    }
    labels = [column for column in table.unexplained if column not in meanings and column in sheet.columns]
    note = f"{len(found)} columns are read as features ({shortlist(found, 3)})"
    note += f", and these as labels: {shortlist(labels, 12)}." if labels else "."
    return replace(table, sheet=replace(sheet, notes=[*sheet.notes, note]), given=meanings | {**table.given})
