"""Turns an SPSS or Stata file into JSON, in a process of its own, since a damaged file can crash the library."""

import io
import json
import re
import sys
import unicodedata
from typing import Any

import numpy as np
import pyreadstat


def unpacked(content: bytes, package: str, encoding: str | None, most_rows: int) -> dict[str, Any]:
    read = pyreadstat.read_sav if package == "SPSS" else pyreadstat.read_dta
    # Room is made for as many rows as the file claims to have.
    about = read(io.BytesIO(content), metadataonly=True, output_format="dict", encoding=encoding)[1]
    if (count := about.number_rows or 0) > most_rows:
        return {"count": count}
    # The library knows only the commoner formats of a date, and would give the others as counts of seconds or days.
    forms = [form for form in about.original_variable_types.values() if form]
    data, about = read(
        io.BytesIO(content),
        output_format="dict",
        encoding=encoding,
        extra_date_formats=[form for form in forms if re.match(r"[AEJS]?DATE\d*$|QYR|MOYR|WKYR|%-?t?d", form)],
        extra_datetime_formats=[form for form in forms if re.match(r"DATETIME|YMDHMS|%-?t[cC](?![Hh])", form)],
    )
    kinds = about.readstat_variable_types
    return {
        "count": about.number_rows or 0,
        "columns": {name: [_shown(value, kinds[name]) for value in values] for name, values in data.items()},
        "titles": {name: title for name, title in about.column_names_to_labels.items() if title},
        "value_labels": {
            name: {_shown(code, kinds[name]): _shown(word, "string") for code, word in words.items()}
            for name, words in about.variable_value_labels.items()
        },
        "scales": [name for name, measure in about.variable_measure.items() if measure in ("scale", "ordinal")],
    }


def _shown(value: Any, kind: str) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        # Stata's usual numbers have single precision, in which 22.1 is 22.100000381.
        return str(np.float32(value) if kind == "float" else value).removesuffix(".0")
    return unicodedata.normalize("NFC", str(value)).strip()


if __name__ == "__main__":
    try:
        result = unpacked(sys.stdin.buffer.read(), sys.argv[1], sys.argv[2] or None, int(sys.argv[3]))
    except Exception as error:  # Besides its own errors, the library lets through those of decoding and of dates.
        result = {"cause": " ".join(str(error).split())[:100] or "it is damaged"}
    print(json.dumps(result))
