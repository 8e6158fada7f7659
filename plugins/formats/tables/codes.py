"""Cells that stand for something else: errors, codes for a missing value, and the codes that a file explains."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ....core import Instrument, Refusal, shortlist, squash
from ..files import Note
from .cells import TRUTHS, answer_numbers, from_serials, plain, without_grouping
from .columns import SOURCES, standard_names
from .sheets import Sheet, is_error, is_missing, number
from .workbooks import UNSAVED

EVERY_COLUMN = "*"
_NO_ANSWER = re.compile(
    r"missing|refused?|declined|unknown|skipped|noanswer|notanswered|notapplicable|notasked|notassessed|notdone"
    r"|i?(do|would)?(nt|not)know|i?prefernotto(say|answer)|inf|infinity"
)
# How many times the largest of a column's other values each must be, before it is doubted.
_HIGH_CODES = {
    **dict.fromkeys((99, 999, 9999, 99999, 999999, 99.9, 999.9), 1.5),
    **dict.fromkeys((77, 88, 97, 98, 666, 777, 888, 996, 997, 998, 7777, 8888, 9997, 9998), 3),
}
_LOW_CODES = {-7, -8, -9, -66, *(-code for code in _HIGH_CODES)}
_PLACES = re.compile("(?i)region|continent|country|market|territory|zone|area")
_NOT_LABELS = ("participant", "ignore", "visit", "feature", *SOURCES)

# The codes that mean 'missing', by column.
Missing = Mapping[str, Sequence[str]]


def declared_for(column: str, meaning: str, missing: Missing) -> list[str]:
    """Whichever of the column's two names was mentioned last counts."""
    own = [codes for name, codes in missing.items() if name != EVERY_COLUMN and _names(name, column, meaning)]
    return list(own[-1]) if own else []


def decode_cells(
    sheet: Sheet, meanings: Mapping[str, str], missing: Missing, instruments: Sequence[Instrument], note: Note
) -> None:
    """Leaves nothing in the cells that hold no value, words for the codes of classes, and plain numbers."""
    if strange := [n for n in missing if n != EVERY_COLUMN and not any(_names(n, *pair) for pair in meanings.items())]:
        note(f"Codes for a missing value were given for {shortlist(strange)}, which is not among the columns.")
    labels = {column: set(sheet.cells(column)) for column, meaning in meanings.items() if meaning not in _NOT_LABELS}
    ungrouped, standard = without_grouping(labels, note), standard_names(instruments)
    for column, meaning in meanings.items():
        if meaning == "ignore" or (meaning == "feature" and not missing):
            continue
        times, words = Counter(filter(None, sheet.cells(column))), sheet.value_labels.get(column, {})
        codes = [*declared_for(column, meaning, missing), *missing.get(EVERY_COLUMN, ())]
        declared = set(map(plain, codes)) if meaning != "participant" else set()
        errors = sorted(cell for cell in times if is_error(cell) and cell != UNSAVED)
        if UNSAVED in times:
            note(
                f"The column {column} has formulas with no saved value ({times[UNSAVED]}), which are read as missing; "
                "to use them, open the workbook in a spreadsheet program and save it."
            )
        gone = [cell for cell in times if declared and plain(cell) in declared]
        if meaning not in _NOT_LABELS:
            gone += _refusals(times.keys() - {*gone, *errors}, words, meaning, instruments)
        if listed := [*errors, *gone]:
            count = sum(times[cell] for cell in set(listed))
            note(f"In the column {column}, {shortlist(listed, 4)} is read as missing ({count} of its cells).")
        if meaning not in standard:
            listed += _blanks(column, times, labels, "none" in map(plain, codes), note)
        elif meaning not in ("participant", *SOURCES):
            listed += filter(is_missing, times)
        empty = dict.fromkeys([*listed, UNSAVED] if UNSAVED in times else listed, "")
        rest = [cell for cell in times if cell not in empty]
        days = from_serials(column, rest, note) if column in labels or meaning == "visit" else {}
        worded = _worded(rest, words, meaning, column in sheet.scales, instruments)
        sheet.recode(column, ungrouped.get(column, {}) | days | empty | worded)


