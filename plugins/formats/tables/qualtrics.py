"""Qualtrics' exports: the rows of questions under the header, and what it records beside the answers."""

import re
from collections.abc import Sequence

from ....core import squash
from .sheets import Sheet

_OWN = re.compile(
    "(start|end|recorded)date|status|ipaddress|progress|durationinseconds|finished|response(id|set)|userlanguage"
    "|recipient(lastname|firstname|email)|location(latitude|longitude|accuracy)|distributionchannel"
)
_LEGACY = [f"V{number}" for number in range(1, 11)]
# Timers, the order of display, and checks for robots.
_ABOUT_A_QUESTION = re.compile(
    r"(?i).*_(first.click|last.click|page.submit|click.count|(?-i:DO)(_.+)?)|q_(recaptcha|relevantid|ballot|duplicate|url|totalduration)\w*"
)
_TRIALS = {"1", "2", "17", "survey preview", "survey test", "offline survey preview"}
_SPAM = {"8", "9", "12", "spam", "survey preview spam", "imported spam"}
_UNANSWERED = "-99"


def is_qualtrics(rows: Sequence[Sequence[str]]) -> bool:
    """From a table's first three rows."""
    own = set(filter(_OWN.fullmatch, map(squash, rows[0])))
    is_legacy = list(rows[0][:10]) == _LEGACY and any("ResponseID" in row for row in rows[1:2])
    has_ids = any("ImportId" in cell and cell.startswith("{") for row in rows[1:3] for cell in row)
    return has_ids or is_legacy or ("responseid" in own and len(own) > 2)


def tidy(sheet: Sheet) -> None:
    """Takes out the rows that are not someone's answers."""
    top = [row.cells for row in sheet.rows[:2]]
    names = {c: squash(top[0].get(c, "") if c in _LEGACY and top else c) for c in sheet.columns}
    named = {name: column for column, name in reversed(names.items())}
    ids, status, channel = (named.get(name, "") for name in ("responseid", "status", "distributionchannel"))
    headers = next((n for n, cells in enumerate(top, 1) if any("ImportId" in c for c in cells.values())), 0)
    if not headers and top and " " in top[0].get(ids, "").replace("ResponseID", " "):
        headers = 1
    if headers and not any("ImportId" in cell for cell in top[0].values()):
        sheet.titles = top[0]
    body, note = sheet.rows[headers:], sheet.notes.append
    sheet.rows = [
        row
        for row in body
        if row.cells.get(status, "").lower() not in _TRIALS | _SPAM
        and row.cells.get(channel, "").lower() not in ("preview", "test")
    ]
    if dropped := len(body) - len(sheet.rows):
        note(f"Rows that Qualtrics marks as previews, tests or spam ({dropped}) are left out.")
    if unfinished := sum(cell.lower() in ("0", "false") for cell in sheet.cells(named.get("finished", ""))):
        note(f"Responses that were not finished ({unfinished}) are read as far as they go.")
    if any(_UNANSWERED in row.cells.values() for row in sheet.rows):
        note(f"{_UNANSWERED}, which Qualtrics writes for a question that was left open, is read as missing.")
    sheet.program, sheet.key = "Qualtrics", ids
    for column, name in names.items():
        sheet.recode(column, {_UNANSWERED: ""})
        if _OWN.fullmatch(name) or column in _LEGACY or _ABOUT_A_QUESTION.fullmatch(column):
            sheet.bookkeeping.add(column)
