"""Tells the participants' own words from what others wrote about them, which may name the diagnosis."""

import re

from ....core import squash, words_in
from .sheets import Sheet, is_missing

_WORDS_IN_A_SENTENCE, _MOSTLY = 4, 0.7
_REMARKS = re.compile(
    r"(?i)note|comment|remark|impression|rater|staff|summary|feedback|question$|prompt|instruction|bemerk|anmerk|备注"
)
_OF_A_RECORD = re.compile(
    r"(?i)diagnos|medic|history|clinic|treat|therap|drug|comorb|referr|observ|anamn|befund|occupation|profession|"
    r"employ|address|residen|诊断|(?<![a-z])(?:[dhrt]x|icd|dsm|meds|job|reasons?(?!.*\?))(?![a-z])"
)
_OF_AN_ANSWER = re.compile(
    r"(?i)(?<!con)text|transcri|respons|answer|essay|narrat|story|describe|worr|feel|[?？]|"
    r"(?<![a-z])(?:your?|q(?:uestion)?[ _]?\d+)(?![a-z])"
)
_FIRST_PERSON = re.compile(
    r"\bI\b|(?i:\b(?:my|me|ich|ik|je|j|yo|eu|io|mi|jag|jeg|я|мне|أنا)\b)|我|私|僕|나는|저는|मैं|मुझे|ฉัน|ผม"
)


def holds_sentences(sheet: Sheet, column: str) -> bool:
    cells = [cell for cell in sheet.cells(column) if cell]
    # A file's name may have several words too.
    if 3 * sum(bool(re.search(r"\w\.[a-zA-Z]\w{1,8}$", cell[-10:])) for cell in cells) > len(cells):
        return False
    fewest = _WORDS_IN_A_SENTENCE * (3 if squash(column) == "transcript" else 1)
    return sum(map(count_words, cells)) > fewest * len(cells)


def is_free_text(sheet: Sheet, column: str) -> bool:
    """A questionnaire's answers may be sentences too, but everyone chooses among the same few."""
    if column in sheet.measured or not holds_sentences(sheet, column):
        return False
    cells = [cell.lower() for cell in sheet.cells(column) if count_words(cell) > 2]
    return len(set(cells)) > max(1, _MOSTLY * len(cells))


def is_remark(sheet: Sheet, column: str) -> bool:
    return bool(_REMARKS.search(_heading(sheet, column)))


def may_be_theirs(sheet: Sheet, column: str) -> bool:
    is_usual = 2 * sum(not is_missing(cell) for cell in sheet.cells(column)) >= len(sheet.rows)
    return is_usual and not _OF_A_RECORD.search(_heading(sheet, column))


def is_surely_theirs(sheet: Sheet, column: str) -> bool:
    """It is headed like an answer, or much of it is in the first person."""
    cells = [cell for cell in sheet.cells(column) if count_words(cell) > 2]
    speaking = sum(bool(_FIRST_PERSON.search(cell)) for cell in cells)
    return bool(_OF_AN_ANSWER.search(_heading(sheet, column))) or 2 * speaking > len(cells)


def count_words(cell: str) -> int:
    return len(cell.split() if cell.isascii() else words_in(cell[:200]))


def _heading(sheet: Sheet, column: str) -> str:
    return f"{sheet.titles.get(column, '')} {column}"