def doubtful_codes(
    sheet: Sheet, meanings: Mapping[str, str], missing: Missing, instruments: Sequence[Instrument]
) -> dict[str, list[str]]:
    """Usual codes for a missing value that lie far from their column's other values, and that nobody has explained."""
    ranges, found = {name: own for one in instruments for name, own in one.ranges.items()}, {}
    for column, meaning in meanings.items():
        if meaning in _NOT_LABELS or declared_for(column, meaning, missing):
            continue
        values = {number(cell) for cell in set(sheet.cells(column)) if not is_missing(cell)}
        codes = sorted(value for value in values if value and (value in _HIGH_CODES or value in _LOW_CODES))
        others = [value for value in values if value is not None and value not in codes]
        if meaning in ranges:
            low, high = ranges[meaning]
            codes = [code for code in (-1, *codes) if code in values and not low <= code <= high]
        elif others:
            low, high = min(others), max(others)
            codes = [code for code in codes if _stands_apart(code, low, high)]
            # -1 is as often a real value, unless everything else is well above it.
            codes += [-1] * (low == -1 and len(others) > 2 and sorted(others)[1] > 2)
        else:
            codes = [code for code in codes if abs(code) >= 99 and None in values]
        if codes:
            found[column] = list(map(str, codes))
    return found


def ask_about(doubtful: Mapping[str, Sequence[str]]) -> Refusal:
    held = shortlist(f"{column} holds {' and '.join(codes)}" for column, codes in doubtful.items())
    column, codes = next(iter(doubtful.items()))
    return Refusal(
        f"The column {held}, which may be a code for a missing value; say which codes mean missing, or give "
        "'none' for a column whose values are all real.",
        typed=f'--missing "{column}={",".join(codes)}"',
    )


def _blanks(
    column: str, cells: Collection[str], labels: Mapping[str, Collection[str]], are_real: bool, note: Note
) -> set[str]:
    """The usual marks for no value, in a column of the user's own. Among classes, NA may be North America."""
    marks = set(filter(is_missing, cells))
    words = [cell for cell in cells if cell not in marks and number(cell) is None]
    if not words or not marks:
        return marks
    if are_real:
        return set(filter(is_error, marks))
    if "NA" in marks and all(map(str.isupper, words)):
        if _PLACES.search(column) and sum("NA" in own for own in labels.values()) == 1:
            note(f"In the column {column}, NA is read as a place; if it means 'missing', name it as a code for that.")
            return marks - {"NA"}
        note(f"In the column {column}, NA is read as missing; if it is a class, give 'none' as the column's codes.")
    return marks


def _stands_apart(code: float, low: float, high: float) -> bool:
    if code > 0:
        return code > _HIGH_CODES[code] * max(high, 1)
    return low >= 0 or code < 3 * min(low, -high)


def _names(name: str, column: str, meaning: str) -> bool:
    return squash(name) in (squash(column), squash(meaning))


def _refusals(
    cells: Collection[str], words: Mapping[str, str], meaning: str, instruments: Sequence[Instrument]
) -> list[str]:
    """'Refused' among numbers, or among a questionnaire's answers, is no value. Among other words it is a class."""
    found = sorted(cell for cell in cells if _NO_ANSWER.fullmatch(squash(words.get(cell, cell))))
    answers = answer_numbers(found, meaning, instruments)
    rest = [cell for cell in cells if cell not in found and not is_missing(cell)]
    is_score = any(meaning in one.ranges for one in instruments)
    is_numeric = rest and all(number(cell) is not None for cell in rest)
    return [cell for cell in found if cell not in answers] if is_score or is_numeric else []


def _worded(
    cells: Sequence[str], words: Mapping[str, str], meaning: str, is_scale: bool, instruments: Sequence[Instrument]
) -> dict[str, str]:
    """A file's words replace its codes only where every code has one, and the column is not a quantity."""
    if not words or not words.keys() >= set(cells):
        return {}
    said = {cell: words[cell] for cell in cells}
    if any(meaning in one.ranges for one in instruments):
        return said if len(answer_numbers(said.values(), meaning, instruments)) == len(said) else {}
    if meaning in ("depressed", "mci"):
        return said if all(plain(word) in TRUTHS for word in said.values()) else {}
    return {} if meaning == "age" or (is_scale and meaning not in ("sex", "language", "split", "visit")) else said
