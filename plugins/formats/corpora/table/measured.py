"""Finds the features of a study that shares those in place of its recordings: in its table, or in one beside it."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path, PurePosixPath

from .....core import UserError, shortlist, squash
from ...files import MEDIA, TRANSCRIPTS, is_litter
from ...tables.cells import UNMEASURED
from ...tables.columns import CONTENTS, FRAME_COLUMNS, ID_COLUMNS, is_bookkeeping
from ...tables.identifiers import id_key
from ...tables.labels import FEATURES, LabelTable
from ...tables.opening import PEOPLES_TABLES
from ...tables.sheets import Row, Sheet, number
from ..entries import Finder

LABEL_TABLES = ("labels", "participants", "metadata")
_FEWEST_FEATURES, FEWEST_BESIDE_RECORDINGS = 3, 10
_OF_A_TOOL = re.compile(
    r"(?i)_sma|jitter|shimmer|mfcc|formant|spectral|soundlevel|(?<![a-z])(?:f[0-4]|hnr|nhr|rpde|dfa|ppe)(?![a-z])"
)
# A clinician may rate these too.
_OF_SPEECH = re.compile(
    r"(?i)pitch|loudness|energy|pause|syllab|speech|articul|word|noun|filler|token|utterance|(?<!in)voic|"
    r"(?<![a-z])(?:verbs?|feat(?:ure)?s?)(?![a-z])"
)
# A feature must never be what is predicted under another name, so doubt makes a column a label.
_OF_A_SCALE = re.compile(
    r"(?i)updrs|alsfrs|phq|hamd|ces_?-?d|qids|dass|hads|score|rating|severity|depress|anxiety|fatigue|disorder|diagnos|"
    r"handicap|recall|(?<![a-z])(?:cdr|iq|stress)(?![a-z])"
)
_OF_A_PERSON = re.compile(
    r"(?i)total|label|class|target|outcome|group|status|educ|"
    r"(?<![a-z])(?:age|bmi|weight|height|dose|time|days?|weeks?|months?|years?|y)(?![a-z])"
)
_ROWS_READ, _STEPS_OF_A_RATING = 200, 7
_FILE_COLUMNS = ("name", "file", "filename", "file_name", "path", "audio", "recording")


def with_features(table: LabelTable, path: Path, read: Callable[[Path], Sheet], *, expects_files: bool) -> LabelTable:
    """The table, told which of its columns are features. It is as it was if there are none.

    `expects_files` says that recordings or transcripts lie in its folder, whoever's they are.
    """

    def beside(is_wanted: Callable[[Path], bool]) -> Iterator[LabelTable]:
        for file in sorted(path.parent.iterdir()):
            if file != path and file.suffix.lower() in PEOPLES_TABLES and not is_litter(file.name) and is_wanted(file):
                with suppress(UserError):
                    yield replace(table, sheet=read(file), source=file.name, given={})

    if found := _features_of(table, path.parent, expects_files=expects_files):
        joined = (_joined(other, table) for other in beside(lambda file: file.stem.lower() in LABEL_TABLES))
        both = next(filter(None, joined), None)
        return _marked(both or replace(table, sheet=_with_ids(table)), found, path.parent)
    for other in () if table.columns_of(*CONTENTS) else beside(lambda _: True):
        if (found := _features_of(other, path.parent, expects_files=expects_files)) and (both := _joined(table, other)):
            return _marked(both, found, path.parent)
    return table


def without_absent_files(table: LabelTable, folder: Path) -> LabelTable:
    """Beside a column of files that are there, one of files that are not, such as their first names, is a label."""
    absent = _absent(table, folder)
    kinds = {meaning for column, meaning in table.meanings.items() if column not in absent}
    if not (names := [c for c in absent if table.meanings[c] in kinds and squash(c) not in (*table.told, *CONTENTS)]):
        return table
    table.sheet.notes.append(f"Columns none of whose files are there are kept as labels: {shortlist(names)}.")
    return replace(table, given={**table.given, **{name: name for name in names}})


def _absent(table: LabelTable, folder: Path) -> list[str]:
    finder = Finder(folder)

    def is_any_there(column: str) -> bool:
        for cell, suffixes in product(filter(None, table.sheet.cells(column)), (MEDIA, TRANSCRIPTS)):
            with suppress(UserError):
                return bool(finder.find(re.split("[;|]", cell)[0].strip(), suffixes))
        return False

    return [column for column in table.columns_of("audio", "transcript") if not is_any_there(column)]


def _features_of(table: LabelTable, folder: Path, *, expects_files: bool) -> list[str]:
    """The more that speaks for a study of recordings, the surer it must be that numbers are not its labels."""
    told, absent = table.columns_of(FEATURES), _absent(table, folder)
    is_recorded = table.columns_of(*CONTENTS) != absent
    found = _feature_columns(table, by_name=is_recorded)
    if is_recorded:
        is_sure = len(_with_fractions(table.sheet, found)) >= FEWEST_BESIDE_RECORDINGS
    else:
        evident = named_as_features(found) if expects_files or absent else found
        is_sure = told or len(evident) >= _FEWEST_FEATURES or len(found) >= FEWEST_BESIDE_RECORDINGS
    return told + found if is_sure else told


def named_as_features(columns: Collection[str]) -> list[str]:
    return [column for column in columns if _OF_A_TOOL.search(column) or _OF_SPEECH.search(column)]


def _feature_columns(table: LabelTable, *, by_name: bool) -> list[str]:
    """Columns of numbers that are named like measures of speech or, unless `by_name`, hold fractions.

    A tool writes its measures side by side, so a few other columns before or after them were added by the study.
    """
    sheet, scales = table.sheet, {one.name.rstrip("0123456789") for one in table.instruments}

    def may_be_measured(column: str) -> bool:
        if is_bookkeeping(column) or not (values := _values(sheet, column)):
            return False
        is_scale = _OF_A_SCALE.search(column) or not scales.isdisjoint(re.findall("[a-z]+", column.lower()))
        is_rated = len(set(values)) <= min(_STEPS_OF_A_RATING, len(values) / 3)
        is_trait = _OF_A_PERSON.search(column) and not _OF_SPEECH.search(column)
        return not is_scale and bool(_OF_A_TOOL.search(column) or not (is_rated or is_trait))

    numeric = list(filter(may_be_measured, table.unexplained))
    named = named_as_features(numeric)
    block = numeric[numeric.index(named[0]) : numeric.index(named[-1]) + 1] if named else []
    is_tools = len(named) >= FEWEST_BESIDE_RECORDINGS
    if by_name or (is_tools and 4 * (len(numeric) - len(block)) <= len(block)):
        return block if is_tools else []
    found = {*named, *_with_fractions(sheet, numeric), *(block if is_tools else ())}
    return [column for column in numeric if column in found]


def _with_fractions(sheet: Sheet, columns: Collection[str]) -> list[str]:
    return [column for column in columns if any(isinstance(value, float) for value in _values(sheet, column))]


def _values(sheet: Sheet, column: str) -> list[float]:
    """Of rows from all over the table, since the first may all be one person's."""
    cells = (row.cells.get(column, "") for row in sheet.rows[:: 1 + len(sheet.rows) // _ROWS_READ])
    return [value for cell in cells if cell and not UNMEASURED.fullmatch(cell) and (value := number(cell)) is not None]


def _with_ids(table: LabelTable) -> Sheet:
    """openSMILE names each row after its file. The person is that name up to its first number, as in p01_a.wav."""
    if (sheet := table.sheet).column_named(ID_COLUMNS) or not (column := sheet.column_named(_FILE_COLUMNS)):
        return sheet
    for row in sheet.rows:
        stem = PurePosixPath(row.cells.get(column, "").strip("' ").replace("\\", "/")).stem
        row.cells["participant"] = found[0] if (found := re.match(r"\D*\d[^ _.-]*", stem)) else stem
    if len(set(sheet.cells("participant"))) < 2:
        raise UserError(f"The column {column} of {table.source} does not tell people apart; add a column participant.")
    note = f"Each row's person is its {column} up to the first number; if that is wrong, add a column participant."
    return replace(sheet, columns=["participant", *sheet.columns], notes=[*sheet.notes, note])


def _joined(table: LabelTable, measured: LabelTable) -> LabelTable | None:
    """The features, with each person's labels in all their rows. None unless `table` lists those people once each."""
    labels, features = table.sheet, _with_ids(measured)
    own, theirs = labels.column_named(ID_COLUMNS), features.column_named(ID_COLUMNS)
    by_id = {id_key(row.cells.get(own, "")): row.cells for row in labels.rows}
    ids = [id_key(cell) for cell in features.cells(theirs)]
    if not own or not theirs or len(by_id) < len(labels.rows) or by_id.keys().isdisjoint(ids):
        return None
    added = [column for column in features.columns if column != theirs and not labels.column_named([column])]
    rows = []
    for row, one in zip(features.rows, ids, strict=True):
        cells = {own: row.cells.get(theirs, "")} | by_id.get(one, {})
        rows.append(Row(row.line, cells | {column: row.cells.get(column, "") for column in added}))
    rows += [row for row in labels.rows if id_key(row.cells.get(own, "")) not in ids]
    note = f"The labels of {table.source} are joined to the features of {measured.source}."
    sheet = replace(labels, columns=labels.columns + added, rows=rows, notes=[*labels.notes, *features.notes, note])
    return replace(table, sheet=sheet, given={**table.given, **measured.given})


def _marked(table: LabelTable, found: list[str], folder: Path) -> LabelTable:
    # The file that a row was measured on is seldom shared with it.
    sheet, file = table.sheet, table.sheet.column_named(_FILE_COLUMNS)
    unused = [file] if file and (table.meanings[file] not in CONTENTS or file in _absent(table, folder)) else []
    unused += [column for column in sheet.columns if FRAME_COLUMNS.fullmatch(squash(column))]
    meanings = dict.fromkeys(found, FEATURES) | dict.fromkeys(unused, "ignore")
    meanings = {c: own for c, own in meanings.items() if c in table.meanings and squash(c) not in table.told}
    labels = [column for column in table.unexplained if column not in meanings]
    note = f"{len(found)} columns are read as features ({shortlist(found, 3)})"
    sheet.notes.append(note + (f", and these as labels: {shortlist(labels, 12)}." if labels else "."))
    return replace(table, given=meanings | {**table.given})
