"""Opens a table of people, whichever program saved it."""

import csv
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ....core import UserError, limits
from ..files import TABLES, File
from . import limesurvey, qualtrics, redcap
from .sheets import Row, Sheet, is_missing, lines_of, number, sheet_of
from .workbooks import WORKBOOKS

# A file with one of these suffixes may just as well be a transcript, or anything else.
PLAIN_TEXT = (".txt", ".tab", ".dat")
_PACKAGES = {".sav": "SPSS", ".zsav": "SPSS", ".dta": "Stata"}
PEOPLES_TABLES = (*TABLES, *WORKBOOKS, *_PACKAGES, ".arff")
_MOST_SECONDS = 600
_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+(?:'([^']*)'|"([^"]*)"|(\S+))""")
_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|mean|average):?")


def read_table(file: File, expected: Collection[str]) -> Sheet:
    if (suffix := file.place.suffix.lower()) not in (*PEOPLES_TABLES, *PLAIN_TEXT):
        raise UserError(f"{file.name} is not a table that can be read; save it as CSV or xlsx.")
    if suffix == ".arff":
        return _read_arff(file)
    if suffix in _PACKAGES:
        sheet = _read_package(file, _PACKAGES[suffix])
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
    (tidy or _drop_totals)(sheet)
    return sheet


def _drop_totals(sheet: Sheet) -> None:
    """A spreadsheet's last rows may sum up the others, and would be taken for people."""
    while len(sheet.rows) > 1:
        last, first = sheet.rows[-1], sheet.columns[0]
        worded = [column for column, cell in last.cells.items() if number(cell) is None and not is_missing(cell)]
        if worded != [first] or not _SUMMARY.fullmatch(word := last.cells[first]) or sheet.cells(first).count(word) > 1:
            return
        sheet.notes.append(f"Line {last.line} ({word}) sums up the others, and is not read.")
        sheet.rows.pop()


def _tidier(rows: Sequence[Sequence[str]], name: str, expected: Collection[str]) -> Callable[[Sheet], None] | None:
    """That of the survey program which wrote the rows, if any did."""
    if qualtrics.is_qualtrics(rows):
        return qualtrics.tidy
    if redcap.is_redcap(rows[0], name):
        return partial(redcap.tidy, expected=expected)
    return limesurvey.tidy if limesurvey.is_limesurvey(rows[0], rows[1:]) else None


def _numbered(header: Sequence[str]) -> list[str]:
    seen, names = Counter[str](), []
    for name in header:
        seen[name.casefold()] += 1
        names.append(f"{name} ({seen[name.casefold()]})" if name and seen[name.casefold()] > 1 else name)
    return names


def _read_package(file: File, package: str) -> Sheet:
    """Whatever the file declares to be missing is an empty cell."""
    script = Path(__file__).with_name("unpacking.py")
    command = [sys.executable, "-P", script, package, file.encoding or "", str(limits.ROWS)]
    try:
        finished = subprocess.run(command, input=file.read(), capture_output=True, timeout=_MOST_SECONDS)
        found: dict[str, Any] = json.loads(finished.stdout)
    except (subprocess.TimeoutExpired, ValueError):
        found = {"cause": "it is damaged"}
    if cause := found.get("cause"):
        remedy = f"save it again from {package}, or name its encoding"
        raise UserError(f"{file.name} cannot be read as {package} data ({cause}); {remedy}.")
    limits.check_rows(file.name, found["count"])
    columns = found["columns"]
    if not columns or not all(columns):
        raise UserError(f"{file.name} has no variables, or one without a name; save it again from {package}.")
    lines = enumerate(zip(*columns.values(), strict=False), 1)
    rows = [Row(line, dict(zip(columns, cells, strict=True))) for line, cells in lines if any(cells)]
    return Sheet(list(columns), rows, found["titles"], found["value_labels"], set(found["scales"]))


def _read_arff(file: File) -> Sheet:
    """Weka's ARFF, which openSMILE writes by default. SciPy's reader refuses its column of names."""
    lines = [(at, text) for at, line in enumerate(file.text().splitlines(), 1) if (text := line.strip())]
    columns = ["".join(found.groups("")) for _, text in lines if (found := _ATTRIBUTE.match(text))]
    rows = []
    for at, text in (line for line in lines if not line[1].startswith(("@", "%"))):
        cells = next(csv.reader([text], quotechar="'", skipinitialspace=True))
        if len(cells) != len(columns) or text.startswith("{"):
            raise UserError(f"Line {at} of {file.name} does not have a value for each attribute; save it as CSV.")
        rows.append(Row(at, {name: cell.strip('" ') for name, cell in zip(columns, cells, strict=True) if cell != "?"}))
    limits.check_rows(file.name, len(rows))
    return Sheet(columns, rows)
