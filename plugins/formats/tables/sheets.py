"""Tables as spreadsheets save them: delimited text or a workbook, perhaps under a title."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from string import ascii_lowercase

from ....core import UserError, limits, squash
from ..files import File
from .workbooks import WORKBOOKS, worksheets

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", ".", *(f".{letter}" for letter in ascii_lowercase)}
# As spreadsheets show them in any language: #DIV/0!, #NAME?, #¡VALOR!, #N/A, #NV, Err:502.
_ERROR = re.compile(r"#[¡¿]?[^\W\da-z_][^\sa-z]{1,13}[!?]|#(N/[ADB]|NV|Н/Д|#+)|Err:\d{3}")
_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}\b)")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.I)
_TITLE_ROWS, _ROWS_SAMPLED = 30, 5
_LONGEST_COLUMN = 60

# Each line's number and cells.
Lines = list[tuple[int, list[str]]]
# A row's filled cells, by their columns' meanings.
Cells = dict[str, str]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    def get(self, *names: str) -> str:
        """The first of these columns that is filled, whatever its case and punctuation."""
        filled = {squash(column): cell for column, cell in self.cells.items() if cell}
        return next((filled[name] for name in map(squash, names) if name in filled), "")


@dataclass
class Sheet:
    """It is tidied in place, and `notes` tell the user what was done to it."""

    columns: list[str]
    rows: list[Row]
    # What some programs say about a column: its question, its codes' words, and whether it is a quantity.
    titles: dict[str, str] = field(default_factory=dict)
    value_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    scales: set[str] = field(default_factory=set)
    # The survey program that exported it, the column of that program's own IDs, and the others that it adds.
    program: str = ""
    key: str = ""
    bookkeeping: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def cells(self, column: str) -> list[str]:
        return [row.cells.get(column, "") for row in self.rows]

    def recode(self, column: str, changes: Mapping[str, str]) -> None:
        for row in self.rows if changes else ():
            if (cell := row.cells.get(column, "")) in changes:
                row.cells[column] = changes[cell]

    @cached_property
    def measured(self) -> set[str]:
        """The columns that open with numbers, some of them fractions. Thousands of these need no further look."""
        opening = {c: [number(row.cells.get(c, "")) for row in self.rows[:_ROWS_SAMPLED]] for c in self.columns}
        return {c for c, own in opening.items() if None not in own and any(isinstance(one, float) for one in own)}

    def column_named(self, names: Iterable[str]) -> str:
        """The first of these that it has, whatever the case and punctuation, or else nothing."""
        return next((own for name in names for own in self.columns if squash(own) == squash(name)), "")


def number(cell: str) -> int | float | None:
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace(",", ".")
    if not _NUMBER.fullmatch(cell := _THOUSANDS.sub("", cell)):
        return None
    return int(value) if (value := float(cell)).is_integer() else value


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING or is_error(cell)


def is_error(cell: str) -> bool:
    return cell.startswith(("#", "Err:")) and bool(_ERROR.fullmatch(cell))


def lines_of(file: File, expected: Collection[str]) -> tuple[Lines, int]:
    """With the header's place: the first row naming most `expected` columns, or else the first of the usual width."""
    wanted, longest = _squashed(frozenset(expected))

    def header_of(lines: Lines) -> tuple[tuple[int, int], int]:
        """How good the best header is, and its position."""
        top = [[cell for cell in cells if cell] for _, cells in lines[:_TITLE_ROWS]]
        hits = [len(wanted & {squash(cell) for cell in cells if len(cell) <= longest}) for cells in top]
        # One match under a row just as wide may be a value, such as 'patient' in a column of groups.
        named = [at for at, n in enumerate(hits) if n > 1 or (n and all(len(row) < len(top[at]) for row in top[:at]))]
        if named:
            at = max(named, key=lambda at: (hits[at], len(top[at])))
            return (hits[at], len(top[at])), at
        width = Counter(map(len, reversed(top))).most_common(1)[0][0] if top else 0
        return (0, width), next((at for at, cells in enumerate(top) if len(cells) >= width), 0)

    if file.name.lower().endswith(WORKBOOKS):
        sheets = [_filled(enumerate(rows, 1), file.name) for rows in worksheets(file)]
        if sum(header_of(lines)[0][0] > 1 for lines in sheets) > 1:
            raise UserError(f"{file.name} has several worksheets that could be the table; keep one.")
        lines = max(sheets, key=lambda lines: header_of(lines)[0])
    else:
        text = file.text()
        separator = max(
            ["\t", *(mark for mark in ",;|" if mark in text)],
            key=lambda mark: header_of(_filled(_top(text, mark), file.name))[0],
        )
        lines = split_lines(text, separator, file.name)
    if not lines:
        raise UserError(f"{file.name} is empty; check the file.")
    return lines, header_of(lines)[1]


@lru_cache(maxsize=4)
def _squashed(names: frozenset[str]) -> tuple[set[str], int]:
    """With a length past which no cell can be one of them."""
    return set(map(squash, names)), max([_LONGEST_COLUMN, *map(len, names)])


def sheet_of(lines: Lines, source: str) -> Sheet:
    """The first line is the header."""
    (_, header), *body = lines
    columns = [name for name in header if name]
    if twice := [name for name, times in Counter(map(str.casefold, columns)).items() if times > 1]:
        raise UserError(f"{source} has two columns named '{twice[0][:60]}'; rename one.")
    # pandas and R put row numbers in a first column with no name.
    first = header.index(columns[0])
    rows = []
    for line, cells in body:
        if stray := [cell for at, cell in enumerate(cells) if cell and at > first and not any(header[at : at + 1])]:
            raise UserError(
                f"Line {line} of {source} has '{stray[0][:40]}' under no column name; name the column, or put "
                "quotation marks around cells that hold the separator."
            )
        if cells != header:
            rows.append(Row(line, {name: cell for name, cell in zip(header, cells, strict=False) if name}))
    return Sheet(columns, rows)


def split_lines(text: str, separator: str, name: str) -> Lines:
    csv.field_size_limit(limits.TEXT_BYTES)
    # Spreadsheets quote whole cells, but in the corpora's tab-separated files a quotation mark is plain text.
    quoted = separator != "\t" or _quotes_whole_cells(text)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=quoting,
        skipinitialspace=True,
        strict=True,
    )
    try:
        return _filled(((reader.line_num, cells) for cells in reader), name)
    except csv.Error:
        raise UserError(f"{name} has a quotation mark out of place, at or before line {reader.line_num}.") from None


def _quotes_whole_cells(text: str) -> bool:
    rest = re.sub(r'(?<![^\t\r\n])"(?:[^"\t]|"")*+"(?![^\t\r\n])', "", text)
    return not re.search(r'(?<![^\t\r\n])"', rest)


def _top(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = (line[:10_000] for line in io.StringIO(text, newline=None) if line.strip(" \t\n,;"))
    for line in islice(lines, _TITLE_ROWS):
        yield 0, next(csv.reader([line], delimiter=separator))


def _filled(lines: Iterable[tuple[int, list[str]]], name: str) -> Lines:
    filled = []
    for line, cells in lines:
        spaced = (unicodedata.normalize("NFC", cell).replace("\u00a0", " ") for cell in cells)
        if any(cells := [cell.strip().strip("\ufeff\u200b\0") for cell in spaced]):
            filled.append((line, cells))
        limits.check_rows(name, len(filled))
    return filled
