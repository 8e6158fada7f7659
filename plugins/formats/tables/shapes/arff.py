"""Weka's ARFF, which openSMILE writes by default. SciPy's reader refuses its column of names."""

import csv
import re

from .....core import UserError, limits
from ...files import File
from ..sheets import Row, Sheet

_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+(?:'([^']*)'|"([^"]*)"|(\S+))""")


def read_arff(file: File) -> Sheet:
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
