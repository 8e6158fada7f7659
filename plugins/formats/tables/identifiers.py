"""Whose each row of a table is."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Sequence

from ....core import UserError, shortlist, visit_of
from ..files import Note
from .sheets import Cells, Sheet, is_missing

_NAMING = re.compile(
    r"(?i)(?:^|[\W_])(?:id|pid|code|name|subject|subj|participant|patient|person|respondent|user|username|author|"
    r"speaker|e.?mail|number|nr|proband|vp|(?:pat|part|resp|case|user|client|child)id)(?:$|[\W_])|"
    r"(?-i:[a-z]I[Dd]$)|编号"
)
_CODE = re.compile(r"[^\W\d]+[_-]?\d+")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d")
_STATES = {"yes", "no", "true", "false", "checked", "unchecked"}
_WHOSE = (
    "first|last|given|family|middle|maiden|birth|full|legal|preferred|nick|sur|fore|user|your|participant|patient|pt|"
    "subject|respondent|client|contact|kin|mother|father|parent|guardian|carer|caregiver|spouse|partner|child|f|l|"
    "vor|nach|familien|voor|achter"
)
# Each kind of personal detail: the words of its heading, and what most of its cells then look like.
_PERSONAL = [
    (rf"\b({_WHOSE})( ?s)? ?names?\b|\bname (first|last|full)\b|\binitials\b|\bsignature\b", r"\D{1,60}"),
    (r"^(name|naam|nom|pr[eé]nom|nombre|apellidos?|nome|cognome|姓名)( \d+)?$", r"\D{1,60}"),
    (
        r"phone|\b(tel|telefon\w*|mobile?|cell|handy|fax|contact|mrn|ssn|nhs|medical record)\b|电话",
        r"(\D{0,5}\d){6,}\D*",
    ),
    (r"\b(address|adresse|street|stra(ß|ss)e|ip)\b", r"(?s)(?=.*\d).{8,}"),
    ("", r"[^\s@]+@[^\s@]+\.\w+|(\+\d{1,3}[ -]|\(\d{2,5}\) ?)\d[\d ()-]{5,}\d|\d{3}-\d{3}-\d{4}"),
]


def id_key(name: str) -> str:
    """What is left of an ID in any letter case, and once a spreadsheet has taken it for a number."""
    key = name.casefold()
    return key.removesuffix(".0").lstrip("0") or "0" if re.fullmatch(r"\d+(\.0)?", key) else key


def check_ids(ids: Sequence[str]) -> None:
    """One person under two IDs would end up on both sides of a split."""
    seen: dict[str, str] = {}
    for person in ids:
        if visit := visit_of(person):
            raise UserError(f"The ID '{person}' reads as a visit; put '{visit}' in a column visit, or drop the @.")
        if _ROUNDED.fullmatch(person):
            raise UserError(f"A spreadsheet has rounded the ID '{person}'; export the table again, with IDs as text.")
        if seen.setdefault(key := id_key(person), person) != person:
            raise UserError(f"The IDs '{seen[key]}' and '{person}' look like one person; spell them alike, or apart.")


def possible_ids(sheet: Sheet, columns: Collection[str]) -> list[str]:
    """Those that are named like an ID, or are full of codes such as p07."""

    def is_coded(column: str) -> bool:
        cells = set(filter(None, sheet.cells(column)))
        return len(cells) > 1 and all(map(_CODE.fullmatch, cells))

    return [c for c in columns if _NAMING.search(c) or _NAMING.search(sheet.titles.get(c, "")) or is_coded(c)]


def is_personal(sheet: Sheet, column: str) -> bool:
    """Whether it holds people's names, or ways to reach them. A heading alone may be 'phone' for a kind of visit."""
    if column in sheet.measured:
        return False
    cells = [cell[:200] for cell in sheet.cells(column) if not is_missing(cell) and cell.lower() not in _STATES]
    spaced = (re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])", " ", name) for name in (column, sheet.titles.get(column, "")))
    headings = [name.strip().lower() for name in spaced]
    return any(
        any(re.search(words, name) for name in headings)
        and 2 * sum(bool(re.fullmatch(look, c)) for c in cells) > len(cells)
        for words, look in _PERSONAL
    )


def spread_over_records(sheet: Sheet, column: str) -> list[str]:
    """REDCap has a field only in the row of the event at which it was asked."""
    records = sheet.cells(sheet.key)
    given = {record: cell for record, cell in zip(records, sheet.cells(column), strict=True) if record and cell}
    return [cell or given.get(record, "") for record, cell in zip(records, sheet.cells(column), strict=True)]


def invent_ids(rows: Sequence[Cells], contents: Sequence[str], note: Note) -> None:
    """They come from each row's words or files, so that sorting the table, or deleting a row, changes nobody's."""
    times = Counter[str]()
    for row in sorted(rows, key=lambda row: sorted(row.items())):
        digest = hashlib.sha256("\n".join(row.get(name, "") for name in contents).encode()).hexdigest()[:8]
        times[digest] += 1
        row["participant"] = f"row-{digest}" + f"-{times[digest]}" * (times[digest] > 1)
    note("No column is an ID, so each row counts as one person; if anyone has several rows, add a participant column.")


def no_id_column(sheet: Sheet, source: str, candidates: Sequence[str]) -> UserError:
    hint = f" (if '{candidates[0][:60]}' is not, and each row is one person, ignore that column)" if candidates else ""
    # A survey's headings are whole questions.
    columns = shortlist(column if len(column) <= 30 else f"{column[:29]}…" for column in sheet.columns)
    return UserError(
        f"None of the columns of {source} ({columns}) is named participant; rename one, or say which it is{hint}."
    )
