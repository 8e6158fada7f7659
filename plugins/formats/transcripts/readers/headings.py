"""Which of a transcript table's columns is which, by their headings or else by their cells."""

import re
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from .....core import Transcript, squash
from ...tables.sheets import Lines, Sheet
from ..names import could_be_name, ends_a_sentence, is_stock
from ..times import seconds

# Each is also known with a unit after it, as in `start_ms` or ELAN's `Begin Time - ss.msec`.
_START = (
    "start starttime begin begintime onset tmin xmin sttime stime beg from time timestamp timecode timespan zeit beginn"
)
_END = "end endtime stoptime stop offset tmax xmax entime etime to ende"
_DURATION = "duration dur length"
_SPEAKER = "speaker role speakerid speakername speakerlabel spkr spk who tier name person sprecher locuteur hablante"
_TEXT = (
    "text value utterance transcript transcription words content annotation dialogue speech transkript texte texto "
    "sentence said whatwassaid spokentext transcripttext utt txt"
)
_RECORDING = "file filename recording recordingid uri audio audiofile participantid"
_UNITS = ("", "s", "sec", "secs", "seconds", "hhmmssms", "hhmmss", "mmss", "ssmsec", "ms", "msec", "milliseconds")
# For each of `Columns`, how far down its list each name stands.
_RANKS = [
    {name + unit: at for at, (name, unit) in enumerate(product(names.split(), _UNITS if place < 3 else [""]))}
    for place, names in enumerate((_START, _END, _DURATION, _SPEAKER, _TEXT, _RECORDING))
]
NAMES = {*(name + unit for name in f"{_START} {_END}".split() for unit in _UNITS), *f"{_SPEAKER} {_TEXT}".split()}
_UNNEEDED = {"", "confidence", "no", "nr", "number", "line", "turn", "index", "id", "filepath"}
_REMARKS = re.compile(r"(?:note|comment|code|memo|remark)s?")
_MOST_SPEAKERS = 8
# What a column with no heading is called, before its number.
UNHEADED = "unheaded column"


class Columns(NamedTuple):
    start: str
    end: str
    duration: str
    speaker: str
    text: str
    recording: str

    @classmethod
    def among(cls, columns: Sequence[str]) -> "Columns":
        own = {squash(column): column for column in reversed(columns)}
        return cls(
            *(own.get(min(own.keys() & ranks.keys(), key=ranks.__getitem__, default="?"), "") for ranks in _RANKS)
        )

    def completed(self, sheet: Sheet, others: Sequence[str], transcript: Transcript) -> "Columns | None":
        """With the other columns placed by their cells, if there is only one way to place them all."""
        kinds = {column: _kind(column, [*filter(None, sheet.cells(column))], transcript) for column in others}
        times = [column for column in others if kinds[column] == "time"]
        times.sort(key=lambda column: sum(seconds(cell) or 0 for cell in sheet.cells(column)))
        free = [field for field in ("start", "end") if not getattr(self, field)]
        kinds |= dict(zip(times, free, strict=False))
        found = {kind: column for column, kind in kinds.items() if kind != "count"}
        is_clear = len(found) == sum(kind != "count" for kind in kinds.values())
        return self._replace(**found) if is_clear and all(getattr(self, kind, True) == "" for kind in found) else None


def is_unknown(column: str) -> bool:
    return not (squash(column) in _UNNEEDED or _REMARKS.fullmatch(squash(column)) or any(Columns.among([column])))


def is_headed(lines: Lines, transcript: Transcript) -> bool:
    """Whether the first line names the columns, and is not the first turn."""
    (_, first), *body = lines
    if not NAMES.isdisjoint(map(squash, first)) or sum(map(transcript.is_speaker, first)) > 1:
        return True
    recurs = any(cell and cell in cells[at : at + 1] for at, cell in enumerate(first) for _, cells in body)
    is_said = any(ends_a_sentence(cell) or len(cell.split()) > 3 or transcript.is_speaker(cell) for cell in first)
    return not (recurs or is_said or any(":" in cell and seconds(cell) is not None for cell in first))


def _kind(column: str, cells: Sequence[str], transcript: Transcript) -> str:
    """A count of rows, a time, a speaker, a text, or none of them."""
    numbers = [number for cell in cells if (number := seconds(cell)) is not None]
    if are_numbers := len(numbers) == len(cells):
        steps = [second - first for first, second in pairwise(numbers)]
        if not cells or (set(steps) == {1} and all(map(str.isdigit, cells))):
            return "count"
        if len(set(numbers)) > len(numbers) / 2 and 10 * sum(step < 0 for step in steps) < len(cells):
            return "time"
    names = {cell.rstrip(":") for cell in cells}
    if len(names) > _MOST_SPEAKERS or not all(could_be_name(name) and not ends_a_sentence(name) for name in names):
        return "" if are_numbers else "text"
    # Under a heading that is not known, a few words such as `Positive` are more likely codes.
    are_codes = len(names) <= 3 and all(re.fullmatch(r"[A-Z]{1,3}|\D*\d+", name) for name in names)
    is_likely = 2 * len(names) <= len(cells) and (are_codes or column.startswith(UNHEADED))
    return "speaker" if is_likely or any(transcript.is_speaker(name) or is_stock(name) for name in names) else ""
