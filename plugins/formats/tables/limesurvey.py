"""LimeSurvey's exports, whose headings are the questions' codes, their words in any language, or both."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from ....core import squash
from .sheets import Sheet

_OWN = re.compile(
    r"submitdate|lastpage|startlanguage|seed|token|startdate|datestamp|ipaddr(ess)?|refurl|referrerurl|accesscode"
    r"|date(submitted|started|lastaction)|(group|question)time.+"
)
_MOMENT = r"\d[\d./-]{7,9}[ T]\d\d?:\d\d(:\d\d)?"
# Its own columns come first: a response's number, when it was sent, the last page seen, and the language.
_OPENING = re.compile(rf"\d+\t({_MOMENT})?\t(-?\d+)?\t[a-z]{{2,3}}(-[\w-]+)?")
# A random seed and more times may follow.
_FOLLOWING = re.compile(rf"\d{{6,10}}|{_MOMENT}|")
_CODED = re.compile(r"([A-Za-z]\w*(?:\[\w+\])*)\. (.+)", re.S)


def is_limesurvey(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    if len({"submitdate", "datesubmitted", "lastpage", "startlanguage"}.intersection(map(_name, header))) > 1:
        return True
    # In other languages only the cells tell. A user's own table with such cells would name the language plainly.
    is_sent = any(row[1] for row in rows if len(row) > 1)
    is_named = re.search(r"\w[ -]\w", "".join(header[3:4]))
    return bool(is_sent and is_named) and all(_OPENING.fullmatch("\t".join(row[:4])) for row in rows)


def tidy(sheet: Sheet) -> None:
    sheet.titles = {column: found[2] for column in sheet.columns if (found := _CODED.fullmatch(column))}
    own = {column for column in sheet.columns if _OWN.fullmatch(_name(column))}
    if own.isdisjoint(sheet.columns[:4]):
        own |= {*sheet.columns[:4]}
        for column in sheet.columns[4:7]:
            if not all(map(_FOLLOWING.fullmatch, sheet.cells(column))):
                break
            own.add(column)
    # The time spent on each page and question comes last.
    own |= {*dropwhile(lambda column: _name(column) not in ("interviewtime", "totaltime"), sheet.columns)}
    key = sheet.columns[0] if all(map(str.isdecimal, sheet.cells(sheet.columns[0]))) else ""
    # Whoever answers twice has two responses and one token.
    token = next((column for column in own if _name(column) in ("token", "accesscode")), "")
    if all(tokens := sheet.cells(token)) and len(set(tokens)) < len(tokens):
        own, key = own | {key}, token
    sheet.program, sheet.key, sheet.bookkeeping = "LimeSurvey", key, {*own, key} - {""}


def _name(heading: str) -> str:
    return squash(heading.partition(". ")[0])
