"""Transcripts with a row for each turn."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

from .....core import Line, Transcript, TranscriptReader, UserError, shortlist, squash
from ...files import File, Note
from ...tables.sheets import Row, Sheet, is_missing, lines_of, sheet_of, split_lines
from ..documents import TEXTS
from ..names import usual_role
from ..shared_files import of_this_recording
from ..speakers import named
from ..tiers import speech_in, tiers_of
from ..times import STAMP, fits, in_seconds, scaled, seconds, without_times_of_day
from .headings import NAMES, UNHEADED, Columns, is_headed, is_unknown

_TOP_ROWS = 30
_LONGEST_COLUMN = 60
# How Excel stores 25:10, which it takes for more than a day.
_DAYS = re.compile(r"(?:(\d{1,2}) days?,|1900-01-(\d\d)) (\d\d?:\d\d:\d\d)|1900-01-(\d\d)")


class Tabular(TranscriptReader):
    """A table, also in Word, with the columns `start`, `end`, `speaker` and `text`, or with one for each speaker."""

    name = "tabular"
    suffixes = (".csv", ".xlsx", ".tsv", *TEXTS)
    example = "start,end,speaker,text\n0.5,2,Interviewer,How do you sleep?\n2.5,4,Participant,Badly.\n"

    def recognises(self, transcript: Transcript) -> bool:
        return transcript.suffix not in TEXTS or _header_in(transcript) is not None

    def read(self, transcript: Transcript) -> list[Line]:
        sheet = _sheet(transcript)
        columns = Columns.among(sheet.columns)
        # In ELAN's tables it says whose a tier is, and with times and no other column it says who speaks.
        owner = sheet.column_named(["participant"])
        if columns.start and columns.text and not columns.speaker:
            columns = columns._replace(speaker=owner)
        others = [own for own in sheet.columns if is_unknown(own) and own != columns.speaker]
        # ELAN can give each tier a column, and so do some typists.
        by_speaker = not (columns.speaker or columns.text) and (
            squash(columns.start).startswith("begintime") or sum(map(transcript.is_speaker, others)) > 1
        )
        has_all = columns.start and columns.speaker and columns.text
        if others and not (by_speaker or has_all) and (placed := columns.completed(sheet, others, transcript)):
            taken = shortlist(f"'{own}' as the {kind}" for kind, own in placed._asdict().items() if own in others)
            transcript.note(f"Columns are taken by what they hold: {taken or 'none is needed'}.")
            columns, others = placed, []
        is_timed = columns.end or columns.duration
        # A column under another name may be the one that is missing, and reading on would lose it in silence.
        if not by_speaker and (
            (others and not has_all)
            or (columns.end and not columns.start)
            or not (columns.text or (columns.start and is_timed))
        ):
            listed = shortlist(column[:30] for column in sheet.columns)
            raise UserError(f"{transcript.name} has the columns {listed}; head them start, end, speaker and text.")
        rows, files = sheet.rows, sheet.cells(columns.recording)
        # A file for each row is a clip of one turn.
        if len(set(files)) < len(files) or not columns.text:
            rows = of_this_recording(rows, files, transcript)
        lines = _lines(rows, columns, transcript)
        if by_speaker:
            said = [
                replace(line, speaker=name, text=text)
                for line, row in zip(lines, rows, strict=True)
                for name, text in row.cells.items()
                if text and name in others
            ]
            return speech_in(tiers_of((line, "") for line in said), transcript) if is_timed else said
        nameless = [row.line for row, line in zip(rows, lines, strict=True) if not line.speaker]
        if nameless and any(row.cells.get(columns.speaker) for row in rows):
            raise UserError(f"Line {nameless[0]} of {transcript.name} names no speaker; fill it in.")
        if squash(columns.speaker) == "tier":
            return speech_in(tiers_of(zip(lines, (row.cells.get(owner, "") for row in rows), strict=True)), transcript)
        lines = _with_last_row_mended(lines, transcript.note)
        return lines if any(line.speaker for line in lines) else named(lines, transcript)


def _header_in(transcript: Transcript) -> int | None:
    """The position of the row that names the columns, in running text."""
    for at, row in enumerate(transcript.text[:100_000].splitlines()[: 2 * _TOP_ROWS]):
        cells = re.split("\t" if "\t" in row else "[,;]", row[:1000])
        cells = [cell for cell in cells if len(cell.strip()) <= _LONGEST_COLUMN]
        if "\t" in row and len({usual_role(cell) for cell in cells if len(cell) > 2} - {None}) > 1:
            return at
        if len(cells) < 2 or NAMES.isdisjoint(map(squash, cells)):
            continue
        found = Columns.among(cells)
        if (found.text and (found.start or found.speaker or (not at and row.count("\t") > 1 and "." not in row))) or (
            found.start and found.end and (found.speaker or "\t" in row)
        ):
            return at
    return None


def _sheet(transcript: Transcript) -> Sheet:
    text = "" if transcript.suffix == ".xlsx" else _table_in(transcript)
    content = transcript.read_bytes() if transcript.suffix == ".xlsx" else text.encode(errors="replace")
    # With no headings to go by, the commas in speech would pass for the separator.
    if text.strip() and all("\t" in row for row in text.splitlines() if row.strip()):
        lines = split_lines(text, "\t", transcript.name)
        at = next(
            (at for at, (_, cells) in enumerate(lines[:_TOP_ROWS]) if sum(map(bool, Columns.among(cells))) > 1), 0
        )
    else:
        lines, at = lines_of(File(PurePosixPath(transcript.name), Path(), content=content, encoding="utf-8"), NAMES)
    if lines and is_headed(lines[at:], transcript):
        return sheet_of(lines[at:], transcript.name)
    if at:
        transcript.note("The text outside the table is left out.")
    width = max((len(cells) for _, cells in lines), default=1)
    return sheet_of([(0, [f"{UNHEADED} {n + 1}" for n in range(width)]), *lines[at:]], transcript.name)


def _table_in(transcript: Transcript) -> str:
    text = transcript.text
    if transcript.suffix in TEXTS:
        rows, header = text.splitlines(), _header_in(transcript) or 0
        # The rows above are emptied, so that the others keep their numbers.
        text = "\n" * header + "\n".join(rows[header:])
        if transcript.suffix != ".txt" and "\t" in rows[header]:
            text = "\n" * header + "\n".join(row if "\t" in row else "" for row in rows[header:])
            if text.split() != transcript.text.split():
                transcript.note("The text outside the table is left out.")
    elif re.match(r"start,end,(?:speaker,)?text\s", text):
        # whisper.cpp used to put a backslash before a quotation mark.
        text = re.sub(r'\\"(?!\r?$)', '""', text, flags=re.M)
    return text


def _lines(rows: Sequence[Row], columns: Columns, transcript: Transcript) -> list[Line]:
    """One for each row, with its times in seconds."""
    lines, cells = [], []
    for row in rows:
        first, second = (row.cells.get(name, "") for name in (columns.start, columns.end or columns.duration))
        if not second and (span := re.fullmatch(STAMP, first)) and span["end"]:
            first, second = span["start"], span["end"]
        start, end = map(_seconds, (first, second))
        if (start is None and not is_missing(first)) or (None in (start, end) and not is_missing(second)):
            raise UserError(f"Line {row.line} of {transcript.name} runs from '{first}' to '{second}'; give seconds.")
        if columns.duration and not columns.end and start is not None and end is not None:
            end = round(start + end, 6)
        lines.append(Line(start, end, row.cells.get(columns.speaker, "").rstrip(":"), row.cells.get(columns.text, "")))
        cells += filter(None, (first, second))
    if re.search(r"(?i)(?<!ss\W)(?:ms|msec|milliseconds)\W*$", columns.start):
        return [scaled(line, 1e-3) for line in lines]
    if not any(":" in cell for cell in cells):
        return in_seconds(lines, transcript)
    if any(cell.count(":") == 2 for cell in cells):
        lines = _with_hours_as_minutes(lines, transcript)
    return lines if columns.end else without_times_of_day(lines, transcript)


def _seconds(cell: str) -> float | None:
    if long := _DAYS.fullmatch(cell):
        return 86400 * int(long[1] or long[2] or long[4]) + (seconds(long[3] or "0") or 0)
    if of_day := re.fullmatch(r"(\d\d?)(:\d\d:\d\d) ([AP])M", cell):
        return seconds(f"{int(of_day[1]) % 12 + 12 * (of_day[3] == 'P')}{of_day[2]}")
    return seconds(cell)


def _with_hours_as_minutes(lines: list[Line], transcript: Transcript) -> list[Line]:
    """Excel takes 1:15 for a quarter past one, though it takes 1:15.5 and 1:01:15 as they are meant."""

    def mended(time: float | None) -> float | None:
        return time / 60 if time and not time % 60 else time

    def disorder(own: Sequence[Line]) -> int:
        starts = [line.start for line in own if line.start is not None]
        backwards = sum(line.end is not None and line.end < (line.start or 0) for line in own)
        return backwards + sum(first > second for first, second in pairwise(starts))

    times = {time for line in lines for time in (line.start, line.end) if time}
    shorter = [replace(line, start=mended(line.start), end=mended(line.end)) for line in lines]
    if not times or fits([*times], transcript):
        return lines
    if any(time % 60 for time in times):
        is_inflated = disorder(shorter) < disorder(lines) and 3 * sum(not time % 60 for time in times) > len(times)
    else:
        is_inflated = len(times) > 2 or transcript.seconds is not None
    if not is_inflated:
        return lines
    transcript.note("Excel has taken the minutes and seconds for hours and minutes; they are read as they were typed.")
    return shorter


def _with_last_row_mended(lines: list[Line], note: Note) -> list[Line]:
    """Some recognisers give the last row the first row's start, so that it spans the interview."""
    if len(lines) < 2 or lines[-1].start is None or lines[-1].start != lines[0].start:
        return lines
    *earlier, last = lines
    if (last.end or 0) <= (earlier[-1].start or 0) or (len(earlier) == 1 and last.speaker != earlier[0].speaker):
        return lines
    note("The last row spanned the whole interview; it now starts where the row before it ends.")
    start = max(line.end or 0 for line in earlier)
    return [*earlier, replace(last, start=start, end=max(start, last.end or 0))]
