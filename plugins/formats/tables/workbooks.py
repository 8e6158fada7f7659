"""Excel's workbooks, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ....core import UserError, limits
from ..files import File

WORKBOOKS = (".xlsx", ".xlsm")
# Stands for a formula that no spreadsheet program has worked out yet. It is spelled like their errors.
UNSAVED = "#UNSAVED!"
_EXCELS_ROWS = 1 << 20
_MOST_CELLS = 50_000_000

Place = tuple[int, int, int]


def worksheets(file: File) -> list[list[list[str]]]:
    content = file.read()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.check_size(file.name, sum(part.file_size for part in archive.infolist()), limits.TEXT_BYTES)
            parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
            has_formulas = any(re.search(rb"<(?:\w+:)?f[ >]", part) for part in parts)
        formulas = {at for at, cell in _cells(content, False) if cell.data_type == "f"} if has_formulas else set()
        shown, results = {}, {}
        for place, cell in _cells(content, True):
            shown[place] = _shown(cell.value, cell.number_format) if cell.value is not None else ""
            if place in formulas:
                results[place] = "" if cell.data_type == "str" and cell.value is None else cell.value
    except (UserError, MemoryError):
        raise
    except Exception:  # openpyxl lets through whatever a damaged part provokes.
        raise UserError(f"{file.name} cannot be read as a workbook; save it again as xlsx, with no password.") from None
    # Some libraries write 0 as the result of every formula.
    all_zero = len(results) > 1 and set(results.values()) == {0}
    shown |= {place: UNSAVED for place, result in results.items() if result is None or all_zero}
    sheets: dict[int, list[list[str]]] = {}
    for (sheet, line, column), text in shown.items():
        if text:
            rows = sheets.setdefault(sheet, [])
            rows += ([] for _ in range(line + 1 - len(rows)))
            rows[line] += [*[""] * (column - len(rows[line])), text]
    return list(sheets.values()) or [[]]


def _cells(content: bytes, saved_values: bool) -> Iterator[tuple[Place, Any]]:
    import openpyxl
    from openpyxl.cell.read_only import EMPTY_CELL

    with warnings.catch_warnings(action="ignore"):
        book, count = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=saved_values), 0
    for at, sheet in enumerate(book.worksheets):
        sheet.reset_dimensions()  # pyright: ignore[reportAttributeAccessIssue]
        for line, row in enumerate(sheet.iter_rows()):
            if line > _EXCELS_ROWS or (count := count + len(row)) > _MOST_CELLS:
                raise ValueError
            yield from (((at, line, column), cell) for column, cell in enumerate(row) if cell is not EMPTY_CELL)


def _shown(value: object, style: str | None) -> str:
    """An ID such as 007 is stored as 7, with its zeros in the cell's format."""
    value = int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
    return str(value).zfill(len(style)) if isinstance(value, int) and style and not style.strip("0") else str(value)
