"""The data files of the statistical packages SPSS and Stata."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from .....core import UserError, limits
from ...files import File
from ..sheets import Row, Sheet

PACKAGES = {".sav": "SPSS", ".zsav": "SPSS", ".dta": "Stata"}
_MOST_SECONDS = 600


def read_package(file: File) -> Sheet:
    """Whatever the file declares to be missing is an empty cell."""
    package, script = PACKAGES[file.path.suffix.lower()], Path(__file__).with_name("unpacking.py")
    command = [sys.executable, "-P", script, package, file.encoding or "", str(limits.ROWS)]
    found: dict[str, Any]
    try:
        found = json.loads(
            subprocess.run(command, input=file.read(), capture_output=True, timeout=_MOST_SECONDS).stdout
        )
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
