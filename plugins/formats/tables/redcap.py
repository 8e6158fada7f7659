"""REDCap's exports, with raw values or with labels: a row for each record, event and instance of a repeating form."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from ....core import shortlist, squash
from ..files import Note
from .sheets import Cells, Sheet

REDCAP = "REDCap"
EVENTS = ("redcap_event_name", "event_name")
INSTANCES = ("redcap_repeat_instance", "repeat_instance")
_FORMS = ("redcap_repeat_instrument", "repeat_instrument")
_OWN = re.compile(r"(redcap_)?(repeat.instrument|repeat.instance|survey.identifier)|(complete\?|survey timestamp).*")
_STATES = {"", "0", "1", "2"}
# Its standard reasons for a missing value. An export of labels has them in brackets, after their meaning.
_MISSING = re.compile(r"(?:.{1,40} \()?(?:NI|INV|UNK|NASK|ASKU|NAV|NAVU|MSK)\)?")


def is_redcap(header: Sequence[str], name: str) -> bool:
    names = [column.lower() for column in header]
    return (
        any(column.startswith("redcap_") or column == "complete?" for column in names)
        or (names[0] == "record_id" and names[-1].endswith("_complete"))
        or {"event name", "record id"} <= set(names)
        or {"repeat instrument", "repeat instance"} <= set(names)
        or bool(re.search(r"_DATA(_LABELS)?_\d{4}-\d\d-\d\d_\d{4}", name))
    )


def tidy(sheet: Sheet, expected: Collection[str]) -> None:
    """The record's ID is the first column, whatever the project calls it."""
    _join_twins(sheet, expected)
    key, names = sheet.columns[0], {column: column.lower() for column in sheet.columns}
    forms = [
        name.removesuffix("_complete")
        for column, name in names.items()
        if name.endswith("_complete") and _STATES.issuperset(sheet.cells(column))
    ]
    own = {form + ending for form in forms for ending in ("_complete", "_timestamp")}
    sheet.program, sheet.key = REDCAP, key
    sheet.bookkeeping = {key, *(column for column, name in names.items() if name in own or _OWN.fullmatch(name))}
    spellings = {cell for column in sheet.columns[1:] for cell in sheet.cells(column)}
    if codes := sorted(filter(_MISSING.fullmatch, spellings)):
        sheet.notes.append(f"REDCap's codes for a missing value are read as such: {shortlist(codes)}.")
        for column in sheet.columns[1:]:
            sheet.recode(column, dict.fromkeys(codes, ""))


def _join_twins(sheet: Sheet, expected: Collection[str]) -> None:
    """The forms of two events may each have a field with one label, such as a questionnaire's total."""
    for column in sheet.columns.copy():
        first = re.sub(r" \(\d+\)$", "", column)
        is_twin = first != column and first in sheet.columns and squash(first).startswith((*map(squash, expected),))
        if is_twin and not any(map(all, zip(sheet.cells(first), sheet.cells(column), strict=True))):
            sheet.notes.append(f"The columns named '{first}' are read as one, since no row fills two of them.")
            sheet.columns.remove(column)
            for row in sheet.rows:
                row.cells[first] = row.cells.pop(column, "") or row.cells.get(first, "")


def with_instances_settled(
    sheet: Sheet, rows: list[Cells], contents: Collection[str], scores: Collection[str], note: Note
) -> list[Cells]:
    """Each instance of a form that holds the recording is a visit, with the labels of its event's own row.

    `rows` are the sheet's, by meaning. `contents` and `scores` are the meanings of recordings and of questionnaires.
    """
    form, instance, event = (sheet.column_named(names) for names in (_FORMS, INSTANCES, EVENTS))
    places = [[row.cells.get(column, "") for column in (form, instance, event)] for row in sheet.rows]
    if all(number in ("", "1") for _, number, _ in places):
        return rows
    holds: dict[str, set[str]] = defaultdict(set)
    for (own, number, _), row in zip(places, rows, strict=True):
        if number:
            holds[own] |= row.keys()
    recorded = {own for own, names in holds.items() if not own or names.intersection(contents)}
    scored = {own for own, names in holds.items() if names.intersection(scores)}
    # One recording beside several scores is left to be refused.
    visiting = recorded | scored if recorded or not any(row.keys() & contents for row in rows) else set()
    if len(visiting) > 1:
        note(f"Instances of the repeating forms {shortlist(sorted(filter(None, visiting)))} are paired by number.")
    groups: dict[tuple[str, str], list[tuple[str, Cells]]] = defaultdict(list)
    for (own, number, occasion), row in zip(places, rows, strict=True):
        groups[row["participant"], occasion].append((number if own in visiting else "", row))
    steady = [[row for number, row in group if not number] for group in groups.values()]
    names = {name for own, held in holds.items() if own not in visiting for name in held} - {*scores, "participant"}
    if varying := sorted(n for n in names if any(len({row[n] for row in own if n in row}) > 1 for own in steady)):
        note(f"Columns of a repeating form that have several values at one visit are not read: {shortlist(varying)}.")
    settled = []
    for (_, occasion), group in groups.items():
        kept = [(number, {name: row[name] for name in row if name not in varying}) for number, row in group]
        common = {name: row[name] for number, row in kept if not number for name in row if name not in contents}
        common.pop("visit", None)
        has_instances = any(number for number, _ in kept)
        for number, row in kept:
            if not has_instances:
                settled.append(row)
            elif number or row.keys() & contents:
                named = row.get("visit", "")
                is_its_own = named and squash(named) != squash(occasion)
                visit = named if is_its_own else f"{occasion or 'instance'} #{number or 0}"
                settled.append(common | row | {"visit": visit})
    return settled
