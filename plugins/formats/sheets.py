"""Delimited text as rows of named cells."""

import csv
import io
import re

from ...core import UserError

Row = dict[str, str]
_MISSING = {"", "na", "n/a", "nan", "null"}


def read_rows(content: bytes, source: str) -> list[Row]:
    """Column names are lower-cased. Empty cells and empty rows are left out."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{source} is not UTF-8 text; save it as CSV UTF-8.") from None
    separator = max("\t,;", key=text.lstrip().partition("\n")[0].count)
    quoting = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, quoting=quoting)
    header, *rows = [[cell.strip() for cell in line] for line in lines if any(map(str.strip, line))] or [[]]
    names = [name.lower() for name in header]
    return [{name: cell for name, cell in zip(names, row, strict=False) if name and cell} for row in rows]


def number(cell: str) -> int | float | None:
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d+)?", cell, re.I):
        return None
    value = float(cell.replace(",", "."))
    return int(value) if value.is_integer() else value


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING
