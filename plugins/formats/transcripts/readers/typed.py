"""Transcripts that are typed as running text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from .....core import Line, Role, Transcript, TranscriptReader, UserError
from ..documents import TEXTS
from ..margins import Row, header_length, roles_in, rows_of, without_footer
from ..names import forms_of, looks_like_name
from ..speakers import label_of, named
from ..times import CLOCK, STAMP, seconds, span_of, without_times_of_day

_LEADING = re.compile(rf"{STAMP}(?:(?<=[\])#])|(?=\s|$))(?: ?[-–|:](?= ))?")
_IN_SECONDS = re.compile(r"\[(?P<start>\d{1,6}\.\d{1,6})s? ?(?:--?>|-) ?(?P<end>\d{1,6}\.\d{1,6})s?\]")
_TRAILING = re.compile(rf"[\[(#]({CLOCK})[\])#]$")
_ANYWHERE = re.compile(rf"[\[#]{CLOCK}[\]#]|\(\d\d?:\d\d:\d\d(?:\.\d+)?\)")
_NUMBER = re.compile(r"(\d{1,5})[.)]?(?:\s+|$)")


class Typed(TranscriptReader):
    """Lines of `Name: text`, or one person's prose. Times may stand before a line, or after it as in f4."""

    name = "typed"
    suffixes = TEXTS
    example = "Date: 4 March\n\nI: How do you sleep? #00:00:02-0#\nP: Badly. #00:00:04-5#\n"

    def read(self, transcript: Transcript) -> list[Line]:
        rows = _without_numbers(without_footer(rows_of(transcript), transcript))
        lines = [_with_leading_time(row.text) for row in rows]
        first_timed = next((at for at, line in enumerate(lines) if line.start is not None), len(rows))
        length = header_length(rows[: first_timed + 1] if 2 * _timed(lines) >= len(lines) else rows, transcript)
        # Where nobody is named, the times alone show where speech begins.
        if first_timed < len(rows) and 2 * _timed(lines) >= len(lines) and not label_of(lines[0].text):
            length = first_timed
        if length:
            transcript.note("The header is left out.")
        lines = named(_with_times_handed_down(lines[length:]), transcript, are_cues=False)
        return finished(lines, roles_in(rows[:length]), transcript)


def finished(lines: list[Line], roles: Mapping[str, Role], transcript: Transcript) -> list[Line]:
    """Takes the times and the typist's remarks out of the speech, and adds the `roles` that the header gave."""
    lines = _with_trailing_times(_with_times_after_names(lines))
    lines = [replace(own, text=_ANYWHERE.sub(" ", own.text).strip()) if ":" in own.text else own for own in lines]
    if any(line.speaker for line in lines):
        if 2 * sum("\t" in line.text for line in lines) > len(lines):
            raise UserError(
                f"{transcript.name} has more columns than a speaker and a text; give them a first row that names them "
                "start, end, speaker and text."
            )
        if any("\t" in line.text for line in lines):
            transcript.note("Some turns hold a tab; if a column of remarks follows it, give the columns their names.")
    stated: dict[str, Role | None] = {
        name: next((roles[key] for key in forms_of(name) if key in roles), None)
        for name in {line.speaker for line in lines}
    }
    lines = [Line(own.start, own.end, own.speaker, own.text, stated[own.speaker]) for own in _joined(lines) if own.text]
    return without_times_of_day(lines, transcript)


def _timed(lines: Sequence[Line]) -> int:
    return sum(line.start is not None for line in lines)


def _without_numbers(rows: list[Row]) -> list[Row]:
    """Qualitative researchers number the lines or the turns."""
    numbered = [(int(match[1]), row.text[match.end() :]) for row in rows if (match := _NUMBER.match(row.text))]
    counting = sum(first + 1 == second for (first, _), (second, _) in pairwise(numbered))
    is_dialogue = sum(bool(label_of(rest) or "\t" in rest or _LEADING.match(rest)) for _, rest in numbered) > 1
    if 3 * counting < len(rows) or not is_dialogue:
        return rows
    bare = (replace(row, text=row.text[own.end() :]) if (own := _NUMBER.match(row.text)) else row for row in rows)
    return [row for row in bare if row.text]


def _with_leading_time(text: str) -> Line:
    if stamp := _IN_SECONDS.match(text) or _LEADING.match(text):
        rest = text[stamp.end() :]
        # A row of speech may start with `3:30 in the morning`.
        is_bare = re.fullmatch(r"\d+:\d\d(?: ?[-–] ?\d+:\d\d)?(?: ?[AP]M)?\W*", stamp[0])
        if not (is_bare and re.match(r" (?!\s)", rest)) or ((own := label_of(rest)) and looks_like_name(own.label)):
            return Line(*span_of(stamp), "", rest.strip())
    return Line(None, None, "", text)


def _with_times_handed_down(lines: Sequence[Line]) -> list[Line]:
    """A time on a row of its own belongs to the row below."""
    done = []
    for above, line in pairwise([Line(None, None, "", "above"), *lines]):
        if line.text:
            done.append(line if above.text or line.start is not None else replace(above, text=line.text))
    return done


def _with_times_after_names(lines: list[Line]) -> list[Line]:
    stamps = [_LEADING.match(line.text) if line.start is None and line.speaker else None for line in lines]
    if sum(map(bool, stamps)) < max(2, _turns(lines) / 2):
        return lines
    return [
        Line(*span_of(stamp), line.speaker, line.text[stamp.end() :].strip()) if stamp else line
        for line, stamp in zip(lines, stamps, strict=True)
    ]


def _with_trailing_times(lines: list[Line]) -> list[Line]:
    """f4 and MAXQDA stamp the end of each paragraph, which is then the start of the next."""
    stamps = [_TRAILING.search(line.text[-30:]) for line in lines]
    if _timed(lines) or 2 * sum(map(bool, stamps)) < _turns(lines):
        return lines
    done: list[Line] = []
    # The rows since the last stamp, and its time.
    since, start = 0, 0.0
    for line, stamp in zip(lines, stamps, strict=True):
        done.append(replace(line, text=line.text.removesuffix(stamp[0])) if stamp else line)
        if stamp:
            if len({own.speaker for own in done[since:]}) == 1:
                done[since] = replace(done[since], start=start, end=seconds(stamp[1]))
            since, start = len(done), max(start, seconds(stamp[1]) or 0)
    return done


def _turns(lines: Sequence[Line]) -> int:
    return 1 + sum(first.speaker != second.speaker for first, second in pairwise(lines))


def _joined(lines: list[Line]) -> list[Line]:
    """Rows with no time go on with the timed row above. Google Meet's few times, minutes apart, time no turn."""
    if 2 * _timed(lines) < _turns(lines):
        return [Line(None, None, line.speaker, line.text) for line in lines]
    turns: list[list[Line]] = []
    for line in lines:
        if turns and line.start is None and turns[-1][0].start is not None and line.speaker == turns[-1][0].speaker:
            turns[-1].append(line)
        else:
            turns.append([line])
    return [replace(own[0], text=" ".join(line.text for line in own).strip()) for own in turns]
