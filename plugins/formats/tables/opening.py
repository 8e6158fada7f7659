"""Opens a table of people, whichever program saved it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from ....core import UserError
from ..files import TABLES, File
from . import limesurvey, qualtrics, redcap
from .packages import PACKAGES, read_package
from .shapes.arff import read_arff
from .sheets import Sheet, is_missing, lines_of, number, sheet_of
from .workbooks import WORKBOOKS

# A file with one of these suffixes may just as well be a transcript, or anything else.
PLAIN_TEXT = (".txt", ".tab", ".dat")
PEOPLES_TABLES = (*TABLES, *WORKBOOKS, *PACKAGES, ".arff")
_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|mean|average):?")


def read_table(file: File, expected: Collection[str]) -> Sheet:
    if (suffix := file.path.suffix.lower()) not in (*PEOPLES_TABLES, *PLAIN_TEXT):
        raise UserError(f"{file.name} is not a table that can be read; save it as CSV or xlsx.")
    if suffix == ".arff":
        return read_arff(file)
    if suffix in PACKAGES:
        sheet = read_package(file)
        tidy = _tidier([sheet.columns], file.name, expected)
    else:
        lines, at = lines_of(file, expected)
        rows = [cells for _, cells in lines]
        # The row of questions may look more like a header than the row of names above it.
        if at and qualtrics.is_qualtrics(rows[at - 1 : at + 2]):
            at -= 1
        tidy, (line, header) = _tidier(rows[at:], file.name, expected), lines[at]
        # Survey programs let several columns have one name.
        sheet = sheet_of([(line, _numbered(header) if tidy else header), *lines[at + 1 :]], file.name)
    return tidy(sheet) if tidy else _without_totals(sheet)


def _without_totals(sheet: Sheet) -> Sheet:
    """A spreadsheet's last rows may sum up the others, and would be taken for people."""
    if len(sheet.rows) < 2:
        return sheet
    *others, last = sheet.rows
    words = [(column, cell) for column, cell in last.cells.items() if number(cell) is None and not is_missing(cell)]
    if len(words) != 1:
        return sheet
    column, word = words[0]
    if column != sheet.columns[0] or not _SUMMARY.fullmatch(word) or sheet.cells(column).count(word) > 1:
        return sheet
    note = f"Line {last.line} ({word}) sums up the others, and is not read."
    return _without_totals(replace(sheet, rows=others, notes=[*sheet.notes, note]))


def _tidier(rows: Sequence[Sequence[str]], name: str, expected: Collection[str]) -> Callable[[Sheet], Sheet] | None:
    """That of the survey program which wrote the rows, if any did."""
    if qualtrics.is_qualtrics(rows):
        return qualtrics.tidied
    if redcap.is_redcap(rows[0], name):
        return lambda sheet: redcap.tidied(sheet, expected)
    return limesurvey.tidied if limesurvey.is_limesurvey(rows[0], rows[1:]) else None


def _numbered(header: Sequence[str]) -> list[str]:
    seen, names = Counter[str](), []
    for name in header:
        seen[name.casefold()] += 1
        names.append(f"{name} ({seen[name.casefold()]})" if name and seen[name.casefold()] > 1 else name)
    return names
