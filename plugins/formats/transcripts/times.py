"""Times as transcripts write them."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from ....core import Line, Transcript, UserError
from ..tables.sheets import number

# 1:15, 0:1:15.5, f4's 00:01:15-5, or a video editor's 00:01:15:12.
CLOCK = r"\d{1,3}:(?:\d{1,2}:\d{1,2}(?::\d\d)?|\d\d)(?:[.,]\d{1,7}|-\d(?![\d:])|-\d{2,3}(?=#))?"
# One time, or a range, perhaps in brackets.
STAMP = (
    rf"[\[(#@]?(?P<start>{CLOCK})(?:[ \t]{{0,3}}(?:--?>|[-–—,\t])[ \t]{{0,3}}(?P<end>{CLOCK}))?"
    r"(?P<of_day> ?[AP]M\b)?[\])#]?"
)
# Nearly every time is of this kind, which is quick to read.
_PLAIN = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d+)?)")
_CUE = re.compile(r"\b(\d\d?):(\d\d?):(\d\d?)\.(\d{1,3}) --> (\d\d?):(\d\d?):(\d\d?)\.(\d{1,3})\b")
# QualCoder may write [00.01.15] or {01:15}.
_BRACKETED = re.compile(r"[\[{](\d\d(?:[.:][0-5]\d){1,2})[\]}]")
_FRAMES_A_SECOND = 30
# No interview's turns usually last this many seconds, and few last so few milliseconds.
_TOO_LONG = 300
_HOUR = 3600


def seconds(cell: str) -> float | None:
    """From 75.5, 75,5 or any `CLOCK`."""
    cell = cell.strip("[]()# ").removesuffix("s").strip()
    if len(cell) > 40:
        return None
    if plain := _PLAIN.fullmatch(cell):
        return round(int(plain[1] or 0) * 3600 + int(plain[2] or 0) * 60 + float(plain[3]), 6)
    parts = [number(part) for part in re.sub(r"(?<=:\d\d)-(?=\d{1,3}$)", ".", cell).split(":")]
    if len(parts) > 4 or None in parts:
        return None
    whole = sum(float(part or 0) * 60**place for place, part in enumerate(reversed(parts[:3])))
    return round(whole + sum(float(frames or 0) / _FRAMES_A_SECOND for frames in parts[3:]), 6)


def with_usual_times(text: str) -> str:
    text = _BRACKETED.sub(lambda time: f"[{time[1].replace('.', ':')}]", text)
    # Teams used to drop the leading zeros of each field, also of the milliseconds, so that 0:0:2.90 is 2.090 s.
    if not any(len(cue[at]) == 1 for cue in _CUE.finditer(text) for at in (2, 3, 6, 7)):
        return text
    return _CUE.sub(lambda cue: " --> ".join(["{:0>2}:{:0>2}:{:0>2}.{:0>3}"] * 2).format(*cue.groups()), text)


def span_of(stamp: re.Match[str]) -> tuple[float | None, float | None]:
    if stamp.groupdict().get("of_day"):
        return None, None
    return seconds(stamp["start"]), seconds(stamp["end"] or "")


def scaled(line: Line, by: float) -> Line:
    start, end = (time and round(time * by, 6) for time in (line.start, line.end))
    return replace(line, start=start, end=end)


def in_seconds(lines: list[Line], transcript: Transcript) -> list[Line]:
    """For bare numbers, which Whisper's tables and others give in milliseconds without saying so."""
    times = [time for line in lines for time in (line.start, line.end) if time is not None]
    lengths = [line.end - line.start for line in lines if line.start is not None and line.end is not None]
    if not lengths or any(time % 1 for time in times) or median(lengths) < _TOO_LONG or fits(times, transcript):
        return lines
    transcript.note("The times are read as milliseconds.")
    return [scaled(line, 1e-3) for line in lines]


def fits(times: Sequence[float], transcript: Transcript) -> bool:
    """Whether there is audio, and it lasts so long."""
    return transcript.seconds is not None and max(times) <= transcript.seconds + 1


def without_times_of_day(lines: list[Line], transcript: Transcript) -> list[Line]:
    starts = [line.start for line in lines if line.start is not None]
    if not starts or starts[0] < _HOUR or fits(starts, transcript):
        return lines
    transcript.note("The times are those of the day, which say nothing about the recording, and are left out.")
    return [replace(line, start=None, end=None) for line in lines]


def completed(lines: Sequence[Line], transcript: Transcript) -> list[Line]:
    """Each line with both of its times in order, or with neither."""
    if not all(math.isfinite(time or 0) for line in lines for time in (line.start, line.end)):
        raise UserError(f"{transcript.name} has a time that is not a number; export it again.")
    done, backwards = [], 0
    following = max(transcript.seconds or 0, lines[-1].start or 0)
    for line in reversed(lines):
        start, end = line.start, following if line.end is None else line.end
        if start is None or start != line.end:
            following = start
        if start is None or end is None:
            start = end = None
        elif end < start:
            end, backwards = start, backwards + 1
        done.append(Line(start, end, line.speaker, line.text, line.role))
    if backwards:
        transcript.note(f"Rows that end before they start ({backwards}) keep their text, and no audio.")
    if transcript.seconds and any(line.start is not None and line.end is None for line in lines):
        transcript.note("The transcript does not say when turns end, so each lasts until the next one starts.")
    return done[::-1]
