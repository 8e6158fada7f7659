"""What a table's cells stand for as labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta

import numpy as np

from ....core import Instrument, Label, UserError, iso_dates, shortlist, squash
from ..files import Note
from .sheets import Sheet, is_missing, number

SEXES = {"f": "female", "female": "female", "woman": "female", "m": "male", "male": "male", "man": "male"}
TRUTHS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "validation", "valid", "val"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL = re.compile(r"[+-]?\d+([.,])\d+")
_ABOUT_A_DAY = re.compile(r"(?:\b|_)(?:date|dob|born|birthdate|birthday|datum)(?:\b|_)")
_EXCELS_EPOCH = date(1899, 12, 30)
# As in '1 - Several days' and 'Several days (1)'.
_NUMBER_BESIDE = re.compile(r"^\W{0,2}\d\W+|\W{1,3}\d\W?$")
# What tools write where they could measure nothing.
UNMEASURED = re.compile(r"[+-]?inf(inity)?|-*undefined-*|\?|none|#\S+|-nan|-?1\.#\w+", re.I)
_MAYBE_GROUPED = re.compile(r"(?m)[1-9]\d{0,2}[.,'’]\d{3}(?:[.,]\d+)?$")


def plain(cell: str) -> str:
    """Lower case, with 1.0 as 1."""
    return cell.lower() if (value := number(cell)) is None else str(value)


def values_of(name: str, cells: Sequence[str], note: Note, instruments: Sequence[Instrument]) -> dict[str, Label]:
    """What each spelling in a column stands for. An empty cell is absent."""
    spellings = [cell for cell, _ in Counter(cells).most_common() if cell]
    if name == "split":
        return _coded(name, spellings, _SPLITS)
    if name in ("depressed", "mci") or {cell.lower() for cell in spellings} <= {"true", "false"}:
        return _coded(name, spellings, TRUTHS)
    numbers = {cell: value for cell in spellings if (value := number(cell)) is not None}
    sexes = {cell: SEXES.get(squash(unicodedata.normalize("NFKC", cell))) for cell in spellings if name == "sex"}
    if others := [cell for cell, sex in sexes.items() if not sex]:
        note(f"In the column sex, what is neither female nor male is kept as it is: {shortlist(others, 3)}.")
    if name == "sex" and len(numbers) < len(spellings):
        return {cell: sexes[cell] or cell.lower() for cell in spellings}
    # Two digits do not tell the century of a birth.
    if (name == "visit" or all(re.search(r"\d{4}", cell) for cell in spellings)) and (dates := iso_dates(spellings)):
        return {**dates}
    words = [cell for cell in spellings if cell not in numbers]
    if not words or any(name in instrument.ranges for instrument in instruments):
        _check_marks(name, list(numbers), note)
        numbers |= answer_numbers(words, name, instruments)
        answers = next((one.answers for one in instruments if name in one.item_labels), ())
        if answers and (strange := [cell for cell in words if cell not in numbers]):
            raise UserError(
                f"The column {name} holds '{strange[0][:60]}'; write one of {', '.join(answers)} or its number, or "
                "name it as a code for a missing value."
            )
        return {cell: numbers.get(cell, cell) for cell in spellings}
    if len(numbers) > len(words):
        note(f"The column {name} is read as classes, since it holds {shortlist(words, 3)} among its numbers.")
    commonest = {cell.casefold(): cell for cell in reversed(spellings)}
    if merged := [cell for cell in spellings if commonest[cell.casefold()] != cell]:
        note(f"In the column {name}, {shortlist(merged, 3)} is read in its commoner letter case.")
    return {cell: commonest[cell.casefold()] for cell in spellings}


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
        filled = {cell for cell in cells if not is_missing(cell) and not UNMEASURED.fullmatch(cell)}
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


def from_serials(column: str, cells: Collection[str], note: Note) -> dict[str, str]:
    """Excel counts days, and a cell that has lost its format shows the count. Only the column's name tells."""
    if not cells or not _ABOUT_A_DAY.search(column.lower()) or not all(re.fullmatch(r"[1-5]\d{4}", c) for c in cells):
        return {}
    note(f"The numbers in the column {column} are read as Excel's dates.")
    return {cell: str(_EXCELS_EPOCH + timedelta(int(cell))) for cell in cells}


def without_grouping(columns: Mapping[str, Collection[str]], note: Note) -> dict[str, dict[str, str]]:
    """Changes by column. Where the table shows its decimal mark, the other mark only groups thousands."""
    every = {cell for cells in columns.values() for cell in cells}
    marks = {found[1] for cell in every if (found := _DECIMAL.fullmatch(cell)) and not _GROUPED.fullmatch(cell)}
    changes = {}
    for name, cells in columns.items():
        own = {}
        for found in filter(None, map(_THOUSANDS.fullmatch, cells)):
            if not _GROUPED.fullmatch(cell := found[0]) or (len(marks) == 1 and found[1] not in marks):
                own[cell] = cell.replace(found[1], "")
        if own:
            note(f"In the column {name}, numbers such as {min(own)} are read as thousands.")
            changes[name] = own
    return changes


def answer_numbers(cells: Iterable[str], item: str, instruments: Sequence[Instrument]) -> dict[str, int]:
    """The cells that are one of an item's answers in words. The words decide, and not a number beside them."""
    answers = next((one.numbered_answers for one in instruments if item in one.item_labels), {})
    numbers = {_gist(answer): at for at, answer in answers.items()}
    keys = {cell: (_gist(cell), _gist(_NUMBER_BESIDE.sub("", cell))) for cell in cells} if numbers else {}
    return {cell: numbers[key] for cell, own in keys.items() for key in reversed(own) if key and key in numbers}


def _gist(answer: str) -> str:
    return squash(re.sub(r"(?i)\b(of|the)\b", "", re.sub(r"(?i)\bover\b", "more than", answer)))


def _coded(name: str, spellings: Sequence[str], meanings: Mapping[str, Label]) -> dict[str, Label]:
    if strange := [cell for cell in spellings if plain(cell) not in meanings]:
        choices = "train, dev or test" if name == "split" else "yes or no"
        raise UserError(f"The column {name} holds '{strange[0]}'; write {choices}, or leave the cell empty.")
    return {cell: meanings[plain(cell)] for cell in spellings}


def _check_marks(name: str, cells: Sequence[str], note: Note) -> None:
    """1,234 is a decimal only where another cell shows that the comma is the decimal mark. A point usually is."""
    decimal = {mark for mark in ".," for cell in cells if mark in cell and not _GROUPED.fullmatch(cell)}
    for cell in (doubtful := list(filter(_GROUPED.fullmatch, cells))):
        if cell[-4] not in (decimal or "."):
            raise UserError(
                f"In the column {name}, '{cell}' could be a decimal or a thousand; write numbers with a decimal point "
                "and no grouping."
            )
    if doubtful and not decimal:
        note(f"In the column {name}, numbers such as {doubtful[0]} are read as decimals, and not as thousands.")
