"""Tables of features that another tool measured: which columns those are, and whose each row is."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from .....core import NAMING_COLUMNS, Instrument, UserError, shortlist, squash
from ...files import Note
from ..cells import values_of, without_grouping
from ..columns import ID_COLUMNS
from ..identifiers import id_key
from ..sheets import Cells, Row, Sheet, is_missing, number

FEWEST_FEATURES, FEWEST_BESIDE_RECORDINGS = 3, 10
FRAME_COLUMNS = (
    "frame",
    "frameindex",
    "frametime",
    "timestamp",
    "start",
    "end",
    "index",
    "take",
    "trial",
    "repetition",
)
BOOKKEEPING = {*map(squash, NAMING_COLUMNS), *FRAME_COLUMNS, "time", "fold"}
# What tools write where they could measure nothing.
_UNMEASURED = re.compile(r"[+-]?inf(inity)?|-*undefined-*|\?|none|#\S+|-nan|-?1\.#\w+", re.I)
_MAYBE_GROUPED = re.compile(r"(?m)[1-9]\d{0,2}[.,'’]\d{3}(?:[.,]\d+)?$")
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
_TIME = re.compile(r"(?i)(?<![a-z])(?:time|days?|date)(?![a-z])")
FILE_COLUMNS = ("name", "file", "filename", "file_name", "path", "audio", "recording")


def numbers_in(sheet: Sheet, columns: Sequence[str], source: str, note: Note) -> dict[str, np.ndarray]:
    """Without the columns of words, and the empty ones."""
    cells = {name: [row.cells.get(name) or "nan" for row in sheet.rows] for name in columns}
    # Only a number such as 1,520 or 1.520 can be in doubt, and most tables have none.
    if any(_MAYBE_GROUPED.search("\n".join(own)) for own in cells.values()):
        for name, plain in without_grouping(cells, note).items():
            cells[name] = [plain.get(cell, cell) for cell in cells[name]]
    return {name: own for name in columns if (own := _numbers(sheet, name, cells[name], source, note)) is not None}


def _numbers(sheet: Sheet, name: str, cells: Sequence[str], source: str, note: Note) -> np.ndarray | None:
    try:
        values = np.array(cells, dtype=float)
    except ValueError:
        filled = {cell for cell in cells if not is_missing(cell) and not _UNMEASURED.fullmatch(cell)}
        words = {cell for cell in filled if number(cell) is None and cell.lower() not in ("true", "false")}
        if 2 * sum(cell in words for cell in cells) >= sum(cell in filled for cell in cells):
            return None
        if words:
            line, cell = next((row.line, cell) for row, cell in zip(sheet.rows, cells, strict=True) if cell in words)
            raise UserError(
                f"Line {line} of {source} has '{cell[:40]}' as {name}; write a number, or leave it empty."
            ) from None
        read = values_of(f"'{name}'", sorted(filled), note, ())
        if any(isinstance(value, str) for value in read.values()):
            return None
        values = np.array([read.get(cell, np.nan) for cell in cells], dtype=float)
    return values if np.isfinite(values).any() else None


def named_as_features(columns: Collection[str]) -> list[str]:
    return [column for column in columns if _OF_A_TOOL.search(column) or _OF_SPEECH.search(column)]


def feature_columns(
    sheet: Sheet, free: Collection[str], instruments: Sequence[Instrument], *, by_name: bool
) -> list[str]:
    """Columns of numbers that are named like measures of speech or, unless `by_name`, hold fractions.

    A tool writes its measures side by side, so a few other columns before or after them were added by the study.
    """
    scales = {one.name.rstrip("0123456789") for one in instruments}

    def may_be_measured(column: str) -> bool:
        if squash(column) in BOOKKEEPING or not (values := _values(sheet, column)):
            return False
        is_scale = _OF_A_SCALE.search(column) or not scales.isdisjoint(re.findall("[a-z]+", column.lower()))
        is_rated = len(set(values)) <= min(_STEPS_OF_A_RATING, len(values) / 3)
        is_trait = _OF_A_PERSON.search(column) and not _OF_SPEECH.search(column)
        return not is_scale and bool(_OF_A_TOOL.search(column) or not (is_rated or is_trait))

    numeric = list(filter(may_be_measured, free))
    named = named_as_features(numeric)
    block = numeric[numeric.index(named[0]) : numeric.index(named[-1]) + 1] if named else []
    is_tools = len(named) >= FEWEST_BESIDE_RECORDINGS
    if by_name or (is_tools and 4 * (len(numeric) - len(block)) <= len(block)):
        return block if is_tools else []
    found = {*named, *with_fractions(sheet, numeric), *(block if is_tools else ())}
    return [column for column in numeric if column in found]


def with_fractions(sheet: Sheet, columns: Collection[str]) -> list[str]:
    return [column for column in columns if any(isinstance(value, float) for value in _values(sheet, column))]


def _values(sheet: Sheet, column: str) -> list[float]:
    """Of rows from all over the table, since the first may all be one person's."""
    cells = (row.cells.get(column, "") for row in sheet.rows[:: 1 + len(sheet.rows) // _ROWS_READ])
    return [value for cell in cells if cell and not _UNMEASURED.fullmatch(cell) and (value := number(cell)) is not None]


def with_ids(sheet: Sheet, source: str) -> Sheet:
    """openSMILE names each row after its file. The person is that name up to its first number, as in p01_a.wav."""
    if sheet.column_named(ID_COLUMNS) or not (column := sheet.column_named(FILE_COLUMNS)):
        return sheet
    stems = [PurePosixPath(cell.strip("' ").replace("\\", "/")).stem for cell in sheet.cells(column)]
    people = [found[0] if (found := re.match(r"\D*\d[^ _.-]*", stem)) else stem for stem in stems]
    if len(set(people)) < 2:
        raise UserError(f"The column {column} of {source} does not tell people apart; add a column participant.")
    rows = [Row(row.line, row.cells | {"participant": one}) for row, one in zip(sheet.rows, people, strict=True)]
    note = f"Each row's person is its {column} up to the first number; if that is wrong, add a column participant."
    return replace(sheet, columns=["participant", *sheet.columns], rows=rows, notes=[*sheet.notes, note])


def joined(labels: Sheet, features: Sheet) -> Sheet | None:
    """The features, with each person's labels in all their rows. None unless `labels` lists those people once each."""
    own, theirs = labels.column_named(ID_COLUMNS), features.column_named(ID_COLUMNS)
    by_id = {id_key(row.cells.get(own, "")): row.cells for row in labels.rows}
    ids = [id_key(cell) for cell in features.cells(theirs)]
    if not own or not theirs or len(by_id) < len(labels.rows) or by_id.keys().isdisjoint(ids):
        return None
    repeated = {theirs, *(column for column in features.columns if labels.column_named([column]))}
    rows = [
        Row(row.line, {own: row.cells.get(theirs, "")} | by_id.get(one, {}) | _without(row.cells, repeated))
        for row, one in zip(features.rows, ids, strict=True)
    ]
    rows += [row for row in labels.rows if id_key(row.cells.get(own, "")) not in ids]
    columns = [*labels.columns, *(column for column in features.columns if column not in repeated)]
    return replace(labels, columns=columns, rows=rows, notes=[*labels.notes, *features.notes])


def number_occasions(rows: Sequence[Cells], labels: Sequence[str], note: Note) -> None:
    """Gives the rows visits, where a person's labels change from row to row and no column says why."""
    occasions: dict[str, dict[tuple[str, ...], None]] = defaultdict(dict)
    time = next(filter(_TIME.search, labels), "")
    for row in sorted(rows, key=lambda row: number(row.get(time, "")) or 0):
        occasions[row["participant"]][tuple(row.get(name, "") for name in labels)] = None
    values = {
        (person, name, cell)
        for person, own in occasions.items()
        for one in own
        for name, cell in zip(labels, one, strict=True)
        if cell
    }
    times = Counter((person, name) for person, name, _ in values)
    if changing := [name for name in labels if any(times[person, name] > 1 for person in occasions)]:
        places = {person: {one: at for at, one in enumerate(own, 1)} for person, own in occasions.items()}
        for row in rows:
            row["visit"] = str(places[row["participant"]][tuple(row.get(name, "") for name in labels)])
        order = f"by {time}" if time else "as the rows come"
        note(f"A person's {shortlist(changing, 4)} can change, so rows that agree are one visit, numbered {order}.")


def _without(cells: Cells, columns: Collection[str]) -> Cells:
    return {column: cell for column, cell in cells.items() if column not in columns}
